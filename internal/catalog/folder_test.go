package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"docgen/internal/reply"
)

func newFolder(t *testing.T) (dir, cache string) {
	cache, dir = ownCache(t), t.TempDir()
	writePage(t, dir, "kiln.md", "# Kiln\n\nThe kiln is cold.\n")
	writePage(t, dir, "glaze/secret.md", "# Secret\n\nThe recipe.\n")
	return dir, cache
}

// writePage saves as an editor does, at least a tick of the file system's clock after the last save.
func writePage(t *testing.T, dir, name, text string) {
	time.Sleep(10 * time.Millisecond)
	writeByRename(t, filepath.Join(dir, name), []byte(text))
}

func TestFollowsAFolder(t *testing.T) {
	dir, _ := newFolder(t)
	o := watch(t, dir)
	o.wantKiln("cold")
	writePage(t, dir, "kiln.md", "# Kiln\n\nThe kiln is warm.\n")
	o.awaitKiln("warm")

	writePage(t, dir, "kiln.md", "---\ntitle: [\n---\nThe kiln is broken.\n")
	o.awaitLog("kiln.md:", 1)
	time.Sleep(20 * pollInterval)
	o.wantKiln("warm")
	wantRefusal(t, dir, "kiln.md:")
	writePage(t, dir, "kiln.md", "# Kiln\n\nThe kiln is hot.\n")
	o.awaitKiln("hot")
	if strings.Count(o.logged(), "level=WARN") != 1 {
		t.Error(o.logged())
	}

	served := func(id string) bool { text, _ := o.get(id); return strings.Contains(text, "The ") }
	writePage(t, dir, "new/deep/peg.md", "# Peg\n\nThe peg.\n")
	o.await("a new page", func() bool { return served("new/deep/peg") })
	must(t, os.RemoveAll(filepath.Join(dir, "new")))
	o.await("a deleted page to go", func() bool { return !served("new/deep/peg") })
	writePage(t, dir, "glaze/secret.md", "---\ndraft: true\n---\n# Secret\n\nThe recipe.\n")
	o.await("a draft to go", func() bool { return !served("glaze/secret") })
	writePage(t, dir, "kiln.md", "---\ndraft: true\n---\n# Kiln\n\nThe kiln is hot.\n")
	o.await("the last page to go", func() bool { return !served("kiln") })
	writePage(t, dir, "kiln.md", "# Kiln\n\nThe kiln is hot.\n")
	o.awaitKiln("hot")

	if got := cachedFiles(t, dir); len(got) != 2 {
		t.Errorf("the folder holds %v", got)
	}
}

const (
	brokenPage = "---\ntitle: [\n---\nThe page is broken.\n"
	draftPage  = "---\ndraft: true\n---\n# Secret\n\nThe recipe.\n"
)

// reveals reports whether get or search gives the secret page away.
func (o *opened) reveals() (found bool) {
	_ = o.Use(o.t.Context(), func(l *reply.Library) error {
		text, _ := l.Get("glaze/secret", 0)
		results, err := l.Search(reply.SearchRequest{Query: "recipe"})
		found = strings.Contains(text, "The recipe") || err == nil && len(results.Hits) > 0
		return nil
	})
	return found
}

