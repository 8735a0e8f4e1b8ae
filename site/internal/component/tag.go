package component

import (
	"bytes"
	"slices"
	"strings"
)

// maxDepth bounds the nesting of elements. Deeper tags are dropped, and their text is kept.
const maxDepth = 64

type attribute struct {
	name   string
	value  span
	script bool // the value is an expression
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// nameLength returns the length of the letter that text starts with and of the letters, digits and
// marks after it.
func nameLength(text []byte, marks string) int {
	n := 0
	for n < len(text) && (isLetter(text[n]) || n > 0 && strings.IndexByte("0123456789"+marks, text[n]) >= 0) {
		n++
	}
	return n
}

// angle reads a comment or a tag.
func (s *scanner) angle(at int) *node {
	rest := s.text[at+1:]
	if bytes.HasPrefix(rest, []byte("!--")) {
		return s.comment(at)
	}
	n := &node{kind: elementNode, start: at}
	if bytes.HasPrefix(rest, []byte("/")) {
		n.kind, rest = closingTag, rest[1:]
	}
	n.name = string(rest[:nameLength(rest, "-._")])
	after := rest[len(n.name):]
	if len(after) == 0 || strings.IndexByte(" \t\n/>", after[0]) < 0 || n.name == "" && (s.Syntax != MDX || after[0] != '>') {
		return nil
	}
	if lower := strings.ToLower(n.name); s.Syntax != MDX && s.Syntax != Vue && roleOf(lower) != roleComponent {
		n.name = lower
	}
	if !s.attributes(n, len(s.text)-len(after), ">") {
		return nil
	}
	if n.kind == elementNode && !n.empty && (n.name == "script" || n.name == "style") {
		return s.rawElement(n)
	}
	return n
}

// comment leaves comments to the common cleaner, but keeps what is in them from being read as tags.
func (s *scanner) comment(at int) *node {
	end := s.find(s.text[at+2:], "-->")
	if end < 0 {
		return nil
	}
	n := &node{kind: droppedNode, start: at, end: at + 2 + end + len("-->")}
	if inside := bytes.TrimSpace(s.text[min(at+4, n.end-3) : n.end-3]); s.Syntax == MDX && isHeadingID(inside) {
		n.kind, n.inner = expressionNode, span{at + 4, n.end - 3}
	}
	return n
}

func (s *scanner) rawElement(n *node) *node {
	closer := "</" + n.name + ">"
	size := s.find(s.text[n.end:], closer)
	if size < 0 {
		return nil
	}
	if s.Syntax == Vue && n.name == "script" {
		s.scope().Declare(s.text[n.end : n.end+size])
	}
	return &node{kind: droppedNode, start: n.start, end: n.end + size + len(closer)}
}

func (s *scanner) markdocTag(at int) *node {
	n := &node{kind: elementNode, start: at}
	i := s.skipSpace(at + len("{%"))
	if bytes.HasPrefix(s.text[i:], []byte("/")) {
		n.kind, i = closingTag, i+1
	}
	name := string(s.text[i : i+nameLength(s.text[i:], "-_")])
	if name != "" && !bytes.HasPrefix(s.text[i+len(name):], []byte("=")) {
		n.name = strings.ToUpper(name[:1]) + name[1:]
		if s.attributes(n, i+len(name), "%}") {
			return n
		}
	}
	size := s.find(s.text[i:], "%}")
	if size < 0 {
		return nil
	}
	return &node{kind: expressionNode, start: at, end: i + size + len("%}"), inner: span{i, i + size}}
}

func (s *scanner) skipSpace(at int) int {
	return len(s.text) - len(bytes.TrimLeft(s.text[at:], " \t\n"))
}

// attributes reads the rest of a tag, and reports whether there is a whole one.
func (s *scanner) attributes(n *node, at int, closer string) bool {
	for at >= 0 {
		next := s.skipSpace(at)
		rest := s.text[next:]
		if s.Syntax != MDX && bytes.Count(s.text[at:next], []byte("\n")) > 1 && len(n.attributes) == 0 {
			break
		}
		rest, n.empty = bytes.CutPrefix(rest, []byte("/"))
		if bytes.HasPrefix(rest, []byte(closer)) {
			n.end = len(s.text) - len(rest) + len(closer)
			n.inner = span{n.end, n.end}
			return true
		}
		end := s.attribute(n, next)
		if end < 0 {
			s.budget -= next - n.start
		}
		at = end
	}
	return false
}

// attribute reads one attribute and returns its end, or -1.
func (s *scanner) attribute(n *node, at int) int {
	rest := s.text[at:]
	if s.Syntax == MDX && bytes.HasPrefix(rest, []byte("{")) { // {...props}
		_, end := s.value(at)
		return end
	}
	size := len(rest) - len(bytes.TrimLeftFunc(rest, func(r rune) bool {
		return r < 0x80 && (isLetter(byte(r)) || strings.ContainsRune("0123456789-_:.@#[]$", r))
	}))
	if size == 0 {
		return -1
	}
	a, end := attribute{}, at+size
	if equals := s.skipSpace(end); bytes.HasPrefix(s.text[equals:], []byte("=")) {
		if a, end = s.value(s.skipSpace(equals + 1)); end < 0 {
			return -1
		}
	}
	a.name = string(rest[:size])
	if name, bound := strings.CutPrefix(strings.TrimPrefix(a.name, "v-bind"), ":"); bound {
		a.name, a.script = name, true
	} else if s.Syntax == Vue && (a.name == "v-html" || a.name == "v-text") {
		a.script = true
	}
	n.attributes = append(n.attributes, a)
	return end
}

func (s *scanner) value(at int) (attribute, int) {
	if at == len(s.text) {
		return attribute{}, -1
	}
	switch c := s.text[at]; {
	case c == '"' || c == '\'':
		if size := s.find(s.text[at+1:], string(c)); size >= 0 {
			return attribute{value: span{at + 1, at + 1 + size}}, at + size + 2
		}
	case s.Syntax == Markdoc && (c == '{' || c == '['):
		if end := s.scriptEnd(at+1, c+2); end >= 0 { // each closer is two after its opener in ASCII
			return attribute{value: span{at, end + 1}, script: true}, end + 1
		}
	case s.Syntax == MDX && c == '{':
		if end := s.scriptEnd(at+1, '}'); end >= 0 {
			return attribute{value: span{at + 1, end}, script: true}, end + 1
		}
	default:
		if size := bytes.IndexAny(s.text[at:], " \t\n>"); size > 0 {
			return attribute{value: span{at, at + size}, script: s.Syntax == Markdoc}, at + size
		}
	}
	return attribute{}, -1
}

// tree nests the nodes and fills the gaps between them with text.
func (c *converter) tree(nodes []*node) []*node {
	lastCloser := map[string]int{}
	for _, n := range nodes {
		if n.kind == closingTag {
			lastCloser[n.name] = n.start
		}
	}
	t := treeBuilder{open: []*node{{name: "#page"}}}
	for _, n := range nodes {
		role := roleOf(n.name)
		switch {
		case n.kind == closingTag:
			if depth := t.depthOf(n.name); depth > 0 || role != roleComponent || t.overflowed {
				t.close(depth, n)
			}
		case n.kind != elementNode || n.empty || role == roleVoid:
			t.add(n)
		case lastCloser[n.name] > n.start || len(closedBy(n.name)) > 0:
			t.push(n)
		case role != roleComponent && (len(n.attributes) > 0 || c.endsLine(n.end)):
			t.add(n)
		} // any other tag is a placeholder in prose, such as <name> or List<T>
	}
	end := len(c.source.Bytes)
	t.close(1, &node{start: end, end: end})
	return t.open[0].children
}

type treeBuilder struct {
	open       []*node
	at         int // where the text that is not in the tree yet begins
	overflowed bool
}

// closedBy lists the open elements that a tag ends, if it is one whose closing tag is optional.
func closedBy(name string) []string {
	switch name {
	case "p":
		return []string{"p"}
	case "li":
		return []string{"p", "li"}
	case "dt", "dd":
		return []string{"p", "dt", "dd"}
	case "td", "th":
		return []string{"p", "td", "th"}
	case "tr":
		return []string{"p", "td", "th", "tr"}
	}
	return nil
}

// depthOf returns the place of the innermost open element of a name, or -1.
func (t *treeBuilder) depthOf(name string) int {
	for depth, n := range slices.Backward(t.open) {
		if n.name == name {
			return depth
		}
	}
	return -1
}

func (t *treeBuilder) addText(end int) {
	if parent := t.open[len(t.open)-1]; end > t.at {
		parent.children = append(parent.children, &node{start: t.at, end: end})
	}
	t.at = end
}

func (t *treeBuilder) add(n *node) {
	t.addText(n.start)
	parent := t.open[len(t.open)-1]
	parent.children, t.at = append(parent.children, n), n.end
}

func (t *treeBuilder) push(n *node) {
	for slices.Contains(closedBy(n.name), t.open[len(t.open)-1].name) {
		t.close(len(t.open)-1, &node{start: n.start, end: n.start})
	}
	if t.add(n); len(t.open) <= maxDepth {
		t.open = append(t.open, n)
	} else {
		t.overflowed = true
	}
}

// close ends the open elements from depth on. With a depth of -1 it only drops the tag.
func (t *treeBuilder) close(depth int, tag *node) {
	t.addText(tag.start)
	for ; depth > 0 && len(t.open) > depth; t.open = t.open[:len(t.open)-1] {
		n := t.open[len(t.open)-1]
		n.inner.end, n.end = tag.start, tag.end
	}
	t.at = tag.end
}
