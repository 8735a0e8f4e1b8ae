package site_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"docgen/site"
)

func FuzzMkDocs(f *testing.F) {
	fuzzBook(f, "mkdocs", "site/mkdocs.yml", "site/docs/index.md", "site/docs/macros.md")
}

func FuzzMdBook(f *testing.F) {
	fuzzBook(f, "mdbook", "site/book.toml", "site/src/SUMMARY.md", "site/src/fire.md")
}

// fuzzBook varies three files of a site, starting from the command's cases for that generator.
// Whatever they hold, pages are well formed, and nothing comes from a draft or from outside.
func fuzzBook(f *testing.F, generator string, names ...string) {
	const secret = "zqsecret"
	cases, err := filepath.Glob("../cmd/docgen/testdata/cases/" + generator + "-*.txtar")
	if err != nil || len(cases) == 0 {
		f.Fatalf("no cases: %v", err)
	}
	for _, name := range cases {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		files := map[string][]byte{}
		for _, file := range archive.Files {
			files[file.Name] = file.Data
		}
		f.Add(files[names[0]], files[names[1]], files[names[2]])
	}
	dir := f.TempDir()
	fixed := &txtar.Archive{Files: []txtar.File{
		{Name: "secret.txt", Data: []byte(secret)},
		{Name: "site/docs/draft.md", Data: []byte("---\ndraft: true\n---\n" + secret)},
		{Name: "site/src/parts/outer.md", Data: []byte("{{#include ../../docs/draft.md}}\n{{#include ../fire.md}}\n")},
		{Name: "site/parts/outer.md", Data: []byte("--8<-- \"docs/draft.md\"\n--8<-- \"docs/index.md\"\n")},
		{Name: "site/parts/lines.txt", Data: []byte("--8<-- [start:a]\n```\n  two\n--8<-- [end:a]\nfour")},
		{Name: "site/code/main.rs", Data: []byte("// ANCHOR: all\n```\n# two\n// ANCHOR_END: all\nfour")},
	}}
	if err := txtar.Write(fixed, dir); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, first, second, third []byte) {
		spellsSecret := false
		for i, data := range [][]byte{first, second, third} {
			spellsSecret = spellsSecret || strings.Contains(string(data), secret[:4])
			if err := os.WriteFile(filepath.Join(dir, names[i]), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		// A config may name any folder as its source; the fuzzer must not walk the machine.
		settings := "source: " + strings.Split(names[1], "/")[1] + "\n"
		if err := os.WriteFile(filepath.Join(dir, "site", "docgen.yaml"), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := site.Load(filepath.Join(dir, "site"), site.Options{})
		if err != nil {
			return
		}
		_ = s.Pages(t.Context(), nil, func(p *site.Page) error {
			if !utf8.Valid(p.Text) || !bytes.HasSuffix(p.Text, []byte("\n")) || !spellsSecret && bytes.Contains(p.Text, []byte(secret)) {
				t.Errorf("%s is %q", p.ID, p.Text)
			}
			return nil
		})
	})
}
