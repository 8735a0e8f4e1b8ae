package index_test

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"docgen/internal/index"
	"docgen/internal/index/indextest"
	"docgen/site"
)

var update = flag.Bool("update", false, "record the search half after its version was raised")

// dump spells out everything that the store of an index holds.
func dump(t *testing.T, x *index.Index) string {
	t.Helper()
	pages, err := pagesOf(x)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	info := x.Info()
	fmt.Fprintf(&out, "%q flat %v\n", []string{info.Name, info.Summary, info.Notes, info.BaseURL, info.Version, info.Dialect}, x.Flat())
	for _, p := range pages {
		fmt.Fprintf(&out, "\n%q %q\n", []string{p.ID, p.Source, p.Title, p.Description, p.URL, p.Category, p.Variant}, p.Group)
		fmt.Fprintf(&out, "headings %v\nlinks %v\ntext %d bytes, SHA-256 %x\n", p.Headings, p.Links, len(p.Text), sha256.Sum256(p.Text))
	}
	return out.String()
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The files that released versions wrote never change, and must always open whole.
func TestReleasedFormatsOpen(t *testing.T) {
	files, err := filepath.Glob("testdata/store-*.idx")
	if err != nil || len(files) == 0 {
		t.Fatal("no released indexes:", err)
	}
	for _, name := range files {
		file := readFile(t, name)
		if text, err := answersOf(file); err != nil || !strings.Contains(text, "`max_cone` - The hottest cone.") {
			t.Fatalf("%s answers %v:\n%s", name, err, text)
		}
		x, _ := index.FromBytes(name, file)
		if got, want := dump(t, x), string(readFile(t, strings.TrimSuffix(name, "idx")+"txt")); got != want {
			t.Errorf("%s holds:\n%s\nwant:\n%s", name, got, want)
		}
	}
}

// A reader trusts a search half of its own version, so the same pages must give the same one.
func TestSearchHalfChangesOnlyWithItsVersion(t *testing.T) {
	released, err := index.FromBytes("released", readFile(t, "testdata/store-1.idx"))
	if err != nil {
		t.Fatal(err)
	}
	pages, err := pagesOf(released)
	if err != nil {
		t.Fatal(err)
	}
	file := indextest.Bytes(t, site.Info{}, pages)
	x, _ := index.FromBytes("new", file)
	got := []byte(index.SearchDigest(file) + "\n")
	name := fmt.Sprintf("testdata/search-%d.sum", x.Stats().SearchVersion)
	if _, err := os.Stat(name); err != nil && *update {
		if err := os.WriteFile(name, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(got, readFile(t, name)) {
		t.Errorf("the search half differs from %s: raise searchVersion, and run this test with -update", name)
	}
}
