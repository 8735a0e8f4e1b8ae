package dialect

import (
	"cmp"
	"path"
	"strings"

	"docgen/site/internal/clean"
	"docgen/site/internal/component"
	"docgen/site/internal/docusaurus"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/scripted"
	"docgen/site/internal/source"
)

type docusaurusSite struct{ site *docusaurus.Site }

func detectDocusaurus(p *project.Project, dir string) string {
	return scripted.Find(p, dir, "docusaurus.config")
}

func openDocusaurus(env plan.Env) (Dialect, error) {
	site, err := docusaurus.Open(env)
	return docusaurusSite{site}, err
}

func (d docusaurusSite) Site() plan.Site { return d.site.Rules }

func (d docusaurusSite) Arrange(files []*plan.Doc) ([]*plan.Doc, error) { return d.site.Arrange(files) }

func (d docusaurusSite) Expand(doc *plan.Doc, body *source.Text) *source.Text {
	if docusaurus.IsGenerated(doc) {
		var out source.Builder
		out.WriteString(component.Escape(doc.Description) + "\n\n" + docusaurus.CardList(doc))
		return out.Text()
	}
	format := cmp.Or(doc.Front.Get("mdx", "format").String(), doc.Front.Get("format").String())
	syntax := component.MDX
	if format == "md" || format != "mdx" && d.site.PlainMarkdown && strings.EqualFold(path.Ext(doc.Rel), ".md") {
		syntax = component.Containers
	}
	page := d.site.Page(doc)
	page.Prepare, page.Slug = docusaurus.UnwrapMDX, clean.GitHubSlug
	page.Components = map[string]func() string{"DocCardList": func() string { return docusaurus.CardList(doc) }}
	names := map[string]any{"frontMatter": doc.Front, "contentTitle": doc.Title}
	return docusaurus.DropMagicComments(page.Convert(body, syntax, names), d.site.Marks)
}

func (d docusaurusSite) RewriteLink(from *plan.Doc, destination string) string {
	return d.site.RewriteLink(from, destination)
}
