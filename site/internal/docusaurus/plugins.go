package docusaurus

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docgen/internal/diag"
	"docgen/site/internal/jsconfig"
	"docgen/site/internal/plan"
	"docgen/site/internal/scripted"
)

// The plugins of Docusaurus that publish markdown, in the order of their pages.
const (
	docsPlugin  = "docs"
	pagesPlugin = "pages"
	blogPlugin  = "blog"
)

// collection is one folder of pages: that of one plugin instance, version and language.
type collection struct {
	plugin, id       string // id is "" for the default instance
	options          scripted.Options
	dir, route       string
	include, exclude *scripted.Globs
	prefixParser     jsconfig.Value
	sidebars         string // file
	versionFolder    string // below the plugin's folder of translations
	version, locale  string // "" for the default one
	noindex          bool
	original         *collection // of a translation
	root             int
	byRel            map[string]*plan.Doc
}

func (c *collection) publishes(rel string) bool {
	if c.original != nil {
		return c.original.byRel[rel] != nil
	}
	lowerExtension := strings.TrimSuffix(rel, path.Ext(rel)) + strings.ToLower(path.Ext(rel))
	return c.include.Match(lowerExtension, false) && !c.exclude.Match(lowerExtension, true) && !c.exclude.Match(rel, true)
}

// nameAndOptions reads a preset or plugin, which is a name or a list of a name and options.
func nameAndOptions(entry jsconfig.Value) (string, jsconfig.Value) {
	parts := append(entry.Items(), jsconfig.Value{}, jsconfig.Value{})
	module, _ := parts[0].PackageCall()
	return entry.Or(parts[0].Or(module)), parts[1]
}

func (d *Site) readPlugins() {
	presets, plugins := d.Options.Field("presets"), d.Options.Field("plugins")
	for _, preset := range presets.Items() {
		if name, settings := nameAndOptions(preset); strings.Contains(name, "classic") || settings.Get(docsPlugin).IsObject() {
			d.addPreset(settings)
		}
	}
	for _, plugin := range plugins.Items() {
		name, settings := nameAndOptions(plugin)
		_, kind, _ := strings.Cut(path.Base(name), "content-")
		if kind == docsPlugin || kind == blogPlugin || kind == pagesPlugin {
			d.addInstance(kind, settings)
		} else if strings.HasSuffix(name, "client-redirects") {
			d.redirects = append(d.redirects, settings.Get("redirects").Items()...)
		}
	}
	hasDocs := slices.ContainsFunc(d.collections, func(c *collection) bool { return c.plugin == docsPlugin })
	if !hasDocs && !presets.Certain() || len(d.collections) == 0 && !plugins.Certain() {
		d.addInstance(docsPlugin, jsconfig.Unknown())
	} else if len(d.collections) == 0 {
		d.addPreset(jsconfig.Value{})
	}
	rank := func(c *collection) int { return slices.Index([]string{docsPlugin, pagesPlugin, blogPlugin}, c.plugin) }
	slices.SortStableFunc(d.collections, func(a, b *collection) int { return rank(a) - rank(b) })
}

func (d *Site) addPreset(settings jsconfig.Value) {
	for _, plugin := range []string{docsPlugin, pagesPlugin, blogPlugin} {
		if !settings.Get(plugin).Is(false) {
			d.addInstance(plugin, settings.Get(plugin))
		}
	}
}

func (d *Site) addInstance(plugin string, settings jsconfig.Value) {
	c := collection{plugin: plugin}
	if id := settings.Get("id").Or("default"); id != "default" {
		c.id = id
	}
	c.options = d.Options.Section(strings.TrimSuffix(plugin+"-"+c.id, "-"), settings)
	if c.options.Given.False() {
		return
	}
	folder, route := plugin, plugin
	if plugin == pagesPlugin {
		folder, route = "src/pages", ""
	}
	moved := d.Settings.Source != "" && plugin == docsPlugin && c.id == ""
	if c.dir = d.Folder(d.NeedPath(moved, c.options, "path", folder)); moved {
		c.dir = d.Settings.Source
	}
	c.route = strings.Trim(d.NeedPath(false, c.options, "routeBasePath", route), "/")
	c.include = scripted.NewGlobs(d.NeedGlobs(c.options, "include", "**/*.{md,mdx}"))
	c.exclude = scripted.NewGlobs(d.NeedGlobs(c.options, "exclude", "**/_*.{md,mdx}", "**/_*/**"))
	if plugin != docsPlugin {
		d.collections = append(d.collections, &c)
		return
	}
	c.prefixParser = d.Need(c.options, "numberPrefixParser")
	d.addVersions(c)
}

