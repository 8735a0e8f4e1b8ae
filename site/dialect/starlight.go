package dialect

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"docgen/site/internal/clean"
	"docgen/site/internal/component"
	"docgen/site/internal/jsconfig"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/scripted"
	"docgen/site/internal/source"
)

type starlightSite struct {
	*scripted.Base
	theme      scripted.Options // of the Starlight integration
	patterns   *scripted.Globs
	generateID jsconfig.Value
	ending     string // of each address: "/", ".html" or nothing
}

// astroPages is the root of the pages that Astro routes by itself, after that of the docs.
const astroPages = 1

func detectStarlight(p *project.Project, dir string) string {
	config := scripted.Find(p, dir, "astro.config")
	if config == "" || p.IsDir(filepath.Join(dir, "src", "content", "docs")) {
		return config
	}
	for _, file := range []string{config, filepath.Join(dir, "package.json")} {
		if text, err := p.Read(file); err == nil && bytes.Contains(text.Bytes, []byte("@astrojs/starlight")) {
			return config
		}
	}
	return ""
}

func openStarlight(env plan.Env) (Dialect, error) {
	s, err := scripted.Open(env)
	if err != nil {
		return nil, err
	}
	l := &starlightSite{Base: s, theme: scripted.Options{Given: s.Options.Given}, ending: "/"}
	for _, integration := range s.Options.Get("integrations").Items() {
		if module, argument := integration.PackageCall(); module == "@astrojs/starlight" {
			l.theme.Value = argument
		}
	}
	if s.Options.Field("trailingSlash").Or("") == "never" {
		l.ending = ""
	} else if s.Options.Field("build").Get("format").Or("") == "file" {
		l.ending = ".html"
	}
	sources := s.Folder(s.NeedPath(env.Settings.Source != "", s.Options, "srcDir", "src"))
	title := l.theme.Field("title")
	s.Rules = plan.Site{
		Name:    title.Or(title.Get(l.language(l.defaultLocale())).Or("")),
		Summary: l.theme.Field("description").Or(""),
		BaseURL: scripted.JoinBase(s.Options.Field("site").Reveal().Or(""), s.NeedPath(env.Settings.BaseURL != "", s.Options, "base", "")),
		Roots: []plan.Root{
			{Dir: cmp.Or(env.Settings.Source, l.readCollection(sources)), Extensions: []string{".md", ".mdx", ".mdoc"}},
			{Dir: filepath.Join(sources, "pages")},
		},
		Assets: []string{s.Folder(s.Options.Field("publicDir").Or("public"))},
		Slug:   l.slugger(),
		Serves: func(route string) bool { return s.ServesScript(filepath.Join(sources, "pages"), route) },
	}
	return l, s.Settled()
}

// slugger returns the rule for anchors. Before version 6, Astro took a final hyphen off them.
func (l *starlightSite) slugger() func(string) string {
	manifest := l.Reader.Export(l.Folder("package.json"), "default")
	version := manifest.Get("dependencies", "astro").Or(manifest.Get("devDependencies", "astro").Or(""))
	major, _, _ := strings.Cut(strings.TrimLeft(version, "^~"), ".")
	if n, err := strconv.Atoi(major); err != nil || n >= 6 || l.Options.Field("experimental").Get("headingIdCompat").Is(true) {
		return clean.GitHubSlug
	}
	return func(heading string) string { return strings.TrimSuffix(clean.GitHubSlug(heading), "-") }
}

// readCollection reads how the docs are loaded, and returns their folder.
func (l *starlightSite) readCollection(sources string) string {
	file := scripted.Find(l.Project, sources, "content.config", "content/config")
	_, collection := l.Reader.Export(file, "collections").Get("docs").PackageCall()
	module, settings := collection.Get("loader").PackageCall()
	loader, folder := scripted.Options{Given: l.Options.Given}, filepath.Join(sources, "content", "docs")
	patterns := []string{"**/[^_]*"}
	switch module {
	case "@astrojs/starlight/loaders":
		loader.Value = settings
	case "astro/loaders":
		loader.Value = settings
		patterns = l.NeedGlobs(loader, "pattern", patterns...)
		folder = l.Folder(settings.Get("base").Or(folder))
	default: // without a loader, a folder can be hidden as a file is
		patterns = append(patterns, "!**/_*/**")
	}
	l.patterns = scripted.NewGlobs(patterns)
	l.generateID = l.Need(loader, "generateId")
	return folder
}

