package site_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"docgen/site"
)

// fuzzTemplateSite builds a site of the fixed files, a config, a page and a file that the page can
// use. Unlike FuzzDialects, it reaches the code that reads configs and front matter. The site may be
// refused, but the private page must never show.
func fuzzTemplateSite(f *testing.F, generator string, fixed map[string]string, config, page, part string) {
	f.Helper()
	addCaseSeeds(f, generator, config)
	dir := f.TempDir()
	write := func(tb testing.TB, name, text string) {
		tb.Helper()
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	write(f, ".git/HEAD", "") // no config can lead the walk out of a work tree
	for name, text := range fixed {
		write(f, name, text)
	}
	f.Fuzz(func(t *testing.T, configText, pageText, partText string) {
		write(t, config, configText)
		write(t, page, pageText)
		write(t, part, partText)
		s, err := site.Load(dir, site.Options{})
		if err != nil {
			return
		}
		_ = s.Pages(t.Context(), nil, func(p *site.Page) error { // a page past a limit is refused
			if !utf8.Valid(p.Text) || !filepath.IsLocal(p.ID) {
				t.Errorf("page %q: %q", p.ID, p.Text)
			}
			if bytes.Contains(p.Text, []byte(privateWord)) && !strings.Contains(configText+pageText+partText, privateWord[:2]) {
				t.Errorf("page %q shows the private page: %q", p.ID, p.Text)
			}
			return nil
		})
	})
}

const (
	privateWord = "ωψχφ"
	privatePage = "---\ntitle: " + privateWord + "\nprivate: true\n---\n" + privateWord + "\n"
)

// addCaseSeeds seeds with each of the generator's test sites: its config, its longest page and a template.
func addCaseSeeds(f *testing.F, generator, config string) {
	f.Helper()
	cases, err := filepath.Glob("../cmd/docgen/testdata/cases/" + generator + "-*.txtar")
	if err != nil || len(cases) == 0 {
		f.Fatalf("no cases: %v", err)
	}
	for _, name := range cases {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		var configText, page, part []byte
		for _, file := range archive.Files {
			switch {
			case file.Name == "site/"+config:
				configText = file.Data
			case strings.Contains(file.Name, "shortcodes/"), strings.Contains(file.Name, "_includes/"):
				part = file.Data
			case strings.HasSuffix(file.Name, ".md") && len(file.Data) > len(page):
				page = file.Data
			}
		}
		f.Add(string(configText), string(page), string(part))
	}
}

func FuzzHugo(f *testing.F) {
	fuzzTemplateSite(f, "hugo", map[string]string{
		"content/draft.md":        privatePage,
		"content/log/a.sv.md":     "---\ntitle: A\ndate: 2021-03-04\n---\n## B\n",
		"content/parts/safety.md": "---\nheadless: true\n---\n{{% note %}}a{{% /note %}}\n",
	}, "hugo.toml", "content/log/_index.md", "layouts/_shortcodes/box.html")
}

func FuzzJekyll(f *testing.F) {
	fuzzTemplateSite(f, "jekyll", map[string]string{
		"secret.md":                  privatePage,
		"_faqs/a.md":                 "---\ntitle: A\n---\n{{ page.title }}\n",
		"_posts/2021-03-04-first.md": "---\ncategories: a b\n---\nText\n",
		"_data/cones.yml":            "- {name: Six, heat: 1222}\n- {name: Four}\n",
	}, "_config.yml", "index.md", "_includes/note.html")
}
