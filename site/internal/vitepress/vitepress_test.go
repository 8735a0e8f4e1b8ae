package vitepress

import (
	"testing"

	"docgen/site/internal/source"
)

func TestRewrite(t *testing.T) {
	for _, c := range [][4]string{
		{"a/:name/:rest*", ":name/:rest*", "a/b/c/d.md", "b/c/d.md"},
		{"a/:rest+", "b/:rest+", "ab/c.md", "ab/c.md"},
		{":lang(en|sv)/:page", ":page", "fr/a.md", "fr/a.md"},
		{"Old/A.md", "b.md", "old/a.md", "b.md"},
		{"a/:v?.md", "b.md", "a.md", "b.md"},
		{"", "b.md", "a.md", "a.md"},
		{"a/:v?/:page.md", ":v?/x/:page.md", "a/b.md", "/x/b.md"},
		{"old/(.*)", "new/(.*)", "old/a/b.md", "new/a/b.md"},
		{`^old/(.*)$`, "new/:0", "old/a.md", "new/a.md"},
	} {
		var rules Rewrites
		if !rules.Add(c[0], c[1]) {
			t.Fatalf("%s is not understood", c[0])
		}
		if got := rules.Apply(c[2]); got != c[3] {
			t.Errorf("%s on %s gave %q, want %q", c[0], c[2], got, c[3])
		}
	}
	if new(Rewrites).Add("a{/:b}?", "c") {
		t.Error("a group was accepted")
	}
}

func TestSlug(t *testing.T) {
	for heading, want := range map[string]string{"2. Dégourdi (first)": "_2-degourdi-first", "build.outDir": "build-outdir", "窯 と 火": "窯-と-火"} {
		if got := Slug(heading); got != want {
			t.Errorf("%s gave %s", heading, got)
		}
	}
}

func TestMarksThatOpenAComment(t *testing.T) {
	in := "```js\na // [!code hl] // why\nb # [!code --] too hot\nc('[!code hl] d')\n```\n"
	want := "```js\na // why\nb # removed: too hot\nc('[!code hl] d')\n```\n"
	if got := string(Fences(source.New("", "", []byte(in))).Bytes); got != want {
		t.Errorf("got %q", got)
	}
}

func TestFences(t *testing.T) {
	in := "```sh:line-numbers{1} [a b]\na # [!code focus]\n# [!code word:a]\nb # why [!code error]\n<c> <!-- [!code ++] -->\n/* d [!code hl] */\n```\n[!code focus]\n"
	want := "```sh title=\"a b\"\na\nb # why\n<c> <!-- added -->\n/* d */\n```\n[!code focus]\n"
	if got := string(Fences(source.New("", "", []byte(in))).Bytes); got != want {
		t.Errorf("got %q", got)
	}
}
