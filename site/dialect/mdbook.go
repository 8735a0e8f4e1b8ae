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
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

var mdbookGenerator = Generator{
	Name:   "mdbook",
	Detect: func(p *project.Project, dir string) string { return p.Find(dir, "book.toml") },
	Open:   openMdBook,
}

// mdbook is a book of mdBook, which publishes the chapters that SUMMARY.md links to.
type mdbook struct {
	env      Env
	config   project.Value
	src      string
	markdown *bookmarkdown.Book
}

func openMdBook(env Env) (Dialect, error) {
	b := &mdbook{env: env, config: env.Settings.Generator}
	if env.Config != "" {
		config, err := env.Project.ReadConfig(env.Config)
		if err != nil {
			return nil, err
		}
		b.config = b.config.Over(config)
	}
	b.src = cmp.Or(env.Settings.Source, project.Join(env.Dir, cmp.Or(b.config.Get("book", "src").String(), "src")))
	b.markdown = &bookmarkdown.Book{
		Includes:     env.newIncludes(),
		Links:        b.runsByDefault("links"),
		Admonish:     b.config.Get("preprocessor", "admonish").Exists(),
		HidePrefixes: b.config.Get("output", "html", "code", "hidelines"),
	}
	return b, nil
}

func (b *mdbook) runsByDefault(preprocessor string) bool {
	return !b.config.Get("build", "use-default-preprocessors").False() || b.config.Get("preprocessor", preprocessor).Exists()
}

func (b *mdbook) Site() Site {
	html := b.config.Get("output", "html")
	baseURL := html.Get("site-url").String()
	if host := html.Get("cname").String(); host != "" && !strings.Contains(baseURL, "://") {
		baseURL = "https://" + host + path.Join("/", baseURL)
	}
	built := project.Join(b.env.Dir, cmp.Or(b.config.Get("build", "build-dir").String(), "book"))
	skip := func(rel string, _ bool) bool { return rel == "SUMMARY.md" || filepath.Join(b.src, rel) == built }
	return Site{
		Name:    b.config.Get("book", "title").String(),
		Summary: b.config.Get("book", "description").String(),
		BaseURL: baseURL,
		Roots:   []Root{{Dir: b.src, Skip: skip}},
		Assets:  []string{b.src},
		Serves:  func(route string) bool { return route == "print.html" },
		Slug:    mdbookSlug,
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

func (b *mdbook) Arrange(docs []*Doc) ([]*Doc, error) {
	summary, err := b.env.Project.Read(filepath.Join(b.src, "SUMMARY.md"))
	if err != nil {
		return nil, fmt.Errorf("a book needs its table of contents: %w", err)
	}
	chapters := map[*Doc]bool{}
	docs = OrderByNav(docs, b.nav(readSummary(summary), docsByRel(docs), chapters))
	byRoute := map[string]*Doc{}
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
	if first := slices.IndexFunc(docs, func(d *Doc) bool { return chapters[d] }); first >= 0 && byRoute["index.html"] == nil {
		docs[first].Aliases = append(docs[first].Aliases, "index.html")
	}
	b.addRedirects(byRoute)
	return docs, nil
}

func (b *mdbook) nav(entries []navEntry, byRel map[string]*Doc, chapters map[*Doc]bool) []NavItem {
	items := make([]NavItem, len(entries))
	for i, entry := range entries {
		doc := byRel[relKey(path.Join(".", strings.ReplaceAll(entry.target, `\`, "/")))]
		if doc != nil {
			chapters[doc] = true
		} else if entry.target != "" {
			b.env.Report(diag.Finding{
				Pos:  b.env.Project.Pos(filepath.Join(b.src, "SUMMARY.md"), entry.line),
				Text: fmt.Sprintf("the chapter %q is not a markdown file of the book", entry.target),
				Fix:  "create it, or empty the link to mark a draft",
			})
		}
		items[i] = NavItem{Label: entry.label, Doc: doc, Items: b.nav(entry.items, byRel, chapters)}
	}
	return items
}

func (b *mdbook) addRedirects(byRoute map[string]*Doc) {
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

func (b *mdbook) Expand(doc *Doc, body *source.Text) *source.Text {
	return component.FlattenHTML(b.markdown.Convert(doc.Path, body))
}
