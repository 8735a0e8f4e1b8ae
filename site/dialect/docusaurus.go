package dialect

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"docgen/site/internal/clean"
	"docgen/site/internal/component"
	"docgen/site/internal/docusaurus"
	"docgen/site/internal/jsconfig"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

type docusaurusSite struct {
	*scripted
	collections      []*collection
	routes           map[string]*Doc
	redirects        []jsconfig.Value
	parseFrontMatter jsconfig.Value
	trailingSlash    jsconfig.Value
	plainMarkdown    bool     // .md files are not MDX
	vouchedFor       sync.Map // addresses that pathname:// exempts from checking
	marks            []string
	budget           sidebarBudget
}

// docusaurusPage is what is known of a page beyond its Doc.
type docusaurusPage struct {
	in       *collection
	id       string
	position float64
	date     string
	cards    []NavItem // what a DocCardList in it shows
}

func pageData(doc *Doc) *docusaurusPage { return doc.Data.(*docusaurusPage) }

// isGenerated reports whether a page is that of a category, which has no file.
func isGenerated(doc *Doc) bool { return doc.Path == "" }

func detectDocusaurus(p *project.Project, dir string) string {
	return findScript(p, dir, "docusaurus.config")
}

func openDocusaurus(env Env) (Dialect, error) {
	s, err := openScripted(env)
	if err != nil {
		return nil, err
	}
	d := &docusaurusSite{scripted: s, trailingSlash: s.config.field("trailingSlash")}
	markdown := s.config.section("markdown", s.config.Get("markdown"))
	d.plainMarkdown = markdown.field("format").Or("mdx") != "mdx"
	d.parseFrontMatter = markdown.field("parseFrontMatter")
	d.marks = docusaurus.MagicComments(s.config.Get("themeConfig", "prism", "magicComments"))
	s.site = Site{
		Name: s.config.field("title").Or(""), Summary: s.config.field("tagline").Or(""), LinksOmitBase: true,
		BaseURL: joinBase(s.config.field("url").Or(""), s.needPath(env.Settings.BaseURL != "", s.config, "baseUrl", "")),
		Assets:  []string{s.folder("static")}, Serves: d.serves,
	}
	for _, folder := range s.config.field("staticDirectories").Strings() {
		s.site.Assets = append(s.site.Assets, s.folder(folder))
	}
	d.readPlugins()
	d.addTranslations()
	for _, c := range d.collections {
		if c.root = slices.IndexFunc(s.site.Roots, func(root Root) bool { return root.Dir == c.dir }); c.root < 0 {
			c.root = len(s.site.Roots)
			s.site.Roots = append(s.site.Roots, Root{Dir: c.dir, Extensions: []string{".md", ".mdx"}})
		}
	}
	return d, s.settled()
}

// serves reports whether an address is that of a page written in React, or of a list of posts or tags.
func (d *docusaurusSite) serves(route string) bool {
	_, vouched := d.vouchedFor.Load(routeKey(route))
	return vouched || slices.ContainsFunc(d.collections, func(c *collection) bool {
		rest, below := strings.CutPrefix(routeKey(route)+"/", routeKey(path.Join(c.locale, c.route))+"/")
		list, _, _ := strings.Cut(rest, "/")
		switch {
		case !below || !d.Project.IsDir(c.dir):
			return false
		case c.plugin == pagesPlugin:
			return d.servesScript(cmp.Or(c.original, c).dir, rest)
		case c.plugin == blogPlugin:
			return slices.Contains([]string{"", "tags", "archive", "authors", "page", "rss.xml", "atom.xml"}, list)
		}
		return list == "tags"
	})
}

func (d *docusaurusSite) Arrange(files []*Doc) ([]*Doc, error) {
	byRoot := map[int][]*Doc{}
	for _, file := range files {
		byRoot[file.Root] = append(byRoot[file.Root], file)
	}
	var ordered []*Doc
	published := map[*Doc]bool{}
	for _, c := range d.collections {
		c.byRel = map[string]*Doc{}
		var docs []*Doc
		for _, file := range byRoot[c.root] {
			if c.publishes(file.Rel) {
				doc := *file // two plugins may share a folder
				d.place(&doc, c)
				docs, c.byRel[doc.Rel], published[file] = append(docs, &doc), &doc, true
			}
		}
		ordered = append(ordered, d.order(docs, c)...)
	}
	written := byRoute(slices.DeleteFunc(slices.Clone(ordered), isGenerated))
	ordered = slices.DeleteFunc(ordered, func(doc *Doc) bool { return isGenerated(doc) && written[routeKey(doc.Route)] != nil })
	d.routes = byRoute(ordered)
	d.addAliases(ordered)
	for _, file := range files {
		if !published[file] {
			if strings.Contains("/"+file.Rel, "/_") {
				file.Hide("partial")
			}
			file.Hide(Excluded)
			ordered = append(ordered, file)
		}
	}
	return ordered, d.settled()
}

