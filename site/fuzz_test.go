package site

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"docgen/site/dialect"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

const mkdocsWithEverything = `
hooks: [a.py]
extra: {a: b}
plugins: [include-markdown, macros, mkdocstrings]
markdown_extensions: [admonition, extra, mdx_include, markdown_include_variants, pymdownx.blocks.admonition, pymdownx.blocks.tab,
  pymdownx.caret, pymdownx.critic, pymdownx.details, pymdownx.emoji, pymdownx.inlinehilite, pymdownx.keys, pymdownx.mark,
  pymdownx.snippets, pymdownx.tabbed]
`

// secret is the text of the files that must reach no page.
const secret = "ωψ-not-to-be-shown"

// mayHoldSecret reports whether the fuzzer may have found the secret in the test itself.
func mayHoldSecret(text string) bool { return strings.Contains(text, "ωψ") }

// fuzzSites holds a small site for each dialect. Its page p is given the fuzzer's text.
var fuzzSites = map[string]struct {
	files files
	seeds []string
}{
	"plain":     {files{"p.md": "", "a.md": "## B"}, []string{"[x](a.md#b) [y][1] <a name=\"z\"></a>\\.\n\n[1]: ../../secret.md"}},
	"terraform": {files{"r/p.html.markdown": ""}, []string{"# kiln_p\n\n~> **Note:** x\n\n-> y [z](/docs/providers/kiln/r/p.html)"}},
	"mkdocs": {
		files{"mkdocs.yml": mkdocsWithEverything, "docs/p.md": "", "a.md": "a"},
		[]string{
			"!!! note \"T\"\n\n    === \"A\"\n\n        ++ctrl+c++ [x](p.md){ .b }\n\n--8<-- \"a.md:1:2\"\n--8<-- \"../secret.md\"",
			"#A {#b}\n/// tab | :material-a:{ .b }\n    c: d\n==e== {~~f~>g~~} [h][i.j] `#!k l`\n///\n::: m\n[^n]: o\n*[e]: p\n:   q\n- ``` {.r}\n",
			"{% include '../*.md' start='a' %}{% if a %}{{ a }}{% else %}{!a.md [ln:1]!}{% endif %}\n{* a.md ln[1:2] *}\n<!-- md:setting a.b -->",
		},
	},
	"mdbook": {
		files{"book.toml": "[preprocessor.admonish]", "src/SUMMARY.md": "- [P](p.md)", "src/p.md": "", "src/a.rs": "// ANCHOR: x\na\n// ANCHOR_END: x"},
		[]string{"```rust,ignore\n# hidden\n{{#include a.rs:x}}\n```\n{{#include ../../secret.md}} \\{{#title x}}", "````admonish tip \"a\"\n{{#playground a.rs}}\n````"},
	},
	"hugo": {
		files{"hugo.toml": "title = 'K'", "content/p.md": front("title: P"), "content/a.md": "a"},
		[]string{
			"{{% note title=\"x\" %}}\n{{< highlight go >}}a{{< /highlight >}}\n{{% /note %}} [x]({{< ref \"a\" >}}) {{</* y */>}}",
			"- {{< tabpane >}}\n  {{< tab header=`a` lang=c >}}\n  b\n  {{< /tab >}}\n  {{< /tabpane >}}\n> {{% include \"a\" %}} {{< x 1.2 k=v link=/ />}}\n{.note #z}\n```go {file=a}\n{{< param title >}}\n```",
			"{{< a.inline >}}{{ with .Get 0 }}{{ . }}{{ end }}{{< /a.inline >}}{{< figure src=a caption=b >}}{{< c >}}\n[a]\nb = 1\n{{< /c >}}",
		},
	},
	"jekyll": {
		files{"_config.yml": "title: K", "p.md": front("title: P"), "_includes/a.md": "{{ include.x }}"},
		[]string{
			"{% include a.md x=\"1\" %}{% raw %}{{ x }}{% endraw %}{% if page.title %}{{ site.title | upcase }}{% endif %}\n{: .note }",
			"{% assign l = site.pages | where_exp: 'p', 'p.url contains 1' | sort: 'title' %}{% for p in l limit:1 %}{{ p.content | slice: 1, 2 }}{% endfor %}",
			"* a\n{:toc}\n<div>\n\n    <b>{% link p.md %}</b>{:#x}\n</div>\n> {% highlight c %}\n> a{% endhighlight %}{% tab a 'b' %}{::comment}c{:/}{% endtab %}",
		},
	},
	"docusaurus": {
		files{"docusaurus.config.js": "module.exports = {title: 'K', presets: [['classic', {}]]}", "docs/p.mdx": "", "docs/_a.mdx": "{props.x}"},
		[]string{"import A from './_a.mdx';\n\n<Tabs>\n<TabItem label=\"a\">\n<A x={1} />\n</TabItem>\n</Tabs>\n\n:::tip[T]\n{/* x */}\n:::",
			"```mdx-code-block\nimport c from '!!raw-loader!../../secret.md'\nexport const H = ({children}) => <b>{children}</b>\n```\n<H>{c}</H> <DocCardList />\n\n```js\n// highlight-start\n```",
			"<table><tr><td colspan=\"2\"><ul><li><code>a</code></li></ul></td></tr></table>\n\n> - <details><summary>a</summary><pre>b</pre></details>"},
	},
	"vitepress": {
		files{".vitepress/config.js": "export default {title: 'K'}", "p.md": "", "a.js": "// #region x\na\n// #endregion x"},
		[]string{"::: code-group\n<<< @/a.js#x{1} [a]\n:::\n<!--@include: ../secret.md{1,2}-->\n<Badge text=\"b\" /> {{ $frontmatter.x }}",
			"<script setup>\nconst a = [1]\n</script>\n\n# A <B :c=\"a\"/>\n<!--@include: p.md#a-->\n```js-vue{1} [x]\n{{ a[0] }} // [!code ++]\n```\n[a](p){.b}"},
	},
	"starlight": {
		files{"astro.config.mjs": "import starlight from '@astrojs/starlight';\nexport default {integrations: [starlight({title: 'K'})]}", "src/content/docs/p.mdx": front("title: P")},
		[]string{"<Steps>\n1. <LinkCard title=\"a\" href=\"/p/\" />\n</Steps>\n\n<Code code={`a`} lang=\"js\" />\n\n:::note[T]{icon=\"x\"}\na\n:::"},
	},
}

