// Package source holds text that remembers where it was written, so that a finding in a page can
// name its file and line after any number of edits and includes.
package source

import (
	"bytes"
	"slices"
	"sort"
	"sync"

	"docgen/internal/diag"
)

// Text is a piece of text with the origin of each byte. It is never changed once made.
type Text struct {
	Bytes []byte
	spans []span // ascending; the first starts at 0
}

// A span is a run of bytes that starts at offset at of a Text and came from offset from of a file.
type span struct {
	at      int
	file    *file
	from    int
	written bool // the bytes are not in the file: all of them count as lying at from
}

func (s span) runsInto(next span) bool {
	return s.file == next.file && !s.written && !next.written && next.from-s.from == next.at-s.at
}

type file struct {
	path, name string
	data       []byte
	once       sync.Once
	newlines   []int
}

// New returns the whole text of a file, given its absolute path and its name in messages.
func New(path, name string, data []byte) *Text {
	return &Text{Bytes: data, spans: []span{{file: &file{path: path, name: name, data: data}}}}
}

// Slice returns the part from start to end.
func (t *Text) Slice(start, end int) *Text {
	return &Text{Bytes: t.Bytes[start:end:end], spans: t.appendSpans(nil, 0, start, end)}
}

// Written returns new text that counts as written at offset.
func (t *Text) Written(offset int, s string) *Text {
	var b Builder
	b.Copy(t, offset, offset)
	b.WriteString(s)
	return b.Text()
}

// Pos returns the place where the byte at offset was written.
func (t *Text) Pos(offset int) diag.Pos {
	s := t.spanFrom(offset)
	if s.file == nil {
		return diag.Pos{}
	}
	return diag.Pos{File: s.file.name, Line: s.file.line(s.from)}
}

// Path returns the absolute path of the file in which the byte at offset was written.
func (t *Text) Path(offset int) string {
	if s := t.spanFrom(offset); s.file != nil {
		return s.file.path
	}
	return ""
}

func (t *Text) spanIndex(offset int) int {
	return sort.Search(len(t.spans), func(i int) bool { return t.spans[i].at > offset }) - 1
}

// spanFrom returns the span that holds offset, cut to start there.
func (t *Text) spanFrom(offset int) span {
	i := t.spanIndex(offset)
	if i < 0 {
		return span{at: offset}
	}
	s := t.spans[i]
	if !s.written {
		s.from += offset - s.at
	}
	s.at = offset
	return s
}

// appendSpans appends the spans from start to end, moved to begin at offset at.
func (t *Text) appendSpans(spans []span, at, start, end int) []span {
	first := t.spanFrom(start)
	first.at = at
	if len(spans) == 0 || !spans[len(spans)-1].runsInto(first) {
		spans = append(spans, first)
	}
	for _, s := range t.spans[t.spanIndex(start)+1:] {
		if s.at >= end {
			break
		}
		s.at += at - start
		spans = append(spans, s)
	}
	return spans
}

func (f *file) line(offset int) int {
	f.once.Do(func() {
		end := 0
		for line := range bytes.Lines(f.data) {
			end += len(line)
			if line[len(line)-1] == '\n' {
				f.newlines = append(f.newlines, end-1)
			}
		}
	})
	before, _ := slices.BinarySearch(f.newlines, offset)
	return before + 1
}

// Builder puts a Text together from parts of others and from new strings. Its zero value is empty.
type Builder struct {
	text Text
	here span // where new strings count as written
}

// Copy appends the bytes of t from start to end. An empty range copies nothing, but still makes
// that place the origin of the strings written next.
func (b *Builder) Copy(t *Text, start, end int) {
	if start == end {
		b.here = t.spanFrom(start)
		return
	}
	b.text.spans = t.appendSpans(b.text.spans, b.Len(), start, end)
	b.text.Bytes = append(b.text.Bytes, t.Bytes[start:end]...)
	b.here = t.spanFrom(end)
}

// Append appends all of t.
func (b *Builder) Append(t *Text) { b.Copy(t, 0, len(t.Bytes)) }

// WriteString appends new text, which counts as written where the last copy ended.
func (b *Builder) WriteString(s string) {
	if s == "" {
		return
	}
	b.text.spans = append(b.text.spans, span{at: b.Len(), file: b.here.file, from: b.here.from, written: true})
	b.text.Bytes = append(b.text.Bytes, s...)
}

// Len returns the number of bytes so far.
func (b *Builder) Len() int { return len(b.text.Bytes) }

// Bytes returns the bytes so far, for reading only.
func (b *Builder) Bytes() []byte { return b.text.Bytes }

// Text returns what has been built.
func (b *Builder) Text() *Text {
	t := Text{Bytes: slices.Clip(b.text.Bytes), spans: slices.Clip(b.text.spans)}
	if len(t.spans) == 0 {
		t.spans = []span{{file: b.here.file, from: b.here.from}}
	}
	for i := len(t.spans) - 2; i >= 0; i-- {
		// Strings written before the first copy take the place of what follows them.
		if next := t.spans[i+1]; t.spans[i].file == nil {
			t.spans[i].file, t.spans[i].from = next.file, next.from
		}
	}
	return &t
}
