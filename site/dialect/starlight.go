package dialect

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docgen/site/internal/clean"
	"docgen/site/internal/component"
	"docgen/site/internal/jsconfig"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

type starlight struct {
	*scripted
	theme      options // of the Starlight integration
	patterns   []string
	generateID jsconfig.Value
	ending     string // of each address: "/", ".html" or nothing
	budget     sidebarBudget
}

// astroPages is the root of the pages that Astro routes by itself, after that of the docs.
const astroPages = 1

func detectStarlight(p *project.Project, dir string) string {
	config := findScript(p, dir, "astro.config")
	if config == "" {
		return ""
	}
	for _, file := range []string{config, filepath.Join(dir, "package.json")} {
		if text, err := p.Read(file); err == nil && bytes.Contains(text.Bytes, []byte("@astrojs/starlight")) {
			return config
		}
	}
	if p.IsDir(filepath.Join(dir, "src", "content", "docs")) {
		return config
	}
	return ""
}

func openStarlight(env Env) (Dialect, error) {
	s, err := openScripted(env)
	if err != nil {
		return nil, err
	}
	l := &starlight{scripted: s, theme: options{given: s.config.given}, ending: "/"}
	for _, integration := range s.config.Get("integrations").Items() {
		if module, argument := integration.PackageCall(); module == "@astrojs/starlight" {
			l.theme.Value = argument
		}
	}
	if s.config.field("trailingSlash").Or("") == "never" {
		l.ending = ""
	} else if s.config.field("build").Get("format").Or("") == "file" {
		l.ending = ".html"
	}
	sources := s.folder(s.needPath(env.Settings.Source != "", s.config, "srcDir", "src"))
	title := l.theme.field("title")
	s.site = Site{
		Name:    title.Or(title.Get(l.language(l.defaultLocale())).Or("")),
		Summary: l.theme.field("description").Or(""),
		BaseURL: joinBase(s.config.field("site").Or(""), s.needPath(env.Settings.BaseURL != "", s.config, "base", "")),
		Roots: []Root{
			{Dir: cmp.Or(env.Settings.Source, l.readCollection(sources)), Extensions: []string{".md", ".mdx", ".mdoc"}},
			{Dir: filepath.Join(sources, "pages")},
		},
		Assets: []string{s.folder(s.config.field("publicDir").Or("public"))},
		Serves: func(route string) bool { return s.servesScript(filepath.Join(sources, "pages"), route) },
	}
	return l, s.settled()
}

// readCollection reads how the docs are loaded, and returns their folder.
func (l *starlight) readCollection(sources string) string {
	file := findScript(l.Project, sources, "content.config", "content/config")
	_, collection := l.reader.Export(file, "collections").Get("docs").PackageCall()
	module, settings := collection.Get("loader").PackageCall()
	loader, folder := options{given: l.config.given}, filepath.Join(sources, "content", "docs")
	l.patterns = []string{"**/[^_]*"}
	switch module {
	case "@astrojs/starlight/loaders":
		loader.Value = settings
	case "astro/loaders":
		loader.Value = settings
		l.patterns = l.needGlobs(loader, "pattern", l.patterns...)
		folder = l.folder(settings.Get("base").Or(folder))
	default: // without a loader, a folder can be hidden as a file is
		l.patterns = append(l.patterns, "!**/_*/**")
	}
	l.generateID = l.need(loader, "generateId")
	return folder
}

func (l *starlight) defaultLocale() string { return l.theme.field("defaultLocale").Or("root") }

func (l *starlight) language(locale string) string {
	if locale == "root" {
		return l.theme.field("locales").Get(locale, "lang").Or("en")
	}
	return l.theme.field("locales").Get(locale, "lang").Or(locale)
}

func (l *starlight) Arrange(docs []*Doc) ([]*Doc, error) {
	byLocale := map[string][]*Doc{}
	for _, doc := range docs {
		l.place(doc)
		describeByHero(doc)
		locale := l.sortByLanguage(doc)
		byLocale[locale] = append(byLocale[locale], doc)
	}
	var ordered []*Doc
	for _, locale := range slices.Sorted(maps.Keys(byLocale)) {
		pages := byLocale[locale]
		sidebar := starlightSidebar{l, pages, byRoute(pages), locale}
		ordered = append(ordered, orderWithRest(pages, sidebar.items(l.theme.field("sidebar"), 0), sidebar.all)...)
	}
	routes := byRoute(docs)
	l.addFallbacks(byLocale[l.defaultLocale()], routes)
	for from, to := range l.config.field("redirects").Fields() {
		if destination := to.Or(to.Get("destination").Or("")); destination != "" {
			redirect(routes, from, destination)
		}
	}
	return ordered, l.settled()
}

