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
	"docgen/site/internal/project"
	"docgen/site/internal/source"
	"docgen/site/internal/vitepress"
)

type vitePress struct {
	*scripted
	sources    string
	exclude    []string
	rewrites   []vitepress.Rewrite
	rewrite    jsconfig.Value // a function, in place of rewrites
	cleanURLs  bool
	budget     sidebarBudget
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
	return cmp.Or(findScript(p, folder, "config", "config/index"), folder)
}

func openVitePress(env Env) (Dialect, error) {
	s, err := openScripted(env)
	if err != nil {
		return nil, err
	}
	const maxExtends = 8
	for base, n := s.config, 0; base.IsObject() && !base.field("extends").Missing() && n < maxExtends; n++ {
		if s.config.Value, base.Value = s.reader.Extend(s.config.Value, base.field("extends")); base.Unknown() {
			s.cannotTell("extends")
		}
	}
	v := &vitePress{scripted: s}
	v.sources = cmp.Or(env.Settings.Source, s.folder(s.needPath(env.Settings.Source != "", s.config, "srcDir", ".")))
	for _, glob := range s.needGlobs(s.config, "srcExclude") {
		v.exclude = append(v.exclude, strings.TrimPrefix(glob, filepath.ToSlash(v.sources)+"/"))
	}
	v.cleanURLs = s.config.field("cleanUrls").Is(true)
	v.readRewrites()
	attrs := s.config.Get("markdown", "attrs")
	v.attributes = vitepress.Delimiters(attrs.Get("leftDelimiter").Or(attrs.Get("left").Or("{")), attrs.Get("rightDelimiter").Or(attrs.Get("right").Or("}")))
	root := s.config.Get("locales", "root")
	s.site = Site{
		Name:    root.Get("title").Or(s.config.field("title").Or("")),
		Summary: root.Get("description").Or(s.config.field("description").Or(v.localConfig("").Get("description").Or(""))),
		BaseURL: joinBase(s.config.Get("sitemap", "hostname").Or(""), s.needPath(env.Settings.BaseURL != "", s.config, "base", "")),
		Roots: []Root{{Dir: v.sources, Extensions: []string{".md"}, Skip: func(rel string, isDir bool) bool {
			return isDir && (rel == "public" || path.Base(rel) == "dist")
		}}},
		Assets:        []string{filepath.Join(v.sources, "public")},
		LinksOmitBase: true,
		Slug:          v.slugger(),
	}
	return v, s.settled()
}

// slugger returns the site's own rule for anchors, as far as that can be worked out.
func (v *vitePress) slugger() func(string) string {
	own := v.config.Get("markdown", "anchor", "slugify")
	if !own.IsFunction() {
		return vitepress.Slug
	}
	var oneAtATime sync.Mutex
	return func(heading string) string {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		return v.reader.Call(own, heading).Or(vitepress.Slug(heading))
	}
}

func (v *vitePress) readRewrites() {
	v.rewrite = v.need(v.config, "rewrites")
	for from, to := range v.rewrite.Fields() {
		rule, ok := vitepress.NewRewrite(from, to.Or(""))
		if !ok {
			v.cannotTell("rewrites")
		}
		v.rewrites = append(v.rewrites, rule)
	}
}

// localConfig returns the config file that a folder of pages may have beside them.
func (v *vitePress) localConfig(folder string) jsconfig.Value {
	file := findScript(v.Project, filepath.Join(v.sources, folder), "config")
	if file == "" {
		return jsconfig.Value{}
	}
	return v.reader.Export(file, "default")
}

func (v *vitePress) Arrange(files []*Doc) ([]*Doc, error) {
	var docs []*Doc
	for _, doc := range files {
		if matchesGlobs(v.exclude, doc.Rel, true) {
			doc.Hide(Excluded)
		}
		docs = append(docs, v.routesOf(doc)...)
	}
	for _, doc := range docs {
		v.place(doc)
	}
	return v.order(docs), v.settled()
}

// routesOf returns the pages that a file makes: itself, or one for each set of its parameters.
func (v *vitePress) routesOf(doc *Doc) []*Doc {
	if doc.Hidden != "" || !vitepress.IsDynamic(doc.Rel) {
		return []*Doc{doc}
	}
	loader := findScript(v.Project, filepath.Dir(doc.Path), path.Base(doc.Stem())+".paths")
	paths := v.reader.Export(loader, "default").Get("paths")
	if paths.IsFunction() {
		paths = v.reader.Call(paths)
	}
	var docs []*Doc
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
		return []*Doc{doc}
	}
	return docs
}

