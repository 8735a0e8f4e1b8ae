package clean

import (
	"bytes"
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// Link is a destination that points into the site.
type Link struct {
	Start int // offset of its first byte
	To    int
}

// Target is what becomes of a link.
type Target struct {
	Action      Action
	Destination string
	To          int // passed on to Link

	closer string
}

// Action is a way to treat a link.
type Action uint8

// The ways to treat a link.
const (
	Keep    Action = iota
	Point          // write Destination, and list the link as one into the site
	Replace        // write Destination, which leads elsewhere
	Unlink         // keep only the text
)

// Resolver decides on the destination that is written at offset.
type Resolver func(destination string, offset int) Target

// link is a link, an image or, without a node, the value of an HTML attribute.
type link struct {
	node       ast.Node
	start, end int // of the destination; for a reference link, in its definition
	value      text.SingleLineValue
	title      text.MultiLineValue
	reference  *ast.ReferenceLink
}

// maxInlined bounds what a page may grow by when each reference link gets its own destination.
const maxInlined = 64 << 20

func (w *walker) addLink(l link) {
	if !l.value.IsOwned() {
		l.start, l.end = l.value.Index().Start, l.value.Index().Stop
	}
	if l.reference != nil {
		if isFootnote(l.reference.Value.Bytes(w.src)) {
			return
		}
		if w.inlined += max(l.end, afterMark(l.title)) - l.start; w.inlined > maxInlined {
			w.limit = &LimitError{l.node.Pos(), fmt.Sprintf("reference links stand for more than %d MB", maxInlined>>20)}
		}
	}
	if (l.start < l.end || l.reference != nil) && l.node.Pos() >= w.commentEnd {
		w.links = append(w.links, l)
	}
}

// definition removes a link reference definition. Its links become inline, since a passage must
// stand alone and the labels of different pages would clash in one file.
func (w *walker) definition(n *ast.LinkReferenceDefinition) {
	if isFootnote(n.Label.Bytes(w.src)) {
		return
	}
	last := max(n.Pos(), afterMark(n.Label), afterMark(n.Title)-1)
	if !n.Destination.IsOwned() {
		last = max(last, n.Destination.Index().Stop)
	}
	w.remove(n.Pos(), lineEnd(w.src, last)-1, false)
}

// isFootnote reports whether a label is a footnote's, which parses as a link if the note is one word.
func isFootnote(label []byte) bool { return bytes.HasPrefix(label, []byte("^")) }

func (l link) destination(src []byte) string {
	if l.node == nil {
		return html.UnescapeString(string(src[l.start:l.end]))
	}
	return l.value.Value(src)
}

// resolveLinks adds the edits for every link, and returns the targets that they refer to.
func (d *Document) resolveLinks(resolve Resolver) []Target {
	var targets []Target
	point := func(start, end int, target Target) {
		d.edits = append(d.edits, edit{start: start, end: end, kind: writeLink, index: len(targets)})
		targets = append(targets, target)
	}
	for _, l := range d.links {
		var target Target
		destination := l.destination(d.src)
		if destination != "" {
			target = resolve(destination, l.start)
		}
		if target.Action == Keep {
			target.Destination = destination
		}
		switch {
		case target.Action == Unlink:
			d.unlink(l)
		case l.reference != nil:
			textEnd := l.textEnd(d.src)
			end := l.syntaxEnd(d.src, textEnd)
			d.replace(textEnd+1, textEnd+1, "(")
			point(textEnd+1, end, target)
			targets[len(targets)-1].closer = l.closer(d.src)
		case target.Action != Keep:
			point(l.start, l.end, target)
		}
	}
	return targets
}

// closer returns what follows the destination when a reference link is written inline.
func (l link) closer(src []byte) string {
	title := OneLine(l.title.Value(src))
	if title == "" || l.start == l.end {
		return ")"
	}
	return ` "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `|`, `\|`, "&", `\&`).Replace(title) + `")`
}

// appendDestination appends a destination with what would end or break it percent-encoded.
func appendDestination(out []byte, destination string) []byte {
	for _, c := range []byte(destination) {
		switch {
		case c <= ' ', c == '(', c == ')', c == '<', c == '>', c == '"', c == '\'', c == '\\', c == '|', c == '`', c == 0x7F:
			out = fmt.Appendf(out, "%%%02X", c)
		default:
			out = append(out, c)
		}
	}
	return out
}

func (d *Document) unlink(l link) {
	if l.node == nil {
		d.replace(l.start, l.end, "")
		return
	}
	textEnd := l.textEnd(d.src)
	d.replace(l.node.Pos(), l.textStart(d.src), "")
	d.replace(textEnd, l.syntaxEnd(d.src, textEnd), "")
}

func (l link) textStart(src []byte) int {
	return l.node.Pos() + bytes.IndexByte(src[l.node.Pos():], '[') + 1
}

// textEnd returns the offset of the bracket that ends the link's text.
func (l link) textEnd(src []byte) int {
	at := l.textStart(src)
	switch last := l.node.LastChild().(type) {
	case *ast.Text:
		at = max(at, last.Value.Index().Stop)
	case *ast.RawHTML:
		at = max(at, afterMark(last.Value)-1)
	}
	for depth := 0; at < len(src)-1; at++ {
		switch src[at] {
		case '\\':
			at++
		case '`':
			ticks := src[at:skipWhile(src, at, func(c byte) bool { return c == '`' })]
			at += len(ticks) - 1
			if i := bytes.Index(src[at+1:], ticks); i >= 0 {
				at += i + len(ticks)
			}
		case '[':
			depth++
		case ']':
			if depth--; depth < 0 {
				return at
			}
		}
	}
	return len(src) - 1
}

// syntaxEnd returns the offset after a link whose text ends at textEnd.
func (l link) syntaxEnd(src []byte, textEnd int) int {
	from, closer := textEnd+1, byte(']')
	switch ref := l.reference; {
	case ref == nil:
		from, closer = max(l.end, afterMark(l.title)), ')'
	case ref.ReferenceLinkKind == ast.ReferenceLinkKindShortcut:
		return textEnd + 1
	case ref.ReferenceLinkKind == ast.ReferenceLinkKindFull:
		from = max(from, afterMark(ref.Value)-1)
	}
	return max(textEnd, from+bytes.IndexByte(src[from:], closer)+1)
}

// afterMark returns the offset after the mark that closes a title or label, or 0 if there is none.
func afterMark(title text.MultiLineValue) int {
	parts := title.Indices()
	if title.IsOwned() || len(parts) == 0 {
		return 0
	}
	return parts[len(parts)-1].Stop + 1
}

// EscapeText returns one line of plain text as markdown that shows exactly that text.
func EscapeText(s string) string {
	var b []byte
	for i, c := range []byte(s) {
		inWord := c == '_' && i > 0 && i+1 < len(s) && util.IsAlphaNumeric(s[i-1]) && util.IsAlphaNumeric(s[i+1])
		beforeSpace := (c == '&' || c == '<') && i+1 < len(s) && s[i+1] == ' '
		closesHeading := c == '#' && i > 0 && s[i-1] == ' '
		if closesHeading || bytes.IndexByte([]byte("\\`*_[]<&{"), c) >= 0 && !inWord && !beforeSpace {
			b = append(b, '\\')
		}
		b = append(b, c)
	}
	return string(b)
}
