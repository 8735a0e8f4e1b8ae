package clean

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// saver parses with less work and garbage. Its memory serves page after page.
type saver struct {
	paragraphs []ast.Paragraph
	spared     []sparedBlock

	hasSpared, metParagraph bool
}

const savedParagraphs = 512

var savers = sync.Pool{New: func() any { return &saver{paragraphs: make([]ast.Paragraph, 0, savedParagraphs)} }}

func newSaver() *saver {
	s, _ := savers.Get().(*saver)
	return s
}

// parse returns a tree that lasts until release. A block that needs no inline nodes may lack them.
func (s *saver) parse(src []byte) (ast.Node, *notes) {
	root, n := parseNoting(src, &notes{saver: s})
	for _, spared := range s.spared {
		spared.block.SetSource(spared.lines)
	}
	return root, n
}

func (s *saver) release() {
	*s = saver{paragraphs: emptied(s.paragraphs), spared: emptied(s.spared)}
	savers.Put(s)
}

// paragraphSaver opens a paragraph as goldmark does, but in the saver's memory while that has room.
type paragraphSaver struct{ parser.BlockParser }

func (p paragraphSaver) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	s := notesOf(pc).saver
	line, segment := reader.PeekLine()
	if s == nil || len(s.paragraphs) == cap(s.paragraphs) || util.IsBlank(line) {
		return p.BlockParser.Open(parent, reader, pc)
	}
	s.paragraphs = s.paragraphs[:len(s.paragraphs)+1]
	node := &s.paragraphs[len(s.paragraphs)-1]
	node.Init(node)
	node.AppendSource(segment.TrimLeftSpace(reader.Source()))
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

// inlineSaver spares the parser the inline content of paragraphs and table cells that hold no link,
// no tag, and no backslash beside code: most blocks of most pages. It acts when the first block is
// done, which is the first moment that all blocks are known, by hiding their lines.
type inlineSaver struct{ parser.InlineParser }

type sparedBlock struct {
	block ast.BlockNode
	lines []text.Segment
}

func (inlineSaver) Trigger() []byte { return nil }

func (inlineSaver) CloseBlock(first ast.Node, reader text.Reader, pc parser.Context) {
	if s := notesOf(pc).saver; s != nil && !s.hasSpared {
		s.hasSpared = true
		s.spare(first.OwnerDocument(), reader.Source())
	}
}

func (s *saver) spare(parent ast.Node, src []byte) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		block, _ := child.(ast.BlockNode)
		lines := block.Source()
		switch {
		case len(lines) == 0:
			s.spare(child, src)
		case child.Kind() == ast.KindHeading:
		case child.Kind() == ast.KindParagraph && !s.metParagraph:
			s.metParagraph = true // likely to be the description
		case !needsInlines(src[lines[0].Start:lines[len(lines)-1].Stop]):
			s.spared = append(s.spared, sparedBlock{block, lines})
			block.SetSource(nil)
		}
	}
}

func needsInlines(s []byte) bool {
	has := func(c byte) bool { return bytes.IndexByte(s, c) >= 0 }
	return has('[') || has('<') || has('`') && has('\\')
}
