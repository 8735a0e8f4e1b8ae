package hugo

import (
	"bytes"
	"slices"
	"strings"

	"docgen/internal/diag"
	"docgen/site/internal/component"
	"docgen/site/internal/markup"
	"docgen/site/internal/shortcode"
	"docgen/site/internal/source"
)

// expander replaces the shortcodes of one page with markdown.
type expander struct {
	site     *Site
	page     *Page
	includer *markup.Includer
	report   func(diag.Finding)
	searches int // for included files
}

// Expand returns the body of p as plain markdown.
func (s *Site) Expand(p *Page, body *source.Text, includer *markup.Includer, report func(diag.Finding)) *source.Text {
	x := expander{site: s, page: p, includer: includer, report: report}
	return component.FlattenHTML(p.plainMarkdown(x.expand(body)))
}

// call is one use of a shortcode.
type call struct {
	shortcode.Node
	*document
	parent  *call
	ordinal int // among the shortcodes within the parent
	inner   *source.Text
}

// document is a page's body or an included file.
type document struct {
	src  *source.Text
	code source.Code
}

// output is what a shortcode comes to.
type output struct {
	text  *source.Text // nil for nothing
	block bool         // it needs lines of its own
}

// expand returns text with its shortcodes replaced.
func (x *expander) expand(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("{{<")) && !bytes.Contains(text.Bytes, []byte("{{%")) {
		return text
	}
	nodes, problems := shortcode.Parse(text.Bytes, x.site.mayEnclose)
	for _, problem := range problems {
		x.report(diag.Finding{Pos: text.Pos(problem.At), Text: problem.Text})
	}
	top := &call{document: &document{src: text, code: source.FindCode(text.Bytes)}}
	top.Inner = nodes
	return x.content(top)
}

// content expands what parent encloses.
func (x *expander) content(parent *call) *source.Text {
	var w writer
	w.out.Copy(parent.src, parent.Start, parent.Start)
	ordinal := 0
	for _, node := range parent.Inner {
		if node.Name == "" {
			w.text(parent.src.Slice(node.Start, node.End))
			continue
		}
		c := &call{Node: node, document: parent.document, parent: parent, ordinal: ordinal}
		ordinal++
		if c.Name == "comment" {
			continue
		}
		c.inner = x.content(c)
		if !c.inCode() {
			c.inner = w.detach(c.inner)
		}
		if o := x.run(c); o.text != nil && x.includer.Spend(c.pos(), w.growth(c, o)) {
			o.block = o.block || c.hasAttributes()
			w.write(c, o)
		}
	}
	return w.out.Text()
}

func (c *call) inCode() bool { return c.code.Contains(c.Start) }

func (c *call) pos() diag.Pos { return c.src.Pos(c.Start) }

func (c *call) multiline() bool { return bytes.IndexByte(c.src.Bytes[c.Start:c.End], '\n') >= 0 }

// follows reports whether one of marks stands right before the shortcode.
func (c *call) follows(marks ...string) bool {
	for _, mark := range marks {
		if bytes.HasSuffix(c.src.Bytes[:c.Start], []byte(mark)) {
			return true
		}
	}
	return false
}

// hasAttributes reports whether an attribute list follows, which Hugo allows only after a block.
func (c *call) hasAttributes() bool {
	rest := c.src.Bytes[c.End:min(c.End+maxLead, len(c.src.Bytes))]
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return bytes.HasPrefix(line, []byte("{")) && blockAttributes().Match(line)
}

func (c *call) isDestination() bool {
	return c.follows("](", "](<", "]: ", "]: <", `href="`, `src="`, "href='", "src='")
}

// say returns new text that counts as written where the shortcode is.
func (c *call) say(s string) *source.Text { return c.src.Written(c.Start, s) }

func (c *call) inline(s string) output { return output{text: c.say(s)} }

// paragraphs joins the parts that are not empty into a block.
func paragraphs(parts ...*source.Text) output {
	var b source.Builder
	for _, part := range parts {
		if part != nil && len(bytes.TrimSpace(part.Bytes)) > 0 {
			markup.EndBlock(&b, "")
			b.Append(part)
		}
	}
	return output{text: b.Text(), block: true}
}

