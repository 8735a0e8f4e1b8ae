package scripted

import (
	"cmp"
	"strings"

	"docgen/site/internal/component"
	"docgen/site/internal/jsconfig"
	"docgen/site/internal/markup"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// maxSidebarItems bounds the walk over a sidebar, whose lists may hold themselves.
const maxSidebarItems = 2_000_000

// SidebarBudget counts the items of the sidebars that have been walked.
type SidebarBudget int

// Spent counts one list, and reports whether it is one too many or too deep.
func (b *SidebarBudget) Spent(depth int) bool {
	const maxDepth = 32
	*b++
	return *b > maxSidebarItems || depth > maxDepth
}

// Items returns the items of a list, as far as the budget goes.
func (b *SidebarBudget) Items(list jsconfig.Value, depth int) []jsconfig.Value {
	if b.Spent(depth) {
		return nil
	}
	items := list.Items()
	*b += SidebarBudget(len(items))
	return items
}

// DescribeByHero lets the tagline of a home page stand in for its description.
func DescribeByHero(doc *plan.Doc) {
	doc.Description = cmp.Or(doc.Description, component.PlainText(doc.Front.Get("hero", "tagline").String()))
}

// WithHero puts before the body what a home page shows of its front matter.
func WithHero(body *source.Text, front project.Value) *source.Text {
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
