package hugo

import (
	"bytes"
	"strings"

	"docgen/site/internal/clean"
	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

const attribute = `(?:[.#][\w:!/.-]+|[\w-]+=(?:"[^"]*"|'[^']*'|\[[^\]]*\]|[^\s{}"']+))`

var (
	blockAttributes   = markup.Pattern(`^\{ *(` + attribute + `(?:[ ,]+` + attribute + `)*) *\}$`)
	headingAttributes = markup.Pattern(`(?m)^([ >*+-]*#+ .*?) *\{ *(` + attribute + `(?:[ ,]+` + attribute + `)*) *\} *$`)
	fenceAttributes   = markup.Pattern("([^\\s{`~]*) *\\{(.*)\\} *\n")
	definitionTerm    = markup.Pattern(`(?m)^( *)([^\s:].*)\n *: `)
)

// plainMarkdown removes the attribute lists of Hugo's markdown.
func (p *Page) plainMarkdown(text *source.Text) *source.Text {
	text = markup.DropBlockAttributes(text, blockAttributes, markup.CalloutOf)
	text = markup.ReplaceProse(text, "}\n", headingAttributes, func(m markup.Match) string {
		if id := markup.ParseAttributes(m.Group(2)).ID; id != "" {
			return m.Group(1) + " {#" + id + "}"
		}
		return m.Group(1)
	})
	text = plainFences(text)
	if p.Language.Config.Get("markup", "goldmark", "parser", "autoDefinitionTermID").True() {
		text = anchorTerms(text)
	}
	return text
}

// plainFences keeps of a fence's attributes only the title or file name that it shows.
func plainFences(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("}\n")) {
		return text
	}
	var out source.Builder
	done := 0
	for _, code := range source.FindCode(text.Bytes) {
		if !code.Fence {
			continue
		}
		if m := fenceAttributes().FindSubmatch(text.Bytes[code.InfoStart:code.BodyStart]); m != nil {
			out.Copy(text, done, code.InfoStart)
			out.WriteString(markup.FenceInfo(string(m[1]), markup.ParseAttributes(string(m[2])).Title) + "\n")
			done = code.BodyStart
		}
	}
	out.Copy(text, done, len(text.Bytes))
	return out.Text()
}

// anchorTerms gives each term of a definition list the anchor that Hugo gives it.
func anchorTerms(text *source.Text) *source.Text {
	var out source.Builder
	code, done := source.FindCode(text.Bytes), 0
	for _, m := range definitionTerm().FindAllSubmatchIndex(text.Bytes, -1) {
		if start, end := m[4], m[5]; !code.Contains(end) {
			term, _, _ := strings.Cut(string(text.Bytes[start:end]), "](")
			term, _, _ = strings.Cut(term, "][")
			out.Copy(text, done, end)
			out.WriteString(markup.Anchor(clean.GitHubSlug(strings.TrimSpace(term))))
			done = end
		}
	}
	out.Copy(text, done, len(text.Bytes))
	return out.Text()
}
