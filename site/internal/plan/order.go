package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// NavItem is an entry of a sidebar: a page, a group of entries, or both.
type NavItem struct {
	Label string
	Doc   *Doc // nil for a mere group, or a link that leads to no page
	Items []NavItem
}

// OrderByNav returns the pages of nav in its order, with their Group and NavTitle, and then the
// other docs as they were. A page that heads a group belongs to it; one listed twice keeps its
// first place. A group's label is dropped if it is that of a hidden page.
func OrderByNav(docs []*Doc, nav []NavItem) []*Doc {
	ordered := make([]*Doc, 0, len(docs))
	placed := make(map[*Doc]bool, len(docs))
	var visit func(items []NavItem, outer []string)
	visit = func(items []NavItem, outer []string) {
		for _, item := range items {
			group := outer
			if len(item.Items) > 0 && item.Label != "" && (item.Doc == nil || item.Doc.Hidden == "") {
				group = append(slices.Clip(outer), item.Label)
			}
			if doc := item.Doc; doc != nil && !placed[doc] {
				placed[doc] = true
				doc.Group, doc.NavTitle = group, cmp.Or(item.Label, doc.NavTitle)
				ordered = append(ordered, doc)
			}
			visit(item.Items, group)
		}
	}
	visit(nav, nil)
	for _, doc := range docs {
		if !placed[doc] {
			ordered = append(ordered, doc)
		}
	}
	return ordered
}

// FolderNav returns the navigation that the folders of Rel make. In each folder the index page comes
// first, then what has a weight, lightest first, then pages and then folders in natural order.
// A folder takes its weight and its label from its index page. weight may be nil.
func FolderNav(docs []*Doc, weight func(*Doc) (float64, bool)) []NavItem {
	top := &navNode{}
	folders := map[string]*navNode{".": top}
	var folderAt func(dir string) *navNode
	folderAt = func(dir string) *navNode {
		folder := folders[dir]
		if folder == nil {
			folder = &navNode{name: path.Base(dir), label: Humanize(path.Base(dir)), rank: rankFolder}
			folders[dir] = folder
			parent := folderAt(path.Dir(dir))
			parent.children = append(parent.children, folder)
		}
		return folder
	}
	for _, doc := range docs {
		folder := folderAt(path.Dir(doc.Rel))
		page := &navNode{name: path.Base(doc.Stem()), doc: doc, rank: rankPage}
		weighed := page
		if doc.IsIndex() {
			page.rank, weighed = rankIndex, folder
			if doc.Hidden == "" {
				folder.label = cmp.Or(doc.Title, folder.label)
			}
		}
		if weight != nil {
			if w, ok := weight(doc); ok {
				weighed.rank, weighed.weight = rankWeighed, w
			}
		}
		folder.children = append(folder.children, page)
	}
	return top.items()
}

const (
	rankIndex = iota
	rankWeighed
	rankPage
	rankFolder
)

type navNode struct {
	name, label string
	rank        int
	weight      float64
	doc         *Doc
	children    []*navNode
}

func (n *navNode) items() []NavItem {
	slices.SortStableFunc(n.children, func(a, b *navNode) int {
		if order := cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.weight, b.weight)); order != 0 {
			return order
		}
		return CompareNatural(a.name, b.name)
	})
	items := make([]NavItem, len(n.children))
	for i, child := range n.children {
		items[i] = NavItem{Label: child.label, Doc: child.doc, Items: child.items()}
	}
	return items
}

// CompareNatural orders names as people do: letter case aside, and "2" before "10".
func CompareNatural(a, b string) int {
	for x, y := a, b; x != "" || y != ""; {
		if m, n := leadingDigits(x), leadingDigits(y); m > 0 && n > 0 {
			p, q := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
			if order := cmp.Or(cmp.Compare(len(p), len(q)), strings.Compare(p, q)); order != 0 {
				return order
			}
			x, y = x[m:], y[n:]
			continue
		}
		if x == "" || y == "" {
			return cmp.Compare(len(x), len(y))
		}
		r, m := utf8.DecodeRuneInString(x)
		s, n := utf8.DecodeRuneInString(y)
		if r != s && unicode.ToLower(r) != unicode.ToLower(s) {
			return cmp.Compare(unicode.ToLower(r), unicode.ToLower(s))
		}
		x, y = x[m:], y[n:]
	}
	return strings.Compare(a, b)
}

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

// Humanize turns a file or folder name into a label: "02-getting_started" gives "Getting started".
func Humanize(name string) string {
	if n := leadingDigits(name); n > 0 && n <= 3 && n+1 < len(name) && strings.ContainsAny(name[n:n+1], "-_ ") {
		name = name[n+1:]
	}
	words := strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' }), " ")
	if words == "" {
		return name
	}
	if slices.Contains([]string{"api", "cli", "faq", "http", "sdk", "sql", "ui"}, words) {
		return strings.ToUpper(words)
	}
	first, size := utf8.DecodeRuneInString(words)
	return string(unicode.ToUpper(first)) + words[size:]
}
