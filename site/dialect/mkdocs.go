package dialect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"docgen/site/internal/component"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/pymarkdown"
	"docgen/site/internal/source"
)

var mkdocsGenerator = Generator{
	Name: "mkdocs",
	Detect: func(p *project.Project, dir string) string {
		// Its successors read the same config under their own names.
		return p.Find(dir, "mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "zensical.yml")
	},
	Open: openMkDocs,
}

// mkdocs is a site of MkDocs, with Material and the plugins that hide, move or order pages.
type mkdocs struct {
	env      Env
	config   project.Value
	plugins  map[string]project.Value
	blogs    []project.Value // the one plugin that a site can have several times
	docsDir  string
	markdown *pymarkdown.Site
}

func openMkDocs(env Env) (Dialect, error) {
	config, err := readMkDocsConfig(env)
	if err != nil {
		return nil, err
	}
	m := &mkdocs{env: env, config: config, plugins: map[string]project.Value{}}
	m.docsDir = cmp.Or(env.Settings.Source, project.Join(env.Dir, cmp.Or(config.Get("docs_dir").String(), "docs")))
	m.addPlugins(config.Get("plugins"))
	m.markdown = &pymarkdown.Site{
		Project:    env.Project,
		Includes:   env.newIncludes(),
		Report:     env.Report,
		ConfigFile: env.Config,
		Dir:        env.Dir,
		DocsDir:    m.docsDir,
		Extensions: mkdocsExtensions(config.Get("markdown_extensions")),
		Plugins:    m.plugins,
		Variables:  config.Get("extra").Over(project.ValueOf(map[string]any{"config": config, "extra": config.Get("extra")})),
		Hooks:      config.Get("hooks").Exists(),
	}
	return m, nil
}

func (m *mkdocs) Site() Site {
	baseURL := m.config.Get("site_url").String()
	if version := m.plugins["mike"].Get("canonical_version").String(); version != "" && baseURL != "" {
		baseURL = strings.TrimSuffix(baseURL, "/") + "/" + version + "/"
	}
	return Site{
		Name:          m.config.Get("site_name").String(),
		Summary:       m.config.Get("site_description").String(),
		BaseURL:       baseURL,
		LinksOmitBase: m.config.Get("validation").Over(m.config.Get("validation", "links")).Get("absolute_links").String() == "relative_to_docs",
		Roots:         []Root{{Dir: m.docsDir, Extensions: []string{".md", ".markdown", ".mdown", ".mkdn", ".mkd"}}},
		Assets:        []string{m.docsDir},
		AssetRoute:    m.assetRoute,
		Serves:        m.serves,
		Slug:          m.markdown.Slug,
		RepeatMark:    "_",
	}
}

func (m *mkdocs) Arrange(docs []*Doc) ([]*Doc, error) {
	if err := m.readMetadata(docs); err != nil {
		return nil, err
	}
	if err := m.hide(docs); err != nil {
		return nil, err
	}
	m.splitLanguages(docs)
	for _, doc := range docs {
		m.place(doc, doc.Stem())
	}
	hideShadowedReadmes(docs)
	docs, err := m.order(docs)
	if err != nil {
		return nil, err
	}
	for _, blog := range m.blogs {
		if docs, err = m.arrangeBlog(docs, blog); err != nil {
			return nil, err
		}
	}
	return m.redirect(docs), nil
}

func (m *mkdocs) Expand(doc *Doc, body *source.Text) *source.Text {
	if doc.Data == hasMetaLines {
		_, body = pymarkdown.SplitMeta(body)
	}
	return component.FlattenHTML(m.markdown.Convert(doc.Path, doc.Front, body))
}

var pythonName = markup.Pattern(`^([^:#]+)#[A-Za-z_]\w*(?:\.\w+)+$`)

// RewriteLink drops a fragment such as "#package.Name", whose target mkdocstrings would generate.
func (m *mkdocs) RewriteLink(_ *Doc, destination string) string {
	if m.uses("mkdocstrings") {
		return pythonName().ReplaceAllString(destination, "$1")
	}
	return destination
}

// assetRoute follows the plugins that move files: out of the default language's folder, and from
// the folder of a blog's posts to that of the blog.
func (m *mkdocs) assetRoute(rel string) string {
	if plugin := m.plugins["i18n"]; plugin.Get("docs_structure").String() == "folder" {
		defaultLanguage, _ := mkdocsLanguages(plugin)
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

// serves reports whether the route is one that MkDocs or a blog fills without a source file.
func (m *mkdocs) serves(route string) bool {
	return route == "sitemap.xml" || route == "404.html" || slices.ContainsFunc(m.blogs, func(blog project.Value) bool {
		dir, _ := blogDirs(blog)
		view, _, _ := strings.Cut(strings.TrimPrefix(route, dir+"/"), "/")
		return slices.Contains([]string{"archive", "author", "category", "page"}, view)
	})
}

// place publishes doc as MkDocs does a file of that path without its extension.
func (m *mkdocs) place(doc *Doc, stem string) {
	dir, name := path.Split(path.Join(doc.Variant, stem))
	isIndex := name == "index" || name == "README"
	switch files := m.uses("offline") || m.config.Get("use_directory_urls").False(); {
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

// redirect follows the redirects plugin, which writes over a page that is still at the old place.
func (m *mkdocs) redirect(docs []*Doc) []*Doc {
	byRel := docsByRel(slices.DeleteFunc(slices.Clone(docs), func(d *Doc) bool { return d.Variant != "" }))
	replaced := map[*Doc]bool{}
	for from, to := range m.plugins["redirects"].Get("redirect_maps").Entries() {
		replaced[byRel[relKey(from)]] = true
		file, _, _ := strings.Cut(to.String(), "#")
		if target := byRel[relKey(file)]; target != nil {
			old := &Doc{Rel: from}
			m.place(old, old.Stem())
			target.Aliases = append(target.Aliases, old.Route)
		}
	}
	return slices.DeleteFunc(docs, func(d *Doc) bool { return replaced[d] })
}
