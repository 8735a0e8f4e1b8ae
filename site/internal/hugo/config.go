// Package hugo works out what Hugo publishes from a project, and at which addresses.
package hugo

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // the timeZone setting must mean the same on every system

	"docgen/site/internal/project"
)

// environment is the one that the hugo command builds for.
const environment = "production"

// Site is a Hugo project.
type Site struct {
	Dir       string
	Languages []*Language // the default one first
	Mounts    []Mount
	themes    []string // folders

	project     *project.Project
	config      project.Value
	ignored     []*regexp.Regexp
	routes      map[string]*Page // the published pages, by route without a final slash
	hasLinkHook func() bool
	templates   func() map[string]func() *template // by the name of the shortcode
	phrases     func() map[*Language]project.Value
}

// Language is one translation of the site, or the whole site if it has none.
type Language struct {
	Code   string        // in lower case
	Config project.Value // the site's, with the language's own settings on top

	prefix string // of its addresses
	off    string // why none of its pages is published
	zone   *time.Location
	params func() any // for templates
	pages  map[string]*Page
	named  map[string][]*Page // by the last part of the logical path

	cascades cascades
	snippets sync.Map // the answers of Page.snippet, by its arguments
}

func newLanguage(code string, config project.Value) *Language {
	return &Language{Code: code, Config: config, params: sync.OnceValue(func() any { return plain(config.Get("params")) })}
}

func configNames(stems ...string) []string {
	var names []string
	for _, stem := range stems {
		names = append(names, stem+".toml", stem+".yaml", stem+".yml", stem+".json")
	}
	return names
}

// FindConfig returns the config file if dir is the top of a Hugo project, and otherwise "".
func FindConfig(p *project.Project, dir string) string {
	defaults := filepath.Join(dir, "config", "_default")
	if file := cmp.Or(p.Find(dir, configNames("hugo")...), p.Find(defaults, configNames("hugo", "config")...)); file != "" {
		return file
	}
	// Many programs have a file named config, so this one has to look like Hugo's.
	file := p.Find(dir, configNames("config")...)
	if file == "" {
		return ""
	}
	config, _ := p.ReadConfig(file)
	hasContent := p.IsDir(filepath.Join(dir, "content"))
	switch {
	case config.Get("base_url").Exists(): // Zola
	case config.First("contentDir", "defaultContentLanguage").Exists(), config.Get("module", "mounts").Exists(),
		hasContent && config.First("baseURL", "title", "theme", "languageCode", "languages").Exists(),
		hasContent && (p.IsDir(filepath.Join(dir, "layouts")) || p.IsDir(filepath.Join(dir, "themes"))),
		config.Get("baseURL").Exists() && config.Get("languages").Kind == project.Map:
		return file
	}
	return ""
}

// Open reads the project's configuration. The settings in overrides replace its own.
func Open(p *project.Project, dir string, overrides project.Value) (*Site, error) {
	config, err := readConfig(p, dir)
	if err != nil {
		return nil, err
	}
	s := &Site{Dir: dir, project: p, config: overrides.Over(config), routes: map[string]*Page{}}
	s.hasLinkHook, s.templates, s.phrases = sync.OnceValue(s.findLinkHook), sync.OnceValue(s.findTemplates), sync.OnceValue(s.readPhrases)
	for _, pattern := range s.config.Get("ignoreFiles").List() {
		re, err := regexp.Compile(pattern.String())
		if err != nil {
			return nil, p.Error(FindConfig(p, dir), pattern.Line, "ignoreFiles: "+err.Error(), "")
		}
		s.ignored = append(s.ignored, re)
	}
	s.readLanguages()
	for _, l := range s.Languages {
		zone := l.Config.Get("timeZone")
		if zone.String() == "Local" { // a build must be the same on every machine
			l.zone = time.UTC
		} else if l.zone, err = time.LoadLocation(zone.String()); err != nil {
			return nil, p.Error(FindConfig(p, dir), zone.Line, "timeZone: "+err.Error(), "use a name such as Europe/Oslo")
		}
	}
	s.readMounts()
	return s, nil
}

