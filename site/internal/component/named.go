package component

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"docgen/site/internal/jsconfig"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
)

// identifiers matches names, with the quote or colon that shows that one is not a variable.
var identifiers = markup.Pattern(`['"./]?[\w$]+:?`)

// component writes a tag that is not HTML.
func (c *converter) component(w *writer, n *node) {
	if text := c.defined(n); text != nil {
		if w.startsBlock() && c.endsLine(n.end) {
			w.block(text)
		} else {
			c.place(w, n, text, false)
		}
		return
	}
	if content, ok := c.Components[n.name]; ok && len(n.attributes) == 0 {
		w.block(c.text(n, content()))
		return
	}
	switch strings.ToLower(n.name) {
	case "head", "comment", "icon":
		c.drop(w, n)
	case "tabs", "steps", "filetree", "cardgrid":
		w.block(c.body(n))
	case "teleport", "transition", "transitiongroup", "keepalive": // their attributes are for Vue
		c.unwrap(w, n)
	case "tabitem", "tab":
		c.labelled(w, n, markup.Label(Escape(c.tabLabel(n))))
	case "aside", "admonition", "callout":
		c.labelled(w, n, markup.Callout(cmp.Or(c.attribute(n, "type"), "note"), c.shown(n, c.value(n, "title"))))
	case "codeblock":
		w.block(c.fence(n, cmp.Or(c.attribute(n, "code"), c.codeChildren(n))))
	case "heading":
		level, _ := strconv.Atoi(strings.TrimPrefix(c.attribute(n, "as", "level"), "h"))
		text := cmp.Or(oneLine(c.body(n)), c.shown(n, c.value(n, "children")))
		w.block(c.text(n, heading(min(max(level, 2), 6), text, c.attribute(n, "id"))))
	case "badge":
		c.badge(w, n, c.attribute(n, "text"))
	case "image", "picture", "themedimage":
		c.image(w, n, cmp.Or(c.attribute(n, "src", "img"), c.value(n, "sources").Get("light").Or("")))
	default:
		c.unknown(w, n)
		c.handedPartials(w, n)
	}
}

// handedPartials writes the markdown files that a component is given to show, as in code={{react, vue}}.
func (c *converter) handedPartials(w *writer, n *node) {
	for _, a := range n.attributes {
		if !a.script || c.script == nil {
			continue
		}
		for _, identifier := range identifiers().FindAll(c.bytes(a.value), -1) {
			if name, path := c.script.Import(string(identifier)); project.IsMarkdown(path) && !strings.Contains(name, "raw-loader") {
				w.block(c.partial(&node{start: n.start}, name, path))
			}
		}
	}
}

func (c *converter) labelled(w *writer, n *node, label string) {
	w.block(c.text(n, label))
	w.block(c.body(n))
}

// tabLabel looks in the tab, and then in the list that its Tabs may have.
func (c *converter) tabLabel(n *node) string {
	if label := c.attribute(n, "label", "title", "name"); label != "" {
		return label
	}
	value := c.attribute(n, "value")
	if len(c.parents) > 1 {
		tabs := c.parents[len(c.parents)-2]
		if tabs.labels == nil {
			tabs.labels = map[string]string{}
			for _, tab := range c.value(tabs, "values").Items() {
				tabs.labels[tab.Get("value").Or("")] = tab.Get("label").Or("")
			}
		}
		return cmp.Or(tabs.labels[value], value)
	}
	return value
}

// codeChildren leaves out the white space that lays out the source around an expression.
// A space between two on one line is part of the code.
func (c *converter) codeChildren(n *node) string {
	return c.plain(slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool {
		text := c.source.Bytes[child.start:child.end]
		return child.kind == textNode && isBlank(text) && (child == n.children[0] || bytes.Contains(text, []byte("\n")))
	}))
}

func (c *converter) badge(w *writer, n *node, text string) {
	if text = cmp.Or(oneLine(c.body(n)), Escape(text)); text == "" {
		c.drop(w, n)
		return
	}
	if !w.atLineStart() && len(w.space) == 0 {
		w.space = append(w.space, ' ')
	}
	c.around(w, n, "("+text+")")
}

