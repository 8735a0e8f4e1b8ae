package dialect

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"docgen/internal/diag"
	"docgen/site/internal/hugo"
	"docgen/site/internal/markup"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

type hugoSite struct {
	env      plan.Env
	site     *hugo.Site
	includes *markup.Includes
}

func openHugo(env plan.Env) (Dialect, error) {
	overrides := env.Settings.Generator
	if env.Settings.Source != "" {
		mount := map[string]any{"source": env.Settings.Source, "target": "content"}
		overrides = project.ValueOf(map[string]any{"module": map[string]any{"mounts": []any{mount}}}).Over(overrides)
	}
	site, err := hugo.Open(env.Project, env.Dir, overrides)
	return &hugoSite{env: env, site: site, includes: env.NewIncludes()}, err
}

func (h *hugoSite) Site() plan.Site {
	config := h.site.Languages[0].Config
	return plan.Site{
		Name:    config.Get("title").String(),
		Summary: config.Get("params", "description").Over(config.Get("description")).String(),
		BaseURL: h.site.BaseURL(),
		Roots:   h.roots(),
		Assets:  h.site.StaticDirs(),
		Serves:  h.site.Serves,
		Math:    config.Get("markup", "goldmark", "extensions", "passthrough", "enable").True(),
	}
}

// roots gives the mounted folders, and for a mounted file its folder with all else skipped.
func (h *hugoSite) roots() []plan.Root {
	var dirs []string
	whole, files := map[string]bool{}, map[string]bool{}
	for _, mount := range h.site.Mounts {
		dir := mount.Source
		if h.env.Project.IsFile(dir) || project.IsMarkdown(dir) {
			files[dir], dir = true, filepath.Dir(dir)
		} else {
			whole[dir] = true
		}
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	var roots []plan.Root
	for _, dir := range dirs {
		root := plan.Root{Dir: dir, Extensions: hugo.Extensions()}
		if !whole[dir] {
			if slices.ContainsFunc(dirs, func(outer string) bool { return whole[outer] && hugo.Reaches(outer, dir) }) {
				continue
			}
			root.Skip = func(rel string, _ bool) bool { return !files[filepath.Join(dir, rel)] }
		}
		roots = append(roots, root)
	}
	return roots
}

func (h *hugoSite) Arrange(files []*plan.Doc) ([]*plan.Doc, error) {
	var (
		docs  []*plan.Doc
		pages []*hugo.Page
	)
	for _, file := range files {
		for _, page := range h.site.Add(file.Path, file.Front) {
			doc := *file
			doc.Data = page
			docs, pages = append(docs, &doc), append(pages, page)
		}
	}
	h.site.Resolve(pages, time.Now())
	var faults diag.List
	readable := map[string]bool{}
	for i, doc := range docs {
		h.describe(doc, pages[i])
		readable[doc.Path] = readable[doc.Path] || !pages[i].Unpublished()
		faults = append(faults, unclearDate(h.env, doc, pages[i].BadDate)...)
	}
	for file, ok := range readable {
		if !ok {
			h.includes.Withhold(file)
		}
	}
	if faults != nil {
		return nil, faults
	}
	return h.order(docs), nil
}

// unclearDate refuses a date that may or may not keep a page from being published.
func unclearDate(env plan.Env, doc *plan.Doc, date project.Value) diag.List {
	if doc.Hidden != "" || !date.Exists() {
		return nil
	}
	return diag.List{{
		Pos: env.Project.Pos(doc.Path, date.Line), Severity: diag.Error,
		Text: fmt.Sprintf("%q is not a clear date, and it decides whether the page is published", date), Fix: "write it as 2024-12-31",
	}}
}

func (h *hugoSite) describe(doc *plan.Doc, page *hugo.Page) {
	front := page.Front
	doc.Front = front
	if doc.Hidden == plan.Draft && page.Language.Config.Get("buildDrafts").True() {
		doc.Hidden, doc.Withheld = "", false
	}
	doc.Hide(cmp.Or(page.Withheld, page.Flagged(), page.Headless))
	page.Unlisted = doc.Hidden != page.Headless
	doc.Place(page.Route, page.IsFolder())
	doc.Aliases = page.Aliases()
	doc.Title = cmp.Or(doc.Title, front.Get("title").String())
	doc.NavTitle = front.Get("linkTitle").String()
	doc.Description = cmp.Or(doc.Description, front.First("description", "summary").String(), front.Get("params", "description").String())
	if page.Language != h.site.Languages[0] {
		doc.Variant = page.Language.Code
	}
	// A leaf bundle is one page of its section, and not a group.
	doc.Rel = page.Path[1:] + path.Ext(doc.Rel)
	if page.Branch {
		doc.Rel = path.Join(page.Path[1:], "_index"+path.Ext(doc.Rel))
	}
}

func hugoPage(doc *plan.Doc) *hugo.Page {
	page, _ := doc.Data.(*hugo.Page)
	return page
}

// order sorts each language's sections, and the pages in each, as Hugo's lists do.
func (h *hugoSite) order(docs []*plan.Doc) []*plan.Doc {
	slices.SortStableFunc(docs, func(a, b *plan.Doc) int { return hugo.Compare(hugoPage(a), hugoPage(b)) })
	rank, byLanguage := map[*plan.Doc]float64{}, map[*hugo.Language][]*plan.Doc{}
	for i, doc := range docs {
		language := hugoPage(doc).Language
		rank[doc], byLanguage[language] = float64(i), append(byLanguage[language], doc)
	}
	var nav []plan.NavItem
	for _, language := range h.site.Languages {
		nav = append(nav, plan.FolderNav(byLanguage[language], func(doc *plan.Doc) (float64, bool) { return rank[doc], true })...)
	}
	return plan.OrderByNav(docs, nav)
}

func (h *hugoSite) Expand(doc *plan.Doc, body *source.Text) *source.Text {
	return h.site.Expand(hugoPage(doc), body, h.includes.Page(doc.Path), h.env.Report)
}

func (h *hugoSite) RewriteLink(from *plan.Doc, destination string) string {
	return h.site.RewriteLink(hugoPage(from), destination)
}
