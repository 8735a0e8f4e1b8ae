// Package mkdocs works out what MkDocs publishes from a project, where and in what order, with
// Material and the plugins that hide, move or order pages.
package mkdocs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/pymarkdown"
)

// Site is a project of MkDocs.
type Site struct {
	env      plan.Env
	Config   project.Value
	plugins  map[string]project.Value
	blogs    []project.Value // the one plugin that a site can have several times
	themeDir string          // the site's own part of the theme, or ""
	DocsDir  string
	Markdown *pymarkdown.Site
}

// Open reads the config.
func Open(env plan.Env) (*Site, error) {
	config, err := readConfig(env)
	if err != nil {
		return nil, err
	}
	m := &Site{env: env, Config: config, plugins: map[string]project.Value{}}
	m.DocsDir = cmp.Or(env.Settings.Source, project.Join(env.Dir, cmp.Or(config.Get("docs_dir").String(), "docs")))
	if dir := config.Get("theme", "custom_dir").String(); dir != "" {
		m.themeDir = project.Join(env.Dir, dir)
	}
	m.addPlugins(config.Get("plugins"))
	m.Markdown = &pymarkdown.Site{
		Project:    env.Project,
		Includes:   env.NewIncludes(),
		Report:     env.Report,
		ConfigFile: env.Config,
		Dir:        env.Dir,
		DocsDir:    m.DocsDir,
		Extensions: readExtensions(config.Get("markdown_extensions")),
		Plugins:    m.plugins,
		Variables:  m.extraData().Over(config.Get("extra")).Over(project.ValueOf(map[string]any{"config": config, "extra": config.Get("extra")})),
		Hooks:      config.Get("hooks").Exists(),
	}
	return m, nil
}

// extraData reads the data files of the markdownextradata plugin, each under the parts of its path.
func (m *Site) extraData() project.Value {
	if !m.Uses("markdownextradata") {
		return project.Value{}
	}
	dirs := []string{"_data", project.Join(m.DocsDir, "_data")}
	if listed := m.plugins["markdownextradata"].Get("data").String(); listed != "" {
		dirs = strings.Split(listed, ",")
	}
	data := map[string]any{}
	for _, dir := range dirs {
		files, _ := m.env.Project.Walk(project.Join(m.env.Dir, dir), func(e project.Entry) bool {
			return e.Dir || project.HasExtension(e.Rel, ".yml", ".yaml", ".json")
		})
		for _, file := range files {
			folder, keys := data, strings.Split(strings.TrimSuffix(file.Rel, path.Ext(file.Rel)), "/")
			for _, key := range keys[:len(keys)-1] {
				inner, ok := folder[key].(map[string]any)
				if !ok {
					inner = map[string]any{}
				}
				folder[key], folder = inner, inner
			}
			folder[keys[len(keys)-1]], _ = m.env.Project.ReadConfig(file.Path) // if it is broken, its variables stay as written
		}
	}
	return project.ValueOf(data)
}

// AssetDirs lists the folders whose files are copied to the site: the pages' and the theme's own.
func (m *Site) AssetDirs() []string {
	if m.themeDir == "" {
		return []string{m.DocsDir}
	}
	return []string{m.DocsDir, m.themeDir}
}

// ThemeLink starts a link from the page's address if it names a file of the theme as one beside the page.
func (m *Site) ThemeLink(from *plan.Doc, destination string) string {
	if m.themeDir == "" {
		return destination
	}
	name := destination[:strings.IndexAny(destination+"#", "#?")]
	if path.Ext(name) == "" || project.IsMarkdown(name) || path.IsAbs(name) || strings.Contains(name, ":") {
		return destination
	}
	rel := path.Join(path.Dir(from.Rel), name)
	if !m.env.Project.IsFile(project.Join(m.themeDir, rel)) || m.env.Project.IsFile(project.Join(m.DocsDir, rel)) {
		return destination
	}
	return strings.Repeat("../", strings.Count(from.Route, "/")) + rel + destination[len(name):]
}

// AssetRoute follows the plugins that move files: out of the default language's folder, and from
// the folder of a blog's posts to that of the blog.
func (m *Site) AssetRoute(rel string) string {
	if plugin := m.plugins["i18n"]; plugin.Get("docs_structure").String() == "folder" {
		defaultLanguage, _ := readLanguages(plugin)
		rel = strings.TrimPrefix(rel, defaultLanguage+"/")
	}
	for _, blog := range m.blogs {
		dir, posts := blogDirs(blog)
		if rest, ok := strings.CutPrefix(rel, posts+"/"); ok {
			return path.Join(dir, rest)
		}
	}
	return rel
}

// Serves reports whether the route is one that MkDocs or a blog fills without a source file.
func (m *Site) Serves(route string) bool {
	return route == "sitemap.xml" || route == "404.html" || slices.ContainsFunc(m.blogs, func(blog project.Value) bool {
		dir, _ := blogDirs(blog)
		rest, inBlog := strings.CutPrefix(route, dir+"/")
		view, _, _ := strings.Cut(rest, "/")
		return (inBlog || dir == ".") && slices.Contains([]string{"archive", "author", "category", "page"}, view)
	})
}

// Place publishes doc as MkDocs does a file of that path without its extension.
func (m *Site) Place(doc *plan.Doc, stem string) {
	dir, name := path.Split(path.Join(doc.Variant, stem))
	isIndex := name == "index" || name == "README"
	switch files := m.Uses("offline") || m.Config.Get("use_directory_urls").False(); {
	case files && isIndex:
		doc.Place(dir+"index.html", true)
	case files:
		doc.Place(dir+name+".html", false)
	case isIndex:
		doc.Place(dir, true)
	default:
		doc.Place(dir+name+"/", false)
	}
}

// Redirect follows the redirects plugin, which writes over a page that is still at the old place.
func (m *Site) Redirect(docs []*plan.Doc) []*plan.Doc {
	byRel := plan.ByRel(slices.DeleteFunc(slices.Clone(docs), func(d *plan.Doc) bool { return d.Variant != "" }))
	replaced := map[*plan.Doc]bool{}
	for from, to := range m.plugins["redirects"].Get("redirect_maps").Entries() {
		replaced[byRel[plan.RelKey(from)]] = true
		file, _, _ := strings.Cut(to.String(), "#")
		if target := byRel[plan.RelKey(file)]; target != nil {
			old := &plan.Doc{Rel: from}
			m.Place(old, old.Stem())
			target.Aliases = append(target.Aliases, old.Route)
		}
	}
	return slices.DeleteFunc(docs, func(d *plan.Doc) bool { return replaced[d] })
}

// BaseURL is the address of the site's root, or "".
func (m *Site) BaseURL() string {
	baseURL := m.Config.Get("site_url").String()
	if version := m.plugins["mike"].Get("canonical_version").String(); version != "" && baseURL != "" {
		baseURL = strings.TrimSuffix(baseURL, "/") + "/" + version + "/"
	}
	return baseURL
}
