package dialect

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"docgen/site/internal/component"
	"docgen/site/internal/jsconfig"
	"docgen/site/internal/plan"
	"docgen/site/internal/prefix"
	"docgen/site/internal/project"
	"docgen/site/internal/scripted"
	"docgen/site/internal/source"
	"docgen/site/internal/vitepress"
)

type vitePressSite struct {
	*scripted.Base
	sources    string
	exclude    []string
	rewrites   vitepress.Rewrites
	rewrite    jsconfig.Value // a function, in place of rewrites
	cleanURLs  bool
	attributes func(*source.Text) *source.Text // gives attribute lists their usual braces
}

// dynamicRoute is one of the pages that a template such as [name].md makes.
type dynamicRoute struct {
	params  map[string]any
	content string
}

func detectVitePress(p *project.Project, dir string) string {
	folder := filepath.Join(dir, ".vitepress")
	if !p.IsDir(folder) {
		return ""
	}
	return cmp.Or(scripted.Find(p, folder, "config", "config/index"), folder)
}

func openVitePress(env plan.Env) (Dialect, error) {
	s, err := scripted.Open(env)
	if err != nil {
		return nil, err
	}
	const maxExtends = 8
	for base, n := s.Options, 0; base.IsObject() && !base.Field("extends").Missing() && n < maxExtends; n++ {
		if s.Options.Value, base.Value = s.Reader.Extend(s.Options.Value, base.Field("extends")); base.Unknown() {
			s.CannotTell("extends")
		}
	}
	v := &vitePressSite{Base: s}
	v.sources = cmp.Or(env.Settings.Source, s.Folder(s.NeedPath(env.Settings.Source != "", s.Options, "srcDir", ".")))
	for _, glob := range s.NeedGlobs(s.Options, "srcExclude") {
		v.exclude = append(v.exclude, strings.TrimPrefix(glob, filepath.ToSlash(v.sources)+"/"))
	}
	v.cleanURLs = s.Options.Field("cleanUrls").Is(true)
	v.readRewrites()
	attrs := s.Options.Get("markdown", "attrs")
	v.attributes = vitepress.Delimiters(attrs.Get("leftDelimiter").Or(attrs.Get("left").Or("{")), attrs.Get("rightDelimiter").Or(attrs.Get("right").Or("}")))
	root := s.Options.Get("locales", "root")
	s.Rules = plan.Site{
		Name:    root.Get("title").Or(s.Options.Field("title").Or("")),
		Summary: root.Get("description").Or(s.Options.Field("description").Or(v.localConfig("").Get("description").Or(""))),
		BaseURL: scripted.JoinBase(s.Options.Get("sitemap", "hostname").Reveal().Or(""), s.NeedPath(env.Settings.BaseURL != "", s.Options, "base", "")),
		Roots: []plan.Root{{Dir: v.sources, Extensions: []string{".md"}, Skip: func(rel string, isDir bool) bool {
			return isDir && (rel == "public" || path.Base(rel) == "dist")
		}}},
		Assets:        []string{filepath.Join(v.sources, "public")},
		LinksOmitBase: true,
		Slug:          v.slugger(),
	}
	return v, s.Settled()
}

// slugger returns the site's own rule for anchors, as far as that can be worked out.
func (v *vitePressSite) slugger() func(string) string {
	own := v.Options.Get("markdown", "anchor", "slugify")
	if !own.IsFunction() {
		return vitepress.Slug
	}
	var oneAtATime sync.Mutex
	return func(heading string) string {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		return v.Reader.Call(own, heading).Or(vitepress.Slug(heading))
	}
}

func (v *vitePressSite) readRewrites() {
	v.rewrite = v.Need(v.Options, "rewrites")
	for from, to := range v.rewrite.Fields() {
		if !v.rewrites.Add(from, to.Or("")) {
			v.CannotTell("rewrites")
		}
	}
}

