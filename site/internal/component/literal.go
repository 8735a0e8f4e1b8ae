package component

import (
	"bytes"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/util"

	"docgen/site/internal/jsconfig"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
)

var (
	// blockOpener matches the start of a line that is a heading, quote, list item, rule or underline.
	blockOpener = markup.Pattern(`^(?:(?:#{1,6}|[+*]|\d{1,9}[.)])(?:\s|$)|>|(?:-+|=+)(?:\s|$)|[-:|][-:| ]+\s*$)`)
	entity      = markup.Pattern(`^&#?\w{1,32};`)
)

// show writes the value of an expression. A string is text, unless its component renders markdown.
func (c *converter) show(w *writer, n *node, value jsconfig.Value) {
	text, isText := value.Text()
	switch {
	case !isText || value.IsElement():
		shown := c.rendered(n, c.scope().Rendered(value))
		if w.inRow() && w.piped {
			shown = c.text(n, escapePipes(string(shown.Bytes)))
		}
		c.place(w, n, shown, false)
	case c.isMarkdown(n):
		c.showMarkdown(w, n, text)
	default:
		words := strings.TrimSpace(text)
		c.place(w, n, c.text(n, w.escape(words)), words == "" && text != "")
	}
}

// showText writes the text between the tags that a script made.
func (c *converter) showText(w *writer, n *node) {
	text := html.UnescapeString(string(c.source.Bytes[n.start:n.end]))
	if c.isMarkdown(n) {
		c.showMarkdown(w, n, text)
	} else {
		w.inline(c.text(n, w.escape(text)))
	}
}

func (c *converter) showMarkdown(w *writer, n *node, markdown string) {
	inner := *c
	inner.literal = false
	c.place(w, n, inner.fromHTML(n, markdown), false)
}

// isMarkdown reports whether a node is handed to a component for markdown, going by the
// component's name or by the file that an expression's text is from.
func (c *converter) isMarkdown(n *node) bool {
	if len(c.parents) == 0 {
		return false
	}
	parent, file := c.parents[len(c.parents)-1].name, ""
	if n.kind == expressionNode {
		name, _ := c.scope().Import(string(bytes.TrimSpace(c.bytes(n.inner))))
		file, _, _ = strings.Cut(name, "?")
	}
	return roleOf(parent) == roleComponent && (jsconfig.RendersMarkdown(parent) || project.IsMarkdown(file))
}

// escape returns markdown that shows plain text as it is, if it is written next. It leaves alone
// what cannot be markup. The cleaner, which sees the whole block, drops further backslashes.
func (w *writer) escape(text string) string {
	var b strings.Builder
	piped := w.inRow() && w.piped
	opens := w.startsBlock() || strings.Contains(strings.TrimSpace(text), "\n")
	inURL := w.inURL()
	for line := range strings.Lines(text) {
		if b.Len() > 0 {
			line = strings.TrimLeft(line, " \t") // indentation could make code
		}
		content, opener := strings.TrimLeft(line, " \t"), -1
		if opens && blockOpener().MatchString(content) {
			opener = len(line) - len(strings.TrimLeft(content, "0123456789"))
		}
		for i, c := range []byte(line) {
			inURL = inURL && !util.IsSpace(c) || strings.HasSuffix(line[:i+1], "://")
			isAddress := inURL && (c == '_' || c == '~') // an autolink would keep the backslash
			if i == opener || c == '|' && piped || !isAddress && mayBeMarkup(line[:i], line[i:]) {
				b.WriteByte('\\')
			}
			b.WriteByte(c)
		}
		opens = true
	}
	return b.String()
}

// inURL reports whether what is written next continues an address.
func (w *writer) inURL() bool {
	tail := w.out.Bytes()[max(w.out.Len()-maxPrefix, 0):]
	word := tail[bytes.LastIndexAny(tail, " \t\n)>`|")+1:]
	return len(w.space) == 0 && !w.gap && bytes.Contains(word, []byte("://"))
}

// mayBeMarkup reports whether the first byte of rest could have a meaning within a line.
func mayBeMarkup(before, rest string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(rest[1:])
	switch rest[0] {
	case '`', '[', ']':
		return true
	case '*', '~':
		return last != ' ' || next != ' '
	case '_':
		return (last != ' ' || next != ' ') && (!isWordRune(last) || !isWordRune(next))
	case '\\':
		return len(rest) == 1 || next == '\n' || util.IsPunct(rest[1])
	case '<':
		return len(rest) == 1 || isLetter(rest[1]) || strings.ContainsRune("/!?", next)
	case '&':
		return entity().MatchString(rest)
	case '{':
		return next == '#'
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
