package index

import (
	"sort"
	"unsafe"

	"docgen/internal/passage"
	"docgen/site"
)

// Record is all that the store holds of a page except its text.
type Record struct {
	site.Meta
	Size     int // of the text
	Headings []site.Heading
	Passages []passage.Passage

	offset  int    // of the text in the stream
	encoded int    // the length of the record
	links   string // still encoded: search and get do not need them
}

// Footprint is about how many bytes of memory the record takes.
func (r *Record) Footprint() int {
	return int(unsafe.Sizeof(*r)) + 2*r.encoded +
		len(r.Headings)*int(unsafe.Sizeof(site.Heading{})) + len(r.Passages)*int(unsafe.Sizeof(passage.Passage{}))
}

// SectionAt returns the position in Headings of the section that holds offset, or -1.
func (r *Record) SectionAt(offset int) int {
	return sort.Search(len(r.Headings), func(i int) bool { return r.Headings[i].Start > offset }) - 1
}

// Trail returns the headings above offset, outermost first, without the one that titles the page.
func (r *Record) Trail(offset int) []string {
	var trail []string
	level := 7
	for i := r.SectionAt(offset); i >= 0 && level > 1; i-- {
		if h := r.Headings[i]; h.Level < level && !r.IsTitle(i) {
			trail, level = append([]string{h.Text}, trail...), h.Level
		}
	}
	return trail
}

// IsTitle reports whether section i is the page's opening rather than a part of it.
func (r *Record) IsTitle(i int) bool { return i < 0 || i == 0 && r.Headings[0].Level == 1 }

func appendRecord(to []byte, page *site.Page, passages []passage.Passage) []byte {
	for _, s := range [...]string{page.ID, page.Source, page.Title, page.Description, page.URL, page.Category, page.Variant} {
		to = appendString(to, s)
	}
	to = appendNumber(to, len(page.Group))
	for _, label := range page.Group {
		to = appendString(to, label)
	}
	// Like goes with like, so that pages of one pattern repeat long stretches.
	to = appendNumber(to, len(page.Headings))
	for _, h := range page.Headings {
		if h.Anchor == string(makePlainAnchor([]byte(h.Text))) {
			h.Anchor = ""
		}
		to = appendString(appendString(appendNumber(to, h.Level), h.Text), h.Anchor)
	}
	to = appendPassages(to, passages, page.Headings)
	to = appendNumber(to, len(page.Links))
	previous := 0
	for _, link := range page.Links {
		to = appendNumber(appendNumber(to, link.Start-previous), link.To+1)
		previous = link.Start
	}
	return to
}

// The flags that follow a passage's length.
const (
	opensSection = 1 << iota // the next heading starts it
	hasContext               // a lead-in and an opener follow
	flagBits     = iota
)

func appendPassages(to []byte, passages []passage.Passage, headings []site.Heading) []byte {
	to = appendNumber(to, len(passages))
	for _, p := range passages {
		n := (p.End - p.Start) << flagBits
		if len(headings) > 0 && headings[0].Start == p.Start {
			n, headings = n|opensSection, headings[1:]
		}
		if p.Lead == "" && p.Opener == "" {
			to = appendNumber(to, n)
		} else {
			to = appendString(appendString(appendNumber(to, n|hasContext), p.Lead), p.Opener)
		}
	}
	return to
}

// makePlainAnchor turns a heading, in place, into the anchor that the format leaves out. It is part of
// the format and never changes.
func makePlainAnchor(heading []byte) []byte {
	for i, c := range heading {
		heading[i] = inPlainAnchor[c]
	}
	return heading
}

var inPlainAnchor = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	table[' '] = '-'
	return table
}()

// decodeMeta reads the start of a record. From bytes it makes copies, and from a string parts of it.
func decodeMeta[S string | []byte](d *decoder[S]) site.Meta {
	next := func() string { return string(d.string()) }
	meta := site.Meta{ID: next(), Source: next(), Title: next(), Description: next(), URL: next(), Category: next(), Variant: next()}
	for range d.count() {
		meta.Group = append(meta.Group, next())
	}
	return meta
}

// decodeRecord reads the record of the page whose text lies from start to end in the stream.
// It overwrites data.
func decodeRecord(data []byte, start, end int) *Record {
	d := decoder[string]{data: string(data)}
	r := &Record{offset: start, encoded: len(data), Size: end - start, Meta: decodeMeta(&d)}
	r.Headings = make([]site.Heading, d.count())
	plain := data[:0] // the anchors end to end, so that they take one allocation
	for i := range r.Headings {
		h := site.Heading{Level: d.number(), Text: d.string(), Anchor: d.string()}
		require(1 <= h.Level && h.Level <= 6, "a heading is out of range")
		if r.Headings[i] = h; h.Anchor == "" {
			plain = append(plain, h.Text...)
		}
	}
	anchors := decoder[string]{data: string(makePlainAnchor(plain))}
	for i, h := range r.Headings {
		if h.Anchor == "" {
			r.Headings[i].Anchor = anchors.take(len(h.Text))
		}
	}
	r.decodePassages(&d)
	r.links = d.data[d.at:]
	return r
}

func (r *Record) decodePassages(d *decoder[string]) {
	r.Passages = make([]passage.Passage, d.count())
	at, headings := 0, r.Headings
	for i := range r.Passages {
		n := d.number()
		p := passage.Passage{Start: at, End: at + n>>flagBits}
		require(p.Start < p.End && p.End <= r.Size && (n&opensSection == 0 || len(headings) > 0), "a passage is out of range")
		if n&opensSection != 0 {
			headings[0].Start, headings = at, headings[1:]
		}
		if n&hasContext != 0 {
			p.Lead, p.Opener = d.string(), d.string()
		}
		r.Passages[i], at = p, p.End
	}
	require(at == r.Size && len(headings) == 0, "passages do not cover their page")
}

func (r *Record) decodeLinks(pages int) []site.Link {
	d := decoder[string]{data: r.links}
	var links []site.Link
	at := 0
	for range d.count() {
		at += d.number()
		link := site.Link{Start: at, To: d.number() - 1}
		require(at < r.Size && link.To < pages, "a link is out of range")
		links = append(links, link)
	}
	return links
}
