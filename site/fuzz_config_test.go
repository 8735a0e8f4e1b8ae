package site

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// configuredSites names, for each generator, the files that the fuzzer writes: the config, a page
// and a file that one of them can use. The private page and the fixed files stay as they are.
var configuredSites = []struct {
	generator string
	varied    [3]string
	private   string
	fixed     files
}{
	{"docusaurus", [3]string{"docusaurus.config.js", "docs/p.mdx", "sidebars.js"}, "docs/draft.md", nil},
	{"vitepress", [3]string{".vitepress/config.ts", "index.md", "parts/a.md"}, "draft.md", nil},
	{"starlight", [3]string{"astro.config.mjs", "src/content/docs/index.mdx", "src/content.config.ts"}, "src/content/docs/draft.md", nil},
	{"mkdocs", [3]string{"mkdocs.yml", "docs/index.md", "docs/macros.md"}, "docs/draft.md", files{
		"parts/outer.md":  "--8<-- \"docs/draft.md\"\n--8<-- \"docs/index.md\"\n",
		"parts/lines.txt": "--8<-- [start:a]\n```\n  two\n--8<-- [end:a]\nfour",
	}},
	{"mdbook", [3]string{"book.toml", "src/fire.md", "src/SUMMARY.md"}, "src/draft.md", files{
		"src/parts/outer.md": "{{#include ../draft.md}}\n{{#include ../fire.md}}\n",
		"code/main.rs":       "// ANCHOR: all\n```\n# two\n// ANCHOR_END: all\nfour",
	}},
	{"hugo", [3]string{"hugo.toml", "content/log/_index.md", "layouts/_shortcodes/box.html"}, "content/draft.md", files{
		"content/log/a.sv.md":     front("title: A\ndate: 2021-03-04") + "## B\n",
		"content/parts/safety.md": front("headless: true") + "{{% note %}}a{{% /note %}}\n",
	}},
	{"jekyll", [3]string{"_config.yml", "index.md", "_includes/note.html"}, "secret.md", files{
		"_faqs/a.md":                 front("title: A") + "{{ page.title }}\n",
		"_posts/2021-03-04-first.md": front("categories: a b") + "Text\n",
		"_data/cones.yml":            "- {name: Six, heat: 1222}\n- {name: Four}\n",
	}},
}

// FuzzConfigs reaches the code that reads configs and front matter, which FuzzDialects does not. The
// site may be refused, but nothing comes from its private page or from outside it.
func FuzzConfigs(f *testing.F) {
	dir := f.TempDir()
	write(f, files{filepath.Join(dir, "secret.txt"): secret})
	for i, site := range configuredSites {
		top := filepath.Join(dir, site.generator)
		writeIn(f, top, site.fixed)
		// No config can lead the walk out of a work tree.
		writeIn(f, top, files{".git/HEAD": "", site.private: front("private: true\ntitle: "+secret) + secret})
		for _, texts := range caseSeeds(f, site.generator, site.varied) {
			f.Add(uint8(i), texts[0], texts[1], texts[2])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, config, page, part string) {
		site := configuredSites[int(which)%len(configuredSites)]
		top := filepath.Join(dir, site.generator)
		for i, text := range []string{config, page, part} {
			if mayHoldSecret(text) || strings.HasPrefix(text, linkMark) {
				t.Skip()
			}
			writeIn(t, top, files{site.varied[i]: text})
		}
		b, err := tryBuild(t, top, Options{})
		if err != nil && strings.Contains(err.Error(), "docgen failed") {
			t.Error(err)
		}
		for _, page := range b.pages {
			checkPage(t, page)
		}
	})
}

// caseSeeds returns, from each of a generator's test sites, the longest file like each varied one:
// that of the same name, or else of the same extension.
func caseSeeds(f *testing.F, generator string, varied [3]string) (seeds [][3]string) {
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
		var texts [3]string
		for i, name := range varied {
			texts[i] = cmp.Or(longestEndingIn(archive, "/"+name), longestEndingIn(archive, filepath.Ext(name)))
		}
		seeds = append(seeds, texts)
	}
	return seeds
}

func longestEndingIn(archive *txtar.Archive, ending string) (text string) {
	for _, file := range archive.Files {
		if strings.HasSuffix(file.Name, ending) && len(file.Data) > len(text) {
			text = string(file.Data)
		}
	}
	return text
}
