package jekyll

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"docgen/site/internal/project"
)

func (s *Site) readFilters() {
	included := s.Config.Get("include").Strings()
	for _, name := range included {
		s.include = append(s.include, newPattern(name))
	}
	for _, name := range append(s.Config.Get("exclude").Strings(), "gemfiles", "vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/") {
		if !slices.Contains(included, name) {
			s.exclude = append(s.exclude, newPattern(name))
		}
	}
}

// pattern is an entry of include or exclude. It matches what starts with it, and as a glob in
// which * crosses folders.
type pattern struct {
	prefix string
	glob   *regexp.Regexp // nil without wildcards
}

func newPattern(text string) pattern {
	p := pattern{prefix: strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/")}
	if strings.ContainsAny(text, "*?[") {
		p.glob, _ = regexp.Compile("^" + project.WildcardRegexp(p.prefix) + "$")
	}
	return p
}

func matchAny(patterns []pattern, rel string, isDir bool) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool {
		return p.prefix != "" && strings.HasPrefix(rel, p.prefix) || isDir && p.prefix == rel+"/" || p.glob != nil && p.glob.MatchString(rel)
	})
}

// Skips reports whether Jekyll passes over a file or folder below the source, given that it
// entered the folder above. Files that the config excludes are not skipped, so they can be counted.
func (s *Site) Skips(rel string, isDir bool) bool {
	name := path.Base(rel)
	switch {
	case isDir && filepath.Join(s.Source, rel) == filepath.Join(s.dir, s.setting("destination", "_site")):
		return true
	case s.included(rel, isDir):
		return false
	case isDir && matchAny(s.exclude, rel, true):
		return !s.leadsToIncluded(rel)
	case !strings.ContainsAny(name[:1], "_#~"):
		return false
	case !isDir:
		return true
	}
	label, isCollection := strings.CutPrefix(rel, s.collectionsDir+"_")
	return name != "_posts" && name != "_drafts" && rel+"/" != s.collectionsDir &&
		(!isCollection || s.collection(label) == nil) && !s.leadsToIncluded(rel)
}

func (s *Site) included(rel string, isDir bool) bool {
	return matchAny(s.include, rel, isDir) || matchAny(s.include, path.Base(rel), isDir)
}

func (s *Site) leadsToIncluded(dir string) bool {
	return slices.ContainsFunc(s.include, func(p pattern) bool { return strings.HasPrefix(p.prefix, dir+"/") })
}

// excludes reports whether the config leaves a file out, by its name or that of a folder above it.
func (s *Site) excludes(p *Page) bool {
	if matchAny(s.include, p.Rel, false) {
		return false
	}
	for rel := p.Rel; rel != "."; rel = path.Dir(rel) {
		isDir := rel != p.Rel
		special := p.Collection == "" && strings.HasPrefix(path.Base(rel), "_")
		if (special || matchAny(s.exclude, rel, isDir)) && !s.included(rel, isDir) {
			return true
		}
	}
	return p.Collection != "" && matchAny(s.exclude, p.within, false)
}
