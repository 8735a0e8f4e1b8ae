package site

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"docgen/internal/diag"
	"docgen/internal/suggest"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
)

// excludes applies include and exclude to a file.
func (s *settings) excludes(file, rel string) bool {
	if s.include == nil && s.exclude == nil {
		return false
	}
	names := s.namesOf(file, rel)
	return slices.ContainsFunc(names, s.exclude.Match) || s.include != nil && !slices.ContainsFunc(names, s.include.Match)
}

// namesOf returns a file's paths as a pattern may spell them: from the folder of the pages, and from
// that of docgen.yaml.
func (s *settings) namesOf(file, rel string) []string {
	names := []string{norm.NFC.String(rel)}
	if rel, err := filepath.Rel(filepath.Dir(s.path), file); err == nil {
		names = append(names, norm.NFC.String(filepath.ToSlash(rel)))
	}
	return names
}

// excludeBelow applies each docgen.yaml among the pages to those below it, so that building the folder
// above does not publish what it hides.
func (s *Site) excludeBelow(files []string, docs []*plan.Doc) {
	if len(files) == 0 {
		return
	}
	below := plan.ByFolder(docs, func(doc *plan.Doc) string { return filepath.ToSlash(doc.Path) })
	for _, file := range files {
		nested, err := parseSettings(s.project, file)
		if err != nil {
			s.fail(err)
			continue
		}
		for _, doc := range below[path.Dir(filepath.ToSlash(file))] {
			if nested.excludes(doc.Path, doc.Rel) {
				doc.Hide(plan.Excluded)
			}
		}
	}
}

// reportMistypedExcludes warns of a pattern that matches no page but nearly names some. Any other
// may be there for files that this checkout lacks.
func (s *Site) reportMistypedExcludes(docs []*plan.Doc) {
	if s.settings.exclude == nil {
		return
	}
	var names []string
	for _, doc := range docs {
		names = append(names, s.settings.namesOf(doc.Path, doc.Rel)...)
	}
	used := map[string]bool{} // spares most patterns a search of their own
	for _, name := range names {
		if glob := s.settings.exclude.MatchedBy(name); glob != "" {
			used[glob] = true
		}
	}
	for i, glob := range s.settings.Exclude {
		if used[glob] || strings.HasPrefix(glob, "!") || slices.ContainsFunc(names, project.ParsePatterns(glob).Match) {
			continue
		}
		if fix := mendPattern(glob, names); fix != "" {
			s.report(diag.Finding{
				Pos:  s.project.Pos(s.settings.path, s.settings.excludeItems[i].Line),
				Text: fmt.Sprintf("exclude pattern %q matches no page", glob),
				Fix:  fix,
			})
		}
	}
}

// mendPattern says how glob would match some of the files, or returns "".
func mendPattern(glob string, files []string) string {
	matches := func(glob string) bool { return slices.ContainsFunc(files, project.ParsePatterns(glob).Match) }
	if parts := strings.Split(glob, ","); len(parts) > 1 && slices.ContainsFunc(parts, matches) {
		return "put a list in square brackets"
	}
	glob = strings.Trim(glob, "/")
	if _, below, _ := strings.Cut(glob, "/"); !strings.HasPrefix(below, "*") && matches("/"+below) {
		return suggest.Question(below)
	}
	known := map[string]bool{}
	for _, name := range files {
		for ; name != "." && !known[name]; name = path.Dir(name) {
			known[name] = true
		}
	}
	return didYouMean(glob, slices.Sorted(maps.Keys(known)))
}
