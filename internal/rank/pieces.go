package rank

import (
	"bytes"
	"slices"

	"docgen/internal/passage"
)

// piece is the least of a passage that makes sense alone: a heading, a list item, a table row, a line
// of code, a short paragraph, or a sentence of a long item or paragraph.
type piece struct {
	start, end int
	label      int // where the name that it opens with ends, if it has one
	entry      int // the piece that begins its item or paragraph
	kind       passage.Kind
}

// Items and paragraphs longer than this are taken by the sentence.
const longestPiece = 420

func piecesOf(text []byte, opener string) []piece {
	pieces := make([]piece, 0, 1+bytes.Count(text, []byte("\n"))-bytes.Count(text, []byte("\n\n")))
	continues := false
	for lines := passage.NewLines(text, opener); lines.Next(); {
		end := lines.Body + len(lines.Text())
		switch {
		case lines.Kind == passage.Prose && continues:
			pieces[len(pieces)-1].end = end
			continue
		case lines.Kind == passage.Blank || lines.Kind == passage.Rule || lines.Kind == passage.FenceOpen || lines.Kind == passage.FenceClose:
		case end > lines.Body:
			pieces = append(pieces, piece{kind: lines.Kind, start: lines.Body, end: end, label: lines.Body + lines.Label(), entry: len(pieces)})
		}
		continues = lines.Kind == passage.Prose || lines.Kind == passage.Item
	}
	return bySentence(text, pieces)
}

func bySentence(text []byte, entries []piece) []piece {
	if !slices.ContainsFunc(entries, func(p piece) bool { return p.end-p.start > longestPiece }) {
		return entries
	}
	pieces := make([]piece, 0, len(entries)+8)
	for _, p := range entries {
		p.entry = len(pieces)
		for long := p.end-p.start > longestPiece && p.kind != passage.Code; long; {
			n := sentenceLength(text[p.start:p.end])
			if p.start+n == p.end {
				break
			}
			sentence := p
			sentence.end = p.start + n
			pieces = append(pieces, sentence)
			p.start += n
		}
		pieces = append(pieces, p)
	}
	return pieces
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
