package clean

import (
	"bytes"
	"html"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"

	"docgen/site/internal/source"
)

// tag is an opening or closing HTML tag, with the attributes that matter here.
type tag struct {
	name       string // in lower case; "/a" for a closing tag
	start, end int
	id         string // from id, or from name on an <a>
	target     [2]int // where the value of href or src lies; zero without one
	hasTarget  bool
}

// readTag reads the tag at offset, which must end within src. If it is none, end is how far it read.
func readTag(src []byte, offset int) (tag, bool) {
	at := skipWhile(src, offset+1, func(c byte) bool { return c == '/' })
	at = skipWhile(src, at, func(c byte) bool { return util.IsAlphaNumeric(c) || c == '-' })
	t := tag{name: strings.ToLower(string(src[offset+1 : at])), start: offset}
	for t.name != "" {
		at = skipWhile(src, at, func(c byte) bool { return util.IsSpace(c) || c == '/' })
		if at == len(src) || src[at] == '<' {
			break
		}
		if src[at] == '>' {
			t.end = at + 1
			return t, true
		}
		nameEnd := skipWhile(src, at+1, func(c byte) bool { return !util.IsSpace(c) && c != '=' && c != '>' && c != '<' })
		name := src[at:nameEnd]
		var start, end int
		start, end, at = readValue(src, nameEnd)
		switch {
		case bytes.EqualFold(name, []byte("id")), t.name == "a" && bytes.EqualFold(name, []byte("name")):
			t.id = html.UnescapeString(string(src[start:end]))
		case bytes.EqualFold(name, []byte("href")), bytes.EqualFold(name, []byte("src")):
			t.target, t.hasTarget = [2]int{start, end}, true
		}
	}
	t.end = at
	return t, false
}

// readValue reads what follows an attribute's name, and returns its value's range and where it ends.
func readValue(src []byte, offset int) (start, end, next int) {
	at := skipWhile(src, offset, util.IsSpace)
	if at == len(src) || src[at] != '=' {
		return offset, offset, offset
	}
	at = skipWhile(src, at+1, util.IsSpace)
	if at < len(src) && (src[at] == '"' || src[at] == '\'') {
		end = skipWhile(src, at+1, func(c byte) bool { return c != src[at] })
		return at + 1, end, min(end+1, len(src))
	}
	end = skipWhile(src, at, func(c byte) bool { return !util.IsSpace(c) && c != '>' && c != '<' })
	return at, end, end
}

func skipWhile(src []byte, at int, skip func(byte) bool) int {
	for at < len(src) && skip(src[at]) {
		at++
	}
	return at
}

func (w *walker) rawHTML(n *ast.RawHTML) {
	if n.Value.IsOwned() {
		return
	}
	start, end := n.Value.Index().Start, n.Value.Index().Stop
	if bytes.IndexByte(w.src[start:end], '\n') >= 0 {
		parts := n.Value.Indices()
		end = parts[len(parts)-1].Stop
	}
	lines := enclosingBlock(n).Source()
	if bytes.HasPrefix(w.src[start:], []byte("<!--")) {
		w.remove(start, end, len(lines) > 1)
	} else if t, ok := readTag(w.src[:end], start); ok {
		w.tag(t, lines[len(lines)-1].Stop, len(lines) > 1)
	}
}

func enclosingBlock(n ast.Node) ast.BlockNode {
	for {
		if block, ok := n.(ast.BlockNode); ok {
			return block
		}
		n = n.Parent()
	}
}

func (w *walker) htmlBlock(n *ast.HTMLBlock) {
	lines := n.Value.Segments()
	if len(lines) == 0 {
		return
	}
	src := w.src[:lines[len(lines)-1].Stop]
	// Markdown inside HTML is not parsed, but what is written as code there is meant as code.
	start := lines[0].Start
	code := source.FindCode(src[start:])
	for at := start; at < len(src); {
		at = indexFrom(src, at, '<')
		if r, ok := code.At(at - start); ok {
			at = start + r.End
		} else if bytes.HasPrefix(src[at:], []byte("<!--")) {
			at = w.comment(at, len(src), at > start+3)
		} else if at < len(src) {
			at = w.element(src, at)
		}
	}
}

