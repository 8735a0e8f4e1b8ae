// Package indextest builds indexes for tests, through the same stages as `docgen build`.
package indextest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"docgen/internal/index"
	"docgen/site"
)

// Files is the text of markdown files, by path.
type Files map[string]string

// Load returns the description and the pages of a folder that holds files.
func Load(tb testing.TB, files Files, options site.Options) (site.Info, []*site.Page) {
	tb.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := tb.TempDir()
	must(tb, os.CopyFS(dir, tree))
	loaded, err := site.Load(dir, options)
	must(tb, err)
	var pages []*site.Page
	must(tb, loaded.Pages(tb.Context(), nil, func(page *site.Page) error {
		pages = append(pages, page)
		return nil
	}))
	return loaded.Info(), pages
}

// Bytes returns the index file of pages.
func Bytes(tb testing.TB, info site.Info, pages []*site.Page) []byte {
	tb.Helper()
	var file bytes.Buffer
	w := index.NewWriter(&file, info, false)
	for _, page := range pages {
		must(tb, w.Add(page))
	}
	must(tb, w.Close())
	return file.Bytes()
}

// Open returns the index of pages.
func Open(tb testing.TB, info site.Info, pages []*site.Page) *index.Index {
	tb.Helper()
	x, err := index.FromBytes(index.FileName, Bytes(tb, info, pages))
	must(tb, err)
	return x
}

// Build returns the index of a site named Kiln that holds files.
func Build(tb testing.TB, files Files) *index.Index {
	tb.Helper()
	info, pages := Load(tb, files, site.Options{Name: "Kiln"})
	return Open(tb, info, pages)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Word returns a made-up word. As in real text, a few are common and most are rare.
func Word(r *rand.Rand) string {
	syllables := [...]string{"ka", "lo", "mi", "nu", "pra", "ste", "vo", "zi", "bru", "fa", "gli", "tho"}
	var word strings.Builder
	for n := len(syllables) + r.IntN(1<<r.IntN(12)); n > 0; n /= len(syllables) {
		word.WriteString(syllables[n%len(syllables)])
	}
	return word.String()
}

// Words returns from 1 to most made-up words.
func Words(r *rand.Rand, most int) string {
	words := make([]string, 1+r.IntN(most))
	for i := range words {
		words[i] = Word(r)
	}
	return strings.Join(words, " ")
}

// RandomFiles returns pages of made-up words in every kind of block, each of up to most blocks.
func RandomFiles(r *rand.Rand, pages, most int) Files {
	files := Files{}
	for i := range pages {
		var text strings.Builder
		fmt.Fprintf(&text, "# %s\n", Words(r, 3))
		for range 1 + r.IntN(most) {
			text.WriteString("\n" + randomBlock(r, pages))
		}
		files[randomPath(i)] = text.String()
	}
	return files
}

func randomPath(i int) string { return fmt.Sprintf("part%d/page%d.md", i%3, i) }

func randomBlock(r *rand.Rand, pages int) string {
	lines := func(line func() string) string {
		var text strings.Builder
		for range 1 + r.IntN(1<<r.IntN(7)) {
			text.WriteString(line() + "\n")
		}
		return text.String()
	}
	switch r.IntN(8) {
	case 0, 1:
		return strings.Repeat("#", 2+r.IntN(3)) + " " + Words(r, 3) + "\n"
	case 2:
		return Words(r, 6) + ":\n\n" + lines(func() string { return "- `" + Word(r) + "_" + Word(r) + "` - " + Words(r, 20) + "." })
	case 3:
		return "```sh\n" + lines(func() string { return Words(r, 9) }) + "```\n"
	case 4:
		return "| Name | Use |\n|---|---|\n" + lines(func() string { return "| " + Word(r) + " | " + Words(r, 12) + " |" })
	case 5:
		return "See [" + Words(r, 2) + "](../" + randomPath(r.IntN(pages)) + ") 窯の温度.\n"
	}
	return Words(r, 1<<r.IntN(10)) + ".\n"
}
