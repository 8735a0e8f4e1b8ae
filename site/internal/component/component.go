// Package component turns tags, scripts and ":::" containers into plain markdown that keeps the
// words a reader sees: HTML, the components of MDX and Vue, and Markdoc's tags.
//
// A page is scanned into nodes around its code, the nodes are nested, and each is written out.
// The body of an element loses its indentation, so that it never turns into code.
package component

import (
	"bytes"
	"path/filepath"
	"strings"

	"docgen/site/internal/jsconfig"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// Syntax is what a page may hold besides markdown.
type Syntax int

// Each syntax takes in HTML, and all but the first take in containers.
const (
	HTML       Syntax = iota
	Containers        // nothing more
	MDX               // imports, exports, JSX and {expressions}; indentation never makes code
	Vue               // <script setup>, bound attributes and {{ expressions }}
	Markdoc           // {% tags %}
)

// FlattenHTML turns the HTML in markdown into markdown, and drops scripts, styles and comments.
// A tag that is never closed and is not HTML, such as <name>, is text.
func FlattenHTML(text *source.Text) *source.Text {
	if bytes.IndexByte(text.Bytes, '<') < 0 {
		return text
	}
	return (&Page{}).Convert(text, HTML, nil)
}

// Page is what the components of one page can reach. It is not safe for concurrent use.
type Page struct {
	Includer *markup.Includer
	Scripts  *jsconfig.Reader
	// Prepare, if not nil, handles a dialect's own syntax in the page and in each partial.
	Prepare func(*source.Text) *source.Text
	// Slug, if not nil, makes the anchor of a heading whose words change, such as one with a badge.
	Slug func(heading string) string
	// Components holds the markdown of components whose content comes from the site.
	Components map[string]func() string

	depth int
}

// Convert returns the markdown of a page, whose expressions can use the given names.
func (p *Page) Convert(text *source.Text, syntax Syntax, names map[string]any) *source.Text {
	c := converter{Page: p, Syntax: syntax, names: names}
	var out source.Builder
	out.Append(c.convert(text))
	out.WriteString("\n")
	return out.Text()
}

// converter converts one file, or one piece of markup that a script made.
type converter struct {
	*Page
	Syntax   Syntax
	source   *source.Text
	names    map[string]any
	script   *jsconfig.Scope
	slot     *source.Text  // what the user of a partial put between its tags
	slotCode func() string // the same, for use as code
	parents  []*node
	verbatim bool // within v-pre
	literal  bool // what stands between tags is text, and not markdown
}

func (c *converter) convert(text *source.Text) *source.Text {
	if source.TooDense(text.Bytes) {
		return text // for the cleaner to refuse
	}
	if c.Prepare != nil {
		text = c.Prepare(text)
	}
	if c.Syntax == MDX {
		text = unescapeIDs(text)
	}
	if c.Slug != nil {
		text = pinAnchors(text, c.Slug)
	}
	c.source = text
	switch text = c.join(c.tree(c.scan())); c.Syntax {
	case MDX, Markdoc:
		return reindent(text)
	case Vue:
		return c.interpolateFences(text)
	default:
		return text
	}
}

var interpolation = markup.Pattern(`\{\{.*?\}\}`)

// interpolateFences fills in the expressions of fences that ask for it with a language such as js-vue.
func (c *converter) interpolateFences(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("-vue")) {
		return text
	}
	fill := func(braces []byte) []byte {
		value, _ := c.scope().Eval(braces[2 : len(braces)-2])
		if text, known := value.Text(); known {
			return []byte(text)
		}
		return braces
	}
	return markup.EditFences(text, func(info string) markup.FenceEdit {
		edit := markup.FenceEdit{Info: info}
		if strings.HasSuffix(info[:nameLength([]byte(info), "-")], "-vue") {
			edit.Line = func(line []byte) []byte { return interpolation().ReplaceAllFunc(line, fill) }
		}
		return edit
	})
}

// fromHTML converts the HTML that stands for a node.
func (c *converter) fromHTML(n *node, made string) *source.Text {
	return reindent(c.nested(c.text(n, made), HTML))
}

// rendered is fromHTML for what a script made, whose text is no markdown.
func (c *converter) rendered(n *node, made string) *source.Text {
	return c.literally().fromHTML(n, made)
}

func (c *converter) literally() *converter {
	inner := *c
	inner.literal = true
	return &inner
}

