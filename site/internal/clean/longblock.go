package clean

import (
	"sort"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// goldmark looks for the label of each pair of brackets from the first line of its paragraph on, so a
// pasted log with "[INFO]" on each line would take the square of its length.
const longBlockLines = 64

// linkParser is goldmark's, with a quicker reader for a long block.
type linkParser struct {
	parser.InlineParser
	parser.CloseBlocker
}

func newLinkParser() linkParser {
	usual := parser.NewLinkParser()
	return linkParser{usual, usual.(parser.CloseBlocker)}
}

func (p linkParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if lines := parent.(ast.BlockNode).Source(); len(lines) > longBlockLines {
		block = longBlock{block, lines}
	}
	return p.InlineParser.Parse(parent, block, pc)
}

type longBlock struct {
	text.Reader
	lines []text.Segment
}

func (b longBlock) ValueBetween(start, stop int) text.MultiLineValue {
	first := sort.Search(len(b.lines)-1, func(i int) bool { return b.lines[i].Stop > start })
	return text.NewBlockReader(b.Source(), b.lines[first:], b.Decoder()).ValueBetween(start, stop)
}
