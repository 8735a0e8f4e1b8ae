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
func (m *matcher) excerpt(o option, place int) string {
	room := excerptSizes[min(place, len(excerptSizes)-1)]
	r := o.reading
	if o.Named && o.Page.Description != "" || len(r.units) == 0 {
		return clip([]byte(o.Page.Description), room)
	}
	shown := make([][]byte, len(r.units))
	var covered conceptSet
	show := func(i int) bool {
		if i < 0 || i >= len(shown) || shown[i] != nil {
			return true
		}
		text := r.plain(i)
		if len(text) > room {
			return false
		}
		shown[i], room, covered = text, room-len(text)-1, covered.with(r.units[i].found)
		return true
	}

	best := r.best
	if r.units[best].kind == passage.Heading && best+1 < len(r.units) { // the reply shows it already
		covered, best = r.units[best].found, best+1
	}
	if !show(best) {
		return m.around(r.plain(best), max(room, min(longestUnit, 2*room)))
	}
	if entry := r.units[best].entry; r.units[entry].label > r.units[entry].start {
		show(entry)
	}
	for next := best + 1; next < len(r.units) && r.units[next].entry == r.units[best].entry && show(next); {
		next++
	}
	if other := m.bestAddition(r, covered.with(r.given)); other >= 0 {
		show(other)
	}
	if best != r.best || r.units[best].kind == passage.Code || !endsSentence(shown[best]) {
		for next := best + 1; next < len(r.units) && show(next); {
			next++
		}
	}
	return join(r.units, shown)
}

// bestAddition returns the unit that adds most of the query to what is covered, or -1.
func (m *matcher) bestAddition(r *reading, covered conceptSet) int {
	best, most := -1, float32(0.05)
	for i, u := range r.units {
		if gain := m.weight(u.found.without(covered)); gain > most && u.kind != passage.Heading {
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
	text := r.text[r.units[i].start:r.units[i].end]
	if r.units[i].kind == passage.Code {
		return text
	}
	return bytes.Join(bytes.Fields(withoutLinks(text)), []byte(" "))
}

func join(units []unit, shown [][]byte) string {
	var out strings.Builder
	previous := -1
	for i, text := range shown {
		if text == nil {
			continue
		}
		switch {
		case previous >= 0 && previous == i-1 && units[i].entry != i:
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
func (m *matcher) around(text []byte, room int) string {
	best, most := 0, float32(0)
	for start := 0; start < len(text) && len(text) > room; start += passage.BreakBefore(text[start:], room/2) {
		window := text[start : start+passage.BreakBefore(text[start:], room)]
		if weight := m.weight(m.scan(window).found); weight > most {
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
