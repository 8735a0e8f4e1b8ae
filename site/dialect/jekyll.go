package dialect

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"docgen/internal/diag"
	"docgen/site/internal/jekyll"
	"docgen/site/internal/markup"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
	"docgen/site/internal/urlpath"
)

type jekyllSite struct {
	env      plan.Env
	site     *jekyll.Site
	includes *markup.Includes
}

func openJekyll(env plan.Env) (Dialect, error) {
	overrides := env.Settings.Generator
	if dir, err := filepath.Rel(env.Dir, env.Settings.Source); err == nil && env.Settings.Source != "" {
		overrides = project.ValueOf(map[string]any{"source": dir}).Over(overrides)
	}
	site, err := jekyll.Open(env.Project, env.Dir, env.Config, overrides)
	return &jekyllSite{env: env, site: site, includes: env.NewIncludes()}, err
}

func (j *jekyllSite) Site() plan.Site {
	return plan.Site{
		Name:      j.site.Config.First("title", "name").String(),
		Summary:   j.site.Config.First("description", "tagline").String(),
		BaseURL:   j.site.BaseURL,
		Roots:     []plan.Root{{Dir: j.site.Source, Extensions: j.site.Extensions(), Skip: j.site.Skips}},
		Assets:    []string{j.site.Source},
		Serves:    j.site.Serves,
		Slug:      j.site.Slug,
		OtherName: j.site.OtherName,
	}
}

func (j *jekyllSite) Arrange(docs []*plan.Doc) ([]*plan.Doc, error) {
	pages := make([]*jekyll.Page, len(docs))
	for i, doc := range docs {
		pages[i] = &jekyll.Page{File: doc.Path, Rel: doc.Rel, Front: doc.Front}
		doc.Data = pages[i]
	}
	j.site.Resolve(pages, time.Now())
	var faults diag.List
	for i, doc := range docs {
		j.describe(doc, pages[i])
		faults = append(faults, unclearDate(j.env, doc, pages[i].BadDate)...)
	}
	if faults != nil {
		return nil, faults
	}
	docs = slices.DeleteFunc(docs, func(doc *plan.Doc) bool { return jekyllPage(doc).IsHTML() })
	var nav []plan.NavItem
	for _, pages := range plan.Variants(docs) {
		nav = append(nav, j.nav(pages)...)
	}
	return plan.OrderByNav(docs, nav), nil
}

func (j *jekyllSite) describe(doc *plan.Doc, page *jekyll.Page) {
	doc.Front = page.Front
	if page.Unpublished() || plan.Secrecy(plan.Flagged(page.Front)) != "" {
		j.includes.Withhold(doc.Path)
	}
	// What is hidden for any reason must not show in the lists that Liquid makes either.
	doc.Hide(page.Withheld)
	doc.Hide(plan.Flagged(page.Front))
	page.Withheld = doc.Hidden
	doc.Hide(page.Headless)
	if page.Headless == "" {
		isFolder := doc.IsIndex() && strings.HasSuffix(page.Route, "/") && path.Base(page.Route) != path.Base(doc.Stem())
		doc.Place(page.Route, isFolder)
	}
	for _, alias := range page.Front.Get("redirect_from").Strings() {
		doc.Aliases = append(doc.Aliases, strings.TrimPrefix(alias, "/"))
	}
	doc.Title, doc.NavTitle = cmp.Or(doc.Title, page.Front.Get("title").String()), page.Title()
	doc.Description = cmp.Or(doc.Description, page.Front.First("description", "excerpt", "summary").String())
	doc.Rel, doc.Variant = page.NavPath(), page.Language
}

func jekyllPage(doc *plan.Doc) *jekyll.Page {
	page, _ := doc.Data.(*jekyll.Page)
	return page
}

