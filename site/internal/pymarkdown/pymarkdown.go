// Package pymarkdown turns the markdown of MkDocs, which is Python-Markdown with its extensions and
// with plugins that rewrite pages, into CommonMark. Syntax counts only where its extension is on.
package pymarkdown

import (
	"regexp"
	"sync"

	"docgen/internal/diag"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// Site is what a site's config says about its markdown.
type Site struct {
	Project  *project.Project
	Includes *markup.Includes
	Report   func(diag.Finding)

	ConfigFile, Dir, DocsDir string // absolute; Dir is where MkDocs runs
	// Extensions and Plugins hold the options of those that are on, by name.
	Extensions, Plugins map[string]project.Value
	// Variables are what the macros plugin offers to pages.
	Variables project.Value
	Hooks     bool // the site runs Python of its own on each page

	directiveOnce sync.Once
	directive     *regexp.Regexp
}

// page is the state of one conversion.
type page struct {
	*Site
	path     string
	front    project.Value
	includer *markup.Includer
}

// Convert returns the body of the page in the file at path as CommonMark.
func (s *Site) Convert(path string, front project.Value, body *source.Text) *source.Text {
	p := &page{s, path, front, s.Includes.Page(path)}
	// Plugins come before extensions, and preprocessors before blocks, as in MkDocs.
	for _, step := range []func(*source.Text) *source.Text{
		p.includeMarkdown, p.macros, p.shortcodes,
		p.includeFiles, p.snippets, p.critic, p.abbreviations,
		p.blocks,
	} {
		body = step(body)
	}
	return body
}

func (s *Site) on(extension string) bool {
	_, ok := s.Extensions[extension]
	return ok
}

func (s *Site) hasPlugin(name string) bool {
	_, ok := s.Plugins[name]
	return ok
}

func (s *Site) configPos(v project.Value) diag.Pos { return s.Project.Pos(s.ConfigFile, v.Line) }
