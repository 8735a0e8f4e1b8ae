package index

import (
	"encoding/binary"
	"strings"
	"sync"

	"docgen/site"
)

const (
	offsetRow = 6
	// No page may unpack to more than this, whatever a file claims.
	longestPage   = 256 << 20
	longestRecord = 64 << 20
)

// Reader reads the store for one goroutine, inside [Guard].
type Reader struct {
	x       *Index
	stream  unpacker
	scratch []byte
	metas   map[int]*site.Meta // of the pages that look-ups have met: one name is often tried in several ways
}

var readers = sync.Pool{New: func() any { return new(Reader) }}

// NewReader returns a reader, which the caller should Release.
func (x *Index) NewReader() *Reader {
	r, _ := readers.Get().(*Reader)
	r.x, r.stream.end = x, 0
	return r
}

// Release lets a later reader use this one's memory.
func (r *Reader) Release() {
	r.x, r.metas = nil, nil
	r.stream.source.Reset(nil)
	readers.Put(r)
}

// offset returns where a page starts in the stream or, past the last one, where the stream ends.
func (x *Index) offset(page int) int {
	if page == x.pages {
		_, end := x.file.frameEnd(x.file.frames() - 1)
		return end
	}
	row := x.file.row(offsetPart, page, offsetRow)
	return int(le.Uint32(row)) | int(le.Uint16(row[4:]))<<32
}

// Record returns the description and the structure of a page.
func (r *Reader) Record(page int) *Record { return decodeRecord(r.encoded(page)) }

// Meta returns the description alone.
func (r *Reader) Meta(page int) site.Meta {
	record, _, _ := r.encoded(page)
	return decodeMeta(&decoder[[]byte]{data: record})
}

// encoded returns a page's record, which lasts until the next read, and where its text lies in the stream.
func (r *Reader) encoded(page int) (record []byte, start, end int) {
	start, end = r.x.offset(page), r.x.offset(page+1)
	require(start < end && end-start <= longestPage, "a page is out of range")
	r.scratch = r.stream.appendRange(r.scratch[:0], r.x.file, start, min(end, start+binary.MaxVarintLen32))
	d := decoder[[]byte]{data: r.scratch}
	length := d.number()
	start += d.at
	require(length <= longestRecord && start+length < end, "a record is out of range")
	r.scratch = r.stream.appendRange(r.scratch[:0], r.x.file, start, start+length)
	return r.scratch, start + length, end
}

// Text returns a copy of a page's text from start to end.
func (r *Reader) Text(page *Record, start, end int) []byte {
	return r.stream.appendRange(make([]byte, 0, min(end-start, frameSize)), r.x.file, page.offset+start, page.offset+end)
}

// IDs returns the ID of every page, in the site's order, without unpacking the pages.
func (s *Searcher) IDs() []string {
	var u unpacker
	u.open(s.file.whole(idPart))
	for len(u.data) < s.totals.IDBytes { // step by step, in case the total is a lie
		u.fill(min(s.totals.IDBytes, 2*len(u.data)+frameSize))
	}
	ids := strings.SplitN(string(u.data), idEnd, s.pages+1)
	require(len(ids) == s.pages+1, "IDs are missing")
	return ids[:s.pages]
}

const idEnd = "\x00"

func (r *Reader) page(record *Record) *site.Page {
	return &site.Page{
		Meta: record.Meta, Text: r.Text(record, 0, record.Size),
		Headings: record.Headings, Links: record.decodeLinks(r.x.pages),
	}
}

// Read runs read with a guarded reader.
func (x *Index) Read(read func(*Reader)) error {
	r := x.NewReader()
	defer r.Release()
	return x.guard(func() { read(r) })
}

// Meta returns the description of page i.
func (x *Index) Meta(i int) (meta site.Meta, err error) {
	err = x.Read(func(r *Reader) { meta = r.Meta(i) })
	return meta, err
}

// Metas returns the descriptions of all pages, in the site's order.
func (x *Index) Metas() (metas []site.Meta, err error) {
	err = x.Read(func(r *Reader) {
		for i := range x.pages {
			metas = append(metas, r.Meta(i))
		}
	})
	return metas, err
}

// Page returns page i as it was written.
func (x *Index) Page(i int) (page *site.Page, err error) {
	err = x.Read(func(r *Reader) { page = r.page(r.Record(i)) })
	return page, err
}

// Pages visits all pages in the site's order, until visit fails.
func (x *Index) Pages(visit func(*site.Page) error) error {
	return x.eachPage(func(page *site.Page, _ *Record) error { return visit(page) })
}

func (x *Index) eachPage(visit func(*site.Page, *Record) error) (err error) {
	if damage := x.Read(func(r *Reader) {
		for i := 0; i < x.pages && err == nil; i++ {
			record := r.Record(i)
			err = visit(r.page(record), record)
		}
	}); damage != nil {
		return damage
	}
	return err
}
