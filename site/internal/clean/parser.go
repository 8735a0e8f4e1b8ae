package clean

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

const (
	maxNesting = 100 // quotes, lists, list items, emphasis and links within each other
	maxColumns = 1000
	// The parser fills up short rows, so a small table could ask for millions of cells. The tables of a
	// page may lack this many together.
	maxMissingCells = 500_000
)

// LimitError says that a page is past one of the stated limits.
type LimitError struct {
	Offset int
	Text   string
}

func (e *LimitError) Error() string { return e.Text }

func tooDeep(offset int) *LimitError {
	return &LimitError{offset, fmt.Sprintf("markup is nested more than %d deep", maxNesting)}
}

// notes is what the parser's helpers below find out on the way.
type notes struct {
	limit        *LimitError
	unclosed     map[ast.Node]bool
	closed       ast.Node
	missingCells int
	wholeFence   bool // all the lines of the open one are needed

	saver *saver // may be nil
}

var notesKey = parser.NewContextKey()

func notesOf(pc parser.Context) *notes {
	n, _ := pc.Get(notesKey).(*notes)
	return n
}

// markdownParser has CommonMark's parsers in their usual order, among our own.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithExtensions(extension.NewTableParser()),
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			nestingGuard{parser.NewThematicBreakParser()}, parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(),
			parser.NewListParser(), parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
			fenceWatcher{parser.NewFencedCodeBlockParser()}, parser.NewBlockquoteParser(), parser.NewHTMLBlockParser(),
			paragraphSaver{parser.NewParagraphParser()},
		)...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](
			inlineSaver{}, parser.NewCodeSpanParser(), newLinkParser(), parser.NewAutoLinkParser(),
			parser.NewRawHTMLParser(), parser.NewEmphasisParser(),
		)...),
		parser.WithParagraphTransformers(inOrder[parser.ParagraphTransformer](definitionFinder{}, tableGuard{})...),
	)
})

func inOrder[T any](parts ...T) []util.PrioritizedValue[T] {
	ordered := make([]util.PrioritizedValue[T], len(parts))
	for i, part := range parts {
		ordered[i] = util.Prioritized(part, i)
	}
	return ordered
}

// parse returns a tree with all its inline nodes.
func parse(src []byte) (ast.Node, *notes) { return parseNoting(src, new(notes)) }

func parseNoting(src []byte, n *notes) (ast.Node, *notes) {
	pc := parser.NewContext()
	pc.Set(notesKey, n)
	return markdownParser().Parse(src, parser.WithContext(pc)), n
}

// fenceWatcher notes which fences have no closing line, which the tree does not tell. Of a fence that
// is no diagram it keeps only the first and the last line.
type fenceWatcher struct{ parser.BlockParser }

func (w fenceWatcher) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	node, state := w.BlockParser.Open(parent, reader, pc)
	if fence, ok := node.(*ast.CodeBlock); ok {
		notesOf(pc).wholeFence = isDiagram(reader.Source(), fence)
	}
	return node, state
}

func (w fenceWatcher) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	state, code, n := w.BlockParser.Continue(node, reader, pc), &node.(*ast.CodeBlock).Value, notesOf(pc)
	if state&parser.Continue == 0 {
		n.closed = node
	} else if lines := code.Segments(); len(lines) > 2 && !n.wholeFence {
		lines[1] = lines[2]
		code.Truncate(2)
	}
	return state
}

func (w fenceWatcher) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	w.BlockParser.Close(node, reader, pc)
	if n := notesOf(pc); n.closed != node {
		if n.unclosed == nil {
			n.unclosed = map[ast.Node]bool{}
		}
		n.unclosed[node] = true
	}
}

// nestingGuard takes a line that is nested too deep as a one-line block, which stops the descent.
type nestingGuard struct{ parser.BlockParser }

func (nestingGuard) Trigger() []byte { return []byte(">-+*0123456789") }

func (nestingGuard) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	// The opened blocks include those of the last line that this one will close.
	if len(pc.OpenedBlocks()) <= maxNesting || parent.Kind() == ast.KindList || depthOf(parent) <= maxNesting {
		return nil, parser.NoChildren
	}
	if n := notesOf(pc); n.limit == nil {
		_, segment := reader.Position()
		n.limit = tooDeep(segment.Start)
	}
	reader.AdvanceToEOL()
	return ast.NewThematicBreak(), parser.NoChildren
}

func depthOf(n ast.Node) (depth int) {
	for ; n.Parent() != nil; n = n.Parent() {
		depth++
	}
	return depth
}

// definitionFinder hands the parser of link definitions only the paragraphs that could hold one, and a
// long run of them a few at a time, since the time that it takes grows with the square of their number.
type definitionFinder struct{}

func (definitionFinder) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	const few = 200
	opensLabel := func(line text.Segment) bool {
		return bytes.HasPrefix(bytes.TrimSpace(reader.Source()[line.Start:line.Stop]), []byte("["))
	}
	if lines := node.Source(); len(lines) == 0 || !opensLabel(lines[0]) || !bytes.Contains(sourceOf(reader.Source(), node), []byte("]:")) {
		node.SetSource(lines) // as that parser does; a paragraph of one line has no position until then
		return
	}
	for lines := node.Source(); len(lines) > few && opensLabel(lines[0]); lines = node.Source() {
		n := few + slices.IndexFunc(lines[few:], opensLabel)
		if n < few {
			break
		}
		part := ast.NewParagraph()
		part.SetSource(slices.Clone(lines[:n]))
		node.Parent().InsertBefore(node, part)
		parser.LinkReferenceParagraphTransformer.Transform(part, reader, pc)
		if part.Parent() != nil { // the definitions ended within it
			node.Parent().RemoveChild(part)
			node.SetSource(lines[n-len(part.Source()):])
			break
		}
		node.SetSource(lines[n:])
	}
	parser.LinkReferenceParagraphTransformer.Transform(node, reader, pc)
}

// tableGuard takes a paragraph away before it becomes too large a table.
type tableGuard struct{}

func (tableGuard) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := node.Source()
	widest := 1 // of the lines so far that could start the table; a narrower one adds no cells
	for i := 1; i < len(lines); i++ {
		line := reader.Source()[lines[i].Start:lines[i].Stop]
		if !isRule(line) {
			continue
		}
		columns := countCells(line)
		if columns <= widest {
			continue
		}
		widest = columns
		n := notesOf(pc)
		for _, row := range lines[i+1:] {
			n.missingCells += max(columns-countCells(row.Bytes(reader.Source())), 0)
		}
		var fault string
		switch {
		case columns > maxColumns:
			fault = fmt.Sprintf("the table has more than %d columns", maxColumns)
		case n.missingCells > maxMissingCells:
			fault = fmt.Sprintf("the rows of the page's tables lack more than %d cells", maxMissingCells)
		default:
			continue
		}
		n.limit = &LimitError{lines[i].Start, fault}
		node.Parent().RemoveChild(node)
		return
	}
}

func countCells(row []byte) int {
	return bytes.Count(bytes.Trim(row, "| \t\n"), []byte("|")) - bytes.Count(row, []byte(`\|`)) + 1
}

// isRule reports whether line could be the one under a table's header.
func isRule(line []byte) bool {
	for _, c := range line {
		if c != '-' && c != '|' && c != ':' && !util.IsSpace(c) {
			return false
		}
	}
	return bytes.IndexByte(line, '-') >= 0
}
