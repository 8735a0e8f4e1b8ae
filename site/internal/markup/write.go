package markup

import (
	"bytes"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"docgen/site/internal/source"
)

// Callout returns the label of a callout: "**Warning: Hot surface**". Either part may be empty;
// kind is a word such as "warning", and title is markdown. The body follows as ordinary text.
func Callout(kind, title string) string {
	kind, title = strings.TrimSpace(kind), strings.TrimSpace(title)
	firstWord, _, _ := strings.Cut(title, " ")
	if kind == "" || strings.EqualFold(strings.Trim(firstWord, "*:!"), kind) {
		return Label(title)
	}
	first, size := utf8.DecodeRuneInString(kind)
	kind = string(unicode.ToUpper(first)) + strings.ToLower(kind[size:])
	switch {
	case title == "":
		return Label(kind)
	case strings.Contains(title, "**"):
		return Label(kind+":") + " " + Label(title)
	}
	return Label(kind + ": " + title)
}

// Label returns the markdown title of a tab, a card or a folded block as one bold line.
func Label(title string) string {
	title = strings.Join(strings.Fields(title), " ")
	if title == "" || strings.Contains(title, "**") {
		return title
	}
	if strings.HasSuffix(title, `\`) && !strings.HasSuffix(title, `\\`) {
		title += `\`
	}
	return "**" + title + "**"
}

// Anchor returns a target for links to "#id", which the cleaner notes and drops. id may be empty.
func Anchor(id string) string {
	if id == "" {
		return ""
	}
	return `<a id="` + html.EscapeString(id) + `"></a>`
}

// WriteLabel writes label as a paragraph, each line after prefix. An empty label only ends the block.
func WriteLabel(out *source.Builder, prefix, label string) {
	EndBlock(out, prefix)
	if label != "" {
		out.WriteString(prefix + label + "\n" + blankPrefix(prefix) + "\n")
	}
}

// EndBlock ends the line, and adds a blank line unless there is one, so that what is written next
// does not run on from what came before.
func EndBlock(out *source.Builder, prefix string) {
	text := out.Bytes()
	if len(text) == 0 {
		return
	}
	text, ended := bytes.CutSuffix(text, []byte("\n"))
	if !ended {
		out.WriteString("\n")
	}
	if rest := bytes.TrimRight(text, " \t>"); len(rest) > 0 && rest[len(rest)-1] != '\n' {
		out.WriteString(blankPrefix(prefix) + "\n")
	}
}

func blankPrefix(prefix string) string { return strings.TrimRight(prefix, " \t") }

var fitForInfo = strings.NewReplacer("`", "", `"`, "'")

// FenceInfo returns the info string of a fence: `js title="app.js"`. Either part may be empty.
func FenceInfo(language, title string) string {
	tidy := func(s string) string { return strings.Join(strings.Fields(fitForInfo.Replace(s)), " ") }
	language, title = tidy(language), tidy(title)
	if title == "" {
		return language
	}
	if language == "" {
		language = "text"
	}
	return language + ` title="` + title + `"`
}

// Fence returns code between fences that it cannot close, with a final newline. code may be nil,
// and then so is the result.
func Fence(info string, code *source.Text) *source.Text {
	if code == nil {
		return nil
	}
	marks := fenceMarks(code.Bytes)
	var out source.Builder
	out.Copy(code, 0, 0)
	out.WriteString(marks + info + "\n")
	out.Append(code)
	if len(code.Bytes) > 0 && !bytes.HasSuffix(code.Bytes, []byte("\n")) {
		out.WriteString("\n")
	}
	out.WriteString(marks + "\n")
	return out.Text()
}

// fenceMarks returns a run of backticks longer than any that starts a line of code.
func fenceMarks(code []byte) string {
	longest := 2
	for line := range bytes.Lines(code) {
		line = bytes.TrimLeft(line, " \t")
		longest = max(longest, len(line)-len(bytes.TrimLeft(line, "`")))
	}
	return strings.Repeat("`", longest+1)
}
