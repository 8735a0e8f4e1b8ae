package plan

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// OrderWithRest orders docs by a sidebar. The home page comes first, and what the sidebar leaves
// out comes last, by folder.
func OrderWithRest(docs []*Doc, sidebar []NavItem, rest func([]*Doc) []NavItem) []*Doc {
	listed := map[*Doc]bool{}
	var mark func(items []NavItem)
	mark = func(items []NavItem) {
		for _, item := range items {
			listed[item.Doc] = true
			mark(item.Items)
		}
	}
	mark(sidebar)
	var nav []NavItem
	var unlisted []*Doc
	for _, doc := range docs {
		if !listed[doc] && doc.Stem() == "index" {
			nav = append(nav, NavItem{Doc: doc})
		} else if !listed[doc] {
			unlisted = append(unlisted, doc)
		}
	}
	if len(sidebar) == 0 {
		return OrderByNav(docs, append(nav, rest(unlisted)...))
	}
	nav = append(nav, sidebar...)
	loose := NavItem{Label: "Other pages"}
	for _, item := range rest(unlisted) {
		for len(item.Items) == 1 && item.Doc == nil { // one page is not worth a group
			item = item.Items[0]
		}
		if len(item.Items) == 0 {
			loose.Items = append(loose.Items, item)
		} else {
			nav = append(nav, item)
		}
	}
	return OrderByNav(docs, append(nav, loose))
}

// Unpositioned sorts a page or folder after all that have a position.
const Unpositioned = math.MaxFloat64

// Positioned is an entry of a generated sidebar, with what it is sorted by.
type Positioned struct {
	NavItem
	Name     string
	Position float64
}

// SortedItems orders entries by position, and then by name.
func SortedItems(entries []Positioned) []NavItem {
	slices.SortStableFunc(entries, func(a, b Positioned) int {
		return cmp.Or(cmp.Compare(a.Position, b.Position), strings.Compare(a.Name, b.Name))
	})
	nav := make([]NavItem, len(entries))
	for i, entry := range entries {
		nav[i] = entry.NavItem
	}
	return nav
}

// SplitFolder separates the docs that are directly in a folder from those in each folder below it.
// A doc that is not within the folder counts as directly in it.
func SplitFolder(docs []*Doc, folder string) (here []*Doc, below map[string][]*Doc) {
	below = map[string][]*Doc{}
	for _, doc := range docs {
		rest, within := strings.CutPrefix(path.Join("/", doc.Rel), strings.TrimSuffix(path.Join("/", folder), "/")+"/")
		if name, _, nested := strings.Cut(rest, "/"); within && nested {
			below[name] = append(below[name], doc)
		} else {
			here = append(here, doc)
		}
	}
	return here, below
}
