package index

import (
	"hash/fnv"
	"net/url"
	"slices"
	"sort"
	"strings"

	"docgen/site"
)

const keyRow = 8

// Key is a way to name a page.
type Key int

// The keys of a page. Letter case does not matter in any of them.
const (
	ByID Key = iota
	BySource
	ByURL
	ByTitle
	keyCount
)

func (k Key) of(meta *site.Meta) string {
	return k.clean([...]string{meta.ID, meta.Source, meta.URL, meta.Title}[k])
}

func (k Key) clean(name string) string {
	switch k {
	case BySource:
		name = strings.TrimPrefix(name, "./")
	case ByURL:
		if address, err := url.Parse(name); err == nil {
			name = address.Path
		}
		name = strings.Trim(name, "/")
	default:
	}
	return strings.ToLower(name)
}

// keyHash drops ".md", so that the usual page needs one entry for its ID, its source and its URL.
func keyHash(key string) uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(strings.TrimSuffix(key, ".md")))
	return hash.Sum32()
}

func keyHashes(meta *site.Meta) (hashes [keyCount]uint32) {
	for k := range keyCount {
		hashes[k] = keyHash(k.of(meta))
	}
	return hashes
}

// keyTable sorts entries of hash<<32 | page into the keys part.
func keyTable(entries []uint64) []byte {
	slices.Sort(entries)
	var table []byte
	for _, entry := range slices.Compact(entries) {
		table = le.AppendUint32(le.AppendUint32(table, uint32(entry>>32)), uint32(entry))
	}
	return table
}

// Lookup returns up to limit pages whose key is name, in the site's order.
func (s *Searcher) Lookup(r *Reader, key Key, name string, limit int) []int {
	name = key.clean(name)
	hash, rows := keyHash(name), s.file.size(keyPart)/keyRow
	hashAt := func(i int) uint32 { return le.Uint32(s.file.row(keyPart, i, keyRow)) }
	var pages []int
	for i := sort.Search(rows, func(i int) bool { return hashAt(i) >= hash }); i < rows && hashAt(i) == hash && len(pages) < limit; i++ {
		page := int(le.Uint32(s.file.row(keyPart, i, keyRow)[4:]))
		if meta := r.Meta(page); key.of(&meta) == name {
			pages = append(pages, page)
		}
	}
	return pages
}

// Find returns the position of the page with exactly this ID.
func (x *Index) Find(id string) (page int, found bool, err error) {
	s, err := x.Searcher()
	if err != nil {
		return 0, false, err
	}
	err = x.Read(func(r *Reader) {
		for _, candidate := range s.Lookup(r, ByID, id, x.pages) {
			if r.Meta(candidate).ID == id {
				page, found = candidate, true
			}
		}
	})
	return page, found, err
}