// comment removes the comment at offset, in a block that ends at blockEnd, and returns its end.
func (w *walker) comment(offset, blockEnd int, midBlock bool) int {
	if offset < w.commentEnd {
		return w.commentEnd
	}
	end, closed := commentEnd(w.src[:blockEnd], offset)
	if !closed && !w.shortComments {
		// A comment that starts inside a block can outlast it, but must not take half a fence along.
		far, closed := commentEnd(w.src, offset)
		beyond := w.src[min(blockEnd, far):far]
		if w.shortComments = !closed || bytes.Contains(beyond, []byte("```")) || bytes.Contains(beyond, []byte("~~~")); !w.shortComments {
			end = far
		}
	}
	w.remove(offset, end, midBlock)
	w.commentEnd = end
	return end
}

// commentEnd returns the offset after the comment at offset or, if it is not closed, of the last newline.
func commentEnd(src []byte, offset int) (end int, closed bool) {
	if i := bytes.Index(src[offset+len("<!"):], []byte("-->")); i >= 0 {
		return offset + len("<!") + i + len("-->"), true
	}
	return len(src) - 1, false
}

// element handles the tag at offset in an HTML block, and returns where to go on.
func (w *walker) element(src []byte, offset int) int {
	t, ok := readTag(src, offset)
	if !ok {
		return t.end
	}
	switch t.name {
	case "script", "style":
		if end := closingTag(src, t); end < len(src) {
			w.remove(offset, end, false)
			return end
		}
		return len(src)
	case "pre", "code", "textarea":
		return closingTag(src, t)
	case "h1", "h2", "h3", "h4", "h5", "h6":
		if offset >= w.htmlHeadingEnd {
			w.htmlHeadingEnd = closingTag(src[:min(len(src), t.end+maxPlainText)], t)
			w.htmlHeading(t, stripTags(src[t.end:w.htmlHeadingEnd]))
		}
	}
	w.tag(t, len(src), true)
	return t.end
}

// closingTag returns the offset after the tag that closes t, or the end of src.
func closingTag(src []byte, t tag) int {
	for at := t.end; ; {
		i := bytes.Index(src[at:], []byte("</"))
		if i < 0 {
			return len(src)
		}
		at += i
		closer, ok := readTag(src, at)
		if ok && closer.name[1:] == t.name {
			return closer.end
		}
		at = closer.end
	}
}

func stripTags(src []byte) string {
	var text []byte
	for at := 0; at < len(src); at++ {
		if src[at] == '<' {
			t, ok := readTag(src, at)
			if !ok {
				text = append(text, src[at:t.end]...)
			}
			at = t.end - 1
			continue
		}
		text = append(text, src[at])
	}
	return OneLine(html.UnescapeString(string(text)))
}

// tag records a tag's anchor and link, and removes an element that is nothing but an anchor.
func (w *walker) tag(t tag, blockEnd int, midBlock bool) {
	if t.start < w.commentEnd {
		return
	}
	if t.hasTarget && t.target[0] < t.target[1] {
		w.links = append(w.links, link{destination: html.UnescapeString(string(w.src[t.target[0]:t.target[1]])), start: t.target[0], end: t.target[1], inTag: true})
	}
	if t.id == "" {
		if t.name == "/a" && w.names.inAnchorTag {
			w.replace(t.start, t.end, "")
			w.names.inAnchorTag = false
		}
		return
	}
	w.names.pending = append(w.names.pending, pendingAnchor{t.id, t.start, t.end})
	if t.hasTarget || t.name != "a" && t.name != "span" && t.name != "div" {
		return
	}
	next := skipWhile(w.src[:blockEnd], t.end, func(c byte) bool { return c == ' ' })
	closer := w.src[next:min(blockEnd, next+len("</>")+len(t.name))]
	switch {
	case strings.EqualFold(string(closer), "</"+t.name+">"):
		t.end = next + len(closer)
	case w.src[t.end-2] == '/':
	case t.name == "a":
		w.names.inAnchorTag = true
	default:
		return
	}
	w.names.pending[len(w.names.pending)-1].end = t.end
	w.remove(t.start, t.end, midBlock)
}
