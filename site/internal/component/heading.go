package component

import (
	"bytes"
	"html"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

// unspoken matches what a heading or a label does not show: tags, and the destinations of links.
var unspoken = markup.Pattern(`</?[A-Za-z](?:[^<>"]|"[^"]*")*>|\]\([^()]*\)`)

var commentMark = markup.Pattern(`\{/\*|\*/\}|<!--|-->`)

var finalBadges = markup.Pattern(`(?:\s*<Badge\s[^<>]*/>)+$`)

var escapedID = markup.Pattern(`(?m)^[ \t]*#+ +\S.*\\\{(#[^\s{}\\` + "`" + `]+)\\?\}[ \t]*$`)

// unescapeIDs turns a heading's \{#id}, which is how strict MDX has to spell it, into {#id}.
func unescapeIDs(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte(`\{#`)) {
		return text
	}
	out, code := text.Edit(), source.LazyCode(text.Bytes)
	for _, at := range escapedID().FindAllSubmatchIndex(text.Bytes, -1) {
		if !code().Contains(at[2]) {
			out.Replace(at[2]-len(`\{`), at[1], "{"+string(text.Bytes[at[2]:at[3]])+"}")
		}
	}
	return out.Text()
}

// PlainText returns a label that may hold HTML as one line of text.
func PlainText(label string) string {
	return strings.Join(strings.Fields(html.UnescapeString(unspoken().ReplaceAllString(label, " "))), " ")
}

// pinAnchors spells out the anchor of each heading that holds a tag. A generator makes anchors
// before a component has added its words.
func pinAnchors(text *source.Text, slug func(string) string) *source.Text {
	out, code := text.Edit(), source.LazyCode(text.Bytes)
	for at, line := range markup.Lines(text.Bytes) {
		words := bytes.TrimLeft(line, "#")
		if len(words) == len(line) || !bytes.HasPrefix(words, []byte(" ")) || !bytes.Contains(words, []byte("<")) ||
			bytes.Contains(words, []byte("{#")) || commentMark().Match(words) {
			continue
		}
		start, words := at+len(line)-len(words)+1, bytes.TrimRight(words[1:], " \t\n")
		shown, tagged := withoutTags(words, func(i int) bool { return code().Contains(start + i) })
		anchor := slug(html.UnescapeString(shown))
		if !tagged || anchor == "" {
			continue
		}
		end := start + len(words)
		out.Replace(end, end, " {#"+anchor)
		if start-at == len("# ") {
			out.WriteString(strings.Repeat(" "+source.BadgeClass, bytes.Count(finalBadges().Find(words), []byte("<"))))
		}
		out.WriteString("}")
	}
	return out.Text()
}

func withoutTags(words []byte, isCode func(offset int) bool) (shown string, tagged bool) {
	var b strings.Builder
	end := 0
	for _, match := range unspoken().FindAllIndex(words, -1) {
		if !isCode(match[0]) {
			b.Write(words[end:match[0]])
			end, tagged = match[1], tagged || bytes.HasSuffix(words[:match[1]], []byte("/>"))
		}
	}
	return b.String() + string(words[end:]), tagged
}
