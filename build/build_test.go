package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"docgen/internal/diag"
)

func TestRebuildEqualsAFreshBuild(t *testing.T) {
	s := newScene(t)
	for about, change := range map[string]func(tree){
		"as built":             func(tree) {},
		"without its index":    func(out tree) { delete(out, "llms.idx") },
		"with a cut index":     func(out tree) { out["llms.idx"] = out["llms.idx"][:100] },
		"with a garbled index": func(out tree) { out["llms.idx"] = "garbage" },
		"with pages only": func(out tree) {
			maps.DeleteFunc(out, func(name, _ string) bool { return strings.HasPrefix(name, "llms.") })
		},
		"emptied by a crash": func(out tree) { out["llms.txt"], out["guide/firing.md"], out["llms.idx"] = "", "", "" },
		"checked out with CRLF": func(out tree) {
			for _, name := range []string{"llms.txt", "llms-full.txt", "index.md", "guide/secret.md"} {
				out[name] = strings.ReplaceAll(out[name], "\n", "\r\n")
			}
		},
	} {
		t.Run(about, func(t *testing.T) {
			restored := maps.Clone(s.before)
			change(restored)
			out := restored.create(t)
			mustBuild(t, s.second, out)
			expectTree(t, out, s.after)
		})
	}
	for name, text := range s.after {
		if strings.Contains(text, "zqsecret") || strings.Contains(text, "zqgone") || strings.Contains(text, s.second) {
			t.Errorf("%s holds a hidden page or a local path", name)
		}
	}
}

func TestUnchangedFilesKeepTheirTimes(t *testing.T) {
	dir, out := firstEdition.create(t), t.TempDir()
	mustBuild(t, dir, out)
	past := time.Now().Add(-time.Hour).Truncate(time.Minute)
	rebuild := func() (touched []string) {
		for name := range readTree(t, out) {
			must(t, os.Chtimes(filepath.Join(out, name), past, past))
		}
		report := mustBuild(t, dir, out)
		for name := range readTree(t, out) {
			info, err := os.Stat(filepath.Join(out, name))
			must(t, err)
			if !info.IsDir() && !info.ModTime().Equal(past) {
				touched = append(touched, name)
			}
		}
		if report.Written != len(touched) {
			t.Errorf("reported %d files written, but touched %v", report.Written, touched)
		}
		slices.Sort(touched)
		return touched
	}
	if touched := rebuild(); touched != nil {
		t.Errorf("nothing changed, but touched %v", touched)
	}
	tree{"guide/firing.md": firstEdition["guide/firing.md"] + "\nThen cool.\n"}.writeTo(t, dir)
	if touched, want := rebuild(), []string{"guide/firing.md", "llms-full.txt", "llms.idx"}; !slices.Equal(touched, want) {
		t.Errorf("touched %v, want %v", touched, want)
	}
}

func TestWhatIsNotDocgensStopsTheBuild(t *testing.T) {
	s := newScene(t)
	outside := tree{"page.md": s.before["guide/firing.md"], "deep/": ""}
	elsewhere := outside.create(t)
	for name, content := range map[string]string{
		"llms.txt":          "# My own\n",
		"llms-full.txt":     "mine",
		"new/deep/page.md":  "# My own\n",
		"guide/firing.md":   s.before["guide/firing.md"] + "My addition.\n",
		"index.md":          s.before["guide/firing.md"],
		"new":               "a file where a folder goes",
		"guide/new-name.md": "-> " + filepath.Join(elsewhere, "page.md"),
		"new/deep":          "-> " + filepath.Join(elsewhere, "deep"),
		"new/deep/page.md/": "",
		stageDir:            "-> " + elsewhere,
		lockFile:            "-> " + filepath.Join(elsewhere, "lock"),
	} {
		t.Run(name, func(t *testing.T) {
			files := maps.Clone(s.before)
			files[name] = content
			out := files.create(t)
			want := readTree(t, out)
			_, err := Run(t.Context(), options(s.second, out))
			if err == nil || !strings.Contains(err.Error(), filepath.Join(out, name)) {
				t.Errorf("got %v, want an error that names the file", err)
			}
			expectTree(t, out, want)
			expectTree(t, elsewhere, outside)
		})
	}
}

func TestAFolderThatWasNeverBuiltIsGivenNoBenefitOfDoubt(t *testing.T) {
	for _, theirs := range []tree{{"llms.idx": "another tool's file"}, {"llms.txt": ""}} {
		out := theirs.create(t)
		if _, err := Run(t.Context(), options(firstEdition.create(t), out)); !errors.As(err, new(diag.List)) {
			t.Errorf("got %v, want a finding", err)
		}
		expectTree(t, out, theirs)
	}
}