// addVersions adds the versions of a docs plugin, that at the plain address first.
func (d *Site) addVersions(current collection) {
	prefix := strings.TrimPrefix(current.id+"_", "_")
	names := d.versionNames(current.options, prefix)
	last := "current"
	if i := slices.IndexFunc(names, func(name string) bool { return name != "current" }); i >= 0 {
		last = names[i]
	}
	if len(names) > 1 {
		last = d.Need(current.options, "lastVersion").Or(last)
	}
	if i := slices.Index(names, last); i > 0 {
		names = slices.Insert(slices.Delete(names, i, i+1), 0, last)
	}
	versions := current.options.Section("versions", current.options.Get("versions"))
	for _, name := range names {
		c := current
		c.versionFolder, c.version = "current", "next"
		if file, ok := c.options.Field("sidebarPath").Text(); ok {
			c.sidebars = d.Folder(file)
		}
		if name != "current" {
			c.versionFolder, c.version = "version-"+name, name
			c.dir = filepath.Join(d.Dir, prefix+"versioned_docs", c.versionFolder)
			c.sidebars = filepath.Join(d.Dir, prefix+"versioned_sidebars", c.versionFolder+"-sidebars.json")
			if !d.Project.IsDir(c.dir) {
				d.Report(diag.Finding{
					Pos:  d.Project.Pos(filepath.Join(d.Dir, prefix+"versions.json"), 0),
					Text: fmt.Sprintf("version %q is left out: there is no folder %s", name, d.Project.Name(c.dir)),
					Fix:  "if a step of the site's build makes it, run that first",
				})
			}
		}
		if name == last {
			c.version = ""
		}
		settings := versions.Section(name, versions.Get(name))
		c.route = path.Join(c.route, d.Need(settings, "path").Or(c.version))
		c.noindex = d.Need(settings, "noIndex").Is(true)
		d.collections = append(d.collections, &c)
	}
}

func (d *Site) versionNames(o scripted.Options, prefix string) []string {
	file := d.Project.Find(d.Dir, prefix+"versions.json")
	if file == "" || d.Need(o, "disableVersioning").Is(true) {
		return []string{"current"}
	}
	released, err := d.Project.ReadConfig(file)
	if err != nil {
		d.Failure = err
	}
	names := released.Strings()
	if !d.Need(o, "includeCurrentVersion").Is(false) {
		names = append([]string{"current"}, names...)
	}
	if only := d.Need(o, "onlyIncludeVersions"); only.IsList() {
		included := map[string]bool{}
		for _, name := range only.Strings() {
			included[name] = true
		}
		names = slices.DeleteFunc(names, func(name string) bool { return !included[name] })
	}
	return names
}

// locales lists the languages other than the default one.
func (d *Site) locales() []string {
	i18n := d.Options.Field("i18n")
	return slices.DeleteFunc(i18n.Get("locales").Strings(), func(locale string) bool {
		return locale == i18n.Get("defaultLocale").Or("en")
	})
}

func (d *Site) addTranslations() {
	i18n := d.Options.Field("i18n")
	originals := d.collections
	for _, locale := range d.locales() {
		folder := filepath.Join(d.Folder(i18n.Get("path").Or("i18n")), i18n.Get("localeConfigs", locale, "path").Or(locale))
		for _, original := range originals {
			c := *original
			c.original, c.locale = original, locale
			c.dir = filepath.Join(folder, strings.TrimSuffix("docusaurus-plugin-content-"+c.plugin+"-"+c.id, "-"), c.versionFolder)
			if d.Project.IsDir(c.dir) {
				d.collections = append(d.collections, &c)
			}
		}
	}
}
