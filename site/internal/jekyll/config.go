// Package jekyll works out what Jekyll publishes from a project and at which addresses, and
// supplies the variables and tags that Jekyll adds to Liquid.
package jekyll

import (
	"bytes"
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // the timezone setting moves posts, so it must mean the same on every system

	"docgen/site/internal/project"
)

// Site is a Jekyll project.
type Site struct {
	Config project.Value
	Source string // the folder of the pages
	// BaseURL is the address of the site's root, or its path if the host is unknown.
	BaseURL string
	// Pages holds what Resolve was given: pages, posts and the documents of collections.
	Pages []*Page

	project          *project.Project
	dir              string
	include, exclude []pattern
	collectionsDir   string // with a final slash, or empty
	collections      []collection
	zone             *time.Location
	byRel            map[string]*Page
	byRoute          map[string]*Page // only those that are not markdown pages
	posts            map[string]*Page // by the name that post_url uses
	variables        map[string]any   // the config, as Liquid sees it
	data             func() any
	members          func() map[string][]*Page
}

type collection struct {
	label  string
	config project.Value
}

// FindConfig returns the config file if dir is the top of a Jekyll project, and otherwise "".
func FindConfig(p *project.Project, dir string) string {
	if p.IsDir(filepath.Join(dir, "scaffolds")) || p.Find(dir, "_toc.yml") != "" {
		return "" // Hexo and Jupyter Book have a _config.yml too
	}
	return p.Find(dir, "_config.yml", "_config.yaml", "_config.toml")
}

// Open reads the config file, which may be "". The settings in overrides replace its own.
func Open(p *project.Project, dir, file string, overrides project.Value) (*Site, error) {
	var config project.Value
	if file != "" {
		var err error
		if config, err = p.ReadConfig(file); err != nil {
			return nil, err
		}
	}
	config = overrides.Over(config)
	s := &Site{Config: config, Source: filepath.Join(dir, config.Get("source").String()), project: p, dir: dir}
	zone := config.Get("timezone")
	var err error
	if s.zone, err = time.LoadLocation(zone.String()); err != nil {
		s.zone = time.UTC // as the C library does
	}
	s.BaseURL = s.findBaseURL()
	s.readFilters()
	s.readCollections()
	s.variables, _ = liquidValue(config).(map[string]any)
	s.data = sync.OnceValue(func() any { return s.readData(filepath.Join(s.Source, s.setting("data_dir", "_data")), 0) })
	return s, nil
}

func (s *Site) setting(key, fallback string) string {
	return cmp.Or(s.Config.Get(key).String(), fallback)
}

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

func (s *Site) readCollections() {
	if dir := path.Clean("/" + s.setting("collections_dir", ""))[1:]; dir != "" {
		s.collectionsDir = dir + "/"
	}
	configured := s.Config.Get("collections")
	for _, label := range configured.Strings() {
		s.collections = append(s.collections, collection{label: label})
	}
	for label, config := range configured.Entries() {
		s.collections = append(s.collections, collection{label, config})
	}
	if s.collection("posts") == nil {
		s.collections = append(s.collections, collection{label: "posts"})
	}
}

func (s *Site) collection(label string) *collection {
	for i := range s.collections {
		if s.collections[i].label == label {
			return &s.collections[i]
		}
	}
	return nil
}

// basePath is the baseurl setting with a slash before it and none after, or "".
func (s *Site) basePath() string {
	base := s.setting("baseurl", "")
	if u, err := url.Parse(base); err == nil && u.Host != "" {
		base = u.Path
	}
	return strings.TrimSuffix(path.Clean("/"+base), "/")
}

func (s *Site) findBaseURL() string {
	host := strings.TrimSuffix(s.setting("url", ""), "/")
	if base := s.setting("baseurl", ""); strings.Contains(base, "://") {
		return strings.TrimSuffix(base, "/") + "/"
	}
	if name, err := s.project.Read(filepath.Join(s.Source, "CNAME")); host == "" && err == nil {
		if domain := bytes.Fields(name.Bytes); len(domain) == 1 {
			host = "https://" + string(domain[0])
		}
	}
	return host + s.basePath() + "/"
}

// Extensions lists the endings of the files that can be pages.
func (s *Site) Extensions() []string {
	extensions := []string{".html", ".htm"}
	for name := range strings.SplitSeq(s.setting("markdown_ext", "markdown,mkdown,mkdn,mkd,md"), ",") {
		extensions = append(extensions, "."+strings.ToLower(strings.TrimSpace(name)))
	}
	return extensions
}

// hasPlugin reports whether one of the plugins that GitHub Pages always turns on is in use.
func (s *Site) hasPlugin(name string, onGitHub bool) bool {
	options := s.Config.Get(strings.ReplaceAll(strings.TrimPrefix(name, "jekyll-"), "-", "_"))
	return !options.Get("enabled").False() &&
		(onGitHub || slices.Contains(s.Config.First("plugins", "gems").Strings(), name) || s.hasGem(name))
}

func (s *Site) hasGem(name string) bool {
	gemfile, err := s.project.Read(filepath.Join(s.dir, "Gemfile"))
	return err == nil && regexp.MustCompile(`(?m)^\s*gem[ (]*["']`+name+`["']`).Match(gemfile.Bytes)
}

// onGitHub reports whether GitHub Pages builds the site. Without a Gemfile to say so, the signs are
// a theme of its own, a custom domain, or pages none of which Jekyll alone would publish.
func (s *Site) onGitHub() bool {
	if s.project.Find(s.dir, "Gemfile") != "" {
		return s.hasGem("github-pages")
	}
	return s.Config.Get("remote_theme").Exists() || strings.HasPrefix(s.setting("theme", ""), "jekyll-theme-") ||
		s.project.Find(s.Source, "CNAME") != "" ||
		!slices.ContainsFunc(s.Pages, func(p *Page) bool { return p.hasFront })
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
		wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[!`, "[^", `\[\^`, "[^", `\[`, "[", `\]`, "]")
		p.glob, _ = regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(p.prefix)) + "$")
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
