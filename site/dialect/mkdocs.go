package dialect

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"docgen/site/internal/component"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/pymarkdown"
	"docgen/site/internal/source"
)

var mkdocsGenerator = Generator{
	Name:   "mkdocs",
	Detect: func(p *project.Project, dir string) string { return p.Find(dir, "mkdocs.yml", "mkdocs.yaml") },
	Open:   openMkDocs,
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
		Includes:   markup.NewIncludes(env.Project, env.Report),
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
	m.addRedirects(docs)
	return docs, nil
}

func (m *mkdocs) Expand(doc *Doc, body *source.Text) *source.Text {
	if doc.Data == hasMetaLines {
		_, body = pymarkdown.SplitMeta(body)
	}
	return component.FlattenHTML(m.markdown.Convert(doc.Path, doc.Front, body))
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

func hideShadowedReadmes(docs []*Doc) {
	indexed := map[string]bool{}
	for _, doc := range docs {
		if doc.Hidden != Excluded && path.Base(doc.Stem()) == "index" {
			indexed[doc.ID] = true
		}
	}
	for _, doc := range docs {
		if path.Base(doc.Stem()) == "README" && indexed[doc.ID] {
			doc.Hide("README beside an index")
		}
	}
}

// hasMetaLines is the Data of a page that starts with "key: value" lines and no delimiters.
const hasMetaLines = "meta lines"

// readMetadata adds the two other sources of front matter: bare lines at the top of a page, and
// the .meta.yml files of Material in the folders above it.
func (m *mkdocs) readMetadata(docs []*Doc) error {
	inherited := map[string]project.Value{}
	for _, doc := range docs {
		if doc.Front.Kind == project.Absent {
			// A page that cannot be read is reported when it is rendered.
			if text, err := m.env.Project.ReadFound(doc.Path); err == nil {
				if doc.Front, _ = pymarkdown.SplitMeta(text); doc.Front.Exists() {
					doc.Data = hasMetaLines
				}
			}
		}
		defaults, err := m.folderMeta(path.Dir(doc.Rel), inherited)
		if err != nil {
			return err
		}
		if doc.Front.Kind == project.Null {
			doc.Front = project.Value{}
		}
		doc.Front = doc.Front.Over(defaults)
		doc.Title = cmp.Or(doc.Title, doc.Front.Get("title").String())
		doc.Description = cmp.Or(doc.Description, doc.Front.Get("description").String())
		m.withhold(doc, Flagged(doc.Front))
	}
	return nil
}

func (m *mkdocs) folderMeta(dir string, known map[string]project.Value) (meta project.Value, err error) {
	plugin, on := m.plugins["meta"]
	meta, done := known[dir]
	if done || !on {
		return meta, nil
	}
	if dir != "." {
		if meta, err = m.folderMeta(path.Dir(dir), known); err != nil {
			return meta, err
		}
	}
	if file := m.env.Project.Find(filepath.Join(m.docsDir, dir), cmp.Or(plugin.Get("meta_file").String(), ".meta.yml")); file != "" {
		own, err := m.env.Project.ReadConfig(file)
		if err != nil {
			return meta, err
		}
		if own.Exists() {
			meta = own.Over(meta)
		}
	}
	known[dir] = meta
	return meta, nil
}

// withhold hides a page for a reason, if there is one, and keeps a draft or private one out of includes.
func (m *mkdocs) withhold(doc *Doc, reason string) {
	doc.Hide(reason)
	if reason == Draft || reason == Private || reason == OptedOut {
		m.markdown.Includes.Withhold(doc.Path)
	}
}

func (m *mkdocs) hide(docs []*Doc) error {
	excluded := append(project.ParsePatterns("/templates/"), pathSpec(m.config.Get("exclude_docs"))...)
	drafts := pathSpec(m.config.Get("draft_docs"))
	byPlugin, err := m.excludePlugin()
	if err != nil {
		return err
	}
	encryption, encrypts := m.plugins["encryptcontent"]
	for _, doc := range docs {
		switch {
		case matchesPathSpec(excluded, doc.Rel), slices.ContainsFunc(byPlugin, func(r *regexp.Regexp) bool { return r.MatchString(doc.Rel) }):
			doc.Hide(Excluded)
		case matchesPathSpec(drafts, doc.Rel):
			m.withhold(doc, Draft)
		case encrypts && isEncrypted(doc.Front, encryption):
			m.withhold(doc, Private)
		}
	}
	return nil
}

// isEncrypted reports whether the encryptcontent plugin puts a page behind a password.
func isEncrypted(front, plugin project.Value) bool {
	if password := front.Get("password"); password.Exists() {
		return password.String() != "" // an empty one lifts the site's
	}
	return front.First("level", "use_secret").Exists() || plugin.Get("global_password").Kind != project.Absent ||
		plugin.Get("password_inventory", "_global").Exists()
}

// excludePlugin returns the patterns of mkdocs-exclude, whose globs match across slashes.
func (m *mkdocs) excludePlugin() ([]*regexp.Regexp, error) {
	plugin := m.plugins["exclude"]
	expressions := plugin.Get("regex").Strings()
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[!`, "[^", `\[`, "[", `\]`, "]")
	for _, glob := range plugin.Get("glob").Strings() {
		expressions = append(expressions, wildcards.Replace(regexp.QuoteMeta(glob))+"$")
	}
	var patterns []*regexp.Regexp
	for _, expression := range expressions {
		pattern, err := regexp.Compile("^(?:" + expression + ")")
		if err == nil {
			patterns = append(patterns, pattern)
		} else if m.env.Settings.Exclude == nil {
			return nil, m.env.Project.Error(m.env.Config, plugin.Line,
				fmt.Sprintf("cannot tell which pages the pattern %q excludes", expression), "list them under exclude in docgen.yaml")
		}
	}
	return patterns, nil
}

var mkdocsLocale = markup.Pattern(`^[a-z]{2}(?:(?:-[A-Za-z]{4})?(?:-[A-Z]{2})?|_[A-Z]{2})$`)

// splitLanguages reads the language of each page, as static-i18n does, from its first folder or from
// a suffix as in "setup.fr.md", and cuts that off Rel.
func (m *mkdocs) splitLanguages(docs []*Doc) {
	plugin, on := m.plugins["i18n"]
	if !on {
		return
	}
	defaultLanguage, built := mkdocsLanguages(plugin)
	explicit := map[string]bool{}
	var unmarked []*Doc
	for _, doc := range docs {
		language, rel, _ := strings.Cut(doc.Rel, "/")
		if plugin.Get("docs_structure").String() != "folder" {
			suffix := path.Ext(doc.Stem())
			language, rel = strings.TrimPrefix(suffix, "."), strings.TrimSuffix(doc.Stem(), suffix)+path.Ext(doc.Rel)
		}
		switch {
		case language == defaultLanguage && rel != "":
			doc.Rel, explicit[rel] = rel, true
		case built[language] && rel != "":
			doc.Rel, doc.Variant = rel, language
		case mkdocsLocale().MatchString(language):
			doc.Hide("in a language that is not built")
		default:
			unmarked = append(unmarked, doc)
		}
	}
	for _, doc := range unmarked {
		if explicit[doc.Rel] {
			doc.Hide("replaced by its translation")
		}
	}
}

func mkdocsLanguages(plugin project.Value) (defaultLanguage string, built map[string]bool) {
	defaultLanguage, built = plugin.Get("default_language").String(), map[string]bool{}
	for _, language := range plugin.Get("languages").List() {
		locale := language.Get("locale").String()
		if locale == "" { // before version 1, a map by locale
			for locale, options := range language.Entries() {
				built[locale] = !options.Get("build").False()
			}
			continue
		}
		built[locale] = !language.Get("build").False()
		if language.Get("default").True() {
			defaultLanguage = locale
		}
	}
	return defaultLanguage, built
}

// addRedirects follows the redirects plugin, which writes over a page that is still at the old place.
func (m *mkdocs) addRedirects(docs []*Doc) {
	byRel := docsByRel(slices.DeleteFunc(slices.Clone(docs), func(d *Doc) bool { return d.Variant != "" }))
	for from, to := range m.plugins["redirects"].Get("redirect_maps").Entries() {
		if old := byRel[from]; old != nil {
			old.Hide("redirected")
		}
		file, _, _ := strings.Cut(to.String(), "#")
		if target := byRel[file]; target != nil {
			old := &Doc{Rel: from}
			m.place(old, old.Stem())
			target.Aliases = append(target.Aliases, old.Route)
		}
	}
}
