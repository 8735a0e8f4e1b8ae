package clean

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"docgen/site/internal/urlpath"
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
	To          int    // passed on to Link
	Secret      string // for Unlink: a text that is not kept either

	before, after string // the rest of a reference link that is written inline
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

// link is a link, an image, or the value of an HTML attribute.
type link struct {
	destination string
	start, end  int // of the destination; for a reference link, in its definition
	inTag       bool
	// The syntax around the text of a markdown link: "![" and "](a.md)".
	opener, closer [2]int
	// For a reference link, what follows the destination once it is written inline.
	inlineEnd string
}

// maxInlined bounds what a page may grow by when each reference link gets its own destination.
const maxInlined = 64 << 20

func (w *walker) addLink(n ast.Node, destination text.SingleLineValue, title text.MultiLineValue, ref *ast.ReferenceLink) {
	if w.limit != nil {
		return
	}
	l := link{destination: destination.Value(w.src), start: n.Pos()}
	if !destination.IsEmpty() {
		l.start, l.end = destination.Index().Start, destination.Index().Stop
	}
	l.opener = [2]int{n.Pos(), indexFrom(w.src, n.Pos(), '[') + 1}
	textEnd := indexFrom(w.src, max(l.opener[1], w.contentEnd(n), w.lastLinkEnd), ']')
	switch {
	case ref == nil:
		l.closer = [2]int{textEnd, indexFrom(w.src, max(textEnd, l.end, afterMark(title)), ')') + 1}
	case ref.ReferenceLinkKind == ast.ReferenceLinkKindShortcut:
		l.closer = [2]int{textEnd, textEnd + 1}
	case ref.ReferenceLinkKind == ast.ReferenceLinkKindFull:
		l.closer = [2]int{textEnd, afterMark(ref.Value)}
	default:
		l.closer = [2]int{textEnd, textEnd + len("][]")}
	}
	if n.Pos() < w.commentEnd || l.closer[1] <= textEnd || l.closer[1] >= len(w.src) {
		return
	}
	w.lastLinkEnd = l.closer[1]
	if ref != nil {
		if isFootnote(ref.Value.Bytes(w.src)) {
			return
		}
		l.inlineEnd = inlineEnd(l.destination, title.Value(w.src))
		if w.inlined += len(l.destination) + len(l.inlineEnd); w.inlined > maxInlined {
			w.limit = &LimitError{n.Pos(), fmt.Sprintf("reference links stand for more than %d MB", maxInlined>>20)}
		}
	}
	w.links = append(w.links, l)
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

// resolveLinks adds the edits for every link, and the targets that they refer to.
func (d *Document) resolveLinks(resolve Resolver) {
	point := func(start, end int, target Target) {
		d.edits = append(d.edits, edit{start: start, end: end, kind: writeLink, index: len(d.targets)})
		d.targets = append(d.targets, target)
	}
	for _, l := range d.links {
		var target Target
		if l.destination != "" {
			target = resolve(l.destination, l.start)
		}
		if target.Action == Keep {
			target.Destination = l.destination
		}
		switch {
		case target.Action == Unlink && l.inTag:
			d.replace(l.start, l.end, "")
		case target.Action == Unlink && target.Secret != "" && strings.EqualFold(l.words(d.src), target.Secret):
			d.replace(l.opener[0], l.closer[1], "(not published)")
		case target.Action == Unlink:
			d.replace(l.opener[0], l.opener[1], "")
			d.replace(l.closer[0], l.closer[1], "")
		case l.inlineEnd != "":
			target.before, target.after = "](", l.inlineEnd
			point(l.closer[0], l.closer[1], target)
		case target.Action != Keep:
			point(l.start, l.end, target)
		}
	}
}

func (l link) words(src []byte) string {
	return OneLine(strings.Trim(string(src[l.opener[1]:l.closer[0]]), "*_`"))
}

func inlineEnd(destination, title string) string {
	if title == "" || destination == "" {
		return ")"
	}
	for _, mark := range []string{`\`, `"`, `|`, "&", "`"} {
		title = strings.ReplaceAll(title, mark, `\`+mark)
	}
	return ` "` + OneLine(title) + `")`
}

// inDestinations escapes what would end or break one.
var inDestinations = urlpath.NewEscaper(func(c byte) bool { return c <= ' ' || strings.IndexByte("()<>\"'\\|`\x7F", c) >= 0 })

// contentEnd returns an offset in the last inline node below parent that no bracket of it follows.
func (w *walker) contentEnd(parent ast.Node) int {
	switch last := parent.LastChild().(type) {
	case *ast.Text:
		return last.Value.Index().Stop
	case *ast.RawHTML:
		return afterMark(last.Value) - 1
	case *ast.AutoLink:
		return last.Label.Index().Stop
	case *ast.CodeSpan:
		if parts := last.Value.Indices(); len(parts) > 0 && !last.Value.IsOwned() {
			return parts[len(parts)-1].Stop
		}
	case *ast.Emphasis, *ast.Strong:
		return w.contentEnd(last)
	}
	return 0
}

// afterMark returns the offset after the mark that closes a title or label, or 0 if there is none.
func afterMark(title text.MultiLineValue) int {
	parts := title.Indices()
	if title.IsOwned() || len(parts) == 0 {
		return 0
	}
	return parts[len(parts)-1].Stop + 1
}
