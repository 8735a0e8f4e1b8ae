package component

import (
	"bytes"
	"cmp"
	"strings"
	"sync"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

var (
	destinationEncoder = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(" ", "%20", "\t", "", "\n", "", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C")
	})
	markdownEscape = markup.Pattern(`\\([<>{}\[\]*_|])`)
)

// Escape returns one line of markdown that shows plain text as it is. Code spans stay code.
func Escape(text string) string {
	var b strings.Builder
	parts := strings.Split(strings.Join(strings.Fields(text), " "), "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			b.WriteString("`" + part + "`")
			continue
		}
		if i%2 == 1 {
			b.WriteString("\\`")
		}
		for _, c := range []byte(part) {
			if strings.IndexByte(`\*[]<`, c) >= 0 {
				b.WriteByte('\\')
			}
			b.WriteByte(c)
		}
	}
	return b.String()
}

// Link returns a markdown link. Without a destination it is only its text.
func Link(text, destination string) string {
	if destination = strings.TrimSpace(destination); leadsNowhere(destination) {
		return text
	}
	return "[" + cmp.Or(text, Escape(destination)) + "](" + destinationEncoder().Replace(destination) + ")"
}

// Image returns a markdown image with alt as plain text. Without an address to follow it is only that text.
func Image(alt, address string) string {
	if address = strings.TrimSpace(address); leadsNowhere(address) || strings.HasPrefix(address, "data:") {
		return Escape(alt)
	}
	return "![" + Escape(alt) + "](" + destinationEncoder().Replace(address) + ")"
}

func leadsNowhere(destination string) bool {
	return destination == "" || destination == "#" || strings.HasPrefix(strings.ToLower(destination), "javascript:")
}

func (c *converter) inlineElement(w *writer, n *node) {
	switch n.name {
	case "a":
		c.link(w, n, c.attribute(n, "href"))
	case "img":
		c.image(w, n, c.attribute(n, "src"))
	case "iframe", "video", "audio", "embed":
		c.media(w, n)
	case "b", "strong":
		c.wrap(w, n, "**", "**")
	case "i", "em":
		c.wrap(w, n, "*", "*")
	case "del", "s":
		c.wrap(w, n, "~~", "~~")
	case "kbd", "sub", "sup":
		if badge := c.attribute(n, "data-text"); badge != "" || strings.Contains(c.attribute(n, "class"), "badge") {
			c.badge(w, n, badge)
		} else {
			c.wrap(w, n, "<"+n.name+">", "</"+n.name+">")
		}
	case "code", "tt", "samp":
		c.codeSpan(w, n)
	case "br":
		c.lineBreak(w, n)
	case "hr":
		w.block(c.text(n, "***"))
	case "slot":
		if c.slot != nil {
			c.place(w, n, c.slot, false)
			c.slot = nil // once, so that nested partials cannot multiply it
		} else {
			c.unwrap(w, n)
		}
	default:
		c.unwrap(w, n)
	}
}

// unwrap writes an element's children in its place.
func (c *converter) unwrap(w *writer, n *node) {
	switch {
	case len(n.children) == 0:
		c.drop(w, n)
	case w.startsBlock() && c.endsLine(n.inner.start):
		w.block(c.body(n))
	default:
		c.writeAll(w, n.children)
	}
}

func (c *converter) lineBreak(w *writer, n *node) {
	switch {
	case w.startsBlock():
		w.block(c.text(n, ""))
	case c.endsLine(n.end) && !w.inRow():
		w.space = append(w.space[:0], "  "...)
	default:
		w.inline(c.text(n, "<br>"))
	}
}

// around writes markdown that stands for an element, with the spaces that were just inside its tags.
func (c *converter) around(w *writer, n *node, markdown string) {
	inner := c.bytes(n.inner)
	if bytes.HasPrefix(inner, []byte(" ")) && len(w.space) == 0 && !w.atLineStart() {
		w.space = append(w.space, ' ')
	}
	if w.inRow() && w.piped {
		markdown = escapePipes(markdown)
	}
	c.place(w, n, c.text(n, markdown), false)
	if bytes.HasSuffix(inner, []byte(" ")) && !c.endsLine(n.end) && c.source.Bytes[n.end] != ' ' {
		w.space = append(w.space, ' ')
	}
}

func holdsBlocks(text *source.Text) bool {
	return bytes.Contains(text.Bytes, []byte("\n\n")) || bytes.Contains(text.Bytes, []byte("```"))
}

func (c *converter) wrap(w *writer, n *node, before, after string) {
	switch body := c.body(n); {
	case len(body.Bytes) == 0:
		c.drop(w, n)
	case holdsBlocks(body):
		w.block(body)
	default:
		c.around(w, n, before+oneLine(body)+after)
	}
}

func (c *converter) codeSpan(w *writer, n *node) {
	inner := c.bytes(n.inner)
	if bytes.Contains(inner, []byte("](")) || bytes.Contains(inner, []byte("href=")) || bytes.ContainsRune(inner, '`') && c.Syntax != MDX {
		c.wrap(w, n, "<code>", "</code>") // a code span could not hold the link
		return
	}
	code := strings.Join(strings.Fields(c.plain(n.children)), " ")
	code = markdownEscape().ReplaceAllString(code, "$1")
	switch {
	case code == "":
		c.drop(w, n)
	case strings.Contains(code, "``"):
		c.wrap(w, n, "<code>", "</code>")
	case strings.Contains(code, "`"):
		c.around(w, n, "`` "+code+" ``")
	default:
		c.around(w, n, "`"+code+"`")
	}
}

func (c *converter) link(w *writer, n *node, destination string) {
	body := c.body(n)
	if destination == "" || bytes.Contains(body.Bytes, []byte("```")) || bytes.HasPrefix(body.Bytes, []byte("#")) && holdsBlocks(body) {
		c.place(w, n, body, false)
		if destination != "" {
			w.block(c.text(n, Link("", destination)))
		}
		return
	}
	text := cmp.Or(oneLine(body), Escape(c.attribute(n, "title", "aria-label")))
	if text == "" && strings.HasPrefix(destination, "#") { // the mark beside a heading
		c.drop(w, n)
		return
	}
	c.around(w, n, Link(text, destination))
}

func (c *converter) image(w *writer, n *node, address string) {
	c.around(w, n, Image(c.attribute(n, "alt", "title"), address))
}

func (c *converter) media(w *writer, n *node) {
	address := c.attribute(n, "src")
	for _, child := range n.children {
		address = cmp.Or(address, c.attribute(child, "src"))
	}
	c.place(w, n, c.text(n, Link(Escape(c.attribute(n, "title", "aria-label")), address)), false)
}
