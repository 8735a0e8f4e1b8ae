package mkdocs

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"docgen/site/internal/markup"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/pymarkdown"
)

// HideShadowedReadmes hides each README whose address an index page has. Call it after Place.
func HideShadowedReadmes(docs []*plan.Doc) {
	indexed := map[string]bool{}
	for _, doc := range docs {
		if doc.Hidden != plan.Excluded && path.Base(doc.Stem()) == "index" {
			indexed[doc.ID] = true
		}
	}
	for _, doc := range docs {
		if path.Base(doc.Stem()) == "README" && indexed[doc.ID] {
			doc.Hide("README beside an index")
		}
	}
}

// HasMetaLines is the Data of a page that starts with "key: value" lines and no delimiters.
const HasMetaLines = "meta lines"

// ReadMetadata adds the two other sources of front matter: bare lines at the top of a page, and
// the .meta.yml files of Material in the folders above it.
func (m *Site) ReadMetadata(docs []*plan.Doc) error {
	inherited := map[string]project.Value{}
	for _, doc := range docs {
		if doc.Front.Kind == project.Absent {
			// A page that cannot be read is reported when it is rendered.
			if text, err := m.env.Project.ReadFound(doc.Path); err == nil {
				if doc.Front, _ = pymarkdown.SplitMeta(text); doc.Front.Exists() {
					doc.Data = HasMetaLines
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
		m.withhold(doc, plan.Flagged(doc.Front))
	}
	return nil
}

func (m *Site) folderMeta(dir string, known map[string]project.Value) (meta project.Value, err error) {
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
	if file := m.env.Project.Find(filepath.Join(m.DocsDir, dir), cmp.Or(plugin.Get("meta_file").String(), ".meta.yml")); file != "" {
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
func (m *Site) withhold(doc *plan.Doc, reason string) {
	doc.Hide(reason)
	if plan.Secrecy(reason) != "" {
		m.Markdown.Includes.Withhold(doc.Path)
	}
}

// Hide applies exclude_docs, draft_docs and the plugins that keep pages from being published.
func (m *Site) Hide(docs []*plan.Doc) error {
	excluded := project.ParsePatterns("/templates/\n" + pathSpec(m.Config.Get("exclude_docs")))
	drafts := project.ParsePatterns(pathSpec(m.Config.Get("draft_docs")))
	byPlugin, err := m.excludePlugin()
	if err != nil {
		return err
	}
	encryption, encrypts := m.plugins["encryptcontent"]
	for _, doc := range docs {
		rel := plan.RelKey(doc.Rel)
		isExcluded := excluded.Match(rel) || slices.ContainsFunc(byPlugin, func(r *regexp.Regexp) bool { return r.MatchString(rel) })
		if isExcluded {
			doc.Hide(plan.Excluded)
		}
		if drafts.Match(rel) {
			m.withhold(doc, plan.Draft)
		} else if encrypts && !isExcluded && isEncrypted(doc.Front, encryption) { // a site's password is not for its partials
			m.withhold(doc, plan.Private)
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
func (m *Site) excludePlugin() ([]*regexp.Regexp, error) {
	plugin := m.plugins["exclude"]
	expressions := plugin.Get("regex").Strings()
	for _, glob := range plugin.Get("glob").Strings() {
		expressions = append(expressions, project.WildcardRegexp(glob)+"$")
	}
	var patterns []*regexp.Regexp
	for _, expression := range expressions {
		pattern, err := regexp.Compile("^(?:" + norm.NFC.String(expression) + ")")
		if err == nil {
			patterns = append(patterns, pattern)
		} else if m.env.Settings.Exclude == nil {
			return nil, m.env.Project.Error(m.env.Config, plugin.Line,
				fmt.Sprintf("cannot tell which pages the pattern %q excludes", expression), "list them under exclude in docgen.yaml")
		}
	}
	return patterns, nil
}

// pathSpec reads exclude_docs or draft_docs. The manual of MkDocs puts comments after patterns.
func pathSpec(v project.Value) string {
	return norm.NFC.String(trailingComment().ReplaceAllString(strings.Join(v.Strings(), "\n"), ""))
}

var trailingComment = markup.Pattern(`[ \t]+#.*`)
