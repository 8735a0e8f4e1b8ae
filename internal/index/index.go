package index

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"docgen/site"
)

// Index is an open index file. It is safe for concurrent use.
type Index struct {
	name    string
	data    []byte
	release func() error

	file  *container
	site  siteRecord
	pages int

	searcher func() (*Searcher, error)
}

// siteRecord is the site part. Its field names belong to the format.
type siteRecord struct {
	Name    string `json:"name"`
	Summary string `json:"summary,omitempty"`
	Notes   string `json:"notes,omitempty"`
	BaseURL string `json:"base_url,omitempty"`
	Version string `json:"version,omitempty"`
	Dialect string `json:"dialect,omitempty"`
	Flat    bool   `json:"flat,omitempty"`
}

// Open maps the index at path.
func Open(path string) (*Index, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // the mapping outlives it
	return OpenFile(file, path)
}

// OpenFile maps an open file, which the caller may then close. Errors call it name.
func OpenFile(file *os.File, name string) (*Index, error) {
	data, release, err := mapFile(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	x, err := FromBytes(name, data)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	x.release = release
	return x, nil
}

// FromBytes reads an index in place from data. Errors call it name.
func FromBytes(name string, data []byte) (*Index, error) {
	x := &Index{name: name, data: data, release: func() error { return nil }}
	x.searcher = sync.OnceValues(x.openSearcher)
	var refusal error
	err := x.guard(func() {
		if x.file, refusal = openContainer(data); refusal != nil {
			return
		}
		require(json.Unmarshal(x.file.whole(sitePart), &x.site) == nil, "the site's description is unreadable")
		x.pages = x.file.size(offsetPart) / offsetRow
		require(x.pages <= MaxPages, "it counts too many pages")
	})
	switch {
	case errors.Is(refusal, ErrNewer):
		return nil, fmt.Errorf("%s: %w; upgrade docgen, or run `docgen build` again with this one", name, refusal)
	case refusal != nil:
		return nil, fmt.Errorf("%s: %w; `docgen build` writes one as %s", name, refusal, FileName)
	case err != nil:
		return nil, err
	}
	return x, nil
}

// Close unmaps the file. No other call may be in flight or follow.
func (x *Index) Close() error { return x.release() }

// Info describes the site.
func (x *Index) Info() site.Info {
	s := x.site
	return site.Info{Name: s.Name, Summary: s.Summary, Notes: s.Notes, BaseURL: s.BaseURL, Version: s.Version, Dialect: s.Dialect}
}

// Flat reports whether the build made llms.txt the whole dump.
func (x *Index) Flat() bool { return x.site.Flat }

// Len is the number of pages.
func (x *Index) Len() int { return x.pages }

// Size is the file's length.
func (x *Index) Size() int64 { return int64(len(x.data)) }

// Checksum changes whenever the file's content does.
func (x *Index) Checksum() uint32 { return x.file.sumOfSums }

// ReadAt reads the file's own bytes, verified.
func (x *Index) ReadAt(p []byte, offset int64) (n int, err error) {
	if damage := x.guard(func() {
		if n, err = bytes.NewReader(x.data).ReadAt(p, offset); n > 0 && int(offset) < x.file.body {
			x.file.verify(int(offset), min(int(offset)+n, x.file.body))
		}
	}); damage != nil {
		return 0, damage
	}
	return n, err
}

var _ io.ReaderAt = (*Index)(nil)

// Stats counts what an index holds. Sizes are in bytes.
type Stats struct {
	Pages, Passages, Terms, Trigrams int
	Text                             int64 // the markdown before compression
	Store, Search                    int64 // the two halves of the file
	StoreVersion, SearchVersion      int
	// Derived is set when the file's search half is of another version, so that it is rebuilt in memory.
	Derived bool
}

// Stats describes the index. Call [Index.Verify] first: what damage hides is left at zero.
func (x *Index) Stats() Stats {
	split := x.file.bounds[storeParts]
	stats := Stats{
		Pages: x.pages, Store: int64(split), Search: int64(x.file.body - split),
		StoreVersion: storeVersion, SearchVersion: int(x.file.searchVersion), Derived: x.file.searchVersion != searchVersion,
	}
	if s, err := x.Searcher(); err == nil {
		stats.Passages, stats.Terms, stats.Trigrams, stats.Text = s.Passages(), s.totals.Terms, s.totals.Trigrams, s.totals.TextBytes
	}
	return stats
}

// Verify checks every byte of the file, and reads every page and every list.
func (x *Index) Verify() error {
	if err := x.guard(func() {
		require(checksum(0, x.file.sums) == x.file.sumOfSums, "its checksums are damaged")
		x.file.verify(0, x.file.body)
	}); err != nil {
		return err
	}
	if err := x.Pages(func(*site.Page) error { return nil }); err != nil {
		return err
	}
	s, err := x.Searcher()
	if err != nil {
		return err
	}
	return x.guard(s.verify)
}
