package rank

import (
	"bytes"
	"slices"

	"docgen/internal/passage"
)

// span is the least of a passage that makes sense alone: a heading, a list item, a table row, a line
// of code, a short paragraph, or a sentence of a long item or paragraph.
type span struct {
	start, end int
	label      int // where the name that it opens with ends, if it has one
	entry      int // the span that begins its item or paragraph
	kind       passage.Kind
}

// Items and paragraphs longer than this are taken by the sentence.
const longestUnit = 420

func spansOf(text []byte, opener string) []span {
	spans := make([]span, 0, 1+bytes.Count(text, []byte("\n"))-bytes.Count(text, []byte("\n\n")))
	continues := false
	for lines := passage.NewLines(text, opener); lines.Next(); {
		end := lines.Body + len(lines.Text())
		switch {
		case lines.Kind == passage.Prose && continues:
			spans[len(spans)-1].end = end
			continue
		case lines.Kind == passage.Row:
			spans = append(spans, span{kind: lines.Kind, start: lines.Body - 1, end: end, label: lines.Body + lines.Label(), entry: len(spans)})
		case lines.Kind == passage.Blank || lines.Kind == passage.Rule || lines.Kind == passage.FenceOpen || lines.Kind == passage.FenceClose:
		case end > lines.Body:
			spans = append(spans, span{kind: lines.Kind, start: lines.Body, end: end, label: lines.Body + lines.Label(), entry: len(spans)})
		}
		continues = lines.Kind == passage.Prose || lines.Kind == passage.Item
	}
	return bySentence(text, spans)
}

func bySentence(text []byte, entries []span) []span {
	if !slices.ContainsFunc(entries, func(s span) bool { return s.end-s.start > longestUnit }) {
		return entries
	}
	spans := make([]span, 0, len(entries)+8)
	for _, s := range entries {
		s.entry = len(spans)
		for long := s.end-s.start > longestUnit && s.kind != passage.Code; long; {
			n := sentenceLength(text[s.start:s.end])
			if s.start+n == s.end {
				break
			}
			sentence := s
			sentence.end = s.start + n
			spans = append(spans, sentence)
			s.start += n
		}
		spans = append(spans, s)
	}
	return spans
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
