package pymarkdown

import (
	"bytes"
	"cmp"
	"slices"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

const tabWidth = 4 // Python-Markdown nests every block by this much

// container is an open block that holds indented lines.
type container struct {
	marker  int // the column of its marker
	content int // the column that a line must reach to belong to it
	// outdents says that the block has become a label, so its lines lose one level of indentation.
	outdents bool
	heading  string // the converter's, from before such a block
}

// openSlashes is an open "///" block.
type openSlashes struct {
	length  int
	heading string // the converter's, from before the block
}

// converter goes through a page line by line.
type converter struct {
	*page
	text *source.Text
	code source.Code
	out  source.Builder

	containers  []container
	slashBlocks []openSlashes
	rawEnd      []byte // what ends the comment or raw element that is open
	options     int    // if not 0, lines from this column on are a block's options
	inParagraph bool
	afterLabel  bool
	heading     string // the last one outside closed blocks, which the anchors of tabs start with
	references  map[string]bool
}

// line is a line of the source without its newline.
type line struct {
	start, end int
	content    int    // the offset after the indentation and quote marks
	lead       []byte // what stands before content, with tabs expanded
}

// blocks rewrites admonitions, tabs and the like as labels above unindented text, and hands each
// line of prose to the inline rules.
func (p *page) blocks(text *source.Text) *source.Text {
	c := &converter{page: p, text: text, code: source.FindCode(text.Bytes)}
	for at, raw := range markup.Lines(text.Bytes) {
		c.out.Copy(text, at, at)
		c.convert(readLine(at, raw))
	}
	return c.out.Text()
}

func readLine(at int, raw []byte) line {
	width := len(raw) - len(bytes.TrimLeft(raw, " \t>"))
	l := line{start: at, end: at + len(bytes.TrimSuffix(raw, []byte("\n"))), content: at + width, lead: raw[:width]}
	if bytes.IndexByte(l.lead, '\t') >= 0 {
		l.lead = nil
		for _, b := range raw[:width] {
			if b == '\t' {
				l.lead = append(l.lead, "    "[len(l.lead)%tabWidth:]...)
			} else {
				l.lead = append(l.lead, b)
			}
		}
	}
	return l
}

func (c *converter) convert(l line) {
	fence, inCode := c.code.At(l.start)
	inFence := inCode && fence.Fence
	switch {
	case inFence && l.start > fence.Start:
		c.copyLine(l)
		return
	case c.rawEnd != nil:
		c.copyRaw(l)
		return
	case l.content == l.end:
		if !c.afterLabel {
			c.copyLine(l)
		}
		c.inParagraph, c.options = false, 0
		return
	case c.options > 0 && len(l.lead) >= c.options:
		return
	}
	c.options, c.afterLabel = 0, false
	c.closeContainers(l, c.inParagraph && !inFence && source.LeadWidth(c.text.Bytes[l.content:l.end]) == 0)
	switch {
	case !c.inParagraph && len(l.lead) >= c.codeColumn(l):
		c.copyLine(l)
	case inFence:
		c.fenceOpening(l, fence)
	case inCode && fence.Start < l.start: // a code span goes on from the line above
		c.writeLead(l)
		c.finishLine(l.content, l.end)
	default:
		c.prose(l)
	}
}

// closeContainers closes the blocks that the line is not indented for. A list item stays open for
// a line that only continues its paragraph.
func (c *converter) closeContainers(l line, continues bool) {
	kept, outdented := len(c.containers), false
	for _, open := range slices.Backward(c.containers) {
		if len(l.lead) >= open.content && bytes.IndexByte(l.lead[open.marker:open.content], '>') < 0 {
			break
		}
		if kept--; open.outdents {
			outdented, c.heading = true, open.heading
		}
	}
	if outdented || !continues {
		c.containers = c.containers[:kept]
	}
	if outdented {
		c.endParagraph(l)
	}
}

// codeColumn returns the column from which a new block on the line is indented code.
func (c *converter) codeColumn(l line) int {
	base := 0
	if quote := bytes.LastIndexByte(l.lead, '>'); quote >= 0 {
		base = quote + len("> ")
	}
	if n := len(c.containers); n > 0 {
		base = max(base, c.containers[n-1].content, c.containers[n-1].marker+tabWidth)
	}
	return base + tabWidth
}

// writeLead writes the line's indentation, less that of the blocks that have become labels.
func (c *converter) writeLead(l line) { c.out.WriteString(c.prefix(l)) }

func (c *converter) prefix(l line) string {
	raw := c.text.Bytes[l.start:l.content]
	kept := make([]byte, 0, len(raw))
	open, column := c.containers, 0
	for _, b := range raw {
		for len(open) > 0 && (!open[0].outdents || open[0].content <= column) {
			open = open[1:]
		}
		if b == '>' || len(open) == 0 || column < open[0].marker {
			kept = append(kept, b)
		}
		if column++; b == '\t' {
			column += (tabWidth - column%tabWidth) % tabWidth
		}
	}
	return string(kept)
}

func (c *converter) copyLine(l line) {
	c.writeLead(l)
	c.out.Copy(c.text, l.content, min(l.end+1, len(c.text.Bytes)))
}

func (c *converter) finishLine(start, end int) {
	c.inline(start, end)
	c.out.WriteString("\n")
	c.inParagraph = true
}

func (c *converter) endParagraph(l line) {
	markup.EndBlock(&c.out, c.prefix(l))
	c.inParagraph = false
}

// copyRaw copies a line of a comment or of an element whose content is not markdown.
func (c *converter) copyRaw(l line) {
	c.copyLine(l)
	if bytes.Contains(c.text.Bytes[l.content:l.end], c.rawEnd) {
		c.rawEnd = nil
	}
}

func rawEnd(content []byte) []byte {
	for _, raw := range [][2]string{{"<!--", "-->"}, {"<pre", "</pre>"}, {"<script", "</script>"}, {"<style", "</style>"}} {
		if bytes.HasPrefix(content, []byte(raw[0])) && !bytes.Contains(content, []byte(raw[1])) {
			return []byte(raw[1])
		}
	}
	return nil
}

// writeMarkers writes the line's indentation and list markers, and opens their items. It returns
// the offset of what follows. A definition, ":   text", becomes a list item.
func (c *converter) writeMarkers(l line) int {
	c.writeLead(l)
	at, column := l.content, len(l.lead)
	width := source.LeadWidth(c.text.Bytes[at:l.end])
	if width == 0 || c.text.Bytes[at] == ':' && !c.on("def_list") {
		return at
	}
	c.containers = append(c.containers, container{marker: column, content: column + min(width, tabWidth)})
	if c.text.Bytes[at] == ':' {
		c.out.WriteString("-")
		c.out.Copy(c.text, at+1, at+width)
	} else {
		c.out.Copy(c.text, at, at+width)
	}
	return at + width
}

// fenceOpening copies the first line of a fence, and spells "{ .py title=x }" as "py title=x".
// CommonMark allows no backticks there, as SuperFences does.
func (c *converter) fenceOpening(l line, fence source.Range) {
	at := c.writeMarkers(l)
	c.out.Copy(c.text, at, fence.InfoStart)
	info := bytes.ReplaceAll(c.text.Bytes[fence.InfoStart:l.end], []byte("`"), nil)
	if language, rest, ok := bytes.Cut(info, []byte("{")); ok && bytes.HasSuffix(bytes.TrimSpace(rest), []byte("}")) && !bytes.ContainsAny(language, `"'`) {
		attrs := markup.ParseAttributes(string(bytes.TrimSuffix(bytes.TrimSpace(rest), []byte("}"))))
		c.out.WriteString(markup.FenceInfo(cmp.Or(string(bytes.TrimSpace(language)), cmp.Or(attrs.Classes...)), attrs.Title))
	} else {
		c.out.WriteString(string(info))
	}
	c.out.WriteString("\n")
	c.inParagraph = false
}
