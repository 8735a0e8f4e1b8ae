package docusaurus

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"docgen/site/internal/jsconfig"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
)

func (d *Site) place(doc *plan.Doc, c *collection) {
	data := &pageDetails{in: c}
	doc.Data = data
	d.transformFrontMatter(doc)
	slug := doc.Front.Get("slug").String()
	switch c.plugin {
	case docsPlugin:
		slug = d.docSlug(doc, slug)
	case blogPlugin:
		var byName string
		byName, data.date = blogSlug(doc.Rel)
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
		doc.Hide(plan.NoIndex)
	}
}

// placeAt publishes a page at an address below that of its collection.
func (d *Site) placeAt(doc *plan.Doc, slug string) {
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
		doc.Hide(plan.NoIndex)
	}
}

// transformFrontMatter follows markdown.parseFrontMatter, which can hide and move pages.
func (d *Site) transformFrontMatter(doc *plan.Doc) {
	if !d.parseFrontMatter.IsFunction() {
		return
	}
	parsed := map[string]any{"frontMatter": map[string]any{}, "content": jsconfig.Unknown()}
	if doc.Front.Exists() {
		parsed["frontMatter"] = doc.Front
	}
	front := d.Reader.Call(d.parseFrontMatter, map[string]any{
		"filePath": filepath.ToSlash(doc.Path), "fileContent": jsconfig.Unknown(), "defaultParseFrontMatter": func() any { return parsed },
	}).Get("frontMatter")
	changed := map[string]any{}
	for _, key := range []string{"draft", "unlisted", "slug", "id"} {
		if v := front.Get(key); v.Unknown() {
			d.CannotTell("markdown.parseFrontMatter")
		} else if text, ok := v.Text(); ok {
			changed[key] = text
		} else if v.Is(true) {
			doc.Hide(key)
		}
	}
	doc.Front = project.ValueOf(changed).Over(doc.Front)
	if front.Get("draft").Is(true) {
		d.Includes.Withhold(doc.Path)
	}
}

func (d *Site) asksNoindex(doc *plan.Doc) bool {
	text, err := d.Project.ReadFound(doc.Path)
	return err == nil && hasNoindexTag(text.Bytes)
}

// docSlug returns the address of a doc below that of its version, and notes its ID and position.
func (d *Site) docSlug(doc *plan.Doc, slug string) string {
	data := pageData(doc)
	segments := strings.Split(doc.Stem(), "/")
	name := segments[len(segments)-1]
	isIndex := isCategoryIndex(doc)
	data.position = plan.Unpositioned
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

func isCategoryIndex(doc *plan.Doc) bool {
	name := strings.ToLower(path.Base(doc.Stem()))
	return name == "index" || name == "readme" || name == strings.ToLower(path.Base(path.Dir(doc.Rel)))
}

func (d *Site) numberPrefix(c *collection, name string) (rest string, position float64) {
	number := ""
	switch {
	case c.prefixParser.Is(false):
		rest = name
	case c.prefixParser.IsFunction():
		parsed := d.Reader.Call(c.prefixParser, name)
		if rest, number = parsed.Get("filename").Or(""), parsed.Get("numberPrefix").Or(""); rest == "" {
			d.CannotTell(c.options.Name + "numberPrefixParser")
		}
	default:
		rest, number = cutNumberPrefix(name)
	}
	if position, ok := project.ValueOf(number).Number(); ok {
		return rest, position
	}
	return rest, plan.Unpositioned
}

// addAliases leads redirects, and the address of each missing translation, to the page shown there.
func (d *Site) addAliases(docs []*plan.Doc) {
	for _, locale := range d.locales() {
		for _, doc := range docs {
			if doc.Variant == pageData(doc).in.version {
				plan.Redirect(d.routes, locale+"/"+doc.Route, doc.Route)
			}
		}
	}
	for _, rule := range d.redirects {
		for _, from := range append(rule.Get("from").Strings(), rule.Get("from").Or("")) {
			if to, ok := rule.Get("to").Text(); ok {
				plan.Redirect(d.routes, from, to)
			}
		}
	}
}
