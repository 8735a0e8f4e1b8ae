package site

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"docgen/site/dialect"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
)

// usualFolders are where a repository keeps its site.
var usualFolders = []string{"website", "docs", "doc", "site", "www", "documentation", "book", "guide", "website/docs"}

// opened is a site's dialect, ready for use.
type opened struct {
	generator dialect.Generator
	dialect   dialect.Dialect
	rules     plan.Site
	project   *project.Project
	top       string // the folder of the config
}

func allGenerators() []dialect.Generator { return append(dialect.Generators(), dialect.Plain()) }

// open finds the site that s.dir belongs to, with its settings.
func (s *Site) open(o Options) error {
	above := foldersAbove(s.dir)
	var err error
	if s.settings, err = readSettings(above); err != nil {
		return err
	}
	if err := s.detect(above, o); err != nil {
		return err
	}
	s.base, err = chooseBase(cmp.Or(o.BaseURL, s.settings.BaseURL), s.rules.BaseURL)
	return err
}

// foldersAbove returns dir and the folders above it, up to the top of its git work tree.
func foldersAbove(dir string) []string {
	dirs := []string{dir}
	for top := project.WorkTree(dir); dir != top && filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// detect tries the folders where the config could be: at or above s.dir, in a repository's usual
// folders, and beside s.dir, where a website folder may point at it.
func (s *Site) detect(above []string, o Options) error {
	tops := slices.Clone(above)
	if inside := usualFoldersIn(s.dir); inside != nil && isRepositoryRoot(s.dir) {
		tops = slices.Insert(tops, 1, inside...)
	}
	certain := len(tops)
	outer := above[1:]
	if project.WorkTree(s.dir) == "" {
		outer = outer[:min(len(outer), 1)]
	}
	for _, dir := range outer {
		tops = append(tops, usualFoldersIn(dir)...)
	}
	for i, top := range tops {
		// A neighbour that cannot be read may have nothing to do with s.dir.
		if found, err := s.try(top, o); found && err == nil || err != nil && i < certain {
			return err
		}
	}
	fallback := dialect.Plain()
	for _, g := range dialect.Generators() {
		if g.Name == s.settings.dialectName {
			fallback = g
		}
	}
	top := s.dir
	if s.settings.Source != "" {
		top = filepath.Dir(s.settings.path) // docgen.yaml stands in for the config
	}
	return s.openAs(fallback, project.New(top), top, "", o)
}

func usualFoldersIn(dir string) []string {
	var dirs []string
	for _, name := range usualFolders {
		path := filepath.Join(dir, name)
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			dirs = append(dirs, path)
		}
	}
	return dirs
}

// isRepositoryRoot also takes an unpacked archive for one: apart from its usual folders, neither it
// nor a folder in it has pages other than README and its like.
func isRepositoryRoot(dir string) bool {
	if project.WorkTree(dir) == dir {
		return true
	}
	p := project.New(dir)
	isPage := func(name string) bool {
		stem, _, _ := strings.Cut(name, ".")
		return project.IsMarkdown(name) && stem != strings.ToUpper(stem) && !strings.EqualFold(stem, "readme")
	}
	return !slices.ContainsFunc(p.List(dir), func(name string) bool {
		return isPage(name) || name[0] != '.' && !slices.Contains(usualFolders, name) && slices.ContainsFunc(p.List(filepath.Join(dir, name)), isPage)
	})
}

// try opens the site whose top folder is top, and reports whether there is one that s.dir is part of.
func (s *Site) try(top string, o Options) (bool, error) {
	p := project.New(top)
	inside := project.Within(s.dir, top)
	for _, g := range dialect.Generators() {
		if s.settings.dialectName != "" && s.settings.dialectName != g.Name {
			continue
		}
		config := g.Detect(p, top)
		if config == "" {
			continue
		}
		outer := s.settings
		if err := s.adoptSettings(top); err != nil {
			return false, err
		}
		if s.settings.dialectName != "" && s.settings.dialectName != g.Name {
			continue
		}
		err := s.openAs(g, p, top, config, o)
		if err == nil && (inside || slices.ContainsFunc(s.rules.Roots, s.overlaps)) {
			return true, nil
		}
		s.settings, s.findings = outer, nil
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// adoptSettings prefers a docgen.yaml beside the site's config to one further away.
func (s *Site) adoptSettings(top string) error {
	if project.Within(top, s.dir) || filepath.Dir(s.settings.path) == s.dir {
		return nil
	}
	own, err := readSettings([]string{top})
	if own.path != "" {
		s.settings = own
	}
	return err
}

func (s *Site) overlaps(root plan.Root) bool {
	return project.Within(root.Dir, s.dir) || project.Within(s.dir, root.Dir)
}

func (s *Site) openAs(g dialect.Generator, p *project.Project, top, config string, o Options) error {
	settings := s.settings.Settings
	settings.BaseURL = cmp.Or(o.BaseURL, settings.BaseURL)
	d, err := g.Open(plan.Env{Project: p, Dir: top, Config: config, Settings: settings, Report: s.report})
	if err != nil {
		return err
	}
	s.opened = opened{generator: g, dialect: d, rules: d.Site(), project: p, top: top}
	for _, root := range s.rules.Roots {
		p.Allow(root.Dir)
	}
	return nil
}