func (l *starlightSite) defaultLocale() string { return l.theme.Field("defaultLocale").Or("root") }

func (l *starlightSite) language(locale string) string {
	if locale == "root" {
		return l.theme.Field("locales").Get(locale, "lang").Or("en")
	}
	return l.theme.Field("locales").Get(locale, "lang").Or(locale)
}

func (l *starlightSite) Arrange(docs []*plan.Doc) ([]*plan.Doc, error) {
	byLocale := map[string][]*plan.Doc{}
	for _, doc := range docs {
		l.place(doc)
		scripted.DescribeByHero(doc)
		locale := l.sortByLanguage(doc)
		byLocale[locale] = append(byLocale[locale], doc)
	}
	var ordered []*plan.Doc
	for _, locale := range slices.Sorted(maps.Keys(byLocale)) {
		pages := byLocale[locale]
		below := plan.ByFolder(pages, func(doc *plan.Doc) string { return "/" + doc.Stem() + "/" }) // a page is in the folder of its name too
		sidebar := starlightSidebar{l, below, plan.ByRoute(pages), locale}
		ordered = append(ordered, plan.OrderWithRest(pages, sidebar.items(l.theme.Field("sidebar"), 0), sidebar.all)...)
	}
	routes := plan.ByRoute(docs)
	l.addFallbacks(byLocale[l.defaultLocale()], routes)
	for from, to := range l.Options.Field("redirects").Fields() {
		if destination := to.Or(to.Get("destination").Or("")); destination != "" {
			plan.Redirect(routes, from, destination)
		}
	}
	return ordered, l.Settled()
}

func (l *starlightSite) place(doc *plan.Doc) {
	route := doc.Stem()
	switch {
	case doc.Root != astroPages && l.patterns.Match(doc.Rel, false):
		route = l.slug(doc)
	case doc.Root != astroPages || strings.Contains("/"+route, "/_") || strings.Contains(route, "["):
		doc.Hide("partial")
	}
	folder := path.Base(doc.Stem()) == "index" && !doc.Front.Get("slug").Exists()
	route = strings.TrimSuffix("/"+strings.Trim(route, "/"), "/index")
	if route == "" || route == "/" {
		doc.Place("", true)
	} else {
		doc.Place(route+l.ending, folder && l.ending != ".html")
	}
}

func (l *starlightSite) slug(doc *plan.Doc) string {
	if l.generateID.IsFunction() {
		id, ok := l.Reader.Call(l.generateID, map[string]any{"entry": doc.Rel, "data": doc.Front}).Text()
		if !ok {
			l.CannotTell("generateId")
		}
		return id
	}
	segments := strings.Split(doc.Stem(), "/")
	for i, segment := range segments {
		segments[i] = clean.GitHubSlug(segment)
	}
	return cmp.Or(doc.Front.Get("slug").String(), strings.Join(segments, "/"))
}

// sortByLanguage returns a page's key in the locales setting, and takes that folder off its path.
func (l *starlightSite) sortByLanguage(doc *plan.Doc) string {
	locales := l.theme.Field("locales")
	locale, _, _ := strings.Cut(strings.TrimSuffix(doc.Route, ".html"), "/")
	if !locales.Get(locale).IsObject() {
		locale = "root"
	} else if folder, rest, _ := strings.Cut(doc.Rel, "/"); strings.EqualFold(folder, locale) {
		doc.Rel = rest
	}
	if locale != l.defaultLocale() && locale != "root" {
		doc.Variant = locale
	}
	if doc.Stem() == "404" {
		doc.Hide("error page")
	}
	return locale
}

