package site

import (
	"path"
	"path/filepath"
	"strings"

	"docgen/internal/suggest"
	"docgen/site/internal/project"
	"docgen/site/internal/urlpath"
)

func didYouMean(wrong string, names []string) string {
	return suggest.Question(suggest.Closest(wrong, names))
}

func (s *Site) fragmentsOf(page *entry) []string {
	names := s.anchorsOf(page).Names()
	for i := range names {
		names[i] = "#" + names[i]
	}
	return names
}

// anchorHint finds the anchor that a broken fragment may have meant.
func (s *Site) anchorHint(page *entry, fragment string) func() string {
	wrong := "#" + fragment
	return func() string { return suggest.Question(s.targets().fragments.Correct(page, wrong)) }
}

// pageHint finds the published page that a broken link may have meant.
func (s *Site) pageHint(from *entry, written, route string) func() string {
	written = strings.Clone(written) // or it would keep its page in memory
	return func() string { return suggest.Question(s.rightLink(from, written, route)) }
}

// rightLink is in the broken link's own style, a file or an address, or "".
func (s *Site) rightLink(from *entry, written, route string) string {
	ext := path.Ext(written)
	if ext != "" && ext != ".html" && !project.IsMarkdown(written) && len(ext) <= len(".jpeg") {
		return "" // an image or a download
	}
	asFile := s.rules.Unrendered || project.IsMarkdown(written) && written[0] != '/'
	var to *entry
	if asFile {
		to = s.targets().fileNames().nearest(urlpath.FileKey(path.Join(path.Dir(s.sourceName(from.Path)), written)))
	} else {
		to = s.targets().routeNames().nearest(urlpath.Key(route))
	}
	if to == nil {
		return ""
	}
	if rel, err := filepath.Rel(filepath.Dir(from.Path), to.Path); asFile && err == nil {
		return filepath.ToSlash(rel)
	}
	if s.rules.LinksOmitBase {
		return "/" + to.Route
	}
	return strings.TrimSuffix(s.base.paths[0], "/") + "/" + to.Route
}

// pageNames holds one name of each published page, to compare broken links with.
type pageNames struct {
	pages   map[string]*entry
	speller *suggest.Speller[string] // by folder
}

// anyFolder is no result of path.Dir.
const anyFolder = ""

func namePages(pages []*entry, name func(*entry) string) *pageNames {
	named, byFolder := map[string]*entry{}, map[string][]string{}
	for _, e := range pages {
		if key := name(e); named[key] == nil && key != "" {
			named[key] = e
			for _, folder := range [...]string{path.Dir(key), anyFolder} {
				byFolder[folder] = append(byFolder[folder], key)
			}
		}
	}
	return &pageNames{named, suggest.NewSpeller(func(folder string) []string { return byFolder[folder] })}
}

// nearest looks in the folder that the link names, and only then everywhere.
func (n *pageNames) nearest(wrong string) *entry {
	if page := n.pages[n.speller.Correct(path.Dir(wrong), wrong)]; page != nil {
		return page
	}
	return n.pages[n.speller.Correct(anyFolder, wrong)]
}
