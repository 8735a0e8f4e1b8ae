package jekyll

import (
	"bytes"
	"slices"
	"strings"

	"docgen/site/internal/clean"
	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

const attributes = `((?:"[^"\n]*"|\\\}|[^}\n])*)`

var (
	contentsList   = markup.Pattern(`(?m)^ *(?:[-*+]|\d+\.) .*\n? *\{: *toc\b.*\} *\n?`)
	contentsMark   = markup.Pattern(`\{: *toc\b`)
	comment        = markup.Pattern(`(?s)\{::comment\}.*?\{:/(?:comment)?\}`)
	extension      = markup.Pattern(`\{::(?:nomarkdown|options|comment)\b[^}\n]*\}|\{:/(?:nomarkdown)?\}`)
	blockList      = markup.Pattern(`^\{:` + attributes + `\}$`)
	spanList       = markup.Pattern(`\{:` + attributes + `\}`)
	htmlOpening    = markup.Pattern(`^ {0,3}<(div|table|dl|ul|ol|section|figure|details|nav|blockquote)[\s>]`)
	spanAttributes = markup.Pattern(`^ *(?:[.#][\w-]|[\w-]+=|[\w-]+ *$|$)`)
)

var looseDashes = strings.NewReplacer(" --- ", "  ", " -- ", "  ")

// Slug makes a heading's anchor. kramdown first turns "--" and "---" into dashes, which are dropped.
// Only those between spaces count here, since any other is likely to have been code, such as an option.
func (s *Site) Slug(heading string) string {
	if strings.Contains(heading, " --") && strings.EqualFold(s.setting("markdown", "kramdown"), "kramdown") &&
		!slices.Contains(s.Config.Get("kramdown", "gfm_quirks").Strings(), "no_auto_typographic") {
		heading = looseDashes.Replace(heading)
	}
	return clean.GitHubSlug(heading)
}

// plainMarkdown removes kramdown's attribute lists and extensions, and its table of contents.
func (s *Site) plainMarkdown(text *source.Text) *source.Text {
	nothing := func(markup.Match) string { return "" }
	text = dropContents(markup.OutdentFootnotes(text))
	text = markup.ReplaceProse(text, "{::", comment, nothing)
	text = markup.ReplaceProse(text, "{::", extension, nothing)
	text = closeUpHTML(text)
	text = markup.DropBlockAttributes(text, blockList, s.callout)
	return markup.ReplaceProse(text, "{:", spanList, func(m markup.Match) string {
		id := markup.ParseAttributes(m.Group(1)).ID
		switch {
		case bytes.HasSuffix(text.Bytes[:m.Start], []byte(`\`)) || !spanAttributes().MatchString(m.Group(1)):
			return m.Group(0)
		case id != "" && m.Start > 0 && text.Bytes[m.Start-1] == ' ' && endsHeading(text.Bytes, m.End):
			return "{#" + id + "}"
		}
		return markup.Anchor(id)
	})
}

// dropContents removes the list that stands for the table of contents. Only the lines around its mark
// are searched, since the pattern is slow.
func dropContents(text *source.Text) *source.Text {
	out, code := text.Edit(), source.LazyCode(text.Bytes)
	searched := 0
	for mark := range markup.Matches(text, contentsMark()) {
		if mark.Start < searched || code().Contains(mark.Start) {
			continue
		}
		own := max(bytes.LastIndexByte(text.Bytes[:mark.Start], '\n'), 0)
		start := bytes.LastIndexByte(text.Bytes[:own], '\n') + 1
		rest, _, _ := bytes.Cut(text.Bytes[mark.Start:], []byte("\n"))
		searched = min(mark.Start+len(rest)+1, len(text.Bytes))
		if list := contentsList().FindIndex(text.Bytes[start:searched]); list != nil {
			out.Cut(start+list[0], start+list[1])
		}
	}
	return out.Text()
}

// endsHeading reports whether offset is the end of a heading's line.
func endsHeading(text []byte, offset int) bool {
	return bytes.HasPrefix(text[offset:], []byte("\n")) && text[bytes.LastIndexByte(text[:offset], '\n')+1] == '#'
}

// callout labels a block by its classes. Just the Docs lets the config name callouts.
func (s *Site) callout(classes []string) string {
	for _, class := range classes {
		if own := s.Config.Get("callouts", strings.TrimSuffix(class, "-title")); own.Exists() {
			return markup.Label(own.Get("title").String())
		}
	}
	return markup.CalloutOf(classes)
}

// closeUpHTML drops the blank lines before the indented tags of an HTML block. For kramdown such a
// block lasts until its end tag, but CommonMark would take what follows the blank line for code.
func closeUpHTML(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("\n    ")) {
		return text
	}
	var (
		name       string // of the block's element
		depth, pre int
		blank      int // where the run of blank lines before this one starts
	)
	out, code := text.Edit(), source.FindCode(text.Bytes)
	nesting := func(line []byte, name string) int {
		return bytes.Count(line, []byte("<"+name)) - bytes.Count(line, []byte("</"+name))
	}
	for at, line := range markup.Lines(text.Bytes) {
		content := bytes.TrimSpace(line)
		if len(content) == 0 {
			continue
		}
		if !code.Contains(at) {
			if depth > 0 && pre <= 0 && content[0] == '<' && bytes.HasPrefix(line, []byte("    ")) {
				out.Cut(blank, at)
			}
			if depth <= 0 && content[0] == '<' && !bytes.Contains(line, []byte("markdown=")) {
				if m := htmlOpening().FindSubmatch(line); m != nil {
					name, depth, pre = string(m[1]), nesting(line, string(m[1])), 0
				}
			} else if depth > 0 {
				depth, pre = depth+nesting(line, name), pre+nesting(line, "pre")
			}
		}
		blank = at + len(line)
	}
	return out.Text()
}
