// Package clean turns markdown into what an agent should read: no comments, anchor tags or needless
// escapes, every fence closed, and inline links that lead to published pages.
//
// A page is parsed once. The tree gives the byte ranges to edit, and everything else, code above
// all, is copied as it was written.
package clean

import (
	"bytes"
	"encoding/binary"
	"strings"

	"docgen/site/internal/source"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
	"golang.org/x/text/unicode/norm"
)

// Options holds a site's rules for heading anchors, and says whether a description is wanted.
type Options struct {
	Slug       func(heading string) string // nil means GitHub's rule
	RepeatMark string                      // "" means "-"
	Describe   bool
	Math       bool // the site takes whatever stands in "\(…\)" or "\[…\]" for TeX
	// TermAnchors gives each list item that opens with a code span the anchors "name" and "name-1",
	// counting up for each further item of that name.
	TermAnchors bool
}

// Document is a parsed page. Its offsets are into the text that was parsed.
type Document struct {
	// Title is the text of the first level-one heading, and FirstHeading that of the first of any level.
	Title, FirstHeading string
	// Banner is the text of an <h1> above all headings. It often names the project, not the page.
	Banner      string
	Description string // the first real sentence, if it was asked for
	Anchors     Anchors
	Diagrams    []Diagram

	src     []byte
	options Options
	*changes

	firstHeading []text.Segment // a copy of its lines, since the next page reuses the tree's memory
}

// Diagram is a PlantUML fence.
type Diagram struct {
	Offset int // of its first line of code
	Source string
}

// Parse reads a page. The error is a *LimitError.
func Parse(src []byte, o Options) (*Document, error) {
	if source.TooDense(src) {
		return nil, &LimitError{0, "the page has " + source.ErrTooDense.Error()}
	}
	if len(src) > 0 && src[len(src)-1] != '\n' {
		src = append(src[:len(src):len(src)], '\n')
	}
	if o.Slug == nil {
		o.Slug = GitHubSlug
	}
	saver := newSaver()
	defer saver.release()
	parseTree, decomposed := saver.parse, !isComposed(src)
	if decomposed {
		parseTree = parse
	}
	root, notes := parseTree(src)
	if notes.limit != nil {
		return nil, notes.limit
	}
	d := &Document{src: src, options: o, changes: newChanges()}
	w := walker{Document: d, notes: notes, decomposed: decomposed}
	w.names.headings = map[string]string{}
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		w.topBlock(block)
	}
	if notes.limit != nil {
		return nil, notes.limit
	}
	w.settleAnchors()
	w.settleTerms()
	if d.Title == "" && d.Banner != "" {
		if next := root.FirstChild().NextSibling(); next == nil || next.Kind() != ast.KindHeading {
			d.Title = d.Banner
		}
	}
	d.Anchors = packAnchors(w.names.headings)
	if o.Describe {
		d.Description = describe(src, root, o.Math)
	}
	return d, nil
}

// walker visits the tree in the order of the text and fills in the Document.
type walker struct {
	*Document
	*notes
	names      namer
	terms      []term
	texts      []textRun // of the current block
	decomposed bool      // some accent is written apart from its letter
	inlined    int       // bytes that reference links will grow by

	// Where the latest of each ends. A comment may reach into later blocks, and hides them.
	commentEnd, lastLinkEnd, htmlHeadingEnd int
	shortComments                           bool // one comment could not reach beyond its block, so later ones do not try
}

func (w *walker) topBlock(n ast.Node) {
	if n.Pos() >= w.commentEnd && n.Kind() != tables.KindTable {
		w.tidyBefore(lineStart(w.src, n.Pos()))
	}
	w.block(n, 0)
}

func (w *walker) block(n ast.Node, depth int) {
	switch n := n.(type) {
	case *ast.Paragraph:
		w.term(n)
		w.inlines(n)
	case *tables.TableCell:
		w.inlines(n)
	case *ast.Heading:
		w.heading(n, depth == 0)
	case *ast.CodeBlock:
		w.code(n)
	case *ast.HTMLBlock:
		w.htmlBlock(n)
	case *ast.LinkReferenceDefinition:
		w.definition(n)
	default:
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			w.block(child, depth+1)
		}
	}
}

