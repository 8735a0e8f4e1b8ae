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
		return cmp.Or(x.findFile(c, name), x.fileCandidates(c, name)[0])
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
		file := x.findFile(c, name)
		if _, err := x.site.project.Read(file); err == nil {
			return file
		}
	}
	if page := x.page.snippet(name, c.words()); page != nil {
		return page.File
	}
	return ""
}

// fileCandidates lists where a file may be, as themes look for it and as Hugo's readFile does.
func (x *expander) fileCandidates(c *call, name string) []string {
	top := x.site.Dir
	candidates := []string{
		filepath.Join(filepath.Dir(c.src.Path(c.Start)), name), filepath.Join(top, name),
		x.site.file(path.Join(x.page.Dir, name)), x.site.file(name), x.site.file("includes/" + name), x.site.file("examples/" + name),
		filepath.Join(top, "assets", name), filepath.Join(top, "static", name),
	}
	if strings.HasPrefix(name, "/") {
		return candidates[1:]
	}
	return candidates
}

func (x *expander) findFile(c *call, name string) string {
	for _, file := range x.fileCandidates(c, name) {
		if file != "" && x.site.project.IsFile(file) {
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
		!markup.IsMarkdown(file) && extension != "html" && (extension != "txt" || language != "")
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