func (l *starlight) place(doc *Doc) {
	route := doc.Stem()
	switch {
	case doc.Root != astroPages && matchesGlobs(l.patterns, doc.Rel, false):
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
	for _, tag := range doc.Front.Get("head").List() {
		if saysNoindex(tag.Get("attrs")) {
			doc.Hide(NoIndex)
		}
	}
}

func (l *starlight) slug(doc *Doc) string {
	if l.generateID.IsFunction() {
		id, ok := l.reader.Call(l.generateID, map[string]any{"entry": doc.Rel, "data": doc.Front}).Text()
		if !ok {
			l.cannotTell("generateId")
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
func (l *starlight) sortByLanguage(doc *Doc) string {
	locales := l.theme.field("locales")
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
func (l *starlight) addFallbacks(originals []*Doc, routes map[string]*Doc) {
	for locale := range l.theme.field("locales").Fields() {
		for _, doc := range originals {
			route := strings.TrimPrefix(routeKey(doc.Route)+"/", localeFolder(l.defaultLocale()))
			redirect(routes, localeFolder(locale)+route, doc.Route)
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
	*starlight
	docs   []*Doc
	routes map[string]*Doc
	locale string
}

func (s starlightSidebar) items(list jsconfig.Value, depth int) []NavItem {
	var nav []NavItem
	for _, entry := range s.budget.items(list, depth) {
		item := NavItem{Label: entry.Get("translations", s.language(s.locale)).Or(entry.Get("label").Or(""))}
		item.Items = s.items(entry.Get("items"), depth+1)
		if link := entry.Or(entry.Get("slug").Or(entry.Get("link").Or(""))); link != "" {
			item.Doc = s.routes[routeKey(localeFolder(s.locale)+strings.TrimPrefix(link, "/"))]
		}
		if directory, ok := entry.Get("autogenerate", "directory").Text(); ok {
			directory = strings.Trim(path.Clean("/"+directory), "/")
			item.Items = generatedSidebar(slices.DeleteFunc(slices.Clone(s.docs), func(doc *Doc) bool {
				return doc.Front.Get("sidebar", "hidden").True() || doc.Root == astroPages ||
					directory != "" && doc.Stem() != directory && !strings.HasPrefix(doc.Rel, directory+"/")
			}), directory)
		}
		nav = append(nav, item)
	}
	return nav
}

func (starlightSidebar) all(docs []*Doc) []NavItem { return generatedSidebar(docs, "") }

// generatedSidebar lists a folder by sidebar.order, which a subfolder takes from its first page, and then by name.
func generatedSidebar(docs []*Doc, folder string) []NavItem {
	here, below := splitFolder(docs, folder)
	var entries []positioned
	for _, doc := range here {
		name := strings.TrimSuffix(strings.ToLower("/"+path.Base(doc.Stem())), "/index")
		entries = append(entries, positioned{NavItem{Doc: doc}, name, sidebarOrder(doc)})
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		first := slices.MinFunc(below[name], func(a, b *Doc) int { return cmp.Compare(sidebarOrder(a), sidebarOrder(b)) })
		group := NavItem{Label: Humanize(name), Items: generatedSidebar(below[name], path.Join(folder, name))}
		entries = append(entries, positioned{group, "/" + strings.ToLower(name), sidebarOrder(first)})
	}
	return sortedItems(entries)
}

func sidebarOrder(doc *Doc) float64 {
	if order, ok := doc.Front.Get("sidebar", "order").Number(); ok && doc.Hidden == "" {
		return order
	}
	return unpositioned
}

func (l *starlight) Expand(doc *Doc, body *source.Text) *source.Text {
	syntax := component.Containers
	switch strings.ToLower(path.Ext(doc.Path)) {
	case ".mdx":
		syntax = component.MDX
	case ".mdoc":
		syntax = component.Markdoc
	}
	page := l.page(doc)
	page.Slug = clean.GitHubSlug
	return page.Convert(withHero(body, doc.Front), syntax, map[string]any{"frontmatter": doc.Front})
}

// RewriteLink follows the aliases of tsconfig.json, with which pages name images.
func (l *starlight) RewriteLink(from *Doc, destination string) string {
	if !strings.HasPrefix(destination, "~") && !strings.HasPrefix(destination, "@") {
		return destination
	}
	if file := l.reader.Fork().ImportPath(destination); file != "" {
		return l.linkTo(from, file)
	}
	return destination
}
