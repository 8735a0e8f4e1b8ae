// Package generate says what a site looks like as static text: llms.txt with its nested files, the
// flat dump, and a file for each page. It touches no disk, and equal input gives equal bytes.
package generate

import (
	"bytes"
	"strings"

	"docgen/internal/seal"
	"docgen/site"
)

const (
	// ListName is the file that lists the pages. In a flat build it holds the dump.
	ListName = "llms.txt"
	// DumpName is the file that holds the text of every page.
	DumpName = "llms-full.txt"
	// NestedFolder holds the further lists of a site that is too large for one.
	NestedFolder = "llms"
)

// PageName is the slash-separated path of a page's file.
func PageName(id string) string {
	return id + ".md"
}

// AppendPage appends a page's file to dst: its text, with a line that leads to llms.txt under the title.
func AppendPage(dst []byte, info site.Info, p *site.Page) []byte {
	start, title := len(dst), titleLength(p.Text)
	if title > 0 {
		dst = append(append(dst, p.Text[:title]...), '\n')
	}
	dst = append(dst, seal.PageLine+rootFrom(info, p.ID)+ListName+"). "...)
	at := len(dst) - start
	dst = append(dst, seal.Blank+"\n"+gapBefore(p.Text[title:])...)
	dst = append(dst, p.Text[title:]...)
	seal.New(PageName(p.ID)).Fill(dst[start:], at)
	return dst
}

// titleLength measures the first line of text if that is a title, and is otherwise 0.
func titleLength(text []byte) int {
	if !bytes.HasPrefix(text, []byte("# ")) {
		return 0
	}
	return bytes.IndexByte(text, '\n') + 1
}

// gapBefore is the blank line that text needs, if any, to stand apart from a line put before it.
func gapBefore(text []byte) string {
	if len(text) == 0 || text[0] == '\n' {
		return ""
	}
	return "\n"
}

// rootFrom is what leads from the file at name to the site's root.
func rootFrom(info site.Info, name string) string {
	if info.BaseURL != "" {
		return info.BaseURL
	}
	return strings.Repeat("../", strings.Count(name, "/"))
}
