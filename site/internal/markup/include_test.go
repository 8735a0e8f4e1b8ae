package markup

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"docgen/internal/diag"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

var testDirective = Pattern(`@(\S+)`)

// expandFiles expands page.md among the files, in which "@name" is an include.
func expandFiles(t *testing.T, files map[string]string) (*source.Text, diag.List) {
	t.Helper()
	dir := project.Resolve(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var findings diag.List
	includes := NewIncludes(project.New(dir), func(f diag.Finding) { findings = append(findings, f) }, func(project.Value) string { return "" })
	includer := includes.Page(filepath.Join(dir, "page.md"))
	var expand func(*source.Text) *source.Text
	expand = func(text *source.Text) *source.Text {
		return Replace(text, "@", testDirective, func(out *source.Builder, m Match) bool {
			name := m.Group(1)
			includer.InsertHere(out, includer.Read(Include{At: text.Pos(m.Start), Name: name, Path: filepath.Join(dir, name), Expand: expand}))
			return true
		})
	}
	return expand(source.New("", "page.md", []byte(files["page.md"]))), findings.Sorted()
}

func TestIncludedTextKeepsItsPlace(t *testing.T) {
	text, findings := expandFiles(t, map[string]string{
		"page.md": "> 1. @a.md\nend\n",
		"a.md":    "\ufeff---\r\ntitle: A\r\n---\r\none\r\n\r\ntwo\r\n",
	})
	const want = "> 1. one\n>\n>    two\nend\n"
	if string(text.Bytes) != want || len(findings) > 0 {
		t.Fatalf("got %q and %v, want %q", text.Bytes, findings, want)
	}
	for word, place := range map[string]string{"two": "a.md:6", "end": "page.md:2"} {
		if got := text.Pos(strings.Index(want, word)).String(); !strings.HasSuffix(got, place) {
			t.Errorf("%q is at %s, want %s", word, got, place)
		}
	}
}

func TestRunawayIncludesEnd(t *testing.T) {
	chain := func(files, fanOut int, last string) map[string]string {
		all := map[string]string{"page.md": "@0", fmt.Sprint(files): last}
		for i := range files {
			all[fmt.Sprint(i)] = strings.Repeat(fmt.Sprintf("@%d\n", i+1), fanOut)
		}
		return all
	}
	for want, files := range map[string]map[string]string{
		"includes itself":       chain(2, 1, "@page.md"),
		"more than 32 deep":     chain(40, 1, ""),
		"more than 10000 files": chain(30, 10, ""),
		"more than 32 MB":       chain(2, 10, strings.Repeat("x", 1<<20)),
		"32 MB, so the rest":    {"page.md": strings.Repeat(" ", 4000) + "@a", "a": strings.Repeat("x\n", 100_000)},
	} {
		text, findings := expandFiles(t, files)
		if len(findings) != 1 || !strings.Contains(findings[0].Text, want) || len(text.Bytes) > maxIncludeBytes {
			t.Errorf("got %d bytes and %v, want one finding with %q", len(text.Bytes), findings, want)
		}
	}
}

func TestNoCodeClosesItsFence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"`", "```", "~~~", "\n", " ", "x"}
	for range 2000 {
		var code strings.Builder
		for range random.IntN(12) {
			code.WriteString(pieces[random.IntN(len(pieces))])
		}
		fenced := Fence(FenceInfo("g`o", "a\n`b`"), source.New("", "", []byte(code.String()))).Bytes
		found := source.FindCode(fenced)
		if len(found) != 1 || found[0].End != len(fenced) || !strings.HasPrefix(string(fenced[found[0].BodyStart:found[0].BodyEnd]), code.String()) {
			t.Fatalf("%q gave %q", &code, fenced)
		}
	}
}