func TestOnlyIntactOwnFilesAreRemoved(t *testing.T) {
	s := newScene(t)
	outside := tree{"deep/": "", "deep/page.md": s.before["gone/deep/page.md"], "empty/": ""}
	elsewhere := outside.create(t)
	kept := tree{
		"gone":              "-> " + elsewhere,
		"guide/secret.md":   "# Written over by hand\n",
		"guide/old-name.md": s.before["guide/old-name.md"] + "My addition.\n",
		"copy.md":           s.before["index.md"],
	}
	files := maps.Clone(s.before)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, "gone/") })
	maps.Copy(files, kept)
	files[oldDir+"/gone/empty/"], files[newDir] = "", "-> "+elsewhere
	out := files.create(t)
	mustBuild(t, s.first, filepath.Join(out, "v1"))
	otherVersion := readTree(t, filepath.Join(out, "v1"))

	report := mustBuild(t, s.second, out)
	if len(report.Warnings) != 2 || !strings.Contains(report.Warnings.Error(), "old-name.md") {
		t.Errorf("want warnings of the copy and the edited page, got:\n%v", report.Warnings)
	}
	want := maps.Clone(s.after)
	maps.Copy(want, kept)
	want["v1/"] = ""
	for name, text := range otherVersion {
		want["v1/"+name] = text
	}
	expectTree(t, out, want)
	expectTree(t, elsewhere, outside)
}

func TestOutAmongTheSources(t *testing.T) {
	root := t.TempDir()
	dir := firstEdition.writeTo(t, filepath.Join(root, "docs"))
	link := filepath.Join(tree{"link": "-> " + dir}.create(t), "link")
	want := readTree(t, root)
	for _, out := range []string{dir, root, link, dir + "/guide/..", dir + "/guide", link + "/gone"} {
		if _, err := Run(t.Context(), options(dir, out)); err == nil || !strings.Contains(err.Error(), "the sources") {
			t.Errorf("--out %s: got %v, want a refusal", out, err)
		}
		expectTree(t, root, want)
	}

	for _, out := range []string{"agents/v1", "agents/v1", "dist", "dist"} {
		if out == "dist" {
			tree{"dist/notes.md": "# Mine\n"}.writeTo(t, dir)
		}
		if report := mustBuild(t, dir, filepath.Join(dir, out)); report.Pages != len(firstEdition) {
			t.Errorf("--out %s: %d pages, want %d", out, report.Pages, len(firstEdition))
		}
	}
}

func TestFailedBuildChangesNothing(t *testing.T) {
	s := newScene(t)
	for about, c := range map[string]struct {
		sources   tree
		interrupt bool
	}{
		"no pages":            {sources: tree{"notes.txt": "text"}},
		"broken front matter": {sources: tree{"a.md": "# Fine\n", "b.md": "---\ntitle: [\n---\n"}},
		"a warning":           {sources: tree{"a.md": "[gone](gone.md)\n"}},
		"interrupted":         {sources: secondEdition, interrupt: true},
	} {
		t.Run(about, func(t *testing.T) {
			root := s.before.create(t)
			for _, out := range []string{root, filepath.Join(root, "not", "yet")} {
				ctx, cancel := context.WithCancel(t.Context())
				o := Options{Dir: c.sources.create(t), Out: out, Strict: true}
				if c.interrupt {
					o.Progress = func(int, int) { cancel() }
				}
				if _, err := Run(ctx, o); err == nil {
					t.Error("the build succeeded")
				}
				cancel()
				expectTree(t, root, s.before)
			}
		})
	}
}

func TestNamesThatLeaveTheFolderAreRefused(t *testing.T) {
	root := t.TempDir()
	out, err := openFolder(t.Context(), Options{Out: filepath.Join(root, "out")}, realDisk{})
	must(t, err)
	for _, name := range []string{"../a.md", "a/../../../../b.md", "/a.md", "a//b.md", ".git/a.md", ".Docgen-tmp/a.md", "a\x00.md"} {
		if out.put(name, []byte("text")) == nil {
			t.Errorf("%q was staged", name)
		}
	}
	out.close()
	expectTree(t, root, tree{})
}

func largeSite(pages int) tree {
	files := tree{}
	for i := range pages {
		files[fmt.Sprintf("part%d/page%d.md", i%3, i)] = fmt.Sprintf("# Page %d\n\n%s, as [the first](../part0/page0.md) says.\n\n%s",
			i, strings.Repeat("Fire it slowly ", 12), strings.Repeat(fmt.Sprintf("## Cone %d\n\nHold the heat.\n\n", i), 40))
	}
	return files
}

func TestEqualBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	sources, one, four := largeSite(400), t.TempDir(), t.TempDir()
	if report := mustBuild(t, sources.create(t), one); report.NestedLists == 0 {
		t.Error("the site is too small to nest")
	}
	runtime.GOMAXPROCS(4)
	mustBuild(t, sources.create(t), four)
	expectTree(t, four, readTree(t, one))

	// The nested lists go when the site shrinks.
	small, fresh := firstEdition.create(t), t.TempDir()
	mustBuild(t, small, one)
	mustBuild(t, small, fresh)
	expectTree(t, one, readTree(t, fresh))
}

func TestIndexOnly(t *testing.T) {
	s := newScene(t)
	o := options(s.first, tree{"llms.idx": "garbage"}.create(t))
	o.IndexOnly = true
	_, err := Run(t.Context(), o)
	must(t, err)
	expectTree(t, o.Out, tree{"llms.idx": s.before["llms.idx"]})
}
