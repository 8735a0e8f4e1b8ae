package dialect

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"docgen/internal/diag"
	"docgen/site/internal/bookmarkdown"
	"docgen/site/internal/component"
	"docgen/site/internal/markup"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// mdbookSite is a book of mdBook, which publishes the chapters that SUMMARY.md links to.
type mdbookSite struct {
	env      plan.Env
	config   project.Value
	src      string
	markdown *bookmarkdown.Book
}

func detectMdBook(p *project.Project, dir string) string { return p.Find(dir, "book.toml") }

func openMdBook(env plan.Env) (Dialect, error) {
	b := &mdbookSite{env: env, config: env.Settings.Generator}
	if env.Config != "" {
		config, err := env.Project.ReadConfig(env.Config)
		if err != nil {
			return nil, err
		}
		b.config = b.config.Over(config)
	}
	b.src = cmp.Or(env.Settings.Source, project.Join(env.Dir, cmp.Or(b.config.Get("book", "src").String(), "src")))
	b.markdown = &bookmarkdown.Book{
		Includes:     env.NewIncludes(),
		Links:        b.runsByDefault("links"),
		Admonish:     b.config.Get("preprocessor", "admonish").Exists(),
		HidePrefixes: b.config.Get("output", "html", "code", "hidelines"),
	}
	return b, nil
}

func (b *mdbookSite) runsByDefault(preprocessor string) bool {
	return !b.config.Get("build", "use-default-preprocessors").False() || b.config.Get("preprocessor", preprocessor).Exists()
}

func (b *mdbookSite) Site() plan.Site {
	html := b.config.Get("output", "html")
	baseURL := html.Get("site-url").String()
	if host := html.Get("cname").String(); host != "" && !strings.Contains(baseURL, "://") {
		baseURL = "https://" + host + path.Join("/", baseURL)
	}
	built := project.Join(b.env.Dir, cmp.Or(b.config.Get("build", "build-dir").String(), "book"))
	skip := func(rel string, _ bool) bool { return rel == "SUMMARY.md" || filepath.Join(b.src, rel) == built }
	return plan.Site{
		Name:    b.config.Get("book", "title").String(),
		Summary: b.config.Get("book", "description").String(),
		BaseURL: baseURL,
		Roots:   []plan.Root{{Dir: b.src, Skip: skip}},
		Assets:  []string{b.src},
		Serves:  func(route string) bool { return route == "print.html" },
		Slug:    mdbookSlug,
		Math:    html.Get("mathjax-support").True(),
	}
}

func mdbookSlug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return '-'
		case r == '_' || r == '-' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Other_Alphabetic):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(heading))
}

func (b *mdbookSite) Arrange(docs []*plan.Doc) ([]*plan.Doc, error) {
	summary, err := b.env.Project.Read(filepath.Join(b.src, "SUMMARY.md"))
	if err != nil {
		return nil, fmt.Errorf("a book needs its table of contents: %w", err)
	}
	chapters := map[*plan.Doc]bool{}
	docs = plan.OrderByNav(docs, b.nav(plan.ReadSummary(summary), plan.ByRel(docs), chapters))
	byRoute := map[string]*plan.Doc{}
	for _, doc := range docs {
		if !chapters[doc] {
			doc.Hide("not in SUMMARY.md")
			continue
		}
		stem := doc.Stem()
		if strings.EqualFold(path.Base(stem), "readme") && b.runsByDefault("index") {
			stem = path.Join(path.Dir(stem), "index")
		}
		doc.Place(stem+".html", false)
		byRoute[doc.Route] = doc
	}
	// The first chapter is the front page too.
	if first := slices.IndexFunc(docs, func(d *plan.Doc) bool { return chapters[d] }); first >= 0 && byRoute["index.html"] == nil {
		docs[first].Aliases = append(docs[first].Aliases, "index.html")
	}
	b.addRedirects(byRoute)
	return docs, nil
}

func (b *mdbookSite) nav(entries []plan.NavEntry, byRel map[string]*plan.Doc, chapters map[*plan.Doc]bool) []plan.NavItem {
	items := make([]plan.NavItem, len(entries))
	for i, entry := range entries {
		doc := byRel[plan.RelKey(path.Join(".", strings.ReplaceAll(entry.Target, `\`, "/")))]
		if doc != nil {
			chapters[doc] = true
		} else if entry.Target != "" {
			b.env.Report(diag.Finding{
				Pos:  b.env.Project.Pos(filepath.Join(b.src, "SUMMARY.md"), entry.Line),
				Text: fmt.Sprintf("the chapter %q is not a markdown file of the book", entry.Target),
				Fix:  "create it, or empty the link to mark a draft",
			})
		}
		items[i] = plan.NavItem{Label: entry.Label, Doc: doc, Items: b.nav(entry.Items, byRel, chapters)}
	}
	return items
}

func (b *mdbookSite) addRedirects(byRoute map[string]*plan.Doc) {
	for from, to := range b.config.Get("output", "html", "redirect").Entries() {
		from = path.Join("/", from)
		target, _, _ := strings.Cut(to.String(), "#")
		if !path.IsAbs(target) {
			target = path.Join(path.Dir(from), target)
		}
		if doc := byRoute[target[1:]]; doc != nil && !strings.Contains(from, "#") {
			doc.Aliases = append(doc.Aliases, from[1:])
		}
	}
}

func (b *mdbookSite) Expand(doc *plan.Doc, body *source.Text) *source.Text {
	return component.FlattenHTML(markup.OutdentFootnotes(b.markdown.Convert(doc.Path, body)))
}
