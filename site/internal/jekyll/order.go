package jekyll

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"docgen/site/internal/markup"
	"docgen/site/internal/project"
)

// Members returns the pages, or the documents of a collection, that Liquid can list, in Jekyll's
// order. Posts come newest first. Withheld must not change after the first call.
func (s *Site) Members(label string) []*Page { return s.members()[label] }

func (s *Site) listMembers() map[string][]*Page {
	members := map[string][]*Page{}
	for _, p := range s.pages {
		if p.Withheld == "" && (p.hasFront || !p.IsHTML()) {
			members[p.Collection] = append(members[p.Collection], p)
		}
	}
	for label, pages := range members {
		slices.SortStableFunc(pages, s.order(label))
	}
	slices.Reverse(members["posts"])
	return members
}

func (s *Site) order(label string) func(a, b *Page) int {
	if label == "" {
		return func(a, b *Page) int { return cmp.Compare(path.Base(a.Rel), path.Base(b.Rel)) }
	}
	config := s.collection(label).config
	sortBy, listed := config.Get("sort_by").String(), map[string]int{}
	for i, name := range slices.Backward(config.Get("order").Strings()) {
		listed[name] = i - len(config.Get("order").List())
	}
	return func(a, b *Page) int {
		return cmp.Or(CompareKeys(a.Front.Get(sortBy), b.Front.Get(sortBy)), cmp.Compare(listed[a.within], listed[b.within]),
			a.date.Compare(b.date), cmp.Compare(a.Rel, b.Rel))
	}
}

// CompareKeys orders values that pages are sorted by: numbers, then text, then what is missing.
func CompareKeys(a, b project.Value) int {
	rank := func(v project.Value) (int, float64) {
		if n, ok := v.Number(); ok {
			return 0, n
		}
		return 2 - min(1, len(v.String())), 0
	}
	kindA, x := rank(a)
	kindB, y := rank(b)
	return cmp.Or(cmp.Compare(kindA, kindB), cmp.Compare(x, y), cmp.Compare(a.String(), b.String()))
}

// Collections lists the labels of the collections in the config's order, with posts last.
func (s *Site) Collections() []string {
	var labels []string
	for _, c := range s.collections {
		if c.label != "posts" {
			labels = append(labels, c.label)
		}
	}
	return append(labels, "posts")
}

// Menus returns the data files that, by their names, list the site's navigation.
func (s *Site) Menus() []project.Value {
	var menus []project.Value
	dir := filepath.Join(s.Source, s.setting("data_dir", "_data"))
	for _, name := range s.project.List(dir) {
		if menuName().MatchString(name) {
			menu, _ := s.project.ReadConfig(filepath.Join(dir, name))
			menus = append(menus, menu)
		}
	}
	return menus
}

var menuName = markup.Pattern(`(^|[_-])(nav|navigation|sidebar|toc)([_-].*)?\.(ya?ml|json)$`)
