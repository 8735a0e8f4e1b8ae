package index

import (
	"sync"

	"docgen/site"
)

// Reader reads the store for one goroutine, inside [Guard]. It keeps its last frames unpacked,
// since neighbouring passages and pages share them.
type Reader struct {
	x     *Index
	pages unpacked
	texts [2]unpacked // the one used last comes first
}

var readers = sync.Pool{New: func() any { return new(Reader) }}

// NewReader returns a reader, which the caller should Release.
func (x *Index) NewReader() *Reader {
	r, _ := readers.Get().(*Reader)
	r.x, r.pages.end, r.texts[0].end, r.texts[1].end = x, 0, 0, 0
	return r
}

// Release lets a later reader use this one's memory.
func (r *Reader) Release() {
	r.x = nil
	readers.Put(r)
}

func (r *Reader) encoded(page int) []byte {
	if !r.pages.holds(page) {
		r.x.records().unpack(page, &r.pages)
	}
	d := decoder[[]byte]{r.pages.data}
	for range page - r.pages.first {
		d.string()
	}
	return d.string()
}

// Meta returns the description of a page.
func (r *Reader) Meta(page int) site.Meta {
	return decodeMeta(&decoder[string]{string(r.encoded(page))})
}

// Record returns the description and the structure of a page.
func (r *Reader) Record(page int) *Record { return decodeRecord(r.encoded(page)) }

// Text returns a copy of a page's text from start to end.
func (r *Reader) Text(page *Record, start, end int) []byte {
	text := make([]byte, 0, end-start)
	for at, stop := page.offset+start, page.offset+end; at < stop; {
		frame := r.textFrame(at)
		text = append(text, frame.data[at-frame.first:min(stop, frame.end)-frame.first]...)
		at = frame.end
	}
	return text
}

func (r *Reader) textFrame(offset int) *unpacked {
	frame := &r.texts[0]
	if !frame.holds(offset) {
		r.texts[0], r.texts[1] = r.texts[1], r.texts[0]
	}
	if !frame.holds(offset) {
		r.x.texts().unpack(offset, frame)
		require(len(frame.data) == frame.end-frame.first, "a frame has the wrong length")
	}
	return frame
}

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
		for i, offset := 0, 0; i < x.pages && err == nil; i++ {
			record := r.Record(i)
			require(record.offset == offset, "pages overlap")
			offset += record.Size
			err = visit(r.page(record), record)
		}
	}); damage != nil {
		return damage
	}
	return err
}
