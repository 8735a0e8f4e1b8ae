package hugo

import (
	"bytes"
	"strconv"
	"strings"

	"docgen/site/internal/clean"
	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

const attribute = `(?:[.#][\w:!/.-]+|[\w-]+=(?:"[^"]*"|'[^']*'|\[[^\]]*\]|[^\s{}"']+))`

var (
	blockAttributes   = markup.Pattern(`^\{ *(` + attribute + `(?:[ ,]+` + attribute + `)*) *\}$`)
	headingAttributes = markup.Pattern(`^([ >*+-]*#+ .*?) *\{ *(` + attribute + `(?:[ ,]+` + attribute + `)*) *\} *$`)
	fenceAttributes   = markup.Pattern("([^\\s{`~]*) *\\{(.*)\\} *$")
)

// plainMarkdown removes the attribute lists of Hugo's markdown.
func (p *Page) plainMarkdown(text *source.Text) *source.Text {
	text = markup.DropBlockAttributes(markup.OutdentFootnotes(text), blockAttributes, markup.CalloutOf)
	text = plainFences(plainHeadings(text))
	if p.Language.Config.Get("markup", "goldmark", "parser", "autoDefinitionTermID").True() {
		text = anchorTerms(text)
	}
	return text
}

// plainHeadings keeps of a heading's attributes only the id.
func plainHeadings(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("}\n")) {
		return text
	}
	out, code := text.Edit(), source.LazyCode(text.Bytes)
	for at, line := range markup.Lines(text.Bytes) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		if !bytes.HasSuffix(bytes.TrimRight(line, " "), []byte("}")) || !bytes.Contains(line, []byte("# ")) {
			continue
		}
		if m := headingAttributes().FindSubmatch(line); m != nil && !code().Contains(at) {
			out.Cut(at+len(m[1]), at+len(line))
			if id := markup.ParseAttributes(string(m[2])).ID; id != "" {
				out.WriteString(" {#" + id + "}")
			}
		}
	}
	return out.Text()
}

// plainFences keeps of a fence's attributes only the title or file name that it shows.
func plainFences(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("}\n")) {
		return text
	}
	return markup.EditFences(text, func(info string) markup.FenceEdit {
		if m := fenceAttributes().FindStringSubmatch(info); m != nil {
			info = markup.FenceInfo(m[1], markup.ParseAttributes(m[2]).Title)
		}
		return markup.FenceEdit{Info: info}
	})
}

// anchorTerms gives each term of a definition list the anchor that Hugo gives it. Terms and
// headings share the numbers of repeated anchors.
func anchorTerms(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("\n: ")) && !bytes.Contains(text.Bytes, []byte(" : ")) {
		return text
	}
	repeats := map[string]int{}
	code := source.FindCode(text.Bytes)
	out := text.Edit()
	next := 0
	for line := range bytes.Lines(text.Bytes) {
		end := next + len(bytes.TrimRight(line, " \n"))
		next += len(line)
		title, isTerm := termOrHeading(line, text.Bytes[next:])
		if title == nil || code.Contains(end) {
			continue
		}
		words, _, _ := strings.Cut(string(title), "](")
		words, _, _ = strings.Cut(words, "][")
		anchor := clean.GitHubSlug(strings.TrimSpace(words))
		if repeats[anchor]++; repeats[anchor] > 1 {
			anchor += "-" + strconv.Itoa(repeats[anchor]-1)
		}
		if isTerm {
			out.Replace(end, end, markup.Anchor(anchor))
		}
	}
	return out.Text()
}

// termOrHeading returns the text of a line that is a heading, or a term by what follows it. Otherwise
// it returns nil.
func termOrHeading(line, after []byte) (title []byte, isTerm bool) {
	if bytes.HasPrefix(bytes.TrimLeft(after, " "), []byte(": ")) {
		if term := bytes.TrimLeft(line, " "); !strings.ContainsRune(":\t\n\f\r", rune(term[0])) {
			return term, true
		}
	}
	if heading, ok := bytes.CutPrefix(bytes.TrimLeft(line, "#"), []byte(" ")); ok && line[0] == '#' {
		return heading, false
	}
	return nil, false
}
