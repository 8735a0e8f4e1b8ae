// Package dialect knows how each site generator turns a folder into a site: which files are pages,
// where they are published and in what order, and what its own markup means.
//
// A generator is one file here and one line in Generators; rules too long for that file have a package
// of their own in site/internal. Package site does the rest for all of them: walking, front matter,
// the common hidden flags, docgen.yaml, cleaning and links.
package dialect

import (
	"docgen/site/internal/hugo"
	"docgen/site/internal/jekyll"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// Generator recognises and opens one kind of site.
type Generator struct {
	Name string // as in docgen.yaml
	// Detect returns the config file if dir is the top folder of such a site, and otherwise "".
	Detect func(p *project.Project, dir string) string
	// Open reads the config. If a setting that hides or moves pages cannot be worked out, the error
	// names the key of docgen.yaml that supplies it.
	Open func(env plan.Env) (Dialect, error)
}

// Generators lists the dialects in the order in which they are tried on a folder.
func Generators() []Generator {
	return []Generator{
		{Name: "docusaurus", Detect: detectDocusaurus, Open: openDocusaurus},
		{Name: "vitepress", Detect: detectVitePress, Open: openVitePress},
		{Name: "starlight", Detect: detectStarlight, Open: openStarlight},
		{Name: "mkdocs", Detect: detectMkDocs, Open: openMkDocs},
		{Name: "mdbook", Detect: detectMdBook, Open: openMdBook},
		{Name: "hugo", Detect: hugo.FindConfig, Open: openHugo},
		{Name: "jekyll", Detect: jekyll.FindConfig, Open: openJekyll},

		// A provider's docs have no config, so any config goes first.
		{Name: "terraform", Detect: detectTerraform, Open: openTerraform},
	}
}

// Dialect is an opened site.
type Dialect interface {
	Site() plan.Site
	// Arrange gets every file below the roots, hidden or not, with its front matter. It places each
	// page, hides those that the generator does not publish, and returns all in the site's order.
	// It may add pages (a copy of a Doc with another address) and drop files that are not pages.
	Arrange(docs []*plan.Doc) ([]*plan.Doc, error)
	// Expand turns the body of a page into CommonMark with tables. It runs on many pages at once,
	// and perhaps twice on one. It can leave HTML comments, "{#id}" after headings, <a id="x"></a>
	// and all link destinations to the common cleaner.
	Expand(doc *plan.Doc, body *source.Text) *source.Text
}

// LinkRewriter is a Dialect with link destinations of its own, such as "@site/docs/a.md".
//
// Other dialects need none. A destination is looked up as a file, beside the file that it was
// written in, beside the page or below the page's root, and as an address, relative or from the
// site's root, with or without the base path, ".html" or a final slash, aliases included.
type LinkRewriter interface {
	// RewriteLink returns a destination of one of those kinds, or "" to keep only the link's text.
	RewriteLink(from *plan.Doc, destination string) string
}
