package site

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docgen/site/internal/clean"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// render turns a page's file into the page.
func (s *Site) render(e *entry) (_ *Page, err error) {
	defer s.guard(e, &err)
	p, err := s.takeParsed(e)
	if err != nil {
		return nil, err
	}
	text, doc := p.text, p.doc
	s.noteDiagrams(text, doc)
	meta := s.meta(e, doc)
	links := linker{Site: s, from: e, text: text}
	return newPage(meta, doc.Write(meta.Title, links.resolve)), nil
}

// guard, when deferred, turns a panic into an error that names the page: a server that follows a
// folder must outlive whatever is typed into it.
func (s *Site) guard(e *entry, err *error) {
	if cause := recover(); cause != nil {
		*err = s.project.Error(e.Path, 0, fmt.Sprint("docgen failed on this page: ", cause), "report it, and exclude the page in docgen.yaml meanwhile")
	}
}

func newPage(meta Meta, cleaned clean.Page) *Page {
	page := &Page{Meta: meta, Text: cleaned.Text}
	page.Headings, page.Links = slices.Grow(page.Headings, len(cleaned.Headings)), slices.Grow(page.Links, len(cleaned.Links))
	for _, h := range cleaned.Headings {
		page.Headings = append(page.Headings, Heading(h))
	}
	for _, l := range cleaned.Links {
		page.Links = append(page.Links, Link(l))
	}
	return page
}

func (s *Site) meta(e *entry, doc *clean.Document) Meta {
	m := Meta{
		ID: e.ID, Source: s.sourceName(e.Path), Title: clean.OneLine(e.Title), Description: clean.Unmarked(e.Description),
		URL: cmp.Or(s.base.url+EscapePath(e.Route), "./"), Category: e.Category, Group: e.Group, Variant: clean.OneLine(e.Variant),
	}
	if slices.ContainsFunc(m.Group, func(label string) bool { return label != clean.OneLine(label) }) {
		m.Group = slices.Clone(m.Group)
		for i, label := range m.Group {
			m.Group[i] = clean.OneLine(label)
		}
	}
	if m.Title == "" {
		m.Title = cmp.Or(doc.Title, clean.OneLine(e.NavTitle), doc.FirstHeading)
		if e == s.home && doc.Title == "" {
			m.Title = cmp.Or(doc.Banner, m.Title)
		}
		if s.rules.Retitle != nil {
			m.Title = s.rules.Retitle(e.Doc, m.Title)
		}
	}
	if m.Title == "" {
		m.Title = titleFromID(e.ID)
	}
	if m.Description == "" {
		m.Description = doc.Description
	}
	return m
}

// titleFromID names a page that has no title after its file or, for an index page, its folder.
func titleFromID(id string) string {
	dir, name := path.Split(id)
	if plan.IsIndexName(name) {
		name = path.Base(cmp.Or(dir, "home"))
	}
	return cmp.Or(clean.OneLine(plan.Humanize(name)), "Untitled")
}

// sourceName returns a file's path from the folder that was asked for.
func (s *Site) sourceName(file string) string {
	if project.Within(s.dir, file) {
		return strings.ToValidUTF8(project.Below(s.dir, file), "\uFFFD")
	}
	rel, _ := filepath.Rel(s.dir, file) // "" for a page without a file
	return filepath.ToSlash(rel)
}

func (s *Site) noteDiagrams(text *source.Text, doc *clean.Document) {
	for _, found := range doc.Diagrams {
		d, at := Diagram{Source: found.Source}, found.Offset
		for range strings.Lines(found.Source) {
			line, _, _ := bytes.Cut(text.Bytes[at:], []byte("\n"))
			// By its last byte, since the indent of an included line comes from the including page.
			d.Lines = append(d.Lines, text.Pos(at+max(len(line)-1, 0)))
			at = min(at+len(line)+1, len(text.Bytes))
		}
		s.mu.Lock()
		s.diagrams = append(s.diagrams, d)
		s.mu.Unlock()
	}
}
