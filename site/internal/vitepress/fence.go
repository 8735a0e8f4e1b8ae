package vitepress

import (
	"bytes"
	"slices"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

const (
	commentStart = `(?://|#|--|;+|%+|/\*|\{/\*|<!--)`
	codeMarks    = `((?:\s*\[!code [^\]]+\])+)`
)

var (
	// notation matches a comment at the end of a line that ends in marks such as [!code focus].
	notation = markup.Pattern(`(?:\s*` + commentStart + `)?` + codeMarks + `\s*(\*/\}?|-->)?\s*$`)
	// leadingNotation matches marks that open a comment which says more.
	leadingNotation = markup.Pattern(`(?:^|\s)` + commentStart + codeMarks + `(?:\s+(?://|#))?\s`)
)

// Fences gives each fence a plain info string, and takes out the marks that only colour its lines.
// Those of a diff become words, since the code would be wrong without them.
func Fences(text *source.Text) *source.Text {
	marked := bytes.Contains(text.Bytes, []byte("[!code "))
	return markup.EditFences(text, func(info string) markup.FenceEdit {
		edit := markup.FenceEdit{Info: plainInfo(info)}
		if marked {
			edit.Line = withoutNotation
		}
		return edit
	})
}

// plainInfo turns `js:line-numbers{1,3} [app.js]` into `js title="app.js"`.
func plainInfo(info string) string {
	info = strings.TrimSpace(info)
	if strings.Contains(info, `title="`) {
		return info
	}
	language, title := info, ""
	if i := strings.IndexAny(info, " {:["); i >= 0 {
		language = info[:i]
	}
	if start, end := strings.IndexByte(info, '['), strings.LastIndexByte(info, ']'); 0 <= start && start < end {
		title = info[start+1 : end]
	}
	return markup.FenceInfo(strings.TrimSuffix(language, "-vue"), title)
}

func withoutNotation(line []byte) []byte {
	if !bytes.Contains(line, []byte("[!code ")) {
		return line
	}
	at := notation().FindSubmatchIndex(line)
	if at == nil {
		return withoutLeadingNotation(line)
	}
	if word := change(line[at[2]:at[3]]); word != "" {
		return slices.Concat(line[:at[2]], []byte(word), line[at[3]:])
	}
	switch kept := line[:at[0]:at[0]]; {
	case at[0] == at[2] && at[4] >= 0: // the comment says more, and must still be closed
		return slices.Concat(kept, line[at[3]:])
	case len(bytes.TrimSpace(kept)) == 0:
		return nil
	default:
		return append(kept, '\n')
	}
}

func withoutLeadingNotation(line []byte) []byte {
	at := leadingNotation().FindSubmatchIndex(line)
	if at == nil {
		return line
	}
	word := change(line[at[2]:at[3]])
	if word != "" {
		word += ":"
	}
	return slices.Concat(line[:at[2]], []byte(word), line[at[1]-1:])
}

// change gives the word for the marks of a diff, or "".
func change(marks []byte) string {
	switch {
	case bytes.Contains(marks, []byte("[!code ++")):
		return " added"
	case bytes.Contains(marks, []byte("[!code --")):
		return " removed"
	}
	return ""
}
