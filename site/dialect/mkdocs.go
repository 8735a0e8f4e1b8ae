package dialect

import (
	"docgen/site/internal/component"
	"docgen/site/internal/markup"
	"docgen/site/internal/mkdocs"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/pymarkdown"
	"docgen/site/internal/source"
)

type mkdocsSite struct{ site *mkdocs.Site }

func detectMkDocs(p *project.Project, dir string) string {
	// Its successors read the same config under their own names.
	return p.Find(dir, "mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "zensical.yml")
}

func openMkDocs(env plan.Env) (Dialect, error) {
	site, err := mkdocs.Open(env)
	return mkdocsSite{site}, err
}

func (m mkdocsSite) Site() plan.Site {
	_, math := m.site.Markdown.Extensions["pymdownx.arithmatex"]
	return plan.Site{
		Name:          m.site.Config.Get("site_name").String(),
		Summary:       m.site.Config.Get("site_description").String(),
		BaseURL:       m.site.BaseURL(),
		LinksOmitBase: m.site.Config.Get("validation").Over(m.site.Config.Get("validation", "links")).Get("absolute_links").String() == "relative_to_docs",
		Roots:         []plan.Root{{Dir: m.site.DocsDir, Extensions: []string{".md", ".markdown", ".mdown", ".mkdn", ".mkd"}}},
		Assets:        m.site.AssetDirs(),
		AssetRoute:    m.site.AssetRoute,
		Serves:        m.site.Serves,
		Slug:          m.site.Markdown.Slug,
		RepeatMark:    "_",
		Math:          math,
	}
}

func (m mkdocsSite) Arrange(docs []*plan.Doc) ([]*plan.Doc, error) {
	if err := m.site.ReadMetadata(docs); err != nil {
		return nil, err
	}
	if err := m.site.Hide(docs); err != nil {
		return nil, err
	}
	m.site.SplitLanguages(docs)
	for _, doc := range docs {
		m.site.Place(doc, doc.Stem())
	}
	mkdocs.HideShadowedReadmes(docs)
	docs, err := m.site.Order(docs)
	if err != nil {
		return nil, err
	}
	if docs, err = m.site.ArrangeBlogs(docs); err != nil {
		return nil, err
	}
	return m.site.Redirect(docs), nil
}

func (m mkdocsSite) Expand(doc *plan.Doc, body *source.Text) *source.Text {
	if doc.Data == mkdocs.HasMetaLines {
		_, body = pymarkdown.SplitMeta(body)
	}
	return component.FlattenHTML(m.site.Markdown.Convert(doc.Path, doc.Front, body))
}

var pythonName = markup.Pattern(`^([^:#]+)#[A-Za-z_]\w*(?:\.\w+)+$`)

// RewriteLink follows a link to a file of the theme. It drops a fragment such as "#package.Name", whose
// target mkdocstrings would generate.
func (m mkdocsSite) RewriteLink(from *plan.Doc, destination string) string {
	destination = m.site.ThemeLink(from, destination)
	if m.site.Uses("mkdocstrings") {
		return pythonName().ReplaceAllString(destination, "$1")
	}
	return destination
}