// readConfig merges the config file, config/_default and config/production; the later wins.
func readConfig(p *project.Project, dir string) (config project.Value, err error) {
	if file := p.Find(dir, configNames("hugo", "config")...); file != "" {
		if config, err = p.ReadConfig(file); err != nil {
			return config, err
		}
	}
	for _, folder := range []string{"_default", environment} {
		folder = filepath.Join(dir, "config", folder)
		for _, name := range p.List(folder) {
			stem := strings.TrimSuffix(name, filepath.Ext(name))
			if !slices.Contains(configNames(stem), name) {
				continue
			}
			part, err := p.ReadConfig(filepath.Join(folder, name))
			if err != nil {
				return config, err
			}
			if part.Exists() {
				config = underKeys(stem, part).Over(config)
			}
		}
	}
	return config, nil
}

// underKeys puts the content of a file such as params.fr.toml where its name says.
func underKeys(stem string, part project.Value) project.Value {
	under := func(key string, v project.Value) project.Value { return project.ValueOf(map[string]any{key: v}) }
	key, language, _ := strings.Cut(stem, ".")
	if key != "hugo" && key != "config" && !part.Get(key).Exists() && (key != "languages" || language == "") {
		part = under(key, part)
	}
	if language != "" {
		part = under("languages", under(language, part))
	}
	return part
}

func (s *Site) readLanguages() {
	for code, own := range s.config.Get("languages").Entries() {
		if own.Kind == project.Null {
			own = project.Value{}
		}
		if own.Kind != project.Scalar && own.Kind != project.List {
			s.Languages = append(s.Languages, newLanguage(strings.ToLower(code), own.Over(s.config)))
		}
	}
	first := strings.ToLower(cmp.Or(s.config.Get("defaultContentLanguage").String(), "en"))
	if len(s.Languages) == 0 {
		s.Languages = []*Language{newLanguage(first, s.config)}
	}
	slices.SortFunc(s.Languages, func(a, b *Language) int {
		return cmp.Or(compareWeights(a.Config, b.Config), cmp.Compare(a.Code, b.Code))
	})
	if i := slices.Index(s.Languages, s.language(first)); i > 0 {
		s.Languages = slices.Concat(s.Languages[i:i+1], s.Languages[:i], s.Languages[i+1:])
	}
	for _, l := range s.Languages {
		l.pages, l.named = map[string]*Page{}, map[string][]*Page{}
		s.locate(l)
	}
}

// locate decides where a language is published, if at all.
func (s *Site) locate(l *Language) {
	if host := s.config.Get("languages", l.Code, "baseURL").String(); host != "" {
		var below bool
		if l.prefix, below = strings.CutPrefix(strings.TrimSuffix(host, "/")+"/", s.BaseURL()); !below {
			l.off = "on another host"
		}
	} else if l != s.Languages[0] || s.config.Get("defaultContentLanguageInSubdir").True() {
		l.prefix = l.Code
	}
	isThis := func(code string) bool { return strings.EqualFold(code, l.Code) }
	if l.Config.Get("disabled").True() || slices.ContainsFunc(s.config.Get("disableLanguages").Strings(), isThis) {
		l.off = "disabled language"
	}
}

func (s *Site) language(code string) *Language {
	for _, l := range s.Languages {
		if strings.EqualFold(l.Code, code) {
			return l
		}
	}
	return nil
}

// BaseURL is the address of the site's root, with a final slash.
func (s *Site) BaseURL() string {
	return strings.TrimSuffix(s.Languages[0].Config.Get("baseURL").String(), "/") + "/"
}

// StaticDirs lists the folders that are served from the site's root.
func (s *Site) StaticDirs() []string {
	names := append(s.config.Get("staticDir").Strings(), "static", "assets")
	for _, mount := range s.config.Get("module", "mounts").List() {
		if mount.Get("target").String() == "static" {
			names = append(names, mount.Get("source").String())
		}
	}
	var dirs []string
	for _, top := range append([]string{s.Dir}, s.themes...) {
		for _, name := range names {
			dirs = append(dirs, filepath.Join(top, name))
		}
	}
	return dirs
}
