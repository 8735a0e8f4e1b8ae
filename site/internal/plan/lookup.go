package plan

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"docgen/site/internal/urlpath"
)

// RouteKey is what the spellings of an address have in common: "/guide/setup", or "" for the root.
func RouteKey(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return strings.TrimSuffix("/"+urlpath.Key(address), "/")
}

// ByRoute finds pages by their RouteKey.
func ByRoute(docs []*Doc) map[string]*Doc {
	return byKey(docs, func(doc *Doc) string { return RouteKey(doc.Route) })
}

// Redirect makes an old address lead to the page at another.
func Redirect(routes map[string]*Doc, from, to string) {
	if doc := routes[RouteKey(to)]; doc != nil && from != "" && routes[RouteKey(from)] == nil {
		doc.Aliases = append(doc.Aliases, strings.TrimPrefix(from, "/"))
	}
}

// RelKey spells a file's path in one way, however its accents and its extension were saved.
func RelKey(rel string) string {
	extension := path.Ext(rel)
	return norm.NFC.String(strings.TrimSuffix(rel, extension)) + strings.ToLower(extension)
}

// ByRel finds pages by the RelKey of their files.
func ByRel(docs []*Doc) map[string]*Doc {
	return byKey(docs, func(doc *Doc) string { return RelKey(doc.Rel) })
}

// ByFolder lists the pages under each folder above their slash-separated paths, in their order.
// Relative paths are all under ".".
func ByFolder(docs []*Doc, pathOf func(*Doc) string) map[string][]*Doc {
	below := map[string][]*Doc{}
	for _, doc := range docs {
		name := pathOf(doc)
		for folder := path.Dir(name); folder != name; name, folder = folder, path.Dir(folder) {
			below[folder] = append(below[folder], doc)
		}
	}
	return below
}

// byKey lets a published page win over a hidden one with the same key.
func byKey(docs []*Doc, keyOf func(*Doc) string) map[string]*Doc {
	table := make(map[string]*Doc, len(docs))
	for _, doc := range docs {
		if key := keyOf(doc); table[key] == nil || doc.Hidden == "" {
			table[key] = doc
		}
	}
	return table
}

// Variants yields the pages of each variant, by the order of their names.
func Variants(docs []*Doc) iter.Seq2[string, []*Doc] {
	groups := map[string][]*Doc{}
	for _, doc := range docs {
		groups[doc.Variant] = append(groups[doc.Variant], doc)
	}
	return func(yield func(string, []*Doc) bool) {
		for _, variant := range slices.Sorted(maps.Keys(groups)) {
			if !yield(variant, groups[variant]) {
				return
			}
		}
	}
}
