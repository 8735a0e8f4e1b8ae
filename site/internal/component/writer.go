package component

import (
	"bytes"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

// maxPrefix bounds the indentation that is repeated on each line of a block.
const maxPrefix = 120

// writer joins text and blocks. It holds white space back until it knows what follows, so that a
// block gets exactly one blank line on each side and stays in its list item or quote.
type writer struct {
	out       source.Builder
	space     []byte
	gap       bool   // a block has ended
	prefix    string // of that block
	lineStart int
	piped     bool // the current line holds a "|"
}

func (w *writer) copy(t *source.Text, start, end int) {
	text := t.Bytes[start:end]
	content := bytes.TrimLeft(text, " \t\n")
	w.space = append(w.space, text[:len(text)-len(content)]...)
	if len(content) == 0 {
		return
	}
	start, content = end-len(content), bytes.TrimRight(content, " \t\n")
	w.flush()
	w.out.Copy(t, start, start+len(content))
	w.track(len(content))
	w.space = append(w.space, t.Bytes[start+len(content):end]...)
}

func (w *writer) inline(t *source.Text) { w.copy(t, 0, len(t.Bytes)) }

// track notes the line that the last n bytes end on.
func (w *writer) track(n int) {
	added := w.out.Bytes()[w.out.Len()-n:]
	if i := bytes.LastIndexByte(added, '\n'); i >= 0 {
		added, w.piped = added[i+1:], false
		w.lineStart = w.out.Len() - len(added)
	}
	w.piped = w.piped || bytes.IndexByte(added, '|') >= 0
}

func (w *writer) write(s string) {
	w.out.WriteString(s)
	w.track(len(s))
}

func (w *writer) flush() {
	newline := bytes.LastIndexByte(w.space, '\n')
	indent := string(w.space[newline+1:])
	switch {
	case w.out.Len() == 0:
		w.write(indent)
	case w.gap && newline < 0:
		w.write("\n" + strings.TrimRight(w.prefix, " \t") + "\n" + w.prefix)
	case w.gap:
		w.write("\n" + strings.TrimRight(w.prefix, " \t") + "\n" + indent)
	case bytes.Count(w.space, []byte("\n")) > 1:
		w.write("\n\n" + indent)
	default:
		w.write(string(w.space))
	}
	w.space, w.gap = w.space[:0], false
}

func (w *writer) atLineStart() bool {
	return w.out.Len() == 0 || w.gap || bytes.IndexByte(w.space, '\n') >= 0
}

// line returns the start of the current line, with the white space that is held back.
func (w *writer) line() []byte {
	line := w.out.Bytes()[w.lineStart:]
	if len(line) >= maxPrefix {
		return line[:maxPrefix]
	}
	return append(bytes.Clone(line), w.space[:min(len(w.space), maxPrefix)]...)
}

// startsBlock reports whether nothing but indentation, list markers and quote marks is on the line.
func (w *writer) startsBlock() bool {
	return w.atLineStart() || len(w.line()) < maxPrefix && source.LeadWidth(w.line()) == len(w.line())
}

// inRow reports whether the current line is a table row or a heading, which cannot hold blocks.
func (w *writer) inRow() bool {
	if w.atLineStart() {
		return false
	}
	line := w.line()
	return w.piped || bytes.HasPrefix(line[source.LeadWidth(line):], []byte("#"))
}

// block writes text, which starts at the margin, as blocks of their own. It may be empty.
func (w *writer) block(t *source.Text) {
	t = t.Slice(0, len(bytes.TrimRight(t.Bytes, " \t\n")))
	if w.inRow() {
		w.flatten(t)
		return
	}
	afterMarker := !w.atLineStart() && w.startsBlock()
	if !w.atLineStart() {
		w.prefix = markup.Prefix(w.line())
	} else if !w.gap || bytes.IndexByte(w.space, '\n') >= 0 {
		w.prefix = ""
	}
	if len(t.Bytes) == 0 {
		w.gap = w.gap || !afterMarker || w.quoted()
		return
	}
	w.gap = !afterMarker
	if afterMarker && w.quoted() { // the line is left blank, to end the paragraph above
		w.space = append(w.space[:0], "\n"+w.prefix...)
	}
	w.flush()
	w.prefix = markup.Prefix(w.line())
	before := w.out.Len()
	markup.WriteIndented(&w.out, t, w.prefix)
	w.track(w.out.Len() - before)
	w.gap = true
}

// quoted reports whether the current line holds only quote marks.
func (w *writer) quoted() bool { return len(bytes.Trim(w.line(), " \t>")) == 0 }

func (w *writer) flatten(t *source.Text) {
	line := oneLine(t)
	if w.piped {
		line = escapePipes(line)
	}
	if line != "" {
		if len(w.space) == 0 {
			w.space = append(w.space, ' ')
		}
		w.inline(t.Written(0, line))
	}
}

func escapePipes(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, `\|`, "|"), "|", `\|`)
}

// oneLine joins the lines of text.
func oneLine(t *source.Text) string {
	var lines []string
	for line := range bytes.Lines(t.Bytes) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, string(line))
		}
	}
	return strings.Join(lines, " ")
}