// nav gives the home page, a navigation that a data file lists, and then the pages and each collection.
func (j *jekyllSite) nav(docs []*plan.Doc) []plan.NavItem {
	var nav []plan.NavItem
	byPage, byRoute := map[*jekyll.Page]*plan.Doc{}, map[string]*plan.Doc{}
	for _, doc := range docs {
		if byPage[jekyllPage(doc)] = doc; doc.Hidden == "" {
			byRoute[urlpath.Key(doc.Route)] = doc
		}
	}
	if home := byRoute[""]; home != nil {
		nav = append(nav, plan.NavItem{Doc: home})
	}
	for _, menu := range j.site.Menus() {
		nav = append(nav, menuItems(menu, byRoute)...)
	}
	for _, label := range append([]string{""}, j.site.Collections()...) {
		var members []*plan.Doc
		for _, page := range j.site.Members(label) {
			if doc := byPage[page]; doc != nil && doc.Hidden == "" {
				members = append(members, doc)
			}
		}
		nav = append(nav, j.collectionNav(label, members)...)
	}
	return nav
}

// menuItems reads a list of entries with a title and a url, each of which may hold another list.
func menuItems(menu project.Value, byRoute map[string]*plan.Doc) []plan.NavItem {
	var items []plan.NavItem
	for _, entry := range menu.List() {
		item := plan.NavItem{Label: entry.First("title", "name", "text").String()}
		if link := entry.First("url", "link", "path").String(); link != "" {
			item.Doc = byRoute[urlpath.Key(link)]
		}
		for _, field := range entry.Entries() {
			if field.Kind == project.List {
				item.Items = append(item.Items, menuItems(field, byRoute)...)
			}
		}
		items = append(items, item)
	}
	return items
}

func (j *jekyllSite) collectionNav(label string, docs []*plan.Doc) []plan.NavItem {
	name := cmp.Or(j.site.Config.Get("just_the_docs", "collections", label, "name").String(), plan.Humanize(label))
	if slices.ContainsFunc(docs, func(doc *plan.Doc) bool { return doc.Front.First("nav_order", "parent").Exists() }) {
		return []plan.NavItem{{Label: name, Items: parentNav(docs)}}
	}
	if label == "posts" || j.site.Config.Get("collections", label).First("sort_by", "order").Exists() {
		group := plan.NavItem{Label: name}
		for _, doc := range docs {
			group.Items = append(group.Items, plan.NavItem{Doc: doc})
		}
		return []plan.NavItem{group}
	}
	return plan.FolderNav(docs, func(doc *plan.Doc) (float64, bool) { return doc.Front.First("order", "weight", "position").Number() })
}

// parentNav is the navigation of Just the Docs: a page names its parent by title, and siblings go
// by nav_order and then by title.
func parentNav(docs []*plan.Doc) []plan.NavItem {
	slices.SortStableFunc(docs, func(a, b *plan.Doc) int {
		return cmp.Or(jekyll.CompareKeys(a.Front.Get("nav_order"), b.Front.Get("nav_order")), jekyll.CompareKeys(a.Front.Get("title"), b.Front.Get("title")))
	})
	type lineage struct{ title, parent string }
	find := map[lineage]*plan.Doc{}
	for _, doc := range slices.Backward(docs) {
		title := doc.Front.Get("title").String()
		find[lineage{title, ""}], find[lineage{title, doc.Front.Get("parent").String()}] = doc, doc
	}
	children := map[*plan.Doc][]*plan.Doc{}
	for _, doc := range docs {
		var parent *plan.Doc
		if title := doc.Front.Get("parent").String(); title != "" {
			parent = cmp.Or(find[lineage{title, doc.Front.First("grand_parent", "ancestor").String()}], find[lineage{title, ""}])
		}
		children[parent] = append(children[parent], doc)
	}
	var itemsBelow func(parent *plan.Doc) []plan.NavItem
	itemsBelow = func(parent *plan.Doc) []plan.NavItem {
		var items []plan.NavItem
		for _, doc := range children[parent] {
			items = append(items, plan.NavItem{Label: doc.Title, Doc: doc, Items: itemsBelow(doc)})
		}
		return items
	}
	return itemsBelow(nil)
}

func (j *jekyllSite) Expand(doc *plan.Doc, body *source.Text) *source.Text {
	return j.site.Expand(jekyllPage(doc), body, j.includes.Page(doc.Path), j.env.Report)
}