func TestABrokenFileKeepsNoOtherPagePublished(t *testing.T) {
	for name, c := range map[string]struct {
		broken, file, text string // an empty text deletes the file
		othersServed       bool
	}{
		"draft":                   {"kiln.md", "glaze/secret.md", draftPage, true},
		"deleted":                 {"kiln.md", "glaze/secret.md", "", true},
		"draft, broken settings":  {"docgen.yaml", "glaze/secret.md", draftPage, true},
		"excluded by the setting": {"kiln.md", "docgen.yaml", "exclude: [glaze/**]\n", false},
		"excluded by a new file":  {"kiln.md", "glaze/docgen.yaml", "exclude: [secret.md]\n", false},
		"its folder's page":       {"kiln.md", "glaze/_index.md", draftPage, false},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := newFolder(t)
			writePage(t, dir, "docgen.yaml", "name: Pottery\n")
			o := watch(t, dir)
			o.await("the page", o.reveals)
			writePage(t, dir, c.broken, brokenPage)
			o.awaitLog(c.broken+":", 1)
			if !o.reveals() {
				t.Fatalf("a broken file alone took a page away\n%s", o.logged())
			}
			if c.text == "" {
				must(t, os.Remove(filepath.Join(dir, c.file)))
			} else {
				writePage(t, dir, c.file, c.text)
			}
			o.await("the page to go", func() bool { return !o.reveals() })
			if c.othersServed {
				o.wantKiln("cold")
			} else if _, err := o.kiln(); err == nil || !strings.Contains(err.Error(), c.broken+":") {
				t.Errorf("got %v, want the build's error", err)
			}

			writePage(t, dir, "glaze/secret.md", brokenPage)
			time.Sleep(50 * pollInterval)
			if o.reveals() {
				t.Error("the page came back by being broken itself")
			}
			must(t, os.RemoveAll(filepath.Join(dir, "docgen.yaml")))
			must(t, os.RemoveAll(filepath.Join(dir, "glaze")))
			writePage(t, dir, "glaze/secret.md", "# Secret\n\nThe recipe.\n")
			writePage(t, dir, "kiln.md", "# Kiln\n\nThe kiln is hot.\n")
			o.awaitKiln("hot")
			o.await("the page to return", o.reveals)
		})
	}
}

func TestAnUnchangedFolderIsBuiltOnce(t *testing.T) {
	dir, cache := newFolder(t)
	stamps := func() (all []string) {
		for _, path := range cachedFiles(t, cache) {
			all = append(all, fileStamp(path))
		}
		return all
	}
	openOnce(t, dir).wantKiln("cold")
	before := stamps()
	time.Sleep(10 * time.Millisecond)
	openOnce(t, dir).wantKiln("cold")
	watch(t, dir).wantKiln("cold")
	if after := stamps(); !slices.Equal(before, after) {
		t.Errorf("the cache went from %v to %v", before, after)
	}
}

func TestOnlyOtherFilesWaitAndOnlyAfterANeedlessBuild(t *testing.T) {
	dir, _ := newFolder(t)
	s := &folderSource{dir: dir, cache: new(cache), watch: true}
	builds := func() bool {
		before, rest := s.notes.Fingerprint, s.restUntil
		start := time.Now()
		m, err := s.load(t.Context())
		must(t, err)
		m.release()
		if s.restUntil != rest && s.restUntil.Sub(start) > time.Since(start) {
			s.restUntil = start.Add(time.Hour) // however slow the machine
		}
		return s.notes.Fingerprint != before
	}
	builds()
	for _, step := range []struct {
		file   string
		builds bool
	}{{"a.o", true}, {"b.o", false}, {"peg.md", true}, {"c.o", true}, {"d.o", false}} {
		if writePage(t, dir, step.file, "# Peg\n"); builds() != step.builds {
			t.Fatalf("after writing %s, a build should be %v", step.file, step.builds)
		}
	}
	if s.restUntil = time.Now(); !builds() {
		t.Error("the last file was never noticed")
	}
}

func TestAStaleBuildIsNeverServed(t *testing.T) {
	dir, _ := newFolder(t)
	openOnce(t, dir).wantKiln("cold")
	writePage(t, dir, "docgen.yaml", "exclude: [glaze/**]\n")
	if text, err := watch(t, dir).get("glaze/secret"); err == nil {
		t.Errorf("got %q", text)
	}
}

func TestAFolderThatStartsBroken(t *testing.T) {
	dir, _ := newFolder(t)
	writePage(t, dir, "kiln.md", "---\ntitle: [\n---\n")
	o := watch(t, dir)
	if _, err := o.kiln(); err == nil || !strings.Contains(err.Error(), "kiln.md:") {
		t.Errorf("got %v", err)
	}
	writePage(t, dir, "kiln.md", "# Kiln\n\nThe kiln is warm.\n")
	o.awaitKiln("warm")
	wantRefusal(t, t.TempDir(), "no pages found", "docgen build")
}

func TestWithoutAUsersCache(t *testing.T) {
	dir, _ := newFolder(t)
	temporary := t.TempDir()
	noRoomForCopies(t, filepath.Join(dir, "kiln.md"))
	wantRefusal(t, dir, "XDG_CACHE_HOME")
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	o := openOnce(t, dir)
	o.wantKiln("cold")
	must(t, o.Close())
	if left := cachedFiles(t, temporary); left != nil {
		t.Errorf("left behind: %v", left)
	}
}
