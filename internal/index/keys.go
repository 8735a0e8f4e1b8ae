package index

import (
	"hash/fnv"
	"iter"
	"math"
	"math/bits"
	"net/url"
	"slices"
	"sort"
	"strings"

	"docgen/site"
)

const keyRow = 4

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

// keyMask keeps the high bits of a hash. The low ones, as few as it takes, hold the page's number.
func keyMask(pages int) uint32 { return math.MaxUint32 << bits.Len(uint(pages)) }

// keyTable sorts entries of hash<<32 | page into the keys part.
func keyTable(entries []uint64, pages int) []byte {
	rows := make([]uint32, len(entries))
	for i, entry := range entries {
		rows[i] = uint32(entry>>32)&keyMask(pages) | uint32(entry)
	}
	slices.Sort(rows)
	var table []byte
	for _, row := range slices.Compact(rows) {
		table = le.AppendUint32(table, row)
	}
	return table
}

// Lookup yields the pages whose key is name, in the site's order.
func (s *Searcher) Lookup(r *Reader, key Key, name string) iter.Seq2[int, *site.Meta] {
	return func(yield func(int, *site.Meta) bool) {
		name, mask := key.clean(name), keyMask(s.pages)
		hash, rows := keyHash(name)&mask, s.file.size(keyPart)/keyRow
		row := func(i int) uint32 { return le.Uint32(s.file.row(keyPart, i, keyRow)) }
		for i := sort.Search(rows, func(i int) bool { return row(i) >= hash }); i < rows && row(i)&mask == hash; i++ {
			page := int(row(i) &^ mask)
			if meta := r.keptMeta(page); key.of(meta) == name && !yield(page, meta) {
				return
			}
		}
	}
}

func (r *Reader) keptMeta(page int) *site.Meta {
	if r.metas == nil {
		r.metas = map[int]*site.Meta{}
	}
	if r.metas[page] == nil {
		r.metas[page] = new(r.Meta(page))
	}
	return r.metas[page]
}

// Find returns the position of the page with exactly this ID.
func (x *Index) Find(id string) (page int, found bool, err error) {
	s, err := x.Searcher()
	if err != nil {
		return 0, false, err
	}
	err = x.Read(func(r *Reader) {
		for candidate, meta := range s.Lookup(r, ByID, id) {
			if meta.ID == id {
				page, found = candidate, true
				break
			}
		}
	})
	return page, found, err
}
