package component

import (
	"bytes"
	"cmp"
	"html"
	"strconv"
	"strings"

	"docgen/site/internal/jsconfig"
	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

type role int

const (
	roleComponent role = iota // not HTML
	roleBlock
	roleInline
	roleVoid
	roleUnseen
)

func roleOf(name string) role {
	switch name {
	case "div", "p", "section", "article", "aside", "header", "footer", "nav", "main", "figure", "figcaption", "center",
		"details", "summary", "dl", "dt", "dd", "ul", "ol", "li", "table", "thead", "tbody", "tfoot", "tr", "td", "th",
		"caption", "blockquote", "pre", "form", "fieldset", "legend", "address", "h1", "h2", "h3", "h4", "h5", "h6":
		return roleBlock
	case "a", "span", "b", "strong", "i", "em", "code", "tt", "samp", "var", "kbd", "sub", "sup", "del", "s", "ins", "u",
		"mark", "small", "big", "font", "abbr", "cite", "dfn", "q", "time", "label", "button", "picture", "template",
		"iframe", "video", "audio", "select", "option", "textarea", "bdi", "slot":
		return roleInline
	case "br", "wbr", "hr", "img", "input", "source", "track", "col", "link", "meta", "embed":
		return roleVoid
	case "svg", "head", "canvas", "colgroup", "script", "style":
		return roleUnseen
	}
	return roleComponent
}

func (c *converter) element(w *writer, n *node) {
	role := roleOf(n.name)
	if role == roleComponent && n.name == "Fragment" && len(n.children) == 0 {
		role = roleInline
	}
	if role == roleComponent {
		if n.name == "Link" {
			w.inline(c.text(n, markup.Anchor(c.attribute(n, "id"))))
		}
		c.component(w, n)
		return
	}
	if role == roleUnseen || n.has("hidden") && c.value(n, "hidden").Is(true) {
		c.drop(w, n)
		return
	}
	if content, filler := c.givenContent(n); content != "" {
		filler.filled(w, n, content)
		return
	}
	id := c.attribute(n, "id")
	if n.name == "a" {
		id = c.attribute(n, "id", "name")
	}
	if level := strings.IndexByte("123456", n.name[len(n.name)-1]) + 1; level > 0 {
		w.block(c.text(n, heading(level, oneLine(c.body(n)), id)))
		return
	}
	if id != "" {
		w.inline(c.text(n, markup.Anchor(id)))
	}
	if role == roleBlock {
		w.block(c.blockElement(n))
	} else {
		c.inlineElement(w, n)
	}
}

// givenContent returns the HTML that an attribute of Astro, Vue or React puts into an empty element,
// and the converter for it.
func (c *converter) givenContent(n *node) (string, *converter) {
	if len(n.children) > 0 || c.verbatim || c.Syntax != MDX && c.Syntax != Vue {
		return "", c
	}
	if text, _ := jsconfig.Of(c.attribute(n, "set:text", "v-text")).HTML(); text != "" {
		return text, c.literally()
	}
	return cmp.Or(c.attribute(n, "set:html", "v-html"), c.value(n, "dangerouslySetInnerHTML").Get("__html").Or("")), c
}

// filled writes an element as it would be with content between its tags.
func (c *converter) filled(w *writer, n *node, content string) {
	tag := "<" + n.name + ` id="` + html.EscapeString(c.attribute(n, "id")) + `" href="` + html.EscapeString(c.attribute(n, "href")) + `"`
	text := c.fromHTML(n, tag+">"+content+"</"+n.name+">")
	if roleOf(n.name) == roleBlock {
		w.block(text)
	} else {
		c.place(w, n, text, false)
	}
}

func heading(level int, text, id string) string {
	if text == "" {
		return ""
	}
	if isHeadingID([]byte("#" + id)) {
		text += " {#" + id + "}"
	}
	return strings.Repeat("#", level) + " " + text
}

func (c *converter) blockElement(n *node) *source.Text {
	switch n.name {
	case "summary", "dt", "legend", "caption":
		body := c.body(n)
		if bytes.HasPrefix(body.Bytes, []byte("#")) {
			return body
		}
		return c.text(n, markup.Label(oneLine(body)))
	case "ul", "ol":
		return c.list(n)
	case "li":
		return marked("- ", c.body(n))
	case "blockquote":
		return marked("> ", c.body(n))
	case "table":
		return c.table(n)
	case "pre":
		return c.fence(n, c.plain(n.children))
	}
	return c.body(n)
}

// marked makes a list item or a quote of text.
func marked(marker string, text *source.Text) *source.Text {
	if len(text.Bytes) == 0 {
		return text
	}
	var out source.Builder
	out.WriteString(marker)
	markup.WriteIndented(&out, text, markup.Prefix([]byte(marker)))
	return out.Text()
}

func (c *converter) list(n *node) *source.Text {
	var w writer
	number := 1
	if start, err := strconv.Atoi(c.attribute(n, "start")); err == nil && start >= 0 {
		number = start
	}
	tight := false // the last thing written is an item of one line
	for _, child := range n.children {
		if child.name != "li" || child.kind != elementNode {
			if child.kind != textNode || !isBlank(c.source.Bytes[child.start:child.end]) {
				w.block(reindent(c.join([]*node{child})))
				tight = false
			}
			continue
		}
		marker := "- "
		if n.name == "ol" {
			marker = strconv.Itoa(number) + ". "
		}
		item := marked(marker, c.body(child))
		if number++; tight {
			w.gap, w.space = false, append(w.space[:0], '\n')
		} else {
			w.gap, w.prefix = true, ""
		}
		w.inline(item)
		w.gap, tight = true, bytes.IndexByte(item.Bytes, '\n') < 0
	}
	w.out.Copy(c.source, n.start, n.start)
	return w.out.Text()
}

// plain returns the characters that nodes show, for use as code.
func (c *converter) plain(nodes []*node) string {
	var b strings.Builder
	for _, n := range nodes {
		raw := string(c.source.Bytes[n.start:n.end])
		switch {
		case n.kind == elementNode && n.name == "br":
			b.WriteString("\n")
		case n.kind == elementNode && n.name == "slot" && c.slotCode != nil:
			b.WriteString(c.slotCode())
		case n.kind == elementNode:
			b.WriteString(c.plain(n.children))
		case n.kind == expressionNode && !c.verbatim:
			value, ok := c.evaluate(bytes.TrimSpace(c.bytes(n.inner)))
			shown := html.UnescapeString(c.scope().Rendered(value))
			if _, isComment := commentIn(bytes.TrimSpace(c.bytes(n.inner))); !ok && !isComment {
				shown = raw
			}
			b.WriteString(shown)
		case n.kind != droppedNode:
			b.WriteString(html.UnescapeString(raw))
		}
	}
	return b.String()
}

func (c *converter) fence(n *node, code string) *source.Text {
	language := c.attribute(n, "language", "lang")
	for _, holder := range append([]*node{n}, n.children...) {
		for class := range strings.FieldsSeq(c.attribute(holder, "class", "className")) {
			if name, ok := strings.CutPrefix(class, "language-"); ok {
				language = name
			}
		}
	}
	if isBlank([]byte(code)) {
		return c.text(n, "")
	}
	code = strings.TrimRight(code, " \t\n")
	code = code[strings.LastIndexByte(code[:len(code)-len(strings.TrimLeft(code, " \t\n"))], '\n')+1:]
	return markup.Fence(markup.FenceInfo(language, c.attribute(n, "title")), c.text(n, code))
}
