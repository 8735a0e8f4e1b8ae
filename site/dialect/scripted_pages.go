package dialect

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"docgen/site/internal/component"
	"docgen/site/internal/jsconfig"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// saysNoindex reports whether the attributes of a meta tag keep search engines away.
func saysNoindex(attributes project.Value) bool {
	return strings.EqualFold(attributes.Get("name").String(), "robots") &&
		strings.Contains(strings.ToLower(attributes.Get("content").String()), "noindex")
}

// orderWithRest orders docs by a sidebar. The home page comes first, and what the sidebar leaves
// out comes last, by folder.
func orderWithRest(docs []*Doc, sidebar []NavItem, rest func([]*Doc) []NavItem) []*Doc {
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

func byFolder(docs []*Doc) []NavItem { return FolderNav(docs, nil) }

// unpositioned sorts a page or folder after all that have a position.
const unpositioned = math.MaxFloat64

type positioned struct {
	NavItem
	name     string
	position float64
}

// sortedItems orders entries by position, and then by name.
func sortedItems(entries []positioned) []NavItem {
	slices.SortStableFunc(entries, func(a, b positioned) int {
		return cmp.Or(cmp.Compare(a.position, b.position), strings.Compare(a.name, b.name))
	})
	nav := make([]NavItem, len(entries))
	for i, entry := range entries {
		nav[i] = entry.NavItem
	}
	return nav
}

// splitFolder separates the docs that are directly in a folder from those in each folder below it.
// A doc that is not within the folder counts as directly in it.
func splitFolder(docs []*Doc, folder string) (here []*Doc, below map[string][]*Doc) {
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

// maxSidebarItems bounds the walk over a sidebar, whose lists may hold themselves.
const maxSidebarItems = 2_000_000

// sidebarBudget counts the items of the sidebars that have been walked.
type sidebarBudget int

// spent counts one list, and reports whether it is one too many or too deep.
func (b *sidebarBudget) spent(depth int) bool {
	const maxDepth = 32
	*b++
	return *b > maxSidebarItems || depth > maxDepth
}

func (b *sidebarBudget) items(list jsconfig.Value, depth int) []jsconfig.Value {
	if b.spent(depth) {
		return nil
	}
	items := list.Items()
	*b += sidebarBudget(len(items))
	return items
}

// routeKey is what the spellings of an address have in common.
func routeKey(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address = strings.TrimSuffix(strings.TrimSuffix(strings.Trim(address, "/"), ".md"), ".html")
	return strings.TrimSuffix(strings.TrimSuffix("/"+address, "/index"), "/")
}

func byRoute(docs []*Doc) map[string]*Doc {
	routes := make(map[string]*Doc, len(docs))
	for _, doc := range docs {
		if key := routeKey(doc.Route); routes[key] == nil || doc.Hidden == "" {
			routes[key] = doc
		}
	}
	return routes
}

// redirect makes an old address lead to the page at another.
func redirect(routes map[string]*Doc, from, to string) {
	if doc := routes[routeKey(to)]; doc != nil && from != "" && routes[routeKey(from)] == nil {
		doc.Aliases = append(doc.Aliases, strings.TrimPrefix(from, "/"))
	}
}

// describeByHero lets the tagline of a home page stand in for its description.
func describeByHero(doc *Doc) {
	doc.Description = cmp.Or(doc.Description, component.PlainText(doc.Front.Get("hero", "tagline").String()))
}

// withHero puts before the body what a home page shows of its front matter.
func withHero(body *source.Text, front project.Value) *source.Text {
	var out source.Builder
	paragraph := func(text string) {
		if text = strings.Join(strings.Fields(text), " "); text != "" {
			out.WriteString(text + "\n\n")
		}
	}
	paragraph(front.Get("banner", "content").String())
	hero := front.Get("hero")
	if name := hero.First("name", "title").String(); name != "" && name != front.Get("title").String() && front.Get("title").Exists() {
		paragraph(name)
	}
	paragraph(hero.Get("text").String())
	paragraph(hero.Get("tagline").String())
	for _, action := range hero.Get("actions").List() {
		paragraph(component.Link(component.Escape(action.Get("text").String()), action.Get("link").String()))
	}
	for _, feature := range front.Get("features").List() {
		paragraph(markup.Label(component.Link(feature.Get("title").String(), feature.Get("link").String())))
		paragraph(feature.Get("details").String())
		paragraph(component.Escape(feature.Get("linkText").String()))
	}
	out.Append(body)
	return out.Text()
}
