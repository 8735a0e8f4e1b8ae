package clean

import (
	"bytes"
	"html"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"
)

// OneLine returns s as one line of composed text, with single spaces and no control characters.
func OneLine(s string) string {
	if isSimple(s) {
		return s
	}
	words := strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) && r != '\u3000' || unicode.IsControl(r) })
	return norm.NFC.String(strings.ToValidUTF8(strings.Join(words, " "), "\uFFFD"))
}

// isSimple reports whether s is printable ASCII with single spaces inside.
func isSimple(s string) bool {
	previous := byte(' ')
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' ' || s == ""
}

// Unmarked returns markdown, such as a description in front matter, as one line without its links,
// bold type and entities.
func Unmarked(markdown string) string {
	markdown = OneLine(markdown)
	if !strings.Contains(markdown, "](") && !strings.Contains(markdown, "**") {
		if strings.Contains(markdown, "&") && strings.Contains(markdown, ";") {
			return OneLine(html.UnescapeString(markdown))
		}
		return markdown
	}
	root, notes := parse([]byte(markdown))
	if notes.limit != nil || !ast.IsParagraph(root.FirstChild()) {
		return markdown
	}
	text, _ := plainText([]byte(markdown), root.FirstChild(), len(markdown))
	return text
}

// plainText returns the words of a block up to the offset end. Of the two forms, text keeps what
// only looks like a tag, as in List<T>, and visible is what a browser shows.
func plainText(src []byte, block ast.Node, end int) (text, visible string) {
	p := flattener{src: src, end: end, keepUnknownTags: true}
	p.flatten(block, 0)
	text = OneLine(strings.TrimSpace(p.text.String()))
	if !p.metUnknownTag {
		return text, text
	}
	p = flattener{src: src, end: end}
	p.flatten(block, 0)
	return text, OneLine(p.text.String())
}

type flattener struct {
	src             []byte
	end             int
	keepUnknownTags bool
	keepEscapes     bool

	text          bytes.Buffer
	linked        int   // how many bytes of text lie in links
	code          []int // where each code span starts and ends in text
	metUnknownTag bool
}

func (p *flattener) flatten(parent ast.Node, depth int) {
	for n := parent.FirstChild(); n != nil && depth <= maxNesting && p.text.Len() < maxPlainText; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			p.words(n)
		case *ast.CodeSpan:
			start := p.text.Len()
			p.text.WriteString(n.Value.Value(p.src))
			p.code = append(p.code, start, p.text.Len())
		case *ast.AutoLink:
			p.linked += len(n.Label.Bytes(p.src))
			p.text.Write(n.Label.Bytes(p.src))
		case *ast.RawHTML:
			p.tag(n.Value.Bytes(p.src))
		case *ast.Link:
			before := p.text.Len()
			p.flatten(n, depth+1)
			p.linked += p.text.Len() - before
		case *ast.Image:
		default:
			p.flatten(n, depth+1)
		}
	}
}

// inCode reports whether an offset in the text, without its leading space, lies in a code span.
func (p *flattener) inCode(offset int) bool {
	offset += p.text.Len() - len(bytes.TrimLeftFunc(p.text.Bytes(), unicode.IsSpace))
	passed, _ := slices.BinarySearch(p.code, offset+1)
	return passed%2 == 1
}

// maxPlainText is far more than a title or a first sentence needs.
const maxPlainText = 2000

func (p *flattener) words(n *ast.Text) {
	value := n.Value
	if at := value.Index(); !value.IsOwned() {
		if at.Start >= p.end {
			return
		}
		value = value.WithStop(min(at.Stop, p.end))
	}
	if p.keepEscapes {
		p.text.Write(value.Bytes(p.src))
	} else {
		_, _ = value.WriteTo(&p.text, p.src) // a buffer takes everything
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		p.text.WriteByte('\n')
	}
}

func (p *flattener) tag(raw []byte) {
	name := bytes.Trim(raw, "<>")
	switch {
	case bytes.EqualFold(bytes.TrimRight(name, "/ "), []byte("br")):
		p.text.WriteByte(' ')
	case !bytes.ContainsAny(name, "/=!") && atom.Lookup(name) == 0:
		p.metUnknownTag = true
		if p.keepUnknownTags {
			p.text.Write(raw)
		}
	}
}

// PlainText returns the words of a block or a link that was parsed from src, as one line.
func PlainText(src []byte, node ast.Node) string {
	text, _ := plainText(src, node, len(src))
	return text
}
