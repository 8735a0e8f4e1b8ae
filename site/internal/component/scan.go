package component

import (
	"bytes"
	"strings"

	"docgen/site/internal/source"
)

type kind int

const (
	textNode       kind = iota
	elementNode         // an opening tag, and in the tree all up to its closing tag
	closingTag          // never in the tree
	expressionNode      // inner is the script
	labelNode           // a container's first or last line; inner is its title
	droppedNode
	indentedCode
)

// node is a piece of a page, from start to end.
type node struct {
	kind       kind
	start, end int
	inner      span
	name       string
	attributes []attribute
	empty      bool // the tag closes itself
	children   []*node
	labels     map[string]string // of the tabs within, once looked for
}

type span struct{ start, end int }

// scanner cuts a page into nodes, leaving code in the text between them.
type scanner struct {
	*converter
	text       []byte
	code       source.Code // from offset base on
	base       int
	nodes      []*node
	lists      listColumns
	containers []string
	afterBlank bool // or after anything else that ends a paragraph
	// budget is how many bytes may still be read in vain, looking for an end that is not there.
	budget int
}

func (c *converter) scan() []*node {
	text := c.source.Bytes
	s := scanner{converter: c, text: text, code: source.FindCode(text), afterBlank: true, budget: 32*len(text) + 1<<16}
	for at := 0; at < len(text) && s.budget > 0; {
		at = s.step(at)
	}
	return s.nodes
}

// step reads on from at, and returns where to go on.
func (s *scanner) step(at int) int {
	if at == 0 || s.text[at-1] == '\n' {
		if n := s.lineStart(at); n != nil {
			return s.take(n)
		}
	}
	if r, ok := s.code.At(at - s.base); ok {
		return r.End + s.base
	}
	var n *node
	switch rest := s.text[at:]; rest[0] {
	case '\\':
		if len(rest) > 1 && rest[1] != '\n' {
			return at + 2
		}
	case '$':
		return at + s.math(rest)
	case '<':
		n = s.angle(at)
	case '{':
		n = s.brace(at)
	default:
		return at + plainLength(rest)
	}
	if n == nil {
		return at + 1
	}
	return s.take(n)
}

// plainLength returns how far text goes on, to the end of its line, without a mark that matters.
func plainLength(text []byte) int {
	switch i := bytes.IndexAny(text, "\n\\$<{`"); {
	case i < 0:
		return len(text)
	case text[i] == '\n':
		return i + 1
	default:
		return max(i, 1)
	}
}

func (s *scanner) take(n *node) int {
	s.nodes = append(s.nodes, n)
	// A backtick in a script or an attribute opens no code, so what was taken for code is not.
	if r, ok := s.code.At(n.end - s.base); ok && r.Start+s.base < n.end {
		s.budget -= (len(s.text) - n.end) / 8
		s.code, s.base = source.FindCode(s.text[n.end:]), n.end
	}
	return n.end
}

func lineAt(text []byte, at int) []byte {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return text[at : at+i]
	}
	return text[at:]
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

// lineStart reads what takes whole lines.
func (s *scanner) lineStart(at int) *node {
	line, afterBlank := lineAt(s.text, at), s.afterBlank
	if s.afterBlank = isBlank(line); s.afterBlank {
		return nil
	}
	r, inCode := s.code.At(at - s.base)
	if s.Syntax != MDX && s.Syntax != Markdoc {
		column := s.lists.enter(line)
		if afterBlank && !inCode && indentOf(line) >= column+4 {
			return s.indented(at, column+4)
		}
		s.lists.open(line, 0)
	}
	if inCode {
		s.afterBlank = r.Fence
		return nil
	}
	// In MDX a line with a tag, a comment or a container's colons ends a paragraph too.
	s.afterBlank = line[0] == '#' || s.Syntax == MDX && strings.IndexByte("<{:", bytes.TrimSpace(line)[0]) >= 0
	if s.Syntax == MDX && afterBlank && (bytes.HasPrefix(line, []byte("import ")) || bytes.HasPrefix(line, []byte("export "))) {
		return s.module(at)
	}
	if s.Syntax == HTML {
		return nil
	}
	lead := source.LeadWidth(line)
	return s.container(at+lead, line[lead:])
}