// addFallbacks leads the address of each missing translation to the page that is shown there.
func (l *starlightSite) addFallbacks(originals []*plan.Doc, routes map[string]*plan.Doc) {
	for locale := range l.theme.Field("locales").Fields() {
		for _, doc := range originals {
			route := strings.TrimPrefix(plan.RouteKey(doc.Route)+"/", localeFolder(l.defaultLocale()))
			plan.Redirect(routes, localeFolder(locale)+route, doc.Route)
		}
	}
}

func localeFolder(locale string) string {
	if locale == "root" {
		return "/"
	}
	return "/" + locale + "/"
}

// starlightSidebar makes the navigation of one language.
type starlightSidebar struct {
	*starlightSite
	below  map[string][]*plan.Doc
	routes map[string]*plan.Doc
	locale string
}

func (s starlightSidebar) items(list jsconfig.Value, depth int) []plan.NavItem {
	var nav []plan.NavItem
	for _, entry := range s.Budget.Items(list, depth) {
		item := plan.NavItem{Label: entry.Get("translations", s.language(s.locale)).Or(entry.Get("label").Or(""))}
		item.Items = s.items(entry.Get("items"), depth+1)
		if link := entry.Or(entry.Get("slug").Or(entry.Get("link").Or(""))); link != "" {
			item.Doc = s.routes[plan.RouteKey(localeFolder(s.locale)+strings.TrimPrefix(link, "/"))]
		}
		if directory, ok := entry.Get("autogenerate", "directory").Text(); ok {
			directory = path.Clean("/" + directory)
			item.Items = generatedSidebar(slices.DeleteFunc(slices.Clone(s.below[directory]), func(doc *plan.Doc) bool {
				return doc.Front.Get("sidebar", "hidden").True() || doc.Root == astroPages
			}), directory[1:])
		}
		nav = append(nav, item)
	}
	return nav
}

func (starlightSidebar) all(docs []*plan.Doc) []plan.NavItem { return generatedSidebar(docs, "") }

// generatedSidebar lists a folder by sidebar.order, which a subfolder takes from its first page, and then by name.
func generatedSidebar(docs []*plan.Doc, folder string) []plan.NavItem {
	here, below := plan.SplitFolder(docs, folder)
	var entries []plan.Positioned
	for _, doc := range here {
		name := strings.TrimSuffix(strings.ToLower("/"+path.Base(doc.Stem())), "/index")
		entries = append(entries, plan.Positioned{NavItem: plan.NavItem{Doc: doc}, Name: name, Position: sidebarOrder(doc)})
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		first := slices.MinFunc(below[name], func(a, b *plan.Doc) int { return cmp.Compare(sidebarOrder(a), sidebarOrder(b)) })
		group := plan.NavItem{Label: plan.Humanize(name), Items: generatedSidebar(below[name], path.Join(folder, name))}
		entries = append(entries, plan.Positioned{NavItem: group, Name: "/" + strings.ToLower(name), Position: sidebarOrder(first)})
	}
	return plan.SortedItems(entries)
}

func sidebarOrder(doc *plan.Doc) float64 {
	if order, ok := doc.Front.Get("sidebar", "order").Number(); ok && doc.Hidden == "" {
		return order
	}
	return plan.Unpositioned
}

func (l *starlightSite) Expand(doc *plan.Doc, body *source.Text) *source.Text {
	syntax := component.Containers
	switch strings.ToLower(path.Ext(doc.Path)) {
	case ".mdx":
		syntax = component.MDX
	case ".mdoc":
		syntax = component.Markdoc
	}
	page := l.Page(doc)
	page.Slug = l.Rules.Slug
	return page.Convert(scripted.WithHero(body, doc.Front), syntax, map[string]any{"frontmatter": doc.Front})
}

// RewriteLink follows the aliases of tsconfig.json, with which pages name images.
func (l *starlightSite) RewriteLink(from *plan.Doc, destination string) string {
	if !strings.HasPrefix(destination, "~") && !strings.HasPrefix(destination, "@") {
		return destination
	}
	if file := l.Reader.Fork().ImportPath(destination); file != "" {
		return l.LinkTo(from, file)
	}
	return destination
}
