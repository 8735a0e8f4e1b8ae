package bookmarkdown

import (
	"bytes"
	"cmp"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

// maxNesting is how deep admonitions are opened. Those further in stay as fences.
const maxNesting = 8

var (
	admonishInfo = markup.Pattern(`^admonish(?:\s+([\w-]+)(?:\.\S*)?(?:\s|$))?`)
	// Before its options had names, the title stood alone.
	admonishTitle = markup.Pattern(`(?:\btitle\s*=\s*|\s)(?:"((?:\\.|[^"\\])*)"|'([^']*)')`)
	admonishID    = markup.Pattern(`\bid\s*=\s*"([^"]*)"`)
)

// fences drops hidden lines from code, and opens the fences that are admonitions.
func (b *Book) fences(text *source.Text, depth int) *source.Text {
	out := text.Edit()
	for _, fence := range source.FindFences(text.Bytes) {
		info := strings.TrimSpace(string(text.Bytes[fence.InfoStart:fence.BodyStart]))
		body, prefix := text.Slice(fence.BodyStart, fence.BodyEnd), markup.Prefix(text.Bytes[fence.Start:fence.InfoStart])
		words := strings.FieldsFunc(info, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
		switch {
		case len(words) == 0:
		case words[0] == "admonish" && b.Admonish && depth < maxNesting:
			out.Replace(fence.Start+len(prefix), fence.End, admonishLabel(info)+"\n")
			markup.EndBlock(&out.Builder, prefix)
			out.Append(b.fences(body, depth+1))
			markup.EndBlock(&out.Builder, prefix)
		case words[0] == "rust":
			out.Cut(fence.BodyStart, fence.BodyEnd)
			copyShownRust(&out.Builder, body, prefix)
		case b.hidePrefix(words) != "":
			out.Cut(fence.BodyStart, fence.BodyEnd)
			copyShown(&out.Builder, body, prefix, b.hidePrefix(words))
		}
	}
	return out.Text()
}

func admonishLabel(info string) string {
	kind, title, anchor := admonishInfo().FindStringSubmatch(info)[1], "", ""
	if m := admonishTitle().FindStringSubmatch(info); m != nil {
		title = strings.ReplaceAll(m[1], `\"`, `"`) + m[2]
	}
	if m := admonishID().FindStringSubmatch(info); m != nil {
		anchor = markup.Anchor(m[1])
	}
	return markup.Callout(cmp.Or(kind, "note"), title) + anchor
}

func (b *Book) hidePrefix(info []string) string {
	for _, word := range info {
		if prefix, ok := strings.CutPrefix(word, "hidelines="); ok {
			return prefix
		}
	}
	return b.HidePrefixes.Get(info[0]).String()
}

// content returns a line of a fence without its indentation and the quote marks of the fence.
func content(line []byte, prefix string) []byte {
	return bytes.TrimLeft(bytes.TrimPrefix(line, []byte(prefix)), " \t")
}

func copyShown(out *source.Builder, code *source.Text, prefix, hidden string) {
	for at, line := range markup.Lines(code.Bytes) {
		if !bytes.HasPrefix(content(line, prefix), []byte(hidden)) {
			out.Copy(code, at, at+len(line))
		}
	}
}

// copyShownRust leaves out the lines that start with "# ", and shows "##" as "#".
func copyShownRust(out *source.Builder, code *source.Text, prefix string) {
	for at, line := range markup.Lines(code.Bytes) {
		rest, end := content(line, prefix), at+len(line)
		switch start := string(bytes.TrimSuffix(rest[:min(len(rest), 2)], []byte("\n"))); start {
		case "#", "# ":
		case "##":
			out.Copy(code, at, end-len(rest))
			out.Copy(code, end-len(rest)+1, end)
		default:
			out.Copy(code, at, end)
		}
	}
}
