package plan

import (
	"path"
	"strings"

	"docgen/site/internal/project"
	"docgen/site/internal/urlpath"
)

// Doc is a source file on its way to being a page.
type Doc struct {
	Path string // absolute
	Root int    // index in Site.Roots
	// Rel is the slash-separated path below the root. A dialect cuts a language folder off it, since
	// default categories, groups and links between a variant's pages go by it.
	Rel   string
	Front project.Value // Absent if the file has no front matter

	// Hidden is why the page is left out, as the summary counts it: "draft", "excluded".
	// Broken front matter stops the build only if the page is not hidden.
	Hidden string
	// Withheld says that some reason, if not the first, keeps the page from people too.
	Withheld bool
	// ID is the published path without ".md", and Route the public address below the site's root.
	// Neither is percent-encoded or starts with a slash. Place sets both.
	ID, Route string
	Aliases   []string // other routes that lead to the page
	Variant   string

	// Title and Description start as the front matter's; left empty, they come from the text.
	Title, Description string
	NavTitle           string   // titles a page that has neither Title nor a heading
	Category           string   // left empty, it is the front matter's, or else the first folder of Rel
	Group              []string // the place in the navigation, outermost label first
	Data               any      // the dialect's own
}

// Hide leaves the page out. The first reason stands.
func (d *Doc) Hide(reason string) {
	if d.Hidden == "" {
		d.Hidden = reason
	}
	d.Withheld = d.Withheld || IsWithheld(reason)
}

// Place publishes the page at route: "guide/setup", "guide/setup/" or "guide/setup.html" all give
// the ID "guide/setup", or "guide/setup/index" if it is the page of a folder.
func (d *Doc) Place(route string, folder bool) {
	d.Route = urlpath.Clean(route)
	d.ID = strings.TrimSuffix(d.Route, "/")
	if stem, ok := strings.CutSuffix(d.Route, ".html"); ok {
		d.ID = stem
		folder = folder && path.Base(stem) != "index"
	}
	if folder || d.ID == "" {
		d.ID = path.Join(d.ID, "index")
	}
}

// Stem returns Rel without its extension.
func (d *Doc) Stem() string { return strings.TrimSuffix(d.Rel, path.Ext(d.Rel)) }

// IsIndex reports whether the file is named as the page of its folder: index, _index or README.
func (d *Doc) IsIndex() bool { return IsIndexName(path.Base(d.Stem())) }

// IsIndexName is IsIndex for a file's name without its extension.
func IsIndexName(name string) bool {
	return strings.EqualFold(name, "index") || name == "_index" || strings.EqualFold(name, "readme")
}

// PlaceFile publishes a page that people can read only as markdown.
func (d *Doc) PlaceFile(stem string) {
	d.ID = strings.TrimSuffix(stem, ".html")
	d.Route = d.ID + ".md"
}
