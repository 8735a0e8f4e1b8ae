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

	project          *project.Project
	dir              string
	include, exclude []pattern
	collectionsDir   string // with a final slash, or empty
	collections      []collection
	polyglot         bool
	zone             *time.Location
	pages            []*Page // with posts and the documents of collections
	byRel            map[string]*Page
	byRoute          map[string]*Page // only those that are not markdown pages
	posts            map[string]*Page // by the name that post_url uses
	variables        map[string]any   // the config, as Liquid sees it
	asVariable       *siteVariable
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
	var err error
	if s.zone, err = time.LoadLocation(s.setting("timezone", "UTC")); err != nil {
		s.zone = time.UTC // as the C library does
	}
	s.BaseURL = s.findBaseURL()
	s.polyglot = s.hasPlugin("jekyll-polyglot", false)
	s.readFilters()
	s.readCollections()
	s.variables, _ = liquidValue(config).(map[string]any)
	s.asVariable = &siteVariable{site: s}
	s.data = sync.OnceValue(func() any { return s.readData(filepath.Join(s.Source, s.setting("data_dir", "_data")), 0) })
	return s, nil
}

func (s *Site) setting(key, fallback string) string {
	return cmp.Or(s.Config.Get(key).String(), fallback)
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

// hasPlugin reports whether a plugin is in use, which it may be by default.
func (s *Site) hasPlugin(name string, byDefault bool) bool {
	options := s.Config.Get(strings.ReplaceAll(strings.TrimPrefix(name, "jekyll-"), "-", "_"))
	return !options.Get("enabled").False() &&
		(byDefault || slices.Contains(s.Config.First("plugins", "gems").Strings(), name) || s.hasGem(name))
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
		!slices.ContainsFunc(s.pages, func(p *Page) bool { return p.hasFront })
}
