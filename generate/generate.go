// Package generate says what a site looks like as static text: llms.txt with its nested files, the
// flat dump, and a file for each page. It touches no disk, and equal input gives equal bytes.
package generate

import (
	"net/url"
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

// AppendPage appends a page's file to dst: a line that leads to llms.txt, then the page's text.
func AppendPage(dst []byte, info site.Info, p *site.Page) []byte {
	start := len(dst)
	dst = append(dst, seal.PageStart+rootFrom(info, p.ID)+ListName+"). "...)
	at := len(dst) - start
	dst = append(dst, seal.Blank+"\n\n"...)
	dst = append(dst, p.Text...)
	seal.New(PageName(p.ID)).Fill(dst[start:], at)
	return dst
}

// rootFrom is what leads from the file at name to the site's root.
func rootFrom(info site.Info, name string) string {
	if info.BaseURL != "" {
		return parentheses.Replace(info.BaseURL)
	}
	return strings.Repeat("../", strings.Count(name, "/"))
}

var (
	parentheses = strings.NewReplacer("(", "%28", ")", "%29")
	// A colon would make the first folder of a relative link a scheme.
	separators = strings.NewReplacer("%2F", "/", ":", "%3A")
)

// escapePath turns a file's path into a link destination.
func escapePath(name string) string {
	return separators.Replace(url.PathEscape(name))
}
