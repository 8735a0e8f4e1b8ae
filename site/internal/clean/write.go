package clean

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
)

// An edit replaces a range of the source, which may be empty.
type edit struct {
	start, end int
	kind       editKind
	index      int // into the list that kind implies
}

// editKind also orders the edits that start at one offset.
type editKind uint8

const (
	insertText editKind = iota
	tidyBlanks
	markHeading
	openTitle
	replaceText
	writeLink
)

// changes is what a Document has to do to its text. Its memory serves page after page.
type changes struct {
	headings []Heading
	links    []link
	targets  []Target
	edits    []edit
	inserts  []string
}

var spareChanges = sync.Pool{New: func() any { return new(changes) }}

func newChanges() *changes {
	c, _ := spareChanges.Get().(*changes)
	return c
}

func (c *changes) release() {
	*c = changes{emptied(c.headings), emptied(c.links), emptied(c.targets), c.edits[:0], emptied(c.inserts)}
	spareChanges.Put(c)
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// Page is the clean text, with offsets into it.
type Page struct {
	Text     []byte
	Headings []Heading
	Links    []Link
}

func (d *Document) replace(start, end int, text string) {
	e := edit{start: start, end: end, kind: replaceText, index: -1}
	if start == end {
		e.kind = insertText
	}
	if text != "" {
		e.index = len(d.inserts)
		d.inserts = append(d.inserts, text)
	}
	d.edits = append(d.edits, e)
}

// remove deletes a range with the spaces that it would leave behind. A line that it leaves empty
// goes too if it is in the middle of a block, which a blank line would split.
func (d *Document) remove(start, end int, midBlock bool) {
	before := len(bytes.TrimRight(d.src[:start], " \t"))
	after := skipWhile(d.src, end, func(c byte) bool { return c == ' ' || c == '\t' })
	startsLine, endsLine := before == 0 || d.src[before-1] == '\n', d.src[after] == '\n'
	switch {
	case startsLine && endsLine && midBlock:
		start, end = before, after+1
	case startsLine && endsLine:
		start, end = before, after
	case endsLine && after == end:
		start = before
	case !endsLine && (startsLine || before < start):
		end = after
	}
	d.replace(start, end, "")
}

// tidyBefore leaves at most one blank line before offset, whatever is removed around it.
func (d *Document) tidyBefore(offset int) {
	d.edits = append(d.edits, edit{start: offset, end: offset, kind: tidyBlanks})
}

// Write returns the clean page. The title is put first unless the page opens its headings with a
// level-one heading, or has the title as one. Write may be called once.
func (d *Document) Write(title string, resolve Resolver) Page {
	d.resolveLinks(resolve)
	d.promote(title)
	slices.SortStableFunc(d.edits, func(a, b edit) int {
		if a.start != b.start {
			return a.start - b.start
		}
		return int(a.kind) - int(b.kind)
	})
	p := Page{
		Text:     make([]byte, 0, len(d.src)+len(title)+32*len(d.targets)+8),
		Headings: make([]Heading, 0, len(d.headings)+1), Links: slices.Grow([]Link(nil), len(d.targets)),
	}
	if !d.hasTitle(title) {
		p.Headings = append(p.Headings, Heading{Level: 1, Text: title, Anchor: d.titleAnchor(title)})
		p.Text = append(append(append(p.Text, "# "...), escapeText(title)...), "\n\n"...)
	}
	at := 0
	for _, e := range d.edits {
		if e.start < at {
			// It begins in what has been removed; two removals may share the spaces between them.
			if e.kind == replaceText && e.index < 0 {
				at = max(at, e.end)
			}
			continue
		}
		p.Text = append(p.Text, d.src[at:e.start]...)
		at = e.end
		d.apply(&p, e)
	}
	p.Text = trimBlankLines(append(p.Text, d.src[at:]...), 0)
	d.release()
	d.changes = nil
	return p
}

// promote writes the first heading as "# Title" if it is the title, unless a later one already is.
func (d *Document) promote(title string) {
	if len(d.headings) == 0 || d.headings[0].Text != title || d.headings[0].Level > 1 && d.hasTitle(title) {
		return
	}
	h, lines := &d.headings[0], d.firstHeading
	if underlined := bytes.IndexByte(d.src[h.Start:lines[0].Start], '#') < 0; underlined {
		if strings.HasSuffix(title, " #") { // it would be taken for a closing mark
			return
		}
		for _, line := range lines[1:] {
			d.replace(lineStart(d.src, line.Start)-1, line.Start, " ")
		}
		underline := lineEnd(d.src, lines[len(lines)-1].Start)
		d.replace(underline, lineEnd(d.src, underline), "")
	}
	d.edits = append(d.edits, edit{start: h.Start, end: lines[0].Start, kind: openTitle})
	h.Level = 1
}

func (d *Document) hasTitle(title string) bool {
	for i, h := range d.headings {
		if h.Level == 1 && (i == 0 || h.Text == title) {
			return true
		}
	}
	return false
}

// titleAnchor returns an anchor that the page does not have yet.
func (d *Document) titleAnchor(title string) string {
	anchor := cmp.Or(d.options.Slug(title), "top")
	for {
		if heading, _ := d.Anchors.Find(anchor); heading == "" {
			return anchor
		}
		anchor += "-top"
	}
}

func (d *Document) apply(p *Page, e edit) {
	switch e.kind {
	case insertText, replaceText:
		if e.index >= 0 {
			p.Text = append(p.Text, d.inserts[e.index]...)
		}
	case tidyBlanks:
		p.Text = trimBlankLines(p.Text, 1)
	case markHeading:
		h := d.headings[e.index]
		h.Start = len(p.Text)
		p.Headings = append(p.Headings, h)
	case openTitle:
		p.Text = append(p.Text, "# "...)
	case writeLink:
		target := d.targets[e.index]
		p.Text = append(p.Text, target.before...)
		if target.Action == Point {
			p.Links = append(p.Links, Link{Start: len(p.Text), To: target.To})
		}
		p.Text = append(inDestinations.Append(p.Text, target.Destination), target.after...)
	}
}

// trimBlankLines leaves at most keep blank lines at the end of text, and none if that is all it has.
func trimBlankLines(text []byte, keep int) []byte {
	end := len(text)
	for end > 0 && (text[end-1] == '\n' || text[end-1] == ' ' || text[end-1] == '\t') {
		end--
	}
	if end == 0 {
		return text[:0]
	}
	end = lineEnd(text, end)
	switch {
	case text[end-1] != '\n':
		return append(text, '\n')
	case end < len(text) && keep > 0:
		return append(text[:end], '\n')
	}
	return text[:end]
}