func (d *docusaurusSite) place(doc *Doc, c *collection) {
	data := &docusaurusPage{in: c}
	doc.Data = data
	d.transformFrontMatter(doc)
	slug := doc.Front.Get("slug").String()
	switch c.plugin {
	case docsPlugin:
		slug = d.docSlug(doc, slug)
	case blogPlugin:
		var byName string
		byName, data.date = docusaurus.BlogSlug(doc.Rel)
		if date, ok := doc.Front.Get("date").Time(); ok {
			data.date = date.UTC().Format("2006-01-02T15:04:05")
		}
		slug, doc.Category = cmp.Or(slug, byName), path.Base(cmp.Or(c.route, "blog"))
	default:
		if path.Base(doc.Stem()) == "index" {
			slug = cmp.Or(slug, path.Dir(doc.Rel)+"/")
		}
		slug = cmp.Or(slug, doc.Stem())
	}
	d.placeAt(doc, slug)
	if doc.Hidden == "" && d.asksNoindex(doc) {
		doc.Hide(NoIndex)
	}
}

// placeAt publishes a page at an address below that of its collection.
func (d *docusaurusSite) placeAt(doc *Doc, slug string) {
	c := pageData(doc).in
	doc.Variant = strings.Trim(c.locale+"/"+c.version, "/")
	route := "/" + c.locale + "/" + c.route + "/" + slug
	folder := strings.HasSuffix(route, "/")
	if d.trailingSlash.Is(true) {
		route += "/"
	} else if d.trailingSlash.Is(false) {
		route = strings.TrimRight(route, "/")
	}
	doc.Place(route, folder)
	if c.noindex {
		doc.Hide(NoIndex)
	}
}

// transformFrontMatter follows markdown.parseFrontMatter, which can hide and move pages.
func (d *docusaurusSite) transformFrontMatter(doc *Doc) {
	if !d.parseFrontMatter.IsFunction() {
		return
	}
	parsed := map[string]any{"frontMatter": map[string]any{}, "content": jsconfig.Unknown()}
	if doc.Front.Exists() {
		parsed["frontMatter"] = doc.Front
	}
	front := d.reader.Call(d.parseFrontMatter, map[string]any{
		"filePath": filepath.ToSlash(doc.Path), "fileContent": jsconfig.Unknown(), "defaultParseFrontMatter": func() any { return parsed },
	}).Get("frontMatter")
	changed := map[string]any{}
	for _, key := range []string{"draft", "unlisted", "slug", "id"} {
		if v := front.Get(key); v.Unknown() {
			d.cannotTell("markdown.parseFrontMatter")
		} else if text, ok := v.Text(); ok {
			changed[key] = text
		} else if v.Is(true) {
			doc.Hide(key)
		}
	}
	if doc.Front = project.ValueOf(changed).Over(doc.Front); doc.Hidden == Draft {
		d.includes.Withhold(doc.Path)
	}
}

func (d *docusaurusSite) asksNoindex(doc *Doc) bool {
	text, err := d.Project.ReadFound(doc.Path)
	return err == nil && docusaurus.AsksNoindex(text.Bytes)
}

