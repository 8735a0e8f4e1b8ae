// Package bookmarkdown turns the markdown of mdBook into CommonMark: its "{{#include}}" family,
// hidden lines of code, and the blocks of mdbook-admonish.
package bookmarkdown

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// Book is what book.toml says about the book's markdown.
type Book struct {
	Includes        *markup.Includes
	Links, Admonish bool          // the preprocessors that run
	HidePrefixes    project.Value // what starts a hidden line, by language
}

// Convert returns the body of the chapter in the file at path as CommonMark.
func (b *Book) Convert(path string, body *source.Text) *source.Text {
	if b.Links {
		body = expandLinks(b.Includes.Page(path), body, false)
	}
	return b.fences(body, 0)
}

var (
	link       = markup.Pattern(`\\\{\{#.*\}\}|\{\{\s*#(include|rustdoc_include|playground|playpen|title)\s+([^{}]+)\}\}`)
	anchorLine = markup.Pattern(`ANCHOR(_END)?:\s*([\pL\pN_-]+)`)
)

// expandLinks expands the directives of the links preprocessor, which work in code too.
func expandLinks(includer *markup.Includer, text *source.Text, inCode bool) *source.Text {
	code := source.LazyCode(text.Bytes)
	return markup.Replace(text, "{{", link, func(out *source.Builder, m markup.Match) bool {
		kind, args := m.Group(1), strings.Fields(m.Group(2))
		switch {
		case kind == "":
			out.Copy(text, m.Start+len(`\`), m.End)
			return true
		case kind == "title": // of the browser's tab
			return true
		case len(args) == 0:
			return false
		}
		isPlayground := strings.HasPrefix(kind, "play")
		inc := markup.Include{At: text.Pos(m.Start), Verbatim: inCode || isPlayground || code().Contains(m.Start)}
		inc.Name, inc.Part, _ = strings.Cut(args[0], ":")
		inc.Path = project.Join(filepath.Dir(text.Path(m.Start)), inc.Name)
		inc.Select = selector(inc.Part, kind == "rustdoc_include")
		inc.Expand = func(text *source.Text) *source.Text { return expandLinks(includer, text, inc.Verbatim) }
		included := includer.Read(inc)
		if isPlayground {
			included = markup.Fence("rust", included)
		}
		includer.InsertHere(out, included)
		return true
	})
}

// selector reads "2", "2:10", ":10", "2:" or the name of an anchor. For rustdoc_include, mdBook
// keeps the other lines as hidden ones, which readers do not see, and an anchor may come again.
func selector(part string, repeats bool) func(*source.Text) *source.Text {
	from, to, isRange := strings.Cut(part, ":")
	first, err := strconv.Atoi(from)
	switch {
	case part == "" && !repeats:
		return nil
	case from != "" && err != nil:
		return func(file *source.Text) *source.Text { return anchored(file, from, repeats) }
	case !isRange:
		to = from
	}
	last, _ := strconv.Atoi(to)
	return func(file *source.Text) *source.Text { return markup.LineRange(file, first, last) }
}

func anchored(file *source.Text, name string, repeats bool) *source.Text {
	if repeats {
		return markup.Regions(file, name, anchorMark)
	}
	return markup.Region(file, name, anchorMark)
}

func anchorMark(line []byte) (name string, start, ok bool) {
	if !bytes.Contains(line, []byte("ANCHOR")) {
		return "", false, false
	}
	m := anchorLine().FindSubmatch(line)
	if m == nil {
		return "", false, false
	}
	return string(m[2]), m[1] == nil, true
}
