// Package dialect knows how each site generator turns a folder into a site: which files are pages,
// where they are published and in what order, and what its own markup means.
//
// A generator is one file here and one line in Generators. Package site does the rest for all of
// them: walking, front matter, the common hidden flags, docgen.yaml, cleaning and links.
package dialect

import (
	"docgen/internal/diag"
	"docgen/site/internal/hugo"
	"docgen/site/internal/jekyll"
	"docgen/site/internal/markup"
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
	Open func(env Env) (Dialect, error)
}

// Generators lists the dialects in the order in which they are tried on a folder.
func Generators() []Generator {
	return []Generator{
		// Docusaurus, VitePress and Starlight.
		{Name: "docusaurus", Detect: detectDocusaurus, Open: openDocusaurus},
		{Name: "vitepress", Detect: detectVitePress, Open: openVitePress},
		{Name: "starlight", Detect: detectStarlight, Open: openStarlight},

		mkdocsGenerator, mdbookGenerator,

		// Hugo and Jekyll.
		{Name: "hugo", Detect: hugo.FindConfig, Open: openHugo},
		{Name: "jekyll", Detect: jekyll.FindConfig, Open: openJekyll},

		// A provider's docs have no config, so any config goes first.
		{Name: "terraform", Detect: detectTerraform, Open: openTerraform},
	}
}

// Env is what a dialect is opened with.
type Env struct {
	Project *project.Project
	Dir     string // the site's top folder
	// Config is what Detect returned. It is "" if docgen.yaml names a dialect that was not detected.
	Config   string
	Settings Settings
	// Report records a finding. It is safe for concurrent use, during Expand too.
	Report func(diag.Finding)
}

func (e Env) newIncludes() *markup.Includes {
	return markup.NewIncludes(e.Project, e.Report, func(front project.Value) string { return secrecy(Flagged(front)) })
}

// secrecy returns reason if it keeps a page's text out of includes too. Unlisted and excluded files
// can be included: that is how sites keep partials from being pages.
func secrecy(reason string) string {
	return when(reason == Draft || reason == Private || reason == OptedOut, reason)
}

// Settings is the part of docgen.yaml and the flags that stands in for what a config cannot tell.
// A dialect asks only whether BaseURL and Exclude are given: package site applies them.
type Settings struct {
	BaseURL string   // key base_url
	Exclude []string // key exclude; not nil once given, even if empty
	Source  string   // key source, as an absolute path: the folder of the pages
	// Generator is the map under the key generator: values that replace those of the same name in
	// the site's own config, such as rewrites or routeBasePath.
	Generator project.Value
}

// Dialect is an opened site.
type Dialect interface {
	Site() Site
	// Arrange gets every file below the roots, hidden or not, with its front matter. It places each
	// page, hides those that the generator does not publish, and returns all in the site's order.
	// It may add pages (a copy of a Doc with another address) and drop files that are not pages.
	Arrange(docs []*Doc) ([]*Doc, error)
	// Expand turns the body of a page into CommonMark with tables. It runs on many pages at once,
	// and perhaps twice on one. It can leave HTML comments, "{#id}" after headings, <a id="x"></a>
	// and all link destinations to the common cleaner.
	Expand(doc *Doc, body *source.Text) *source.Text
}

// LinkRewriter is a Dialect with link destinations of its own, such as "@site/docs/a.md".
//
// Other dialects need none. A destination is looked up as a file, beside the file that it was
// written in, beside the page or below the page's root, and as an address, relative or from the
// site's root, with or without the base path, ".html" or a final slash, aliases included.
type LinkRewriter interface {
	// RewriteLink returns a destination of one of those kinds, or "" to keep only the link's text.
	RewriteLink(from *Doc, destination string) string
}

// Site is what a config says of the site as a whole.
type Site struct {
	Name, Summary string
	// BaseURL is the address of the site's root, or only its path ("/manual/") if the host is unknown.
	BaseURL string
	// Unrendered says that no generator builds the site: people read the published markdown, and
	// what git ignores is not part of it.
	Unrendered bool
	// LinksOmitBase says that the generator puts the base path before links that start with "/".
	LinksOmitBase bool
	Roots         []Root
	// Assets lists the folders whose files are served from the site's root, such as static or public.
	Assets []string
	// AssetRoute, if not nil, gives the route of a file among the pages from its path below their root.
	AssetRoute func(rel string) string
	// Serves, if not nil, reports whether something that is neither a page nor in Assets has the
	// route, such as a list that the generator makes. It is asked only after Arrange.
	Serves func(route string) bool
	// Slug makes a heading's anchor from its plain text; nil means GitHub's rule.
	Slug func(heading string) string
	// RepeatMark stands between a repeated anchor and its number; "" means "-".
	RepeatMark string
	// TermAnchors says that a list item which opens with a code span has an anchor of that name.
	TermAnchors bool
	// Retitle, if not nil, makes a page's title from the heading that would otherwise be it.
	Retitle func(doc *Doc, heading string) string
}

// Root is a folder of pages. It need not exist. A file below two roots belongs to the deeper one.
type Root struct {
	Dir     string // absolute
	Variant string // given to its pages
	// Extensions lists the endings of pages in lower case; nil means the usual ones for markdown.
	Extensions []string
	// Skip, if not nil, names files and folders that are neither read nor counted as left out.
	Skip func(rel string, isDir bool) bool
}