// docSlug returns the address of a doc below that of its version, and notes its ID and position.
func (d *docusaurusSite) docSlug(doc *Doc, slug string) string {
	data := pageData(doc)
	segments := strings.Split(doc.Stem(), "/")
	name := segments[len(segments)-1]
	isIndex := isCategoryIndex(doc)
	data.position = unpositioned
	if !doc.Front.Get("parse_number_prefixes").False() {
		for i, segment := range segments {
			segments[i], data.position = d.numberPrefix(data.in, segment)
		}
		name = segments[len(segments)-1]
	}
	if position, ok := doc.Front.Get("sidebar_position").Number(); ok {
		data.position = position
	}
	folder := strings.Join(segments[:len(segments)-1], "/")
	name = cmp.Or(doc.Front.Get("id").String(), name)
	data.id = path.Join(folder, name)
	if first, _, _ := strings.Cut(folder, "/"); !doc.Front.Get("category").Exists() {
		doc.Category = cmp.Or(data.in.id, first)
	}
	switch {
	case strings.HasPrefix(slug, "/"):
		return slug
	case slug == "" && isIndex:
		return folder + "/"
	case strings.HasSuffix(slug, "/") || slug == "." || slug == "..":
		return path.Join("/", folder, slug) + "/"
	}
	return path.Join("/", folder, cmp.Or(slug, name))
}

func isCategoryIndex(doc *Doc) bool {
	name := strings.ToLower(path.Base(doc.Stem()))
	return name == "index" || name == "readme" || name == strings.ToLower(path.Base(path.Dir(doc.Rel)))
}

func (d *docusaurusSite) numberPrefix(c *collection, name string) (rest string, position float64) {
	number := ""
	switch {
	case c.prefixParser.Is(false):
		rest = name
	case c.prefixParser.IsFunction():
		parsed := d.reader.Call(c.prefixParser, name)
		if rest, number = parsed.Get("filename").Or(""), parsed.Get("numberPrefix").Or(""); rest == "" {
			d.cannotTell(c.options.name + "numberPrefixParser")
		}
	default:
		rest, number = docusaurus.CutNumberPrefix(name)
	}
	if position, ok := project.ValueOf(number).Number(); ok {
		return rest, position
	}
	return rest, unpositioned
}

// addAliases leads redirects, and the address of each missing translation, to the page shown there.
func (d *docusaurusSite) addAliases(docs []*Doc) {
	for _, locale := range d.locales() {
		for _, doc := range docs {
			if doc.Variant == pageData(doc).in.version {
				redirect(d.routes, locale+"/"+doc.Route, doc.Route)
			}
		}
	}
	for _, rule := range d.redirects {
		for _, from := range append(rule.Get("from").Strings(), rule.Get("from").Or("")) {
			if to, ok := rule.Get("to").Text(); ok {
				redirect(d.routes, from, to)
			}
		}
	}
}

func (d *docusaurusSite) Expand(doc *Doc, body *source.Text) *source.Text {
	if isGenerated(doc) {
		var out source.Builder
		out.WriteString(component.Escape(doc.Description) + "\n\n" + cardList(doc))
		return out.Text()
	}
	format := cmp.Or(doc.Front.Get("mdx", "format").String(), doc.Front.Get("format").String())
	syntax := component.MDX
	if format == "md" || format != "mdx" && d.plainMarkdown && strings.EqualFold(path.Ext(doc.Rel), ".md") {
		syntax = component.Containers
	}
	page := d.page(doc)
	page.Prepare, page.Slug = docusaurus.UnwrapMDX, clean.GitHubSlug
	page.Components = map[string]func() string{"DocCardList": func() string { return cardList(doc) }}
	names := map[string]any{"frontMatter": doc.Front, "contentTitle": doc.Title}
	return docusaurus.DropMagicComments(page.Convert(body, syntax, names), d.marks)
}

func (d *docusaurusSite) RewriteLink(from *Doc, destination string) string {
	if address, ok := strings.CutPrefix(destination, "pathname://"); ok {
		d.vouchedFor.Store(routeKey(address), true)
		return address
	}
	if file, ok := strings.CutPrefix(destination, "@site/"); ok {
		return d.linkTo(from, d.folder(file))
	}
	if strings.HasPrefix(destination, "../") {
		if link := d.linkTo(from, filepath.Join(filepath.Dir(from.Path), destination)); link[0] == '/' {
			return link
		}
	}
	c := pageData(from).in
	if c.original == nil || strings.HasPrefix(destination, "//") {
		return destination
	}
	if strings.HasPrefix(destination, "/") && d.routes[routeKey(c.locale+destination)] != nil {
		return "/" + c.locale + destination
	}
	file, _, _ := strings.Cut(destination, "#")
	rel := path.Join(path.Dir(from.Rel), file)
	if untranslated := c.original.byRel[rel]; untranslated != nil && c.byRel[rel] == nil {
		return "/" + untranslated.Route + destination[len(file):]
	}
	return destination
}