// inlines cleans the content of a paragraph, heading or table cell.
func (w *walker) inlines(block ast.Node) {
	w.texts = w.texts[:0]
	if block.HasChildren() {
		w.inline(block, false, 0)
	} else {
		// It was passed over: if it holds anything to clean, that is plain text.
		for _, line := range block.(ast.BlockNode).Source() {
			w.texts = append(w.texts, textRun{start: line.Start, end: line.Stop})
		}
	}
	w.dropEscapes(block)
	if w.decomposed {
		for _, t := range w.texts {
			w.compose(t)
		}
	}
}

func (w *walker) inline(parent ast.Node, inLink bool, depth int) {
	if depth > maxNesting {
		w.limit = tooDeep(max(parent.Pos(), 0))
		return
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			if at := n.Value.Index(); !n.Value.IsOwned() {
				w.texts = append(w.texts, textRun{at.Start, at.Stop, inLink})
			}
		case *ast.Link:
			w.inline(n, true, depth+1)
			w.addLink(n, n.Destination, n.Title, n.Reference)
		case *ast.Image:
			w.inline(n, true, depth+1)
			w.addLink(n, n.Destination, n.Title, n.Reference)
		case *ast.RawHTML:
			w.rawHTML(n)
		case *ast.Emphasis, *ast.Strong:
			w.inline(n, inLink, depth+1)
		}
	}
}

func isComposed(src []byte) bool {
	// Many bytes at a time, since norm looks at ASCII byte by byte.
	for len(src) >= 16 {
		if (binary.LittleEndian.Uint64(src)|binary.LittleEndian.Uint64(src[8:]))&0x8080808080808080 == 0 {
			src = src[15:] // the last may carry an accent
			continue
		}
		end := lineEnd(src, 15)
		if !norm.NFC.IsNormal(src[:end]) {
			return false
		}
		src = src[end:]
	}
	return norm.NFC.IsNormal(src)
}

// compose joins letters with their accents, as most keyboards would have typed them.
func (w *walker) compose(t textRun) {
	for at := t.start; at < t.end; {
		at += norm.NFC.QuickSpan(w.src[at:t.end])
		if at == t.end {
			return
		}
		end := at + norm.NFC.NextBoundary(w.src[at:t.end], true)
		if composed := norm.NFC.Bytes(w.src[at:end]); len(composed) < end-at {
			w.replace(at, end, string(composed))
		}
		at = end
	}
}

func (w *walker) code(n *ast.CodeBlock) {
	if n.CodeBlockKind != ast.CodeBlockKindFenced {
		return
	}
	lines := n.Value.Segments()
	if len(lines) > 0 && isDiagram(w.src, n) {
		w.Diagrams = append(w.Diagrams, Diagram{lines[0].Start, n.Value.Str(w.src)})
	}
	if !w.unclosed[n] {
		return
	}
	start := lineStart(w.src, n.Pos())
	opener := w.src[start:lineEnd(w.src, start)]
	end := start + len(opener)
	if len(lines) > 0 {
		end = lines[len(lines)-1].Stop
	}
	w.replace(end, end, closingFence(opener))
}

func isDiagram(src []byte, fence *ast.CodeBlock) bool {
	if fence.Info.IsEmpty() {
		return false
	}
	info := bytes.TrimLeft(fence.Info.Bytes(src), "{. ")
	if end := bytes.IndexAny(info, " \t{},"); end >= 0 {
		info = info[:end]
	}
	return bytes.EqualFold(info, []byte("plantuml")) || bytes.EqualFold(info, []byte("puml"))
}

// closingFence returns the line that closes a fence, inside the same quotes and list items.
func closingFence(opener []byte) string {
	start := bytes.IndexAny(opener, "`~")
	indent := strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, string(opener[:start]))
	marks := len(opener[start:]) - len(bytes.TrimLeft(opener[start:], string(opener[start])))
	return indent + string(opener[start:start+marks]) + "\n"
}

func lineStart(src []byte, offset int) int { return bytes.LastIndexByte(src[:offset], '\n') + 1 }

// lineEnd returns the offset after the newline that ends the line at offset.
func lineEnd(src []byte, offset int) int {
	if i := bytes.IndexByte(src[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(src)
}
