package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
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
