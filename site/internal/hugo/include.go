package hugo

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"docgen/site/internal/component"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// words splits a shortcode's name, such as "docs/code-sample", in lower case.
func (c *call) words() []string {
	return strings.FieldsFunc(strings.ToLower(c.Name), func(r rune) bool { return !unicode.IsLetter(r) })
}

func (c *call) named(words ...string) bool {
	return slices.ContainsFunc(c.words(), func(word string) bool { return slices.Contains(words, word) })
}

// include handles a shortcode that pulls in a page or a file. Hugo has none of its own, so this
// goes by the shortcode's name, its template and what its argument names.
func (x *expander) include(c *call) (o output, ok bool) {
	name := c.Args.Get(0, "file", "path", "page", "src", "source", "filename", "name")
	if len(c.Args) == 0 && !c.Paired && !c.inCode() {
		return x.listSection(c)
	}
	if name == "" || len(c.inner.Bytes) > 0 || c.isDestination() || strings.Contains(name, "://") {
		return output{}, false
	}
	if file := x.includedFile(c, name); file != "" {
		return x.read(c, name, file), true
	}
	return output{}, false
}

// includedFile returns the file that the shortcode pulls in, or "" if it seems to do something else.
func (x *expander) includedFile(c *call, name string) string {
	page := x.site.getPage(x.page, name, "")
	if strings.Contains(strings.ToLower(c.Name), "include") || c.named("readfile", "import", "reuse", "insert", "transclude") {
		if page != nil {
			return page.File
		}
		return cmp.Or(x.findFile(c, name), x.beside(c, name))
	}
	reads := x.site.template(c.Name).includes
	likely := reads || c.named("snippet", "partial", "embed", "read", "content", "code", "sample")
	isPath := strings.ContainsAny(name, "/.")
	switch {
	case c.named("link", "ref", "url", "more", "card", "button", "download"):
		return ""
	case page != nil && (reads || likely && isPath || page.Headless != "" && (likely || isPath)):
		return page.File
	case likely && !strings.EqualFold(path.Ext(name), ".svg"):
		if file := x.findFile(c, name); file != "" && x.isText(file) {
			return file
		}
	}
	if page := x.page.snippet(name, c.words()); page != nil {
		return page.File
	}
	return ""
}

func (x *expander) isText(file string) bool {
	_, err := x.site.project.Read(file)
	return err == nil
}

// beside is where a file is expected: by the file that names it or, with a slash first, in the project.
func (x *expander) beside(c *call, name string) string {
	if strings.HasPrefix(name, "/") {
		return filepath.Join(x.site.Dir, name)
	}
	return filepath.Join(filepath.Dir(c.src.Path(c.Start)), name)
}

// maxSearches is how many files a page may have searched for; it could include no more anyway.
const maxSearches = 10_000

// findFile looks for a file where themes and Hugo's readFile do, and returns "" if there is none.
func (x *expander) findFile(c *call, name string) string {
	if x.searches++; x.searches > maxSearches {
		return ""
	}
	if file := x.beside(c, name); x.site.project.IsFile(file) {
		return file
	}
	if file := x.site.project.Find(x.site.Dir, name, "assets/"+name, "static/"+name, "includes/"+name); file != "" {
		return file
	}
	for _, dir := range []string{x.page.Dir, "/", "includes", "examples"} {
		if file := x.site.file(path.Join(dir, name)); file != "" {
			return file
		}
	}
	return ""
}

// read includes markdown as text, and any other file as code.
func (x *expander) read(c *call, name, file string) output {
	language := c.Args.Named("lang", "language")
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(file), "."))
	asCode := c.Args.Named("code") == "true" || language != "" && c.named("code") ||
		!project.IsMarkdown(file) && extension != "html" && (extension != "txt" || language != "")
	request := markup.Include{At: c.pos(), Name: name, Path: file, Verbatim: asCode || c.inCode()}
	if !request.Verbatim {
		request.Expand = x.expand
	}
	var b source.Builder
	x.includer.Insert(&b, x.includer.Read(request), "")
	text := b.Text()
	switch {
	case b.Len() == 0 || c.inCode():
		return output{text: text}
	case asCode:
		return paragraphs(markup.Fence(markup.FenceInfo(cmp.Or(language, extension), ""), text))
	}
	text = trimBlankLines(text)
	return output{text: text, block: slices.Contains(text.Bytes, '\n') || source.LeadWidth(text.Bytes) > 0}
}

// listSection handles a shortcode with which a section shows its pages that are built to be listed
// there and nowhere else, such as the entries of a glossary or of an FAQ.
func (x *expander) listSection(c *call) (o output, ok bool) {
	if len(x.page.listed) == 0 || !c.named(path.Base(key(x.page.Path))) && !x.site.template(c.Name).listsContent {
		return output{}, false
	}
	var parts []*source.Text
	for _, p := range slices.SortedFunc(slices.Values(x.page.listed), Compare) {
		if p.Unlisted {
			continue
		}
		if body := x.read(c, p.Path, p.File).text; len(body.Bytes) > 0 {
			parts = append(parts, c.say("## "+component.Escape(cmp.Or(p.Front.Get("title").String(), path.Base(p.Path)))), body)
		}
	}
	return paragraphs(parts...), true
}