// localConfig returns the config file that a folder of pages may have beside them.
func (v *vitePressSite) localConfig(folder string) jsconfig.Value {
	file := scripted.Find(v.Project, filepath.Join(v.sources, folder), "config")
	if file == "" {
		return jsconfig.Value{}
	}
	return v.Reader.Export(file, "default")
}

func (v *vitePressSite) Arrange(files []*plan.Doc) ([]*plan.Doc, error) {
	var docs []*plan.Doc
	exclude := scripted.NewGlobs(v.exclude)
	for _, doc := range files {
		if exclude.Match(doc.Rel, true) {
			doc.Hide(plan.Excluded)
		}
		docs = append(docs, v.routesOf(doc)...)
	}
	for _, doc := range docs {
		v.place(doc)
	}
	return v.order(docs), v.Settled()
}

// routesOf returns the pages that a file makes: itself, or one for each set of its parameters.
func (v *vitePressSite) routesOf(doc *plan.Doc) []*plan.Doc {
	if doc.Hidden != "" || !vitepress.IsDynamic(doc.Rel) {
		return []*plan.Doc{doc}
	}
	loader := scripted.Find(v.Project, filepath.Dir(doc.Path), path.Base(doc.Stem())+".paths")
	paths := v.Reader.Export(loader, "default").Get("paths")
	if paths.IsFunction() {
		paths = v.Reader.Call(paths)
	}
	var docs []*plan.Doc
	for _, route := range paths.Items() {
		page, data := *doc, dynamicRoute{params: map[string]any{}, content: route.Get("content").Or("")}
		for name, value := range route.Get("params").Fields() {
			data.params[name] = value
			page.Rel = strings.ReplaceAll(page.Rel, "["+name+"]", value.Or("["+name+"]"))
		}
		if page.Data = data; !vitepress.IsDynamic(page.Rel) {
			docs = append(docs, &page)
		}
	}
	if len(docs) == 0 {
		doc.Hide("dynamic route")
		return []*plan.Doc{doc}
	}
	return docs
}

func (v *vitePressSite) place(doc *plan.Doc) {
	if doc.Hidden == "" {
		doc.Rel = strings.TrimPrefix(path.Clean("/"+v.rewritten(doc.Rel)), "/")
	}
	switch stem := doc.Stem(); {
	case path.Base(stem) == "index":
		doc.Place(path.Dir(stem)+"/", true)
	case v.cleanURLs:
		doc.Place(stem, false)
	default:
		doc.Place(stem+".html", false)
	}
	if doc.Front.Get("layout").String() == "home" {
		scripted.DescribeByHero(doc)
		doc.Title = cmp.Or(doc.Title, component.PlainText(doc.Front.Get("hero").First("name", "text").String()))
	}
}

func (v *vitePressSite) rewritten(rel string) string {
	if v.rewrite.IsFunction() {
		to := v.Reader.Call(v.rewrite, rel)
		if to.Unknown() {
			v.CannotTell("rewrites")
		}
		return cmp.Or(to.Or(""), rel)
	}
	return v.rewrites.Apply(rel)
}

// order sorts the pages into their languages, and those of each by its sidebars.
func (v *vitePressSite) order(docs []*plan.Doc) []*plan.Doc {
	locales := v.Options.Field("locales")
	byLocale := map[string][]*plan.Doc{}
	for _, doc := range docs {
		locale, rest, inFolder := strings.Cut(doc.Rel, "/")
		if inFolder && locale != "root" && locales.IsObject() && !locales.Get(locale).Missing() {
			doc.Rel, doc.Variant = rest, locale
		}
		if doc.Stem() == "404" {
			doc.Hide("error page")
		}
		byLocale[doc.Variant] = append(byLocale[doc.Variant], doc)
	}
	if locales.Get("root").Missing() && len(byLocale[""]) <= 1 { // each language has a folder, and the first leads
		for first := range locales.Fields() {
			for _, doc := range byLocale[first] {
				doc.Variant = ""
			}
			break
		}
	}
	var ordered []*plan.Doc
	for _, locale := range slices.Sorted(maps.Keys(byLocale)) {
		pages := byLocale[locale]
		ordered = append(ordered, plan.OrderWithRest(pages, v.sidebars(locale, plan.ByRoute(pages)), byFolder)...)
	}
	return ordered
}

