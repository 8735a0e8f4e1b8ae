package site

// Info describes a site as a whole.
type Info struct {
	Name    string
	Summary string
	Notes   string // free markdown for the top of llms.txt
	BaseURL string // where the output is published, with a final slash; empty when unknown
	Version string
	Dialect string
}

// Meta is what a listing needs to know of a page. Every string is one line of plain text.
type Meta struct {
	// ID is the page's published path without ".md", not percent-encoded:
	// "resources/storage_account", "guide/index", "wet clay".
	ID string
	// Source is the page's file, slash-separated and relative to the folder that was built.
	Source      string
	Title       string
	Description string
	// URL is where people read the page: absolute when the base URL is known, otherwise relative
	// to the site's root. It is percent-encoded. A site without a generator gives the ".md" file.
	URL string
	// Category is the value that a search can filter by, such as "resources"; it may be empty.
	Category string
	// Group is the page's place in the navigation, outermost label first.
	Group []string
	// Variant names the translation or the other version that the page belongs to, such as "fr" or
	// "1.0". It is empty for the default language and version.
	Variant string
}

// Page is a published page as clean markdown.
type Page struct {
	Meta
	// Text is valid UTF-8 with LF line ends, a final newline and every fence closed. It holds a
	// level-one heading: its own, or the title put first.
	Text     []byte
	Headings []Heading
	Links    []Link
}

// Heading is a heading of a page, outside lists and quotes, in the order of the text.
type Heading struct {
	Start  int // offset in Text of the heading's line
	Level  int
	Text   string // without markup
	Anchor string // what follows "#" on the published site; not empty, and unique in its page
}

// Link is a link or image destination that points into the site, in the order of the text.
//
// The destination is "#anchor" within a page. Otherwise it is absolute when the base URL is known.
// When it is not, it climbs to the site's root and descends from there ("../guide/setup.md#install"
// in "guide/index"), so that it holds under any base path and names its target without context.
type Link struct {
	Start int // offset in Text of the destination's first byte
	To    int // position of the target in the site's order, or -1 if it is not a page
}
