package hugo

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"docgen/site/internal/project"
)

// Mount puts a folder, or a single file, into the content tree. Of two files at one place there,
// that of the earlier mount counts.
type Mount struct {
	Source string // absolute

	target    string   // below the content folder
	files     []string // a glob slice; empty admits all
	languages []*Language
	sites     project.Value
}

func (s *Site) readMounts() {
	s.addMounts(s.Dir, s.config.Get("module", "mounts"))
	if len(s.Mounts) == 0 {
		s.addContentDirs()
	}
	themesDir := project.Join(s.Dir, cmp.Or(s.config.Get("themesDir").String(), "themes"))
	for _, module := range slices.Concat(s.config.Get("module", "imports").List(), s.config.Get("theme").List()) {
		name := cmp.Or(module.Get("path").String(), module.String())
		dir := filepath.Join(s.Dir, "_vendor", name)
		if !s.project.IsDir(dir) {
			dir = filepath.Join(themesDir, name)
		}
		if name == "" || module.Get("disable").True() || !s.project.IsDir(dir) {
			continue
		}
		s.themes = append(s.themes, dir)
		if mounts := module.Get("mounts"); mounts.Exists() {
			s.addMounts(dir, mounts)
		} else if !module.Get("noMounts").True() {
			s.Mounts = append(s.Mounts, Mount{Source: filepath.Join(dir, "content"), languages: s.Languages[:1]})
		}
	}
}

func (s *Site) addContentDirs() {
	for _, l := range s.Languages {
		source := project.Join(s.Dir, cmp.Or(l.Config.Get("contentDir").String(), "content"))
		if !slices.ContainsFunc(s.Mounts, func(m Mount) bool { return m.Source == source }) {
			s.Mounts = append(s.Mounts, Mount{Source: source, languages: []*Language{l}})
		}
	}
}

func (s *Site) addMounts(dir string, mounts project.Value) {
	for _, mount := range mounts.List() {
		component, target, _ := strings.Cut(path.Clean("/" + mount.Get("target").String())[1:], "/")
		if component != "content" {
			continue
		}
		m := Mount{Source: project.Join(dir, mount.Get("source").String()), target: target, sites: mount.Get("sites")}
		m.files = filePatterns(mount)
		for _, l := range s.Languages {
			if matchSlice(languagePatterns(mount), l.Code) {
				m.languages = append(m.languages, l)
			}
		}
		if languagePatterns(mount) == nil {
			m.languages = s.Languages[:1]
		}
		s.Mounts = append(s.Mounts, m)
	}
}

// filePatterns gives a mount's files, excludeFiles and includeFiles as one glob slice.
func filePatterns(mount project.Value) []string {
	var patterns []string
	for _, pattern := range mount.Get("excludeFiles").Strings() {
		patterns = append(patterns, negation+pattern)
	}
	return slices.Concat(patterns, mount.Get("files").Strings(), mount.Get("includeFiles").Strings())
}

// languagePatterns gives the languages that a mount or a page matcher is limited to, or nil.
func languagePatterns(v project.Value) []string {
	return append(v.Get("lang").Strings(), v.Get("sites", "matrix", "languages").Strings()...)
}

// Reaches reports whether a mount of source takes in name. What lies in a dot folder needs its own mount.
func Reaches(source, name string) bool {
	return project.Within(source, name) && !strings.Contains(filepath.ToSlash(name[len(source):]), "/.")
}

// place returns where a file lies in the content tree, if the mount holds it.
func (m *Mount) place(file string) (string, bool) {
	if !Reaches(m.Source, file) {
		return "", false
	}
	return path.Join(m.target, project.Below(m.Source, file)), true
}

// admits applies the mount's filter to a file. A folder that it excludes takes its files with it.
func (m *Mount) admits(file string) bool {
	for dir := path.Dir(project.Below(m.Source, file)); dir != "."; dir = path.Dir(dir) {
		for _, pattern := range m.files {
			if excluded, ok := strings.CutPrefix(pattern, negation); ok && match(excluded, dir) {
				return false
			} else if !ok {
				break
			}
		}
	}
	return matchSlice(m.files, project.Below(m.Source, file))
}

// file returns the file at a place in the content tree, whether or not it is a page, or "".
func (s *Site) file(place string) string {
	place = path.Clean("/" + place)
	for _, m := range s.Mounts {
		target := path.Clean("/" + m.target)
		if !project.Within(target, place) {
			continue
		}
		if file := filepath.Join(m.Source, place[len(target):]); s.project.IsFile(file) {
			return file
		}
	}
	return ""
}

const negation = "! "

// matchSlice applies a glob slice: the first pattern that matches decides, and one that starts
// with the negation excludes. A slice that only excludes admits all else.
func matchSlice(patterns []string, name string) bool {
	onlyExcludes := true
	for _, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(pattern, negation)
		if match(pattern, name) {
			return !excludes
		}
		onlyExcludes = onlyExcludes && excludes
	}
	return onlyExcludes
}

var toDoublestar = strings.NewReplacer("{/", "{", ",/", ",", "/**/", "/**/", "**", "{?*,*/**/?*}")

// match applies one of Hugo's globs, in which ** crosses folders wherever it stands, and
// "a/**" does not match "a".
func match(pattern, name string) bool {
	matched, _ := doublestar.Match(plainGlob(pattern), globSubject(name))
	return matched
}

func plainGlob(pattern string) string {
	return strings.ToLower(toDoublestar.Replace(strings.TrimPrefix(pattern, "/")))
}

func globSubject(name string) string { return strings.ToLower(strings.TrimPrefix(name, "/")) }