func (v *vitePressSite) themeSetting(locale, key string) jsconfig.Value {
	for _, config := range []jsconfig.Value{v.localConfig(locale), v.Options.Get("locales", cmp.Or(locale, "root"))} {
		if setting := config.Get("themeConfig", key); !setting.Missing() && !setting.Unknown() {
			return setting
		}
	}
	return v.Options.Field("themeConfig").Get(key)
}

func (v *vitePressSite) sidebars(locale string, routes map[string]*plan.Doc) []plan.NavItem {
	sidebar := v.themeSetting(locale, "sidebar")
	nav := v.sidebarItems(sidebar, "", routes, 0)
	labels := v.sidebarLabels(locale, sidebar)
	for folder, one := range sidebar.Fields() {
		items := v.sidebarItems(one, "", routes, 0)
		if one.IsObject() {
			items = v.sidebarItems(one.Get("items"), one.Get("base").Or(""), routes, 0)
		}
		label := labels[folder]
		for i := range items {
			if len(items[i].Items) > 0 && strings.EqualFold(items[i].Label, label) {
				items[i].Label = ""
			}
		}
		nav = append(nav, plan.NavItem{Label: label, Items: items})
	}
	return nav
}

// sidebarLabels names the sidebar of each folder by the first menu entry that leads into the folder.
func (v *vitePressSite) sidebarLabels(locale string, sidebar jsconfig.Value) map[string]string {
	labels := map[string]string{}
	var folders prefix.Index[string]
	for folder := range sidebar.Fields() {
		route := plan.RouteKey(folder)
		labels[folder] = plan.Humanize(strings.TrimPrefix(path.Base("/"+strings.TrimPrefix(route, "/"+locale)), "/"))
		folders.Add(route+"/", folder)
	}
	var menu []jsconfig.Value
	for _, entry := range v.Budget.Items(v.themeSetting(locale, "nav"), 0) {
		menu = append(append(menu, entry), v.Budget.Items(entry.Get("items"), 1)...)
	}
	for _, entry := range slices.Backward(menu) {
		for _, folder := range folders.Find(plan.RouteKey(entry.Get("link").Or("")) + "/") {
			if labels[folder] != "" {
				labels[folder] = entry.Get("text").Or(labels[folder])
			}
		}
	}
	return labels
}

func (v *vitePressSite) sidebarItems(list jsconfig.Value, base string, routes map[string]*plan.Doc, depth int) []plan.NavItem {
	var nav []plan.NavItem
	for _, entry := range v.Budget.Items(list, depth) {
		base := entry.Get("base").Or(base)
		item := plan.NavItem{Label: component.PlainText(entry.Get("text").Or("")), Items: v.sidebarItems(entry.Get("items"), base, routes, depth+1)}
		if link, ok := entry.Get("link").Text(); ok {
			item.Doc = routes[plan.RouteKey(strings.ReplaceAll(base+link, "//", "/"))]
		}
		nav = append(nav, item)
	}
	return nav
}

func (v *vitePressSite) Expand(doc *plan.Doc, body *source.Text) *source.Text {
	route, _ := doc.Data.(dynamicRoute)
	page := v.Page(doc)
	body = v.attributes(vitepress.Prepare(body, page.Includer, v.sources, route.content))
	if doc.Front.Get("layout").String() == "home" {
		body = scripted.WithHero(body, doc.Front)
	}
	page.Slug = v.Rules.Slug
	return vitepress.Fences(page.Convert(body, component.Vue, map[string]any{"$frontmatter": doc.Front, "$params": route.params}))
}

func byFolder(docs []*plan.Doc) []plan.NavItem { return plan.FolderNav(docs, nil) }
