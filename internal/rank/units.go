package rank

import (
	"bytes"
	"slices"

	"docgen/internal/passage"
)

// unit is the least of a passage that makes sense alone: a heading, a list item, a table row, a line
// of code, a short paragraph, or a sentence of a long item or paragraph.
type unit struct {
	start, end int
	label      int // where the name that it opens with ends, if it has one
	entry      int // the unit that begins its item or paragraph

	tokens        stretch
	labelTo       int32 // where the label's tokens end
	labelIsOneRun bool
	kind          passage.Kind
}

// Items and paragraphs longer than this are taken by the sentence.
const longestUnit = 420

func unitsOf(text []byte, opener string) []unit {
	units := make([]unit, 0, 1+bytes.Count(text, []byte("\n"))-bytes.Count(text, []byte("\n\n")))
	continues := false
	for lines := passage.NewLines(text, opener); lines.Next(); {
		end := lines.Body + len(lines.Text())
		switch {
		case lines.Kind == passage.Prose && continues:
			units[len(units)-1].end = end
			continue
		case lines.Kind == passage.Row:
			units = append(units, unit{kind: lines.Kind, start: lines.Body - 1, end: end, label: lines.Body + lines.Label(), entry: len(units)})
		case lines.Kind == passage.Blank || lines.Kind == passage.Rule || lines.Kind == passage.FenceOpen || lines.Kind == passage.FenceClose:
		case end > lines.Body:
			units = append(units, unit{kind: lines.Kind, start: lines.Body, end: end, label: lines.Body + lines.Label(), entry: len(units)})
		}
		continues = lines.Kind == passage.Prose || lines.Kind == passage.Item
	}
	return bySentence(text, units)
}

func bySentence(text []byte, entries []unit) []unit {
	if !slices.ContainsFunc(entries, func(u unit) bool { return u.end-u.start > longestUnit }) {
		return entries
	}
	units := make([]unit, 0, len(entries)+8)
	for _, u := range entries {
		u.entry = len(units)
		for long := u.end-u.start > longestUnit && u.kind != passage.Code; long; {
			n := sentenceLength(text[u.start:u.end])
			if u.start+n == u.end {
				break
			}
			sentence := u
			sentence.end = u.start + n
			units = append(units, sentence)
			u.start += n
		}
		units = append(units, u)
	}
	return units
}

// Anything shorter that ends in a full stop is taken for an abbreviation or a fragment.
const shortestSentence = 40

func sentenceLength(text []byte) int {
	for i := shortestSentence; i+3 < len(text); i++ {
		switch c := text[i]; {
		case (c == '.' || c == '?' || c == '!') && text[i+1] <= ' ' && (text[i+2] < 'a' || text[i+2] > 'z') && text[i-2] != '.':
			return i + 2
		case c == "。"[0] && bytes.HasPrefix(text[i:], []byte("。")):
			return i + len("。")
		}
	}
	return len(text)
}
