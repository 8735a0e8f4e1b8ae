package reply

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"docgen/internal/suggest"
)

func idsOf(places []place) string {
	ids := make([]string, len(places))
	for i, p := range places {
		ids[i] = "[" + p.shelf.prefix + shownID(p.page.ID) + "]"
	}
	return strings.Join(ids, " ")
}

const mostSuggested = 5

// wrongID offers the nearest right IDs: those that end alike, else those spelled alike, else hits.
func (l *Library) wrongID(shelves []shelf, id string, alike []place) error {
	if strings.HasPrefix(id, "#") {
		return fmt.Errorf("%s is a section of the page that it appears in; put that page's ID before it", quote(id))
	}
	if len(alike) > 0 {
		return fmt.Errorf("several pages match %s; use one of: %s", quote(id), idsOf(alike))
	}
	var ids []string
	for _, s := range shelves {
		for _, pageID := range s.ids() {
			ids = append(ids, s.prefix+shownID(pageID))
		}
	}
	refs := readings(id)
	name := strings.TrimSuffix(refs[len(refs)-1].name, ".md")
	near := suggest.Nearest(shelves[0].prefix+name, ids, mostSuggested)
	if len(near) == 0 {
		if results, err := l.Search(SearchRequest{Query: path.Base(name)}); err == nil {
			for _, hit := range results.Hits {
				near = append(near, hit.PageID)
			}
		}
	}
	if len(near) == 0 {
		return fmt.Errorf("no page %s; use search, or get with no id for the table of contents", quote(id))
	}
	return fmt.Errorf("no page %s; nearest: [%s]", quote(id), strings.Join(slices.Compact(near), "] ["))
}

// wrongSection offers the sections that are spelled alike, else the first few, else the page.
func (p place) wrongSection() error {
	var anchors []string
	for i, h := range p.page.Headings {
		if isNameable(p.page, i) {
			anchors = append(anchors, "#"+h.Anchor)
		}
	}
	near := suggest.Nearest("#"+p.anchor, anchors, mostSuggested)
	if len(near) == 0 {
		near = anchors[:min(len(anchors), 2*mostSuggested)]
	}
	id := p.shelf.prefix + shownID(p.page.ID)
	return fmt.Errorf("[%s] has no section %s; nearest: [%[1]s%[3]s]", id, quote(p.anchor), strings.Join(near, "] ["+id))
}
