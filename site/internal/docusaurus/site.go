// Package docusaurus works out what Docusaurus publishes from a project and at which addresses, and
// holds the rules by which it reads file names and fences.
package docusaurus

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docgen/site/internal/jsconfig"
	"docgen/site/internal/plan"
	"docgen/site/internal/prefix"
	"docgen/site/internal/scripted"
)

// Site is a Docusaurus project.
type Site struct {
	*scripted.Base
	collections      []*collection
	byRoute          prefix.Index[*collection]
	routes           map[string]*plan.Doc
	redirects        []jsconfig.Value
	parseFrontMatter jsconfig.Value
	trailingSlash    jsconfig.Value
	PlainMarkdown    bool     // .md files are not MDX
	Marks            []string // the magic comments
}

// pageDetails is what is known of a page beyond its Doc.
type pageDetails struct {
	in       *collection
	id       string
	position float64
	date     string
	cards    []plan.NavItem // what a DocCardList in it shows
}

func pageData(doc *plan.Doc) *pageDetails { return doc.Data.(*pageDetails) }

// IsGenerated reports whether a page is that of a category, which has no file.
func IsGenerated(doc *plan.Doc) bool { return doc.Path == "" }

// Open reads the config.
func Open(env plan.Env) (*Site, error) {
	s, err := scripted.Open(env)
	if err != nil {
		return nil, err
	}
	d := &Site{Base: s, trailingSlash: s.Options.Field("trailingSlash")}
	markdown := s.Options.Section("markdown", s.Options.Get("markdown"))
	d.PlainMarkdown = markdown.Field("format").Or("mdx") != "mdx"
	d.parseFrontMatter = markdown.Field("parseFrontMatter")
	d.Marks = magicComments(s.Options.Get("themeConfig", "prism", "magicComments"))
	s.Rules = plan.Site{
		Name: s.Options.Field("title").Or(""), Summary: s.Options.Field("tagline").Or(""), LinksOmitBase: true,
		BaseURL: scripted.JoinBase(s.Options.Field("url").Reveal().Or(""), s.NeedPath(env.Settings.BaseURL != "", s.Options, "baseUrl", "")),
		Assets:  []string{s.Folder("static")}, Serves: d.serves, Unchecked: unchecked,
	}
	for _, folder := range s.Options.Field("staticDirectories").Strings() {
		s.Rules.Assets = append(s.Rules.Assets, s.Folder(folder))
	}
	d.readPlugins()
	d.addTranslations()
	roots := map[string]int{}
	for _, c := range d.collections {
		if _, known := roots[c.dir]; !known {
			roots[c.dir] = len(s.Rules.Roots)
			s.Rules.Roots = append(s.Rules.Roots, plan.Root{Dir: c.dir, Extensions: []string{".md", ".mdx"}})
		}
		c.root = roots[c.dir]
		d.byRoute.Add(c.routePrefix(), c)
	}
	return d, s.Settled()
}

// routePrefix is what the RouteKey of each address in the collection starts with, given a final slash.
func (c *collection) routePrefix() string { return plan.RouteKey(path.Join(c.locale, c.route)) + "/" }

// serves reports whether an address is that of a page written in React, or of a list of posts or tags.
func (d *Site) serves(route string) bool {
	route = plan.RouteKey(route) + "/"
	return slices.ContainsFunc(d.byRoute.Find(route), func(c *collection) bool {
		rest := strings.TrimPrefix(route, c.routePrefix())
		list, _, _ := strings.Cut(rest, "/")
		switch {
		case !d.Project.IsDir(c.dir):
			return false
		case c.plugin == pagesPlugin:
			return d.ServesScript(cmp.Or(c.original, c).dir, rest)
		case c.plugin == blogPlugin:
			return slices.Contains([]string{"", "tags", "archive", "authors", "page", "rss.xml", "atom.xml"}, list)
		}
		return list == "tags"
	})
}

// Arrange places the files of each collection, and adds the pages of categories.
func (d *Site) Arrange(files []*plan.Doc) ([]*plan.Doc, error) {
	byRoot := map[int][]*plan.Doc{}
	for _, file := range files {
		byRoot[file.Root] = append(byRoot[file.Root], file)
	}
	var ordered []*plan.Doc
	published := map[*plan.Doc]bool{}
	for _, c := range d.collections {
		c.byRel = map[string]*plan.Doc{}
		var docs []*plan.Doc
		for _, file := range byRoot[c.root] {
			if c.publishes(file.Rel) {
				doc := *file // two plugins may share a folder
				d.place(&doc, c)
				docs, c.byRel[doc.Rel], published[file] = append(docs, &doc), &doc, true
			}
		}
		ordered = append(ordered, d.order(docs, c)...)
	}
	written := plan.ByRoute(slices.DeleteFunc(slices.Clone(ordered), IsGenerated))
	ordered = slices.DeleteFunc(ordered, func(doc *plan.Doc) bool { return IsGenerated(doc) && written[plan.RouteKey(doc.Route)] != nil })
	d.routes = plan.ByRoute(ordered)
	d.addAliases(ordered)
	for _, file := range files {
		if !published[file] {
			if strings.Contains("/"+file.Rel, "/_") {
				file.Hide("partial")
			}
			file.Hide(plan.Excluded)
			ordered = append(ordered, file)
		}
	}
	return ordered, d.Settled()
}

const unchecked = "pathname://"

// RewriteLink follows "@site/", "pathname://", and a translation's links to untranslated pages.
func (d *Site) RewriteLink(from *plan.Doc, destination string) string {
	if address, ok := strings.CutPrefix(destination, unchecked); ok {
		return address
	}
	if file, ok := strings.CutPrefix(destination, "@site/"); ok {
		return d.LinkTo(from, d.Folder(file))
	}
	if strings.HasPrefix(destination, "../") {
		if link := d.LinkTo(from, filepath.Join(filepath.Dir(from.Path), destination)); link[0] == '/' {
			return link
		}
	}
	c := pageData(from).in
	if c.original == nil || strings.HasPrefix(destination, "//") {
		return destination
	}
	if strings.HasPrefix(destination, "/") && d.routes[plan.RouteKey(c.locale+destination)] != nil {
		return "/" + c.locale + destination
	}
	file, _, _ := strings.Cut(destination, "#")
	rel := path.Join(path.Dir(from.Rel), file)
	if untranslated := c.original.byRel[rel]; untranslated != nil && c.byRel[rel] == nil {
		return "/" + untranslated.Route + destination[len(file):]
	}
	return destination
}
