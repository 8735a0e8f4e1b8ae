package hugo

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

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
	if name == "" || len(c.inner.Bytes) > 0 || c.isDestination() || strings.Contains(name, "://") {
		return output{}, false
	}
	certain := strings.Contains(strings.ToLower(c.Name), "include") || c.named("readfile", "import", "reuse", "insert", "transclude")
	likely := certain || c.named("snippet", "partial", "embed", "read", "content", "code", "sample") || x.site.template(c.Name).includes
	file := ""
	switch page := x.site.getPage(x.page, name, ""); {
	case page != nil && (likely || page.Headless != "" && strings.ContainsAny(name, "/.")):
		file = page.File
	case likely:
		file = x.findFile(c, name)
	}
	if page := x.page.snippet(name, c.words()); file == "" && page != nil {
		file = page.File
	}
	if file == "" && certain {
		file = x.fileCandidates(c, name)[0]
	}
	if file == "" {
		return output{}, false
	}
	return x.read(c, name, file), true
}

// fileCandidates lists where a file may be, as themes look for it and as Hugo's readFile does.
func (x *expander) fileCandidates(c *call, name string) []string {
	top := x.site.Dir
	candidates := []string{
		filepath.Join(filepath.Dir(c.src.Path(c.Start)), name), filepath.Join(top, name),
		x.site.file(path.Join(x.page.Dir, name)), x.site.file(name), x.site.file("includes/" + name),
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