// nested converts a title, or markup from an attribute, in the scope of the page.
func (c *converter) nested(text *source.Text, syntax Syntax) *source.Text {
	c.within(text, syntax, func(inner *converter, nodes []*node) { text = inner.join(nodes) })
	return text
}

// within hands the nodes of such markup to use, unless it is nested too deeply.
func (c *converter) within(text *source.Text, syntax Syntax, use func(*converter, []*node)) {
	if c.depth > maxDepth {
		return
	}
	c.depth++
	defer func() { c.depth-- }()
	inner := *c
	inner.Syntax, inner.source = syntax, text
	use(&inner, inner.tree(inner.scan()))
}

// each visits nodes, and in the place of an expression the nodes of the markup that it makes.
func (c *converter) each(nodes []*node, visit func(*converter, *node)) {
	for _, n := range nodes {
		if n.kind == expressionNode && c.Syntax == MDX {
			if value, ok := c.evaluate(bytes.TrimSpace(c.bytes(n.inner))); ok {
				c.literally().within(c.text(n, c.scope().Rendered(value)), HTML, func(inner *converter, nodes []*node) { inner.each(nodes, visit) })
				continue
			}
		}
		visit(c, n)
	}
}

func (c *converter) scope() *jsconfig.Scope {
	if c.script == nil {
		c.script = c.Scripts.Scope(c.source.Path(0), c.names, c.rawFile)
	}
	return c.script
}

func (c *converter) rawFile(name, path string) (string, bool) {
	at := c.source.Pos(max(bytes.Index(c.source.Bytes, []byte(name)), 0))
	if path == "" { // it is in a package
		return "", false
	}
	text := c.Includer.Read(markup.Include{At: at, Name: name, Path: path, Part: "raw", Verbatim: true})
	if text == nil {
		return "", false
	}
	return string(text.Bytes), true
}

func (c *converter) bytes(s span) []byte { return c.source.Bytes[s.start:s.end] }

func (c *converter) endsLine(at int) bool {
	rest := bytes.TrimLeft(c.source.Bytes[at:], " \t")
	return len(rest) == 0 || rest[0] == '\n'
}

// text returns new markdown that stands for a node.
func (c *converter) text(n *node, markdown string) *source.Text {
	return c.source.Written(n.start, markdown)
}

func (c *converter) join(nodes []*node) *source.Text {
	var w writer
	w.out.Copy(c.source, 0, 0)
	c.writeAll(&w, nodes)
	return w.out.Text()
}

// body returns what is between an element's tags, from the margin.
func (c *converter) body(n *node) *source.Text { return reindent(c.join(n.children)) }

func (c *converter) writeAll(w *writer, nodes []*node) {
	for i, n := range nodes {
		if i > 0 && n.name == "span" && nodes[i-1].name == "span" && len(w.space) == 0 {
			w.space = append(w.space, ' ') // a style keeps them apart, or shows one at a time
		}
		c.write(w, n)
	}
}

func (c *converter) write(w *writer, n *node) {
	switch n.kind {
	case textNode:
		if c.literal {
			c.showText(w, n)
		} else {
			w.copy(c.source, n.start, n.end)
		}
	case indentedCode:
		c.indentedCode(w, n)
	case labelNode:
		w.block(c.text(n, c.label(n)))
	case expressionNode:
		c.expression(w, n)
	case elementNode:
		verbatim := c.verbatim
		c.parents, c.verbatim = append(c.parents, n), verbatim || n.has("v-pre")
		c.element(w, n)
		c.parents, c.verbatim = c.parents[:len(c.parents)-1], verbatim
	case droppedNode:
		c.drop(w, n)
	}
}

// drop leaves a node out, with its line if it has one to itself.
func (c *converter) drop(w *writer, n *node) {
	if !c.endsLine(n.end) {
		return
	}
	if w.space = bytes.TrimRight(w.space, " \t"); !w.gap {
		w.space = bytes.TrimSuffix(w.space, []byte("\n"))
	}
}

// indentedCode puts code within an element in a fence, since indentation is about to be removed.
func (c *converter) indentedCode(w *writer, n *node) {
	if len(c.parents) == 0 {
		w.copy(c.source, n.start, n.end)
		return
	}
	w.block(markup.Fence("", markup.Dedent(c.source.Slice(n.start, n.end))))
}

