// Package plan holds what a dialect works out before any page is rendered: which files are pages,
// where they are published and in what order. It also has the ways to do so that generators share.
package plan

import (
	"docgen/internal/diag"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
)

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

// NewIncludes returns the includes of the site, which never show a draft or private page.
func (e Env) NewIncludes() *markup.Includes {
	return markup.NewIncludes(e.Project, e.Report, func(front project.Value) string { return Secrecy(Flagged(front)) })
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

// Site is what a config says of the site as a whole.
type Site struct {
	Name, Summary string
	// OtherName, if not nil, is asked after Arrange for the name of a site that has none.
	OtherName func() string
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
	// Unchecked, if not empty, begins the links that lead somewhere even if no page or file is found.
	Unchecked string
	// Slug makes a heading's anchor from its plain text; nil means GitHub's rule.
	Slug func(heading string) string
	// RepeatMark stands between a repeated anchor and its number; "" means "-".
	RepeatMark string
	// TermAnchors says that a list item which opens with a code span has an anchor of that name.
	TermAnchors bool
	// Math says that whatever stands in "\(…\)" or "\[…\]" is TeX.
	Math bool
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
