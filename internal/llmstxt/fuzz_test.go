package llmstxt

import (
	"bytes"
	"io/fs"
	"net/url"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"docgen/internal/fetch"
)

// FuzzRead reads one text as a list, as each page that it links to, and as a dump.
func FuzzRead(f *testing.F) {
	f.Add("# S\n\n> Pots\nBase URL: /d\n\n## A\n\n- [a](a.md): b\n  - **[c](../%2e%2e/c/?q#f)**\n\n### B\n<https://docs.example/x%00y>\n")
	f.Add("# S\n\n# A\nSource: https://other.example/a/../b\n\n```\n# c\n```\n\n---\n\n# B\nURL: /b\n[a](a)\n")
	f.Add("---\nurl: /a.md\n---\n# A\n\n---\ntitle: A\n---\ntext\n")
	root := &url.URL{Scheme: "https", Host: "docs.example", Path: "/d/llms.txt"}
	f.Fuzz(func(t *testing.T, input string) {
		if !isText([]byte(input)) {
			return
		}
		file := File{root, withoutSeal(withLF([]byte(input)))}
		isDump(file)
		list := parseListing(file.Text, root)
		var linked []entry
		for _, e := range list.entries[:min(len(list.entries), 8)] {
			if !fetch.IsWeb(e.url) || e.url.User != nil {
				t.Fatalf("would fetch %s", e.url)
			}
			e.file = File{e.url, file.Text}
			linked = append(linked, e)
		}
		if crawled, err := newSite(list, root, linked, nil); err == nil {
			checkPages(t, crawled)
		}
		if dumped, err := readDump(file, list); err == nil {
			checkPages(t, dumped)
		}
	})
}

func checkPages(t *testing.T, s *Site) {
	seen := map[string]bool{}
	for _, p := range s.Pages {
		if !fs.ValidPath(p.ID) || p.ID == "." || strings.ContainsAny(p.ID, `#\:`) || seen[strings.ToLower(p.ID)] {
			t.Fatalf("bad ID %q", p.ID)
		}
		seen[strings.ToLower(p.ID)] = true
		for _, text := range append([]string{s.Info.Name, s.Info.Summary, s.Info.BaseURL, p.ID, p.Title, p.Description, p.URL}, p.Group...) {
			if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
				t.Fatalf("%q is not one line of text", text)
			}
		}
		if u, err := url.Parse(p.URL); err != nil || !fetch.IsWeb(u) {
			t.Fatalf("bad URL %q", p.URL)
		}
		if !utf8.Valid(p.Text) || !bytes.HasSuffix(p.Text, []byte("\n")) {
			t.Fatalf("bad text %q", p.Text)
		}
		for _, link := range p.Links {
			if link.To >= len(s.Pages) {
				t.Fatalf("a link to page %d of %d", link.To, len(s.Pages))
			}
		}
	}
}
