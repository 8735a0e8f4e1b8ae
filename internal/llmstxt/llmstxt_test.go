package llmstxt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"docgen/generate"
	"docgen/internal/fetch"
	"docgen/site"
)

const webPage = "<!doctype html><title>App</title>"

// files is a site by path. "HOME" in a file stands for its origin.
type files map[string]string

func (f files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	text, ok := f[r.URL.Path]
	if to, moved := strings.CutPrefix(text, "-> "); moved {
		http.Redirect(w, r, to, http.StatusFound)
	} else if ok {
		fmt.Fprint(w, strings.ReplaceAll(text, "HOME", "http://"+r.Host))
	} else {
		http.NotFound(w, r)
	}
}

type result struct {
	*Site
	home string
}

func tryRead(t *testing.T, handler http.Handler, path string) (result, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	u, _ := url.Parse(server.URL + path)
	client := fetch.New(u)
	response, err := client.Get(t.Context(), fetch.Request{URL: u, MaxBytes: MaxBytes})
	if err != nil {
		t.Fatal(err)
	}
	root, err := ReadFile(response)
	if err != nil {
		return result{}, err
	}
	r := result{home: server.URL}
	r.Site, err = Read(t.Context(), client, root)
	return r, err
}

func read(t *testing.T, handler http.Handler, path string) result {
	t.Helper()
	r, err := tryRead(t, handler, path)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// want compares "ID | title | URL | groups" of every page.
func (r result) want(t *testing.T, lines ...string) {
	t.Helper()
	var got []string
	for _, p := range r.Pages {
		got = append(got, fmt.Sprintf("%s | %s | %s | %s", p.ID, p.Title, strings.TrimPrefix(p.URL, r.home), strings.Join(p.Group, ">")))
	}
	if diff := cmp.Diff(lines, got); diff != "" {
		t.Fatalf("pages (-want +got):\n%s", diff)
	}
}

func (r result) text(i int) string {
	return strings.ReplaceAll(string(r.Pages[i].Text), r.home, "HOME")
}

func TestFollowsLinksInOrder(t *testing.T) {
	r := read(t, files{
		"/docs/llms.txt": `# Pottery

> How to make
> pots.

See [our shop](/shop.md) for clay.

## Start

- [Wedging \[1\]](HOME/docs/start/wedge.md): Get the *air* out
  - **[Wet clay](start/wet%20clay.md)** - Sticky
- [Everything](llms-full.txt)
- [Mail](mailto:pots@example.com)

### Tools

[Wheel](/docs/wheel/)
[Kiln](kiln.html)

## More

- [Glazes](glaze/llms.txt): 2 pages
- [Again](start/wedge.md#air)
- [Licence](licence.txt)
`,
		"/docs/glaze/llms.txt":    "# Glazes\nBase URL: HOME/docs/colours\n\n## Blue\n- [Cobalt](cobalt.md)\n- [Up](../llms.txt)\n\n## Glazes\n- [Moved](old.md)\n",
		"/docs/start/wedge.md":    "---\nweight: 3\n---\n# Wedging\n\nUse [wet clay](wet%20clay) and ![this](../a.png).\n\n```sh\nunclosed\n",
		"/docs/start/wet clay.md": "No heading.\n",
		"/docs/wheel/":            webPage,
		"/docs/wheel/index.md":    "# Wheel\n",
		"/docs/kiln.html":         webPage,
		"/docs/kiln.html.md":      "# Kiln\n",
		"/docs/colours/cobalt.md": "# Cobalt\n",
		"/docs/colours/old.md":    "-> /docs/new/place.md",
		"/docs/new/place.md":      "# Moved\n\n[Next](next.md)\n",
		"/docs/licence.txt":       "Use it freely.\n",
	}, "/docs/llms.txt")
	r.want(t,
		"start/wedge | Wedging [1] | /docs/start/wedge.md | Start",
		"start/wet clay | Wet clay | /docs/start/wet%20clay.md | Start",
		"wheel/index | Wheel | /docs/wheel/ | Start>Tools",
		"kiln | Kiln | /docs/kiln.html | Start>Tools",
		"colours/cobalt | Cobalt | /docs/colours/cobalt.md | Glazes>Blue",
		"colours/old | Moved | /docs/colours/old.md | Glazes",
		"licence | Licence | /docs/licence.txt | More",
	)
	if r.Info.Name != "Pottery" || r.Info.Summary != "How to make pots." || r.Info.BaseURL != r.home+"/docs/" || len(r.Skipped) > 0 {
		t.Errorf("%+v, skipped %v", r.Info, r.Skipped)
	}
	first := r.Pages[0]
	if first.Description != "Get the air out" || first.Category != "start" || len(first.Links) == 0 || first.Links[0].To != 1 {
		t.Errorf("%+v %v", first.Meta, first.Links)
	}
	if want := "# Wedging\n\nUse [wet clay](HOME/docs/start/wet%20clay) and ![this](HOME/docs/a.png).\n\n```sh\nunclosed\n```\n"; r.text(0) != want {
		t.Errorf("got %q", r.text(0))
	}
	if !strings.Contains(r.text(5), "(HOME/docs/new/next.md)") {
		t.Errorf("a link after a redirect: %q", r.text(5))
	}
}

func TestReportsWhatIsNotMarkdown(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was asked") }))
	defer other.Close()
	s := files{
		"/llms.txt": "# S\n## A\n- [a](a.md)\n- [b](b.md)\n- [c](c)\n- [d](d.md)\n- [e](" + other.URL + "/e.md)\n- [f](f.md)\n" +
			"- [g](g.md)\n- [h](" + other.URL + "/llms.txt)\n- [i](file:///etc/passwd)\n- [j](j.png)\n",
		"/a.md": "# A\n", "/b.md": webPage, "/c": webPage, "/d.md": "-> " + other.URL, "/g.md": "caf\xe9", "/j.png": "\x89PNG\r\n\x1a\n",
	}
	r := read(t, s, "/llms.txt")
	r.want(t, "a | a | /a.md | A")
	want := "/b.md: is HTML (and 1 more); /d.md: redirects to OTHER, on another site (and 2 more); /f.md: 404 Not Found (and 2 more)"
	if got := strings.NewReplacer(r.home, "", other.URL, "OTHER").Replace(r.Trouble()); got != want {
		t.Errorf("got %s", got)
	}

	s["/a.md"] = webPage
	if _, err := tryRead(t, s, "/llms.txt"); err == nil || !strings.Contains(err.Error(), "/a.md: is HTML") {
		t.Errorf("with no markdown at all: %v", err)
	}
}

func TestARefusedPageSparesTheOthers(t *testing.T) {
	r := read(t, files{"/llms-full.txt": "# A\nSource: a\n\n[B](b) [C](c)\n\n# B\nSource: b\n\n" + strings.Repeat(">", 100_000) + "\n\n# C\nSource: c\n"}, "/llms-full.txt")
	r.want(t, "a | A | /a | ", "c | C | /c | ")
	if links := r.Pages[0].Links; len(r.Skipped) != 1 || len(links) != 2 || links[0].To != -1 || links[1].To != 1 {
		t.Errorf("links %v, skipped %v", links, r.Skipped)
	}
}

func TestFallsBackToTheDump(t *testing.T) {
	read(t, files{
		"/llms.txt":      "# S\n\n## Firing\n\n- [Kiln](/fire/kiln): Hot\n- [Cones](https://docs.example/fire/cones)\n",
		"/fire/kiln":     webPage,
		"/llms-full.txt": "# Kiln\n\nIt is hot.\n\n---\n\n# Notes\n\nLoose.\n",
	}, "/llms.txt").want(t, "fire/kiln | Kiln | /fire/kiln | Firing", "notes | Notes | /llms-full.txt | ")
}

func TestDumpStyles(t *testing.T) {
	const code = "```sh\n# not a page\n```\n"
	addressed := []string{"guide/kiln | Kiln | /guide/kiln | ", "wheel | Wheel | /wheel | "}
	for name, c := range map[string]struct {
		dump string
		want []string
	}{
		"source lines":   {"# Site\n\nAll of it.\n\n# Kiln\nSource: HOME/guide/kiln\n\n" + code + "\n# Inner title\n\n# Wheel\n\nURL: /wheel\n\nRound.\n", addressed},
		"front matter":   {"---\nurl: /guide/kiln\n---\n# Kiln\n\n" + code + "\n---\n\n---\ntitle: Wheel\nurl: '/wheel'\n---\n\nRound.\n", addressed},
		"rules in prose": {"# Kiln\nSource: /guide/kiln\n\n" + code + "\n---\nA block:\n\n# Wheel\nSource: /wheel\n\n---\n\nRound.\n", addressed},
		"titles alone": {
			"<SYSTEM>All of it</SYSTEM>\n\n# Kiln\n\n" + code + "\n# Kiln\n\nRound.\n",
			[]string{"kiln | Kiln | /llms.txt | ", "kiln-2 | Kiln | /llms.txt | "},
		},
		"second level": {
			"# Site\n\n## Kiln\n\n" + code + strings.Repeat("Hot.\n", maxSinglePage/4) + "\n## Wheel\n\nRound.\n",
			[]string{"kiln | Kiln | /llms.txt | ", "wheel | Wheel | /llms.txt | "},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := read(t, files{"/llms.txt": c.dump}, "/llms.txt")
			r.want(t, c.want...)
			if !strings.Contains(r.text(0), code) || strings.Contains(r.text(0), "Source:") || !strings.HasSuffix(r.text(1), "\n\nRound.\n") {
				t.Errorf("%.200q, %.200q", r.text(0), r.text(1))
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(s string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return encoded
	}
	for _, save := range []func(string) string{
		func(s string) string { return "\ufeff" + s },
		func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		utf16,
	} {
		r := read(t, files{"/llms.txt": save("# Café\nBase URL: /d\n## A\n- [Kiln](kiln.MD)\n"), "/d/kiln.MD": save("# Kiln\n\nÉté.\n")}, "/llms.txt")
		r.want(t, "d/kiln | Kiln | /d/kiln.MD | A")
		if r.Info.Name != "Café" || r.text(0) != "# Kiln\n\nÉté.\n" {
			t.Errorf("%q, %q", r.Info.Name, r.text(0))
		}
	}
}

// What docgen writes, nested lists included, reads back as the same pages in the same order.
func TestReadsItsOwnOutput(t *testing.T) {
	info := site.Info{Name: "Pottery", Summary: "Pots."}
	published := files{}
	var dump bytes.Buffer
	dumper := generate.NewDump(&dump, generate.DumpName, info)
	var pages []*site.Page
	var metas []site.Meta
	for i := range 240 {
		id, title := fmt.Sprintf("part%d/page%d", i/80, i), fmt.Sprint("Page ", i)
		meta := site.Meta{ID: id, URL: id + ".md", Title: title, Description: strings.Repeat("clay ", 60), Group: []string{fmt.Sprint("Part ", i/80)}}
		page := &site.Page{Meta: meta, Text: []byte("# " + title + "\n\nText.\n")}
		published["/"+generate.PageName(id)] = string(generate.AppendPage(nil, info, page))
		pages, metas = append(pages, page), append(metas, meta)
		_ = dumper.Add(page)
	}
	_ = dumper.Close()
	lists := generate.Lists(info, metas)
	if len(lists) < 2 {
		t.Fatal("the list is not nested")
	}
	for _, list := range lists {
		published["/"+list.Name] = string(list.Text)
	}
	for _, r := range []result{read(t, published, "/llms.txt"), read(t, files{"/llms.txt": dump.String()}, "/llms.txt")} {
		if len(r.Pages) != len(pages) || r.Info.Name != info.Name || r.Info.Summary != info.Summary {
			t.Fatalf("%d pages of %+v", len(r.Pages), r.Info)
		}
		for i, p := range r.Pages {
			if p.ID != pages[i].ID || !bytes.Equal(p.Text, pages[i].Text) || p.Group != nil && !cmp.Equal(p.Group, pages[i].Group) {
				t.Fatalf("page %d is %+v: %q", i, p.Meta, p.Text)
			}
		}
	}
}

func listOf(links int) string {
	list := []byte("# S\n## A\n")
	for i := range links {
		list = fmt.Appendf(list, "- [p](%d.md)\n", i)
	}
	return string(list)
}

func TestLimits(t *testing.T) {
	for name, handler := range map[string]http.Handler{
		"links": files{"/llms.txt": listOf(maxPages + 1)},
		"lists without end": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if isFullDump(r.URL) {
				http.NotFound(w, r)
			}
			fmt.Fprint(w, "# S\n## A\n- [More](a/llms.txt)\n")
		}),
		"pages in a dump": files{"/llms.txt": strings.Repeat("# a\nSource: a\n", maxPages+1)},
	} {
		if _, err := tryRead(t, handler, "/llms.txt"); !errors.Is(err, errLimit) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBytesOfACrawlAreBounded(t *testing.T) {
	server := httptest.NewServer(files{"/a.md": strings.Repeat("a", 5000)})
	defer server.Close()
	u, _ := url.Parse(server.URL + "/llms.txt")
	root := File{u, []byte("# S\n## A\n- [a](a.md)\n")}
	c := newCrawler(fetch.New(u), root)
	c.bytes.Store(MaxBytes - 4999)
	if _, err := c.crawl(context.Background(), root); !errors.Is(err, errLimit) {
		t.Errorf("got %v", err)
	}
}

func TestConcurrencyIsBounded(t *testing.T) {
	var connections sync.Map
	r := read(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		connections.Store(r.RemoteAddr, true)
		if r.URL.Path == "/llms.txt" {
			fmt.Fprint(w, listOf(200))
		} else {
			fmt.Fprint(w, "# ", r.URL.Path)
		}
	}), "/llms.txt")
	count := 0
	for range connections.Range {
		count++
	}
	if len(r.Pages) != 200 || count > fetch.Connections {
		t.Errorf("%d pages over %d connections", len(r.Pages), count)
	}
}
