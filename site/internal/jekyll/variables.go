package jekyll

import (
	"bytes"
	"encoding/csv"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"docgen/site/internal/liquid"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
)

// liquidValue converts front matter, config or data. A decimal stays text and so keeps its spelling.
func liquidValue(v project.Value) any {
	switch v.Kind {
	case project.Map:
		fields := map[string]any{}
		for name, item := range v.Entries() {
			fields[name] = liquidValue(item)
		}
		return fields
	case project.List:
		return convert(v.List(), liquidValue)
	case project.Scalar:
		text := v.String()
		if n, err := strconv.Atoi(text); err == nil && strconv.Itoa(n) == text {
			return n
		}
		if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
			return v.True()
		}
		return text
	default:
		return nil
	}
}

func convert[T any](items []T, value func(T) any) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

func asValue(s string) any { return s }

const maxDataDepth = 16

// readData reads a data file, or a folder of them. What cannot be read is nil.
func (s *Site) readData(file string, depth int) any {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".yml", ".yaml", ".json":
		v, _ := s.project.ReadConfig(file)
		return liquidValue(v)
	case ".csv":
		return s.readTable(file, ',')
	case ".tsv":
		return s.readTable(file, '\t')
	}
	if depth > maxDataDepth || project.Resolve(file) != file && depth > 0 {
		return nil
	}
	file = project.Resolve(file)
	folder := map[string]any{}
	for _, name := range s.project.List(file) {
		folder[strings.ReplaceAll(strings.TrimSuffix(name, filepath.Ext(name)), " ", "_")] = s.readData(filepath.Join(file, name), depth+1)
	}
	return folder
}

func (s *Site) readTable(file string, separator rune) any {
	text, err := s.project.Read(file)
	if err != nil {
		return nil
	}
	reader := csv.NewReader(bytes.NewReader(text.Bytes))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	rows, err := reader.ReadAll()
	if err != nil || len(rows) == 0 {
		return nil
	}
	return convert(rows[1:], func(row []string) any {
		record := map[string]any{}
		for i, cell := range row[:min(len(row), len(rows[0]))] {
			record[rows[0][i]] = cell
		}
		return record
	})
}

// siteVariable is Liquid's site, which all pages share. It has no time, since equal input must give equal output.
type siteVariable struct {
	site   *Site
	fields sync.Map // those that exist, once worked out
}

func (v *siteVariable) Field(name string, _ liquid.Host) any {
	value, known := v.fields.Load(name)
	if !known {
		if value = v.field(name); value != nil {
			v.fields.Store(name, value)
		}
	}
	return value
}

func (v *siteVariable) field(name string) any {
	s := v.site
	switch name {
	case "data":
		return s.data()
	case "pages", "html_pages":
		return v.members("")
	case "documents":
		var all []any
		for _, label := range s.Collections() {
			all = append(all, v.members(label)...)
		}
		return all
	case "collections":
		return convert(slices.Sorted(slices.Values(s.Collections())), func(label string) any {
			own := project.ValueOf(map[string]any{"label": label})
			fields, _ := liquidValue(own.Over(s.collection(label).config)).(map[string]any)
			fields["docs"] = v.members(label)
			return fields
		})
	case "categories", "tags":
		groups := map[string]any{}
		for _, post := range s.Members("posts") {
			for _, term := range post.terms(name) {
				members, _ := groups[term].([]any)
				groups[term] = append(members, pageVariable{post})
			}
		}
		return groups
	}
	if s.collection(name) != nil {
		return v.members(name)
	}
	return s.variables[name]
}

func (v *siteVariable) members(label string) []any {
	return convert(v.site.Members(label), func(p *Page) any { return pageVariable{p} })
}

func (p *Page) terms(name string) []string {
	if name == "categories" {
		return p.categories
	}
	return append(p.Front.Get("tag").Strings(), words(p.Front.Get("tags"))...)
}

// pageVariable is Liquid's page, or an item of a list such as site.posts.
type pageVariable struct{ page *Page }

type pageField struct {
	page *Page
	name string
}

// Field is worked out for each page that asks, since content counts among that page's includes.
func (v pageVariable) Field(name string, asker liquid.Host) any {
	x, field := asker.(*expander), pageField{v.page, name}
	value, known := x.fields[field]
	if !known {
		value = x.fieldOf(v.page, name)
		x.fields[field] = value
	}
	return value
}

func (x *expander) fieldOf(p *Page, name string) any {
	switch {
	case name == "url":
		return p.url()
	case name == "path" || name == "relative_path":
		return x.site.ownPath(p)
	case name == "date" && !p.date.IsZero():
		return p.date
	case name == "categories" || name == "tags":
		return convert(p.terms(name), asValue)
	case p.Front.Get(name).Exists():
		return liquidValue(p.Front.Get(name))
	case name == "content":
		return x.contentOf(p)
	case name == "excerpt":
		excerpt, _, _ := strings.Cut(x.contentOf(p), x.site.setting("excerpt_separator", "\n\n"))
		return excerpt
	case name == "name":
		return path.Base(p.Rel)
	case name == "dir":
		dir, _ := path.Split(p.url())
		return dir
	case p.Collection == "":
		return nil
	}
	return map[string]any{"title": p.Title(), "slug": p.slug, "collection": p.Collection}[name]
}

func (x *expander) contentOf(p *Page) string {
	if p == x.page {
		return ""
	}
	text := x.includer.Read(markup.Include{
		At: x.site.project.Pos(x.page.File, 0), Name: p.Rel, Path: p.File, Expand: x.renderAs(p),
	})
	if text == nil {
		return ""
	}
	return strings.TrimSpace(string(text.Bytes))
}
