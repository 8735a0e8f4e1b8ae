package reply

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"docgen/internal/passage"
)

const (
	// frameSize is about what a reply spends around the text, its URL apart.
	frameSize = 80
	// Even the smallest budget gets this much text, so that going on always gets somewhere.
	leastText = 80
)

// part writes as much of a span as fits in room, so that it can be read alone.
func (s *shelf) part(at span, room int) string {
	head, neighbours := heading(at), neighboursOf(at)
	opening := s.opening(at)
	if len(opening) > room/3 { // a wide table's header, under a small budget
		opening = ""
	}
	if len(head)+len(opening)+at.end-at.start+len(neighbours) <= room {
		if text := head + s.closed(opening, at, at.end) + neighbours; len(text) <= room {
			return text
		}
	}
	const mostForCloser = 24
	room -= len(head) + len(opening) + len(goOn(at.rest(at.end-1))) + mostForCloser
	sections := ""
	if at.passage == 0 {
		sections = outline(at, at.start+room/2, room/4)
	}
	cut := s.cut(at, max(leastText, room-len(sections)))
	text := head + s.closed(opening, at, cut)
	if cut == at.end {
		return text
	}
	return text + goOn(at.rest(cut)) + sections
}

func heading(at span) string {
	head := "URL: " + at.url() + "\n"
	if at.start > 0 {
		trail := at.page.Trail(at.start)
		if section := at.page.SectionAt(at.start); len(trail) > 0 && at.page.Headings[section].Start == at.start {
			trail = trail[:len(trail)-1] // the text starts with it
		}
		head += "In: " + shorten(strings.Join(append([]string{at.page.Title}, trail...), trailMark), 2*longestQuote) + "\n"
	}
	return head + "\n"
}

// opening is what a reader who starts at a span has missed: the lead-in, and the start of the fence
// or table that it is in. A continuation follows on from its lead-in, so it does without.
func (s *shelf) opening(at span) string {
	p := at.page.Passages[passageAt(at.page, at.start)]
	if at.start > p.Start {
		text := append([]byte(p.Opener), s.store.Text(at.page, p.Start, p.End)...)
		return passage.OpenerAt(text, len(p.Opener)+at.start-p.Start)
	}
	if p.Lead != "" && !at.onward {
		return p.Lead + "\n\n" + p.Opener
	}
	return p.Opener
}

// closed returns a span's text up to end, with a final newline and no fence left open.
func (s *shelf) closed(opening string, at span, end int) string {
	text := append([]byte(opening), bytes.ToValidUTF8(s.store.Text(at.page, at.start, end), nil)...)
	if closer := passage.Closer(text); closer != "" && end < at.page.Size {
		return string(bytes.TrimSuffix(text, []byte("\n"))) + "\n" + closer
	}
	return string(bytes.TrimRight(text, "\n")) + "\n"
}

// cut returns where to stop within room: between passages, and outside code and tables, if that
// still fills half of it.
func (s *shelf) cut(at span, room int) int {
	limit := at.start + room
	if limit >= at.end {
		return at.end
	}
	last := passageAt(at.page, limit)
	for _, insideBlock := range [...]bool{false, true} {
		for i := last; i > 0 && at.page.Passages[i].Start > at.start+room/2; i-- {
			if p := at.page.Passages[i]; p.Opener == "" || insideBlock {
				return p.Start
			}
		}
	}
	return at.start + passage.BreakBefore(s.store.Text(at.page, at.start, min(at.end, limit+utf8.UTFMax)), room)
}

func goOn(rest span) string {
	return "\nContinue: [" + rest.id() + "] (" + tokens(rest.end-rest.start) + " left)\n"
}

// neighboursOf gives the way to the passages on either side of a section or passage.
func neighboursOf(at span) string {
	var ways []string
	way := func(name string, offset int) {
		next := passageSpan(at.page, passageAt(at.page, offset))
		next.in = at.in
		ways = append(ways, name+": ["+next.id()+"]")
	}
	if at.start > 0 && !at.onward {
		way("Previous", at.start-1)
	}
	if at.end < at.page.Size && !at.onward {
		way("Next", at.end)
	}
	if ways == nil {
		return ""
	}
	return "\n" + strings.Join(ways, " ") + "\n"
}

// outline lists the sections of a span that reach past from, to as many levels as fit in room.
func outline(at span, from, room int) string {
	var fitting string
	for depth := 1; depth <= 6; depth++ {
		text, left := sectionsTo(at, from, depth, room)
		if left == 0 {
			fitting = text
			continue
		}
		if fitting == "" {
			text, left = sectionsTo(at, from, depth, room-len(moreSections(len(at.page.Headings))))
			if text != "" {
				return text + moreSections(left)
			}
		}
		break
	}
	return fitting
}

// sectionsTo lists sections down to a level of heading, and counts those that did not fit.
func sectionsTo(at span, from, depth, room int) (text string, left int) {
	var lines strings.Builder
	for i, h := range at.page.Headings {
		if h.Start <= at.start || h.Start >= at.end || h.Level > depth || !isNameable(at.page, i) {
			continue
		}
		section, name := sectionSpan(at.page, i), h.Text
		if section.in = at.in; section.end <= from {
			continue
		}
		if left > 0 {
			left++
			continue
		}
		if strings.EqualFold(strings.ReplaceAll(name, " ", "-"), h.Anchor) {
			name = ""
		}
		if line := entry(section.id(), name, section.end-section.start); lines.Len()+len(line) <= room {
			lines.WriteString(line)
		} else {
			left++
		}
	}
	return lines.String(), left
}

func moreSections(n int) string { return "Sections not listed: " + strconv.Itoa(n) + "\n" }