// shown returns a value as one line of markdown. It is text, or the markup of a JSX element.
func (c *converter) shown(n *node, v jsconfig.Value) string {
	text := strings.TrimSpace(v.Or(""))
	switch {
	case v.IsElement():
		made, _ := v.HTML()
		text = oneLine(c.rendered(n, made))
	case strings.Contains(text, "</"):
		text = oneLine(c.nested(c.text(n, text), HTML))
	default:
		return Escape(text)
	}
	if inner := strings.Trim(text, "*"); !strings.HasSuffix(inner, `\`) {
		return inner
	}
	return text
}

// card is what a reader sees of a component's attributes.
type card struct {
	title, destination string
	details            []string
	items              []string // lines of a list
	code               string
}

// add takes in an attribute, going by its name, or else by whether its value reads as words.
func (c *converter) add(to *card, n *node, name string, v jsconfig.Value) {
	text := v.Or("")
	switch name = strings.ToLower(name); name {
	case "href", "to", "link", "url":
		to.destination = cmp.Or(to.destination, text)
	case "src": // a bare name means whatever the component makes of it
		if strings.Contains(text, "://") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, ".") {
			to.destination = cmp.Or(to.destination, text)
		}
	case "title", "label", "heading", "header", "name", "text", "summary", "question", "term", "alt", "caption":
		if to.title == "" {
			to.title = c.shown(n, v)
		} else if text != "" {
			to.details = append(to.details, c.shown(n, v))
		}
	case "description", "details", "subtitle", "tagline", "content", "message", "answer", "author", "tip":
		if text != "" {
			to.details = append(to.details, c.shown(n, v))
		}
	case "code":
		to.code = text
	case "method":
		if path := c.attribute(n, "path", "endpoint"); text != "" && path != "" {
			to.details = append(to.details, Escape(strings.ToUpper(text)+" "+path))
		}
	case "version", "since", "default", "defaultvalue", "number", "filename", "file-name":
		if text != "" {
			to.details = append(to.details, name+": "+Escape(text))
		}
	case "class", "classname", "style", "sizes", "srcset", "allow", "rel", "viewbox", "d", "params", "icon":
	default:
		switch words := strings.TrimSpace(text); {
		case nameLength([]byte(name), "_") < len(name):
		case strings.Contains(words, "\n") && strings.ContainsAny(words, "{;="):
			to.code += string(markup.Dedent(c.text(n, text)).Bytes)
		case strings.Contains(words, " "):
			to.details = append(to.details, c.shown(n, v))
		}
	}
}

func (c *converter) cardOf(n *node) card {
	var result card
	for _, a := range n.attributes {
		v := c.valueOf(a)
		c.add(&result, n, a.name, v)
		for _, item := range v.Items() {
			entry := card{title: c.shown(n, item)}
			for name, field := range item.Fields() {
				c.add(&entry, n, name, field)
			}
			if line := entry.line(); line != "" && (item.IsObject() || strings.Contains(line, " ")) {
				result.items = append(result.items, "- "+line)
			}
		}
	}
	return result
}

func (d card) line() string {
	head, details := Link(d.title, d.destination), strings.Join(d.details, "; ")
	if head == "" || details == "" {
		return head + details
	}
	return head + ": " + details
}

// showsCode reports whether a component holds only an expression, which is a file's raw text, or
// else code by the component's name or language.
func (c *converter) showsCode(n *node) bool {
	held := slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return isBlank(c.bytes(span{child.start, child.end})) })
	if len(held) != 1 || held[0].kind != expressionNode || c.Syntax != MDX {
		return false
	}
	script := bytes.TrimSpace(c.bytes(held[0].inner))
	if name, path := c.scope().Import(string(script)); strings.Contains(name, "raw-loader") || strings.HasSuffix(name, "?raw") {
		file, _, _ := strings.Cut(cmp.Or(path, name), "?")
		return !project.IsMarkdown(file)
	}
	return bytes.HasPrefix(script, []byte("`")) && bytes.Contains(script, []byte("\n")) && (strings.Contains(n.name, "Code") || n.has("language"))
}

// unknown keeps a component's text, and the attributes that a reader is likely to see.
func (c *converter) unknown(w *writer, n *node) {
	if strings.HasSuffix(n.name, "Icon") && len(n.children) == 0 {
		c.drop(w, n)
		return
	}
	d := c.cardOf(n)
	alone := w.startsBlock() && (c.endsLine(n.end) || c.endsLine(n.inner.start))
	switch {
	case c.showsCode(n):
		if n.has("title") && d.destination == "" {
			d.title = "" // the fence shows it
		}
		w.block(c.text(n, d.line()))
		w.block(c.fence(n, c.codeChildren(n)))
	case d.code != "":
		w.block(c.fence(n, d.code))
		w.block(c.body(n))
	case d.title == "" && d.destination != "" && len(n.children) > 0 && len(d.details)+len(d.items) == 0:
		c.link(w, n, d.destination)
	case len(n.children) == 0 && (!alone || d.line() == "") && len(d.items) == 0:
		c.around(w, n, d.line())
	case len(n.children) == 0:
		w.block(c.text(n, d.line()))
		w.block(c.text(n, strings.Join(d.items, "\n")))
	case alone:
		if kind := cmp.Or(c.attribute(n, "type", "variant", "severity"), n.name); markup.IsCalloutKind(kind) {
			d.title = strings.Trim(markup.Callout(kind, d.title), "*")
		}
		c.labelled(w, n, d.heading())
	case d.destination != "" && !strings.Contains(string(c.bytes(n.inner)), "\n\n"):
		c.link(w, n, d.destination)
	default:
		c.writeAll(w, n.children)
		if line := d.line(); line != "" {
			w.inline(c.text(n, " ("+line+")"))
		}
	}
}

// heading returns the card as the paragraphs that stand above a body.
func (d card) heading() string {
	paragraphs := append([]string{markup.Label(Link(d.title, d.destination))}, d.details...)
	paragraphs = append(paragraphs, strings.Join(d.items, "\n"))
	return strings.Join(slices.DeleteFunc(paragraphs, func(s string) bool { return s == "" }), "\n\n")
}
