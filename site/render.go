package site

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docgen/internal/diag"
	"docgen/site/dialect"
	"docgen/site/internal/clean"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// render turns a page's file into the page.
func (s *Site) render(e *entry) (*Page, error) {
	text, doc, err := s.parse(e)
	if err != nil {
		return nil, err
	}
	e.file.body.Store(nil)
	s.noteDiagrams(text, doc)
	meta := s.meta(e, doc)
	links := linker{Site: s, from: e, text: text, anchors: doc.Anchors}
	return newPage(meta, doc.Write(meta.Title, links.resolve)), nil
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

// parse reads a page, expands its dialect's markup, and parses the result.
func (s *Site) parse(e *entry) (*source.Text, *clean.Document, error) {
	body, err := s.body(e)
	if err != nil {
		return nil, nil, err
	}
	text := s.dialect.Expand(e.Doc, body)
	doc, err := clean.Parse(text.Bytes, clean.Options{Slug: s.rules.Slug, RepeatMark: s.rules.RepeatMark})
	if limit, ok := errors.AsType[*clean.LimitError](err); ok {
		err = diag.List{{Pos: text.Pos(limit.Offset), Severity: diag.Error, Text: limit.Text, Fix: "simplify it, or exclude the page in docgen.yaml"}}
	}
	return text, doc, err
}

func (s *Site) body(e *entry) (*source.Text, error) {
	if body := e.file.body.Load(); body != nil {
		return body, nil
	}
	if e.Path == "" {
		return source.New("", "", nil), nil
	}
	read := s.project.ReadFound
	if !e.file.walked {
		read = s.project.Read
	}
	text, err := read(e.Path)
	if err != nil {
		return nil, err
	}
	front, body, err := s.splitFront(text)
	if err == nil && e.file.walked && dialect.Flagged(front) != e.file.flagged {
		err = s.project.Error(e.Path, 0, "the file changed during the build", "build again")
	}
	return body, err
}

func (s *Site) meta(e *entry, doc *clean.Document) Meta {
	m := Meta{
		ID: e.ID, Source: s.sourceName(e.Path), Title: clean.OneLine(e.Title), Description: clean.Unmarked(e.Description),
		URL: s.base.url + escapePath(e.Route), Category: e.Category, Group: e.Group, Variant: clean.OneLine(e.Variant),
	}
	if slices.ContainsFunc(m.Group, func(label string) bool { return label != clean.OneLine(label) }) {
		m.Group = slices.Clone(m.Group)
		for i, label := range m.Group {
			m.Group[i] = clean.OneLine(label)
		}
	}
	if m.Title == "" {
		m.Title = cmp.Or(doc.Title, clean.OneLine(e.NavTitle), doc.FirstHeading)
		if s.rules.Retitle != nil {
			m.Title = s.rules.Retitle(e.Doc, m.Title)
		}
	}
	if m.Title == "" {
		m.Title = titleFromID(e.ID)
	}
	if m.Description == "" {
		m.Description = doc.Description()
	}
	return m
}

// titleFromID names a page that has no title after its file or, for an index page, its folder.
func titleFromID(id string) string {
	dir, name := path.Split(id)
	if strings.EqualFold(name, "index") || name == "_index" || strings.EqualFold(name, "readme") {
		name = path.Base(cmp.Or(dir, "home"))
	}
	return cmp.Or(clean.OneLine(dialect.Humanize(name)), "Untitled")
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
		for range strings.Lines(cmp.Or(found.Source, "\n")) {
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
