package pymarkdown

import (
	"bytes"
	"cmp"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

var (
	admonitionLine = markup.Pattern(`^(?:!!!|\?\?\?\+?) ?([\pL\pN_-]+(?: +[\pL\pN_-]+)*)?(?: *"(.*)")?\s*$`)
	tabLine        = markup.Pattern(`^===[+!]{0,2} +"(.*)"\s*$`)
	slashLine      = markup.Pattern(`^(/{3,}) *([\w-]*) *(?:\| *(.*?))?\s*$`)
	slashType      = markup.Pattern(`^\n(?:[ \t]+\S.*\n)*?[ \t]+type: *([\w-]+)`)
	apiLine        = markup.Pattern(`^::: ?(\S+)\s*$`)
	referenceLine  = markup.Pattern(`^\[([^\[\]]+)\]:[ \t]*\S+(?:[ \t]+["'(].*["')])?\s*$`)
	headingLine    = markup.Pattern(`^(#{1,6})([ \t]*)(.*?)(?: +\{:? *([^{}]*)\})?(?: +#+)?\s*$`)
)

// maxOptions is how far a block's options are searched for its type.
const maxOptions = 1024

// prose converts a line that is not code.
func (c *converter) prose(l line) {
	content := c.text.Bytes[l.content:l.end]
	if c.rawEnd = rawEnd(content); c.rawEnd != nil {
		c.copyLine(l)
		return
	}
	if c.indentedBlock(l) || c.slashBlock(l) || c.wholeLine(l) || c.headingLine(l) || c.footnote(l) {
		return
	}
	if content[0] == '[' {
		c.definition(l)
	}
	c.finishLine(c.writeMarkers(l), l.end)
}

// footnote opens the definition of a footnote, whose further paragraphs would be code in CommonMark.
func (c *converter) footnote(l line) bool {
	content := c.text.Bytes[l.content:l.end]
	if !bytes.HasPrefix(content, []byte("[^")) || !c.on("footnotes") {
		return false
	}
	m := markup.FootnoteLine().FindSubmatch(content)
	if m == nil {
		return false
	}
	c.endParagraph(l)
	c.writeLead(l)
	c.out.WriteString(markup.Anchor("fn:" + string(m[1])))
	c.finishLine(l.content, l.end)
	c.openOutdented(len(l.lead) - len(l.lead)%tabWidth)
	return true
}

// definition parts a link's definition from the paragraph above, which CommonMark would add it to.
func (c *converter) definition(l line) {
	if c.inParagraph && referenceLine().Match(c.text.Bytes[l.content:l.end]) {
		c.endParagraph(l)
	}
}

func (c *converter) openOutdented(column int) {
	c.containers = append(c.containers, container{marker: column, content: column + tabWidth, outdents: true, heading: c.heading})
}

func (c *converter) writeLabel(l line, label string) {
	markup.WriteLabel(&c.out, c.prefix(l), label)
	c.inParagraph, c.afterLabel = false, true
}

// indentedBlock opens an admonition, a folded block or a tab, which may start a list item.
func (c *converter) indentedBlock(l line) bool {
	content := c.text.Bytes[l.content:l.end]
	markers := source.LeadWidth(content)
	label, ok := c.indentedLabel(content[markers:])
	if !ok {
		return false
	}
	column := len(l.lead)
	if markers == 0 {
		c.writeLabel(l, label)
	} else {
		c.writeMarkers(l)
		c.out.WriteString(label + "\n")
		c.writeLabel(l, "")
		column += markers
	}
	c.openOutdented(column)
	return true
}

func (c *converter) indentedLabel(content []byte) (label string, ok bool) {
	switch {
	case bytes.HasPrefix(content, []byte("===")) && c.on("pymdownx.tabbed"):
		if m := tabLine().FindSubmatch(content); m != nil {
			return c.tabLabel(string(m[1]), "pymdownx.tabbed"), true
		}
	case bytes.HasPrefix(content, []byte("!!!")) && c.on("admonition"),
		bytes.HasPrefix(content, []byte("???")) && c.on("pymdownx.details"):
		if m := admonitionLine().FindSubmatch(content); m != nil && len(m[1])+len(m[2]) > 0 {
			kind, _, _ := strings.Cut(string(m[1]), " ") // further words are classes
			return markup.Callout(kind, c.inlineString(string(m[2]))), true
		}
	}
	return "", false
}

// tabLabel returns the label of a tab, with an anchor if the site gives its tabs readable ones.
func (c *converter) tabLabel(title, extension string) string {
	title = c.inlineString(title)
	options := c.Extensions[extension]
	if !options.Get("slugify").Exists() {
		return markup.Label(title)
	}
	id := Slugifier(options.Get("slugify"), options.Get("separator").String())(title)
	if options.Get("combine_header_slug").True() && c.heading != "" {
		id = c.heading + cmp.Or(options.Get("separator").String(), "-") + id
	}
	return markup.Label(title) + markup.Anchor(id)
}

// slashBlock opens or closes a "/// name | argument" block of pymdownx.blocks.
func (c *converter) slashBlock(l line) bool {
	content := c.text.Bytes[l.content:l.end]
	if !bytes.HasPrefix(content, []byte("///")) {
		return false
	}
	m := slashLine().FindSubmatch(content)
	if m == nil {
		return false
	}
	length, name := len(m[1]), string(m[2])
	if last := len(c.slashBlocks) - 1; name == "" && last >= 0 && c.slashBlocks[last].length == length {
		c.heading, c.slashBlocks = c.slashBlocks[last].heading, c.slashBlocks[:last]
		c.writeLabel(l, "")
		return true
	}
	label, ok := c.slashLabel(l, name, string(m[3]))
	if ok {
		c.slashBlocks = append(c.slashBlocks, openSlashes{length, c.heading})
		c.writeLabel(l, label)
		c.options = len(l.lead) + tabWidth
	}
	return ok
}

func (c *converter) slashLabel(l line, name, argument string) (label string, ok bool) {
	const blocks = "pymdownx.blocks."
	switch name {
	case "tab":
		return c.tabLabel(argument, blocks+name), c.on(blocks + name)
	case "html":
		return "", c.on(blocks + name)
	case "define":
		return "", c.on(blocks + "definition")
	case "caption", "figure-caption", "table-caption":
		return "", c.on(blocks + "caption")
	case "admonition", "details":
		kind := ""
		if m := slashType().FindSubmatch(c.text.Bytes[l.end:min(l.end+maxOptions, len(c.text.Bytes))]); m != nil {
			kind = string(m[1])
		}
		return markup.Callout(kind, c.inlineString(argument)), c.on(blocks + name)
	}
	// The types that these two offer are the site's to choose.
	return markup.Callout(name, c.inlineString(argument)), name != "" && (c.on(blocks+"admonition") || c.on(blocks+"details"))
}

// wholeLine handles the lines that are nothing but a directive.
func (c *converter) wholeLine(l line) bool {
	content := bytes.TrimSpace(c.text.Bytes[l.content:l.end])
	if string(content) == cmp.Or(c.Extensions["toc"].Get("marker").String(), "[TOC]") && !c.inParagraph {
		return true
	}
	if bytes.HasPrefix(content, []byte(":::")) && c.hasPlugin("mkdocstrings") {
		if m := apiLine().FindSubmatch(content); m != nil {
			c.writeLabel(l, "API reference: `"+string(m[1])+"`"+markup.Anchor(string(m[1])))
			c.options = len(l.lead) + 1
			return true
		}
	}
	if attrs, length := c.attributesAt(content); length > 0 && length == len(content) {
		if attrs.ID != "" {
			c.out.WriteString(c.prefix(l) + markup.Anchor(attrs.ID) + "\n")
		}
		return true
	}
	return false
}

// headingLine copies a heading with only the id of its attributes. Python-Markdown needs no space
// after the "#".
func (c *converter) headingLine(l line) bool {
	content := c.text.Bytes[l.content:l.end]
	if content[0] != '#' {
		return false
	}
	m := headingLine().FindSubmatchIndex(content)
	if m == nil || m[4] == m[5] && (c.inParagraph || c.on("pymdownx.saneheaders")) {
		return false
	}
	end, id := l.content+m[7], ""
	if m[8] >= 0 {
		if list := content[m[8]:m[9]]; someAttribute().Match(list) {
			id = markup.ParseAttributes(string(list)).ID
		} else {
			end = l.end
		}
	}
	c.writeLead(l)
	c.out.WriteString(string(content[:m[3]]) + " ")
	start := c.out.Len()
	c.inline(l.content+m[6], end)
	c.heading = cmp.Or(id, c.Slug(string(c.out.Bytes()[start:])))
	c.out.WriteString(enclose(" {#", id, "}") + "\n")
	c.inParagraph = false
	return true
}