func isHeadingID(text []byte) bool {
	return len(text) > 1 && text[0] == '#' && !bytes.ContainsAny(text, " \t\n")
}

func (c *converter) expression(w *writer, n *node) {
	script := bytes.TrimSpace(c.bytes(n.inner))
	comment, isComment := commentIn(script)
	switch {
	case c.verbatim:
	case isHeadingID(comment) && w.inRow():
		w.inline(c.text(n, "{"+string(comment)+"}"))
		return
	case isComment || c.source.Bytes[n.start] == '<':
		c.drop(w, n)
		return
	default:
		if value, ok := c.evaluate(script); ok {
			c.show(w, n, value)
			return
		}
	}
	w.copy(c.source, n.start, n.end)
}

// commentIn returns the text of a script that is only comments, and any other script as it is.
func commentIn(script []byte) ([]byte, bool) {
	for rest := script; len(rest) > 0; rest = bytes.TrimSpace(rest) {
		switch {
		case bytes.HasPrefix(rest, []byte("/*")):
			_, rest, _ = bytes.Cut(rest[2:], []byte("*/"))
		case bytes.HasPrefix(rest, []byte("//")):
			_, rest, _ = bytes.Cut(rest, []byte("\n"))
		default:
			return script, false
		}
	}
	return bytes.Trim(script, "/* \t"), len(script) > 0
}

// evaluate returns the value of an expression, or false if the braces are just text. An expression
// that only a browser can work out shows nothing.
func (c *converter) evaluate(script []byte) (jsconfig.Value, bool) {
	value, valid := c.scope().Eval(script)
	if !valid {
		return value, c.Syntax == Markdoc
	}
	if value.IsFunction() { // the component around it calls it
		value = c.Scripts.Call(value)
	}
	if name := string(script[:nameLength(script, "_$")]); c.Syntax == MDX && value.Unknown() && name != "" {
		// MDX 1 shows such braces, and in later versions the page would fail.
		return value, c.scope().Defines(name) || bytes.Contains(script, []byte("("))
	}
	return value, true
}

// place writes what stands for a node: as blocks if it is several lines, and else within the line.
func (c *converter) place(w *writer, n *node, text *source.Text, space bool) {
	switch {
	case space:
		if len(w.space) == 0 && !c.endsLine(n.end) {
			w.space = append(w.space, ' ')
		}
	case len(text.Bytes) == 0:
		c.drop(w, n)
	case bytes.IndexByte(bytes.TrimSpace(text.Bytes), '\n') >= 0:
		w.block(text)
	default:
		w.inline(text)
	}
}

// slotTag stands for an element's children in the markup that a script makes.
const slotTag = "<slot/>"

// props returns an element's attributes as a script sees them.
func (c *converter) props(n *node) map[string]any {
	props := map[string]any{}
	for _, a := range n.attributes {
		props[a.name] = c.valueOf(a)
	}
	if len(n.children) > 0 {
		props["children"] = jsconfig.Element(slotTag)
	}
	return props
}

// partial returns the text of a markdown file that is used as a component.
func (c *converter) partial(n *node, name, path string) *source.Text {
	inner := converter{Page: c.Page, Syntax: c.Syntax, slot: c.body(n), names: map[string]any{"props": c.props(n)}}
	text := c.Includer.Read(markup.Include{At: c.source.Pos(n.start), Name: name, Path: path, Expand: inner.convert})
	if text == nil {
		return inner.slot
	}
	return text
}

// defined returns the text of a component that is a partial or that the page itself defines, or nil.
func (c *converter) defined(n *node) *source.Text {
	if file := c.attribute(n, "file"); c.Syntax == Markdoc && n.name == "Partial" {
		return c.partial(n, file, filepath.Join(filepath.Dir(c.source.Path(n.start)), file))
	}
	if c.script == nil || !c.script.Defines(n.name) {
		return nil
	}
	if name, path := c.script.Import(n.name); name != "" {
		if path == "" || !project.IsMarkdown(path) {
			return nil
		}
		return c.partial(n, name, path)
	}
	component, _ := c.script.Eval([]byte(n.name))
	made, ok := c.Scripts.Call(component, c.props(n)).HTML()
	if !ok || len(n.children) > 0 && strings.Count(made, slotTag) != 1 {
		return nil
	}
	inner := converter{Page: c.Page, source: c.source, slot: c.body(n), slotCode: func() string { return c.plain(n.children) }}
	return inner.rendered(n, made)
}