// maxLead is the most that is looked at for the quote marks and list markers that start a line.
const maxLead = 200

// writer fits the output of shortcodes into the lines, list items and quotes around them.
type writer struct {
	out    source.Builder
	ended  bool   // a block was the last thing written
	prefix string // of that block's lines
}

// line returns the unfinished last line. Of a very long one it returns a stand-in without a lead.
func (w *writer) line() []byte {
	tail := w.out.Bytes()[max(0, w.out.Len()-maxLead):]
	start := bytes.LastIndexByte(tail, '\n') + 1
	if start == 0 && w.out.Len() > maxLead {
		return []byte("text")
	}
	return tail[start:]
}

// text writes what is not a block.
func (w *writer) text(t *source.Text) {
	start := 0
	if w.ended {
		start = len(t.Bytes) - len(bytes.TrimLeft(t.Bytes, " \t"))
		if start == len(t.Bytes) {
			return
		}
		w.ended = false
		rest, atLineEnd := bytes.CutPrefix(t.Bytes[start:], []byte("\n"))
		next, _, complete := bytes.Cut(rest, []byte("\n"))
		if !atLineEnd {
			w.gap(w.prefix)
		} else if !complete || len(bytes.Trim(next, " \t>")) > 0 {
			w.out.WriteString("\n" + strings.TrimRight(w.prefix, " \t"))
		}
	}
	w.out.Copy(t, start, len(t.Bytes))
}

func (w *writer) gap(prefix string) {
	markup.EndBlock(&w.out, prefix)
	w.out.WriteString(prefix)
}

// growth is how much longer than its source the output is, once it is indented.
func (w *writer) growth(c *call, o output) int {
	indent := source.LeadWidth(w.line()) * bytes.Count(o.text.Bytes, []byte("\n"))
	return max(0, len(o.text.Bytes)+indent-(c.End-c.Start))
}

func (w *writer) write(c *call, o output) {
	if len(o.text.Bytes) == 0 {
		return
	}
	line := w.line()
	prefix, lead := markup.Prefix(line), source.LeadWidth(line) == len(line)
	text := trimBlankLines(o.text)
	switch {
	case c.Paired && (c.inCode() || !o.block && !c.multiline()):
		w.text(o.text)
	case c.inCode() || !o.block:
		if w.ended {
			w.gap(w.prefix)
			w.ended = false
		}
		markup.WriteIndented(&w.out, text, prefix)
	case !lead && !w.ended && !c.multiline() && fitsInLine(text.Bytes):
		w.text(c.say(strings.ReplaceAll(string(text.Bytes), "\n\n", " ")))
	case w.ended:
		w.block(text, w.prefix, true)
	default:
		// A block that opens a list item stays on the line of its marker.
		w.block(text, prefix, !lead || string(line) == prefix && w.out.Len() > len(line))
	}
}

// fitsInLine reports whether a block is at most a label and one line, as in a table's cell.
func fitsInLine(block []byte) bool {
	label, rest, _ := bytes.Cut(block, []byte("\n\n"))
	return !slices.Contains(label, '\n') && !slices.Contains(rest, '\n')
}

func (w *writer) block(text *source.Text, prefix string, afterGap bool) {
	if afterGap {
		w.gap(prefix)
	}
	markup.WriteIndented(&w.out, text, prefix)
	w.ended, w.prefix = true, prefix
}

// detach takes the content of a shortcode out of the list item or quote that it stands in.
func (w *writer) detach(inner *source.Text) *source.Text {
	if bytes.IndexByte(inner.Bytes, '\n') < 0 {
		return inner
	}
	return trimBlankLines(markup.Dedent(markup.Unindent(inner, markup.Prefix(w.line()))))
}

// trimBlankLines drops the empty lines that start t and the white space that ends it.
func trimBlankLines(t *source.Text) *source.Text {
	end := len(bytes.TrimRight(t.Bytes, " \t\n"))
	first := end - len(bytes.TrimLeft(t.Bytes[:end], " \t\n"))
	return t.Slice(bytes.LastIndexByte(t.Bytes[:first], '\n')+1, end)
}
