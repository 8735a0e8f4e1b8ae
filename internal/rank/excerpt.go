package rank

import (
	"bytes"
	"strings"

	"docgen/internal/passage"
)

// The first hits get the longest excerpts, in bytes, because they are the likeliest to answer.
var excerptSizes = [...]int{480, 260, 170, 130}

const gap = "…"

// excerpt shows the units of a hit that match best, whole and in their own spelling.
func (p *pageReader) excerpt(o option, place int) string {
	room := excerptSizes[min(place, len(excerptSizes)-1)]
	r := o.reading
	if o.Named && o.Page.Description != "" || len(r.units) == 0 {
		return clip([]byte(o.Page.Description), room)
	}
	e := excerpt{reading: r, matcher: p.matcher, shown: make([][]byte, len(r.units)), room: room, covered: r.given}
	best := r.best
	if r.units[best].kind == passage.Heading && best+1 < len(r.units) { // the reply shows it already
		e.covered, best = e.covered.with(e.foundIn(best)), best+1
	}
	if !e.show(best) {
		return p.around(r.plain(best), max(room, min(longestPiece, 2*room)))
	}
	entry := r.units[best].entry
	if r.units[entry].hasLabel {
		e.show(int(entry))
	}
	e.showAfter(best, func(u *unit) bool { return u.entry == entry })
	if other := e.bestAddition(); other >= 0 {
		e.show(other)
	}
	switch {
	case r.units[best].kind == passage.Code:
		e.showAfter(best, func(u *unit) bool {
			return u.kind == passage.Code && len(r.textOf(u)) > len("});") && u.text.from < r.units[best].text.to+mostCodeAfter
		})
	case best != r.best || !endsSentence(e.shown[best]): // it only leads up to what follows
		e.showAfter(best, func(u *unit) bool { return u.kind != passage.Heading })
	}
	return e.String()
}

const mostCodeAfter = 100

// excerpt is the units of a passage that are being chosen to show.
type excerpt struct {
	*reading
	*matcher
	shown   [][]byte // by unit
	room    int
	covered conceptSet
}

func (e *excerpt) foundIn(i int) conceptSet { return e.scan(e.tokensOf(e.units[i].tokens)).found }

// show adds a unit if it fits.
func (e *excerpt) show(i int) bool {
	if e.shown[i] == nil {
		text := e.plain(i)
		if len(text) > e.room {
			return false
		}
		e.shown[i], e.room, e.covered = text, e.room-len(text)-1, e.covered.with(e.foundIn(i))
	}
	return true
}

// showAfter adds the units that follow one for as long as they belong and fit.
func (e *excerpt) showAfter(i int, belongs func(*unit) bool) {
	for i++; i < len(e.units) && belongs(&e.units[i]) && e.show(i); {
		i++
	}
}

// bestAddition returns the unit that adds most of the query to what is covered, or -1.
func (e *excerpt) bestAddition() int {
	best, most := -1, float32(0.05)
	for i, u := range e.units {
		if gain := e.weight(e.foundIn(i).without(e.covered)); gain > most && u.kind != passage.Heading {
			best, most = i, gain
		}
	}
	return best
}

func endsSentence(text []byte) bool {
	return bytes.HasSuffix(text, []byte(".")) || bytes.HasSuffix(text, []byte("。")) || bytes.HasSuffix(text, []byte("|"))
}

// plain is a unit on one line, without link destinations.
func (r *reading) plain(i int) []byte {
	text := r.textOf(&r.units[i])
	if r.units[i].kind == passage.Code {
		return text
	}
	line := make([]byte, 0, len(text)+1)
	for part := range bytes.Lines(withoutLinks(text)) {
		for word := range bytes.FieldsSeq(bytes.TrimLeft(part, "> \t")) {
			line = append(append(line, word...), ' ')
		}
	}
	return bytes.TrimSuffix(line, []byte(" "))
}

func (e *excerpt) String() string {
	var out strings.Builder
	previous := -1
	for i, text := range e.shown {
		if text == nil {
			continue
		}
		switch {
		case previous >= 0 && previous == i-1 && int(e.units[i].entry) != i:
			out.WriteByte(' ')
		case previous >= 0 && previous == i-1:
			out.WriteByte('\n')
		case previous >= 0:
			out.WriteString(" " + gap + " ")
		}
		out.Write(text)
		previous = i
	}
	return out.String()
}

// around clips a unit that is too long to show, keeping the part where the query's words are.
func (p *pageReader) around(text []byte, room int) string {
	best, most := 0, float32(0)
	for start := 0; start < len(text) && len(text) > room; start += passage.BreakBefore(text[start:], room/2) {
		window := text[start : start+passage.BreakBefore(text[start:], room)]
		if weight := p.weight(p.scan(p.tokenize(window)).found); weight > most {
			best, most = start, weight
		}
	}
	if best == 0 {
		return clip(text, room)
	}
	return gap + clip(text[best:], room)
}

func clip(text []byte, room int) string {
	n := passage.BreakBefore(text, room)
	if n == len(text) {
		return string(text)
	}
	return string(bytes.TrimSpace(text[:n])) + " " + gap
}