// FuzzDialects checks that no text makes a dialect panic, read outside its project, or break what
// Page promises. The fuzzer's first argument chooses the dialect; FUZZ_DIALECT keeps it to one.
func FuzzDialects(f *testing.F) {
	dir := f.TempDir()
	write(f, files{filepath.Join(dir, "secret.md"): secret})
	var sites []*Site
	for _, g := range allGenerators() {
		if only := os.Getenv("FUZZ_DIALECT"); only != "" && only != g.Name {
			continue
		}
		for _, seed := range fuzzSites[g.Name].seeds {
			f.Add(uint8(len(sites)), seed)
		}
		sites = append(sites, loadFuzzSite(f, g, filepath.Join(dir, g.Name)))
	}
	f.Fuzz(func(t *testing.T, which uint8, in string) {
		data, err := project.Decode([]byte(in))
		if err != nil || mayHoldSecret(string(data)) {
			t.Skip()
		}
		s := sites[int(which)%len(sites)]
		s.findings, s.diagrams = nil, nil
		for _, e := range s.pages {
			if filepath.Base(e.ID) == "p" {
				e.file.body.Store(source.New(e.Path, "p", data))
				if page, err := s.render(e); err == nil {
					checkPage(t, page)
				}
			}
		}
		if strings.Contains(s.Findings().Error(), secret) {
			t.Error("a finding quotes a file outside the project")
		}
	})
}

func loadFuzzSite(f *testing.F, g dialect.Generator, dir string) *Site {
	f.Helper()
	writeIn(f, dir, fuzzSites[g.Name].files)
	s := build(f, dir, Options{}).Site
	if s.Info().Dialect != g.Name {
		f.Fatalf("the %s site was read as %s", g.Name, s.Info().Dialect)
	}
	return s
}

func checkPage(t *testing.T, page *Page) {
	t.Helper()
	if !utf8.Valid(page.Text) || !bytes.HasSuffix(page.Text, []byte("\n")) || bytes.Contains(page.Text, []byte(secret)) {
		t.Errorf("bad text %q", page.Text)
	}
	if !filepath.IsLocal(page.ID) {
		t.Errorf("bad ID %q", page.ID)
	}
	if page.Title == "" || len(page.Headings) == 0 {
		t.Errorf("no title in %q", page.Text)
	}
	for _, h := range page.Headings {
		if h.Start >= len(page.Text) || h.Anchor == "" {
			t.Errorf("bad heading %+v in %q", h, page.Text)
		}
	}
	for _, l := range page.Links {
		if l.Start >= len(page.Text) {
			t.Errorf("bad link %+v in %q", l, page.Text)
		}
	}
}