func (v *vitePress) place(doc *Doc) {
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
	for _, tag := range doc.Front.Get("head").List() {
		if slices.ContainsFunc(tag.List(), saysNoindex) {
			doc.Hide(NoIndex)
		}
	}
	if doc.Front.Get("layout").String() == "home" {
		describeByHero(doc)
		doc.Title = cmp.Or(doc.Title, component.PlainText(doc.Front.Get("hero").First("name", "text").String()))
	}
}

func (v *vitePress) rewritten(rel string) string {
	if v.rewrite.IsFunction() {
		to := v.reader.Call(v.rewrite, rel)
		if to.Unknown() {
			v.cannotTell("rewrites")
		}
		return cmp.Or(to.Or(""), rel)
	}
	for _, rule := range v.rewrites {
		if to, ok := rule.Apply(rel); ok {
			return to
		}
	}
	return rel
}

// order sorts the pages into their languages, and those of each by its sidebars.
func (v *vitePress) order(docs []*Doc) []*Doc {
	locales := v.config.field("locales")
	byLocale := map[string][]*Doc{}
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
	var ordered []*Doc
	for _, locale := range slices.Sorted(maps.Keys(byLocale)) {
		pages := byLocale[locale]
		ordered = append(ordered, orderWithRest(pages, v.sidebars(locale, byRoute(pages)), byFolder)...)
	}
	return ordered
}

func (v *vitePress) themeSetting(locale, key string) jsconfig.Value {
	for _, config := range []jsconfig.Value{v.localConfig(locale), v.config.Get("locales", cmp.Or(locale, "root"))} {
		if setting := config.Get("themeConfig", key); !setting.Missing() && !setting.Unknown() {
			return setting
		}
	}
	return v.config.field("themeConfig").Get(key)
}

func (v *vitePress) sidebars(locale string, routes map[string]*Doc) []NavItem {
	sidebar := v.themeSetting(locale, "sidebar")
	nav := v.sidebarItems(sidebar, "", routes, 0)
	var menu []jsconfig.Value
	for _, entry := range v.budget.items(v.themeSetting(locale, "nav"), 0) {
		menu = append(append(menu, entry), v.budget.items(entry.Get("items"), 1)...)
	}
	for folder, one := range sidebar.Fields() {
		items := v.sidebarItems(one, "", routes, 0)
		if one.IsObject() {
			items = v.sidebarItems(one.Get("items"), one.Get("base").Or(""), routes, 0)
		}
		label := Humanize(strings.TrimPrefix(path.Base("/"+strings.TrimPrefix(routeKey(folder), "/"+locale)), "/"))
		for _, entry := range slices.Backward(menu) {
			if label != "" && strings.HasPrefix(routeKey(entry.Get("link").Or(""))+"/", routeKey(folder)+"/") {
				label = entry.Get("text").Or(label)
			}
		}
		for i := range items {
			if len(items[i].Items) > 0 && strings.EqualFold(items[i].Label, label) {
				items[i].Label = ""
			}
		}
		nav = append(nav, NavItem{Label: label, Items: items})
	}
	return nav
}

func (v *vitePress) sidebarItems(list jsconfig.Value, base string, routes map[string]*Doc, depth int) []NavItem {
	var nav []NavItem
	for _, entry := range v.budget.items(list, depth) {
		base := entry.Get("base").Or(base)
		item := NavItem{Label: component.PlainText(entry.Get("text").Or("")), Items: v.sidebarItems(entry.Get("items"), base, routes, depth+1)}
		if link, ok := entry.Get("link").Text(); ok {
			item.Doc = routes[routeKey(strings.ReplaceAll(base+link, "//", "/"))]
		}
		nav = append(nav, item)
	}
	return nav
}

func (v *vitePress) Expand(doc *Doc, body *source.Text) *source.Text {
	route, _ := doc.Data.(dynamicRoute)
	page := v.page(doc)
	body = v.attributes(vitepress.Prepare(body, page.Includer, v.sources, route.content))
	if doc.Front.Get("layout").String() == "home" {
		body = withHero(body, doc.Front)
	}
	page.Slug = v.site.Slug
	return vitepress.Fences(page.Convert(body, component.Vue, map[string]any{"$frontmatter": doc.Front, "$params": route.params}))
}
