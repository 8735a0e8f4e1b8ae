package index

import (
	"hash/fnv"
	"iter"
	"math/bits"
	"net/url"
	"slices"
	"sort"
	"strings"

	"docgen/site"
)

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
func keyHash(key string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.TrimSuffix(key, ".md")))
	sum := hash.Sum64()
	return (sum ^ sum>>32) * 0x9E3779B97F4A7C15 // FNV's own high bits hardly depend on the last letters
}

func keyHashes(meta *site.Meta) (hashes [keyCount]uint64) {
	for k := range keyCount {
		hashes[k] = keyHash(k.of(meta))
	}
	return hashes
}

// keyRows is the shape of the rows of the keys part: the high bits of a hash, then a page's number.
type keyRows struct{ width, pageBits int }

// keyRowsFor leaves the hash eight bits more than the page, so that on a site of any size a look-up seldom
// unpacks a wrong page.
func keyRowsFor(pages int) keyRows {
	pageBits := bits.Len(uint(pages))
	return keyRows{width: (2*pageBits + 8 + 7) / 8, pageBits: pageBits}
}

func (k keyRows) row(hash uint64, page int) uint64 {
	return hash>>(64-8*k.width+k.pageBits)<<k.pageBits | uint64(page)
}

func keyTable(pages []builtPage) (table []byte) {
	shape, rows := keyRowsFor(len(pages)), make([]uint64, 0, len(pages)*int(keyCount))
	for page := range pages {
		for _, hash := range pages[page].keys {
			rows = append(rows, shape.row(hash, page))
		}
	}
	slices.Sort(rows)
	for _, row := range slices.Compact(rows) {
		table = le.AppendUint64(table, row)[:len(table)+shape.width]
	}
	return table
}

// Lookup yields the pages whose key is name, in the site's order.
func (s *Searcher) Lookup(r *Reader, key Key, name string) iter.Seq2[int, *site.Meta] {
	return func(yield func(int, *site.Meta) bool) {
		name, shape := key.clean(name), keyRowsFor(s.pages)
		first, rows := shape.row(keyHash(name), 0), s.file.size(keyPart)/shape.width
		row := func(i int) uint64 { return bitsAt(s.file.row(keyPart, i, shape.width), 0) }
		for i := sort.Search(rows, func(i int) bool { return row(i) >= first }); i < rows && (row(i)-first)>>shape.pageBits == 0; i++ {
			page := int(row(i) - first)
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
