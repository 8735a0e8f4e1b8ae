package serve

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"docgen/build"
)

// largeKiln needs nested lists, and more than one write for its dump.
func largeKiln() map[string]string {
	pages := maps.Clone(kiln)
	for i := range 300 {
		pages[fmt.Sprintf("glazes/%d/recipe %d.md", i%3, i)] = fmt.Sprintf(
			"---\ndescription: %s\n---\n# Glaze %d\n\nSee [firing](../../guides/firing.md#cooling).\n\n%s\n",
			strings.Repeat("Mix well. ", 20), i, strings.Repeat("Add feldspar and silica. ", 50))
	}
	return pages
}

// wantFolder checks every file of a build against what the server has under base.
func wantFolder(t *testing.T, base, dist string) {
	t.Helper()
	types := map[string]string{".md": markdown, ".txt": plainText, ".idx": "application/octet-stream"}
	must(t, fs.WalkDir(os.DirFS(dist), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, ".") {
			return err
		}
		want, err := os.ReadFile(filepath.Join(dist, name))
		got := get(t, base+(&url.URL{Path: "/" + name}).EscapedPath())
		if got.body != string(want) || got.header.Get("Content-Type") != types[path.Ext(name)] {
			t.Errorf("%s: status %d, %d bytes of %s; want %d bytes", name, got.status, len(got.body), got.header.Get("Content-Type"), len(want))
		}
		return err
	}))
}

func TestFilesAreThoseThatBuildWrote(t *testing.T) {
	for name, options := range map[string]build.Options{
		"relative": {}, "absolute": {BaseURL: "https://kiln.example/docs/", Version: "2"}, "flat": {Flat: true},
	} {
		t.Run(name, func(t *testing.T) {
			dist := buildSite(t, largeKiln(), options)
			if _, err := os.Stat(filepath.Join(dist, "llms")); (err != nil) != options.Flat {
				t.Errorf("nested lists: %v", err)
			}
			url, _ := listen(t, open(t, filepath.Join(dist, "llms.idx")), HTTPOptions{})
			wantFolder(t, url, dist)
		})
	}
}

func TestEachSetHasItsOwnFolder(t *testing.T) {
	old, current := buildKiln(t), buildSite(t, kiln, build.Options{Name: "New kiln"})
	url, _ := listen(t, open(t, "kiln@1.0="+old, "kiln@2.0="+current, "other="+old), HTTPOptions{})
	top := get(t, url+"/llms.txt").body
	for folder, dist := range map[string]string{"/kiln@1.0": old, "/kiln@2.0": current, "/other": old} {
		wantText(t, top, "(."+folder+"/llms.txt)")
		wantFolder(t, url+folder, dist)
	}
}

func TestAVersionKeepsItsFolderWhileAnotherFailsToLoad(t *testing.T) {
	dist := buildKiln(t)
	url, _ := listen(t, open(t, "kiln@1.0="+t.TempDir(), "kiln@2.0="+dist), HTTPOptions{})
	wantFolder(t, url+"/kiln@2.0", dist)
	if got := get(t, url+"/kiln@1.0/llms.txt"); got.status != http.StatusNotFound {
		t.Errorf("the version that failed gives status %d", got.status)
	}
}

func TestFilesAreCompressedAndRevalidated(t *testing.T) {
	dist := buildSite(t, largeKiln(), build.Options{})
	url, _ := listen(t, open(t, dist), HTTPOptions{})
	tags := map[string]string{}
	for _, name := range []string{"/llms-full.txt", "/llms/llms-glazes-part-1.txt", "/glazes/0/recipe%200.md", "/llms.idx"} {
		got := get(t, url+name, "Accept-Encoding: gzip")
		if compressed := got.header.Get("Content-Encoding") == "gzip"; compressed == (name == "/llms.idx") {
			t.Errorf("%s: status %d, %v", name, got.status, got.header)
		}
		tags[name] = "If-None-Match: " + got.header.Get("ETag")
		if again := get(t, url+name, tags[name]); again.status != http.StatusNotModified {
			t.Errorf("%s again: status %d", name, again.status)
		}
	}

	changed := buildSite(t, largeKiln(), build.Options{BaseURL: "https://kiln.example/"})
	must(t, os.Rename(filepath.Join(changed, "llms.idx"), filepath.Join(dist, "llms.idx")))
	for name, tag := range tags {
		eventually(t, name+" has changed", func() bool { return get(t, url+name, tag).status == http.StatusOK })
	}
}

func TestIndexInRanges(t *testing.T) {
	url, _ := listen(t, open(t, buildKiln(t)), HTTPOptions{})
	whole := get(t, url+"/llms.idx")
	part := get(t, url+"/llms.idx", "Range: bytes=100-199", "If-Range: "+whole.header.Get("ETag"))
	if part.status != http.StatusPartialContent || part.body != whole.body[100:200] {
		t.Errorf("status %d, %d bytes", part.status, len(part.body))
	}
}

func TestPageAddresses(t *testing.T) {
	url, _ := listen(t, open(t, buildKiln(t)), HTTPOptions{})
	const asMarkdown, asHTML = "Accept: text/markdown, */*;q=0.5", "Accept: text/html"
	for _, c := range []struct {
		path, accept string
		status       int
		want         string // in the headers or the body
	}{
		{"/guides/firing.md", asHTML, http.StatusOK, `<./../llms.txt>; rel="describedby"`},
		{"/guides/firing", asMarkdown, http.StatusOK, "Keep the lid shut"},
		{"/guides/firing.html", asMarkdown, http.StatusOK, `<./../guides/firing.md>; rel="alternate"; type="text/markdown"`},
		{"/guides/", asMarkdown, http.StatusOK, "# Guides"},
		{"/", asMarkdown, http.StatusOK, "# Kiln"},
		{"/", asHTML, http.StatusOK, "<!doctype html>"},
		{"/guides/wet%20clay", asHTML, http.StatusFound, "Location:[./../guides/wet%20clay.md]"},
		{"/guides/firing/", asMarkdown, http.StatusFound, "Location:[./../../guides/firing.md]"},
		{"/guides.md", asMarkdown, http.StatusFound, "Location:[./guides/index.md]"},
		{"/guides/none.md", asMarkdown, http.StatusNotFound, "llms.txt"},
		{"/llms/llms-none.txt", asHTML, http.StatusNotFound, "llms.txt"},
	} {
		got := get(t, url+c.path, c.accept)
		if got.status != c.status {
			t.Errorf("%s with %s: status %d, want %d", c.path, c.accept, got.status, c.status)
		}
		wantText(t, fmt.Sprint(got.header, got.body), c.want)
	}
}
