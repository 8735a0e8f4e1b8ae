package site

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestChooseBase(t *testing.T) {
	for _, c := range [][3]string{
		{"", "https://k.example/m", "https://k.example/m/"},
		{"", "/m/", ""},
		{"", "not an address", ""},
		{"https://k.example/m/", "https://k.example/m/", "https://k.example/m/"},
		{"https://k.example", "/m/", "https://k.example/m/"},
		{"https://preview.example", "https://k.example/m/", "https://preview.example/"},
		{"/v2 (old)//", "https://k.example/m/", "https://k.example/v2%20%28old%29/"},
	} {
		if got, err := chooseBase(c[0], c[1]); err != nil || got.url != c[2] {
			t.Errorf("chooseBase(%q, %q) = %q, %v; want %q", c[0], c[1], got.url, err, c[2])
		}
	}
	for _, bad := range []string{"k.example", "javascript:x", "https://me:secret@k.example", "https://k.example/?a", "https://k.example)(x/"} {
		if _, err := chooseBase(bad, ""); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

var safeIDs = map[string]string{
	"a\uFFFDb":    "a~EFb",
	"c#/wet clay": "c#/wet clay", "../../etc/x": "etc/x", `..\x`: "~2E.~5Cx", "C:/a?b": "C~3A/a~3Fb", "a\nb": "a~0Ab", ".git/x": "~2Egit/x", "": "index",
	"aux": "aux~", "Con.d/COM1": "Con~.d/COM1~", "common/com": "common/com", "a./b /c.": "a~2E/b~20/c.", "llms.txt/a.md/LLMS.IDX/x": "llms~2Etxt/a~2Emd/LLMS~2EIDX/x",
}

func TestSafeID(t *testing.T) {
	for id, want := range safeIDs {
		equal(t, safeID(id), want)
	}
}

func FuzzSafeID(f *testing.F) {
	for id := range safeIDs {
		f.Add(id)
	}
	f.Add(strings.Repeat("é", 300))
	f.Fuzz(func(t *testing.T, id string) {
		name := safeID(id) + ".md"
		if _, err := filepath.Localize(name); err != nil || strings.ContainsAny(name, `<>:"|?*\`) {
			t.Errorf("%q gave %q", id, name)
		}
		for part := range strings.SplitSeq(name, "/") {
			if len(part) > 255 || part[0] == '.' || strings.TrimRight(part, ". ") != part {
				t.Errorf("%q gave the name %q", id, part)
			}
		}
	})
}

func TestIDsAreUniqueOnAnyDisk(t *testing.T) {
	enter(t, files{
		"hugo.toml": "disablePathToLower = true", "content/a.md": front("url: /Pot/\nweight: 1"), "content/b.md": front("url: /pot/\nweight: 2"),
		"content/c.md": front("url: /pot~2/\nweight: 3"), "content/d.md": front("url: /../../nul/\nweight: 4"),
	})
	equal(t, build(t, ".", Options{}).list(func(p *Page) string { return p.ID + " " + p.URL }),
		[]string{"Pot Pot/", "pot~3 pot/", "pot~2 pot~2/", "nul~ nul/"})
}

func TestTwoPagesAtOneAddress(t *testing.T) {
	enter(t, files{
		"plain/a.md": "", "plain/a.mdx": "",
		"hugo/hugo.toml": "title = 'x'", "hugo/content/clay/_index.md": "", "hugo/content/z.md": front("title: Z\nurl: /clay/"),
	})
	refused(t, "plain", `plain/a.mdx: two pages have the address "a": this one and plain/a.md`)
	refused(t, "hugo", "two pages have the address", "z.md", "clay/_index.md")
}
