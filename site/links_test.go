package site

import (
	"strings"
	"testing"
)

func TestPlainLinks(t *testing.T) {
	links := [][2]string{
		{"b.md", "../guide/b.md"}, {"./b", "../guide/b.md"}, {"b.html#use", "../guide/b.md#use"}, {"b.md#inside", "../guide/b.md#use"},
		{"/guide/b.md?x=1", "../guide/b.md"}, {"/docs/guide/b.md", "../guide/b.md"}, {"..", "../README.md"}, {"#own", "#own"}, {"a.md#OWN", "#own"},
		{"caf%C3%A9%20(1).md", "../guide/caf%C3%A9%20%281%29.md"}, {"pic.png", "../guide/pic.png"}, {"../../main.go", "../../main.go"},
		{"https://other.example/b.md", "https://other.example/b.md"}, {"mailto:a@b.example", "mailto:a@b.example"},
	}
	var page, want string
	for _, link := range links {
		page, want = page+"[x]("+link[0]+")\n", want+"[x]("+link[1]+")\n"
	}
	enter(t, files{
		".git/HEAD": "", "main.go": "", "docs/README.md": "", "docs/guide/pic.png": "", "docs/guide/cafe\u0301 (1).md": "",
		"docs/guide/a.md": "# Own\n\n" + page, "docs/guide/b.md": "# B\n\n## Use\n\n<a name=\"inside\"></a>Text",
	})
	b := build(t, "docs", Options{})
	equal(t, b.text("guide/a"), "# Own\n\n"+want)
	equal(t, b.warnings(), []string{""})
	a := b.pages[1]
	if first := a.Links[0]; b.pages[first.To].ID != "guide/b" || !strings.HasPrefix(string(a.Text[first.Start:]), "../guide/b.md)") {
		t.Errorf("first link = %+v", first)
	}
	b = build(t, "docs", Options{BaseURL: "https://k.example/m"})
	equal(t, b.text("guide/a"), "# Own\n\n"+strings.NewReplacer("(../../", "(../../", "(../", "(https://k.example/m/").Replace(want))
}

func TestBrokenLinks(t *testing.T) {
	enter(t, files{
		"a.md":           front("title: A") + "[x](guide/setpu.md)\n[x](guide/setup.md#instal)\n[x][r]\n[plan](secrets.md) [x](secrest.md) [*The merger*](secrets.md) [list](list.md)\n\n[r]: setup.md",
		"guide/setup.md": "## Install", "secrets.md": front("draft: true") + "# The Merger", "list.md": front("unlisted: true"),
	})
	b := build(t, ".", Options{})
	equal(t, b.warnings(), []string{
		`a.md:4: broken link "guide/setpu.md": no such page or file; did you mean "guide/setup.md"?`,
		`a.md:5: broken link "guide/setup.md#instal": the page has no such anchor; did you mean "#install"?`,
		`a.md:7: broken link "secrest.md": no such page or file`,
		`a.md:7: link to "secrets.md", which is not published (draft)`,
		`a.md:9: broken link "setup.md": no such page or file; did you mean "guide/setup.md"?`,
	})
	equal(t, b.text("a"), "# A\n\n[x](guide/setpu.md)\n[x](guide/setup.md#instal)\n[x](setup.md)\nplan [x](secrest.md) (not published) list\n")
}

func TestLinksKeepNoWithheldTitle(t *testing.T) {
	enter(t, files{
		"hugo.toml": "title = 'K'", "content/_index.md": "[One](a.md) [Two](b.md) [Three](c.md) [Four](d.md)",
		"content/a.md": front("title: One\nllms: false\ndraft: true"), "content/b.md": front("title: Two\nunlisted: true\ndate: 2999-01-01"),
		"content/c.md": front("date: 2999-01-01") + "# Three", "content/d.md": front("title: Four\nllms: false"),
	})
	equal(t, strings.HasSuffix(build(t, ".", Options{}).text("index"), strings.Repeat("(not published) ", 3)+"Four\n"), true)
}

func TestLinksByAddress(t *testing.T) {
	enter(t, files{
		"hugo.toml": "baseURL = 'https://k.example/m/'", "static/logo.png": "", "content/_index.md": "",
		"content/clay/b.md": front("slug: mix\naliases: [/old/]"),
		"content/clay/a.md": front("title: A") + "[x](../mix/) [x](/m/clay/mix) [x](/clay/mix/) [x](/m/old/) [x](https://k.example/m/clay/mix/) [x](b.md)\n\n" +
			"[x](/m/) ![x](/m/logo.png) [x](/shop) [x](../../../api/) [x](/m/clay/mxi/)",
	})
	b := build(t, ".", Options{})
	equal(t, strings.ReplaceAll(b.text("clay/a"), "https://k.example", "~"), "# A\n\n"+strings.TrimSpace(strings.Repeat("[x](~/m/clay/mix.md) ", 6))+
		"\n\n[x](~/m/index.md) ![x](~/m/logo.png) [x](~/shop) [x](~/api/) [x](~/m/clay/mxi/)\n")
	equal(t, b.warnings(), []string{`content/clay/a.md:6: broken link "/m/clay/mxi/": no such page or file; did you mean "/m/clay/mix/"?`})
}

func TestLinksToDecomposedAnchors(t *testing.T) {
	const composed, apart = "\uAC00\uB9C8", "\u1100\u1161\u1106\u1161"
	enter(t, files{".vitepress/config.js": "export default {}", "a.md": "# A\n\n[x](#" + apart + ") [x](#" + composed + ")\n\n## " + composed})
	b := build(t, ".", Options{})
	equal(t, strings.Count(b.text("a"), "(#"+apart+")"), 2)
	equal(t, b.warnings(), []string{""})
}

func TestLinksToTerraformArguments(t *testing.T) {
	enter(t, files{
		"r/oven.html.markdown": "# kiln_oven\n\n## Arguments\n\n* `name` - A.\n* `timeouts` - B.\n\n`other`\n\n## Timeouts\n\n- `name` - C.\n  - `max_heat` - D.",
		"r/wheel.html.markdown": "# kiln_wheel\n\n[a](oven#name) [b](oven#name-1) [c](oven#name-2) [d](oven#max_heat) [e](oven#timeouts) [f](#size-1)\n\n" +
			"[g](oven#name-3) [h](oven#other)\n\n## Arguments\n\n* `size`",
	})
	b := build(t, ".", Options{})
	equal(t, strings.ReplaceAll(strings.Split(b.text("resources/wheel"), "\n")[2], "../resources/oven.md", ""),
		"[a](#arguments) [b](#arguments) [c](#timeouts) [d](#timeouts) [e](#timeouts) [f](#arguments)")
	equal(t, b.warnings(), []string{
		`r/wheel.html.markdown:5: broken link "oven#name-3": the page has no such anchor`,
		`r/wheel.html.markdown:5: broken link "oven#other": the page has no such anchor`,
	})
}

func TestOnlyABlogHasGeneratedLists(t *testing.T) {
	enter(t, files{"mkdocs.yml": "plugins: [blog]", "docs/index.md": "[a](blog/archive/2031/) [b](archive/2031/)"})
	equal(t, build(t, ".", Options{}).warnings(), []string{`docs/index.md:1: broken link "archive/2031/": no such page or file`})
}
