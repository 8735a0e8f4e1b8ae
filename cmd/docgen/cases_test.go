package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"docgen/internal/index"
	"docgen/site"
)

// expectation is the expect.json that opens a case in testdata/cases. The other files of the archive
// are a small site, and perhaps files want/ID.md with the exact text of some of its pages.
type expectation struct {
	Dir  string
	Args []string
	Exit int
	// Addresses, if given, are the URLs of all pages, as the site's own generator publishes them.
	Addresses []string
	Checks    []struct {
		// In is a generated file, "stderr", or "*": every generated text, and what a search finds.
		In                string
		Has, Lacks, Order []string
	}
}

func TestCases(t *testing.T) {
	archives, err := filepath.Glob("testdata/cases/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, archive := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(archive), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runCase(t, archive)
		})
	}
}

func runCase(t *testing.T, archive string) {
	t.Helper()
	work, want := unpackCase(t, archive)
	out := t.TempDir()
	var stderr strings.Builder
	build := exec.CommandContext(t.Context(), "docgen", append([]string{"build", want.Dir, "--out", out}, want.Args...)...)
	build.Dir, build.Stderr = work, &stderr
	if err := build.Run(); build.ProcessState.ExitCode() != want.Exit {
		t.Fatalf("build: %v, want exit %d\n%s", err, want.Exit, &stderr)
	}
	if want.Exit == 0 {
		checkPages(t, out, filepath.Join(work, "want"), want.Addresses)
	}
	for _, check := range want.Checks {
		var text string
		switch check.In {
		case "stderr":
			text = strings.NewReplacer(work, "", out, "").Replace(stderr.String())
		case "*":
			text = generatedText(t, out) + searchSnippets(t, out, check.Lacks)
		default:
			content, err := os.ReadFile(filepath.Join(out, check.In))
			must(t, err)
			text = string(content)
		}
		if faults := textFaults(text, check.Has, check.Lacks, check.Order); len(faults) > 0 {
			t.Errorf("%s: %q in:\n%s", check.In, faults, text)
		}
	}
}

func unpackCase(t *testing.T, file string) (dir string, want expectation) {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	must(t, err)
	decoder := json.NewDecoder(bytes.NewReader(archive.Files[0].Data))
	decoder.DisallowUnknownFields()
	must(t, decoder.Decode(&want))
	archive.Files = archive.Files[1:]
	dir = t.TempDir()
	must(t, txtar.Write(archive, dir))
	return dir, want
}

func textFaults(text string, has, lacks, order []string) (faults []string) {
	for _, s := range slices.Concat(has, order) {
		if !strings.Contains(text, s) {
			faults = append(faults, "missing: "+s)
		}
	}
	for _, s := range lacks {
		if strings.Contains(text, s) {
			faults = append(faults, "unwanted: "+s)
		}
	}
	if !slices.IsSortedFunc(order, func(a, b string) int { return strings.Index(text, a) - strings.Index(text, b) }) {
		faults = append(faults, "not in order: "+strings.Join(order, ", "))
	}
	return faults
}

func generatedText(t *testing.T, out string) string {
	t.Helper()
	var all []byte
	must(t, filepath.WalkDir(out, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == index.FileName {
			return err
		}
		content, err := os.ReadFile(file)
		all = append(all, content...)
		return err
	}))
	return string(all)
}

func searchSnippets(t *testing.T, out string, words []string) string {
	t.Helper()
	var all strings.Builder
	for _, word := range words {
		reply, err := exec.CommandContext(t.Context(), "docgen", "search", "--index", out, "--json", "--", word).Output()
		must(t, err)
		var found struct {
			Hits []struct{ Title, Snippet string }
		}
		must(t, json.Unmarshal(reply, &found))
		for _, hit := range found.Hits {
			all.WriteString(hit.Title + "\n" + hit.Snippet + "\n")
		}
	}
	return all.String()
}

func checkPages(t *testing.T, out, wantDir string, wantAddresses []string) {
	t.Helper()
	x, err := index.Open(filepath.Join(out, index.FileName))
	must(t, err)
	var addresses []string
	texts := map[string]string{}
	must(t, x.Pages(func(p *site.Page) error {
		addresses, texts[p.ID+".md"] = append(addresses, p.URL), string(p.Text)
		return nil
	}))
	must(t, x.Close())
	if diff := cmp.Diff(wantAddresses, addresses, cmpopts.SortSlices(strings.Compare)); diff != "" && wantAddresses != nil {
		t.Errorf("addresses (-want +got):\n%s", diff)
	}
	files, _ := os.ReadDir(wantDir)
	for _, file := range files {
		want, err := os.ReadFile(filepath.Join(wantDir, file.Name()))
		must(t, err)
		if diff := cmp.Diff(string(want), texts[file.Name()]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", file.Name(), diff)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