func (s *scanner) indented(at, column int) *node {
	n := &node{kind: indentedCode, start: at}
	for at < len(s.text) {
		line := lineAt(s.text, at)
		if !isBlank(line) {
			if indentOf(line) < column {
				break
			}
			n.end = at + len(line)
		}
		at += len(line) + 1
	}
	return n
}

// module reads imports and exports, which end at a blank line outside brackets.
func (s *scanner) module(at int) *node {
	paragraph := len(s.text)
	if i := bytes.Index(s.text[at:], []byte("\n\n")); i >= 0 {
		paragraph = at + i
	}
	for _, end := range []int{s.scriptEnd(at, '\n'), paragraph, at + len(lineAt(s.text, at))} {
		if end < 0 {
			continue
		}
		if s.scope().Declare(s.text[at:end]) {
			s.afterBlank = true
			return &node{kind: droppedNode, start: at, end: end}
		}
		s.budget -= end - at
	}
	return nil
}

// math returns how much to pass over at a dollar sign: braces in a formula are not expressions.
func (s *scanner) math(rest []byte) int {
	if s.Syntax == HTML {
		return 1
	}
	if body, ok := bytes.CutPrefix(rest, []byte("$$")); ok {
		end := s.find(body, "$$")
		if end < 0 || bytes.Contains(body[:end], []byte("\n\n")) || bytes.ContainsRune(body[:end], '`') {
			s.budget -= max(end, 0)
			return 2
		}
		return end + 4
	}
	const longestInline = 500
	formula := rest[1:min(len(rest), longestInline)]
	end := bytes.IndexAny(formula, "$\n`")
	if end > 0 && formula[end] == '$' && formula[0] != ' ' && formula[end-1] != ' ' && bytes.ContainsAny(formula[:end], `\^_`) {
		return end + 2
	}
	return 1
}

// find is bytes.Index, at a cost to the budget if it fails.
func (s *scanner) find(text []byte, what string) int {
	i := bytes.Index(text, []byte(what))
	if i < 0 {
		s.budget -= len(text) / 8
	}
	return i
}

func (s *scanner) brace(at int) *node {
	rest := s.text[at:]
	switch {
	case s.Syntax == MDX:
		if end := s.scriptEnd(at+1, '}'); end >= 0 {
			return &node{kind: expressionNode, start: at, end: end + 1, inner: span{at + 1, end}}
		}
	case s.Syntax == Markdoc && bytes.HasPrefix(rest, []byte("{%")):
		return s.markdocTag(at)
	case s.Syntax != Vue:
	case bytes.HasPrefix(rest, []byte("{{")):
		end := s.find(rest, "}}")
		if end >= 0 && !bytes.Contains(rest[:end], []byte("\n\n")) && !s.inContainer("v-pre") {
			return &node{kind: expressionNode, start: at, end: at + end + 2, inner: span{at + 2, at + end}}
		}
		s.budget -= max(end, 0) / 8
	default:
		return s.attributeList(at)
	}
	return nil
}

// attributeList reads {.class} and its like after a link or at the end of a line. It leaves
// a heading's {#id} to the common cleaner.
func (s *scanner) attributeList(at int) *node {
	const longest = 300
	line := lineAt(s.text[:min(at+longest, len(s.text))], at)
	end := bytes.IndexByte(line, '}')
	if at == 0 || end < 0 || !isAttributeList(line[1:end]) || line[1] == '#' {
		return nil
	}
	if strings.IndexByte(")`*_]", s.text[at-1]) < 0 && !isBlank(line[end+1:]) {
		return nil
	}
	return &node{kind: droppedNode, start: at, end: at + end + 1}
}
