package catalog

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"docgen/internal/index"
	"docgen/internal/reply"
	"docgen/site"
)

func newIndexFile(t *testing.T, word string) string {
	ownCache(t)
	path := filepath.Join(t.TempDir(), index.FileName)
	writeInPlace(t, path, saying(t, word))
	return path
}

// noRoomForCopies takes away every folder that a private copy could go in.
func noRoomForCopies(t *testing.T, aFile string) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData", "TMPDIR", "TMP"} {
		t.Setenv(name, aFile)
	}
}

func (o *opened) awaitPrivateCopy() {
	o.await("the private copy", func() bool {
		o.Catalog.mu.Lock()
		defer o.Catalog.mu.Unlock()
		return o.slots[0].mapping.exposed == nil
	})
}

func TestReplacementsFailNoCall(t *testing.T) {
	words := []string{"cold", "warm", "scorching"}
	for name, c := range map[string]struct {
		write  func(testing.TB, string, []byte)
		noRoom bool
	}{
		"rename":                   {writeByRename, false},
		"in place":                 {writeInPlace, false},
		"in place, without a copy": {writeInPlace, true},
	} {
		t.Run(name, func(t *testing.T) {
			path := newIndexFile(t, words[0])
			if c.noRoom {
				noRoomForCopies(t, path)
			}
			o := watch(t, path)
			var done atomic.Bool
			var clients sync.WaitGroup
			for range 4 {
				clients.Go(func() {
					for !done.Load() {
						if word, err := o.kiln(); err != nil || !slices.Contains(words, word) {
							t.Errorf("the kiln is %q: %v", word, err)
							return
						}
						time.Sleep(100 * time.Microsecond)
					}
				})
			}
			for i := 1; i <= 12; i++ {
				c.write(t, path, saying(t, words[i%len(words)]))
				o.awaitKiln(words[i%len(words)])
			}
			done.Store(true)
			clients.Wait()
			must(t, o.Close())
			maps, _ := os.ReadFile("/proc/self/maps") // empty on other systems
			if strings.Contains(string(maps), filepath.Dir(filepath.Dir(path))) {
				t.Errorf("still mapped:\n%s", maps)
			}
		})
	}
}

func TestBadReplacementIsLoggedOnce(t *testing.T) {
	path := newIndexFile(t, "cold")
	o := watch(t, path)
	o.awaitPrivateCopy()
	flipped := saying(t, "warm")
	flipped[len(flipped)/3] ^= 1
	spoilers := []func(){
		func() { must(t, os.Truncate(path, 0)) },
		func() { writeInPlace(t, path, saying(t, "warm")[:2000]) },
		func() { writeByRename(t, path, flipped) },
		func() { must(t, os.Remove(path)) },
	}
	for i, spoil := range spoilers {
		spoil()
		o.wantKiln("cold")
		o.awaitLog("still serving", i+1)
		time.Sleep(10 * pollInterval)
		o.wantKiln("cold")
	}
	writeInPlace(t, path, saying(t, "warm"))
	o.awaitKiln("warm")
	if log := o.logged(); strings.Count(log, "level=WARN") != len(spoilers) || strings.Contains(log, "scratch") {
		t.Errorf("want one warning for each, naming the user's file:\n%s", log)
	}
}

func TestReplacementThatKeepsSizeAndTime(t *testing.T) {
	path := newIndexFile(t, "cold")
	before, err := os.Stat(path)
	must(t, err)
	if changeTime(before) == 0 {
		t.Skip("this system keeps no change time")
	}
	time.Sleep(20 * time.Millisecond) // past the file system's clock tick
	writeInPlace(t, path, saying(t, "cold"))
	must(t, os.Chtimes(path, time.Time{}, before.ModTime()))
	after, err := os.Stat(path)
	must(t, err)
	if sameFile(before, after) {
		t.Error("the write went unnoticed")
	}
}

func TestCopiesGoOnAfterTheCacheIsDeleted(t *testing.T) {
	path := newIndexFile(t, "cold")
	cache := ownCache(t)
	o := watch(t, path)
	o.awaitPrivateCopy()
	must(t, os.RemoveAll(cache))
	writeByRename(t, path, saying(t, "warm"))
	o.awaitKiln("warm")
	must(t, os.Truncate(path, 0))
	o.wantKiln("warm")
}

func TestDestroyedWithoutACopy(t *testing.T) {
	path := newIndexFile(t, "cold")
	noRoomForCopies(t, path)
	o := watch(t, path)
	must(t, os.Truncate(path, 100))
	if _, err := o.kiln(); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("want an error that names the file, got %v", err)
	}
	writeInPlace(t, path, saying(t, "warm"))
	o.awaitKiln("warm")
}

func TestOverwrittenUnderACommand(t *testing.T) {
	path := newIndexFile(t, "cold")
	err := openOnce(t, path).Use(t.Context(), func(*reply.Library) error {
		writeInPlace(t, path, saying(t, "scorching"))
		panic("a reader met nonsense")
	})
	if !errors.Is(err, errOverwritten) {
		t.Errorf("got %v", err)
	}
}

func TestACallOutlivesReplacementAndClose(t *testing.T) {
	path := newIndexFile(t, "cold")
	o := watch(t, path)
	must(t, o.Stream(t.Context(), func(l *reply.Library) error {
		writeByRename(t, path, saying(t, "warm"))
		o.awaitKiln("warm")
		must(t, o.Close())
		text, err := l.Get("kiln", 0)
		if !strings.Contains(text, "cold") {
			t.Errorf("got %q", text)
		}
		return err
	}))
	if _, err := o.kiln(); !errors.Is(err, errClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestNamesAndVersions(t *testing.T) {
	ownCache(t)
	t.Chdir(t.TempDir())
	writeInPlace(t, "old/llms.idx", indexOf(t, site.Info{Name: "Pottery", Version: "1.9"}, "cold"))
	writeInPlace(t, "a=b/llms.idx", indexOf(t, site.Info{Name: "Pottery", Version: "1.10"}, "warm"))
	o := watch(t, "old", "a=b", "glass=old/llms.idx", "glass@2=a=b")
	for id, want := range map[string]string{"pottery@1.9:kiln": "cold", "pottery@1.10:kiln": "warm", "glass@1.9:kiln": "cold", "glass@2:kiln": "warm"} {
		if text, err := o.get(id); !strings.Contains(text, want) {
			t.Errorf("%s: %q, %v", id, text, err)
		}
	}

	writeByRename(t, "old/llms.idx", indexOf(t, site.Info{Name: "Pottery", Version: "1.10"}, "hot"))
	o.awaitLog("two sources are both", 1)
	if text, err := o.get("pottery@1.9:kiln"); !strings.Contains(text, "cold") {
		t.Errorf("after a replacement that clashes: %q, %v", text, err)
	}
	if _, err := tryOpen(t, false, "old", "a=b"); err == nil {
		t.Error("two sets of one name and version were accepted")
	}
	wantRefusal(t, "glass@=old", "NAME@VERSION=SOURCE")
}

func TestMissingDefault(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := tryOpen(t, true); err == nil || !strings.Contains(err.Error(), "llms.idx: not found; run `docgen build`") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkOpenAndUse(b *testing.B) {
	path := filepath.Join(b.TempDir(), index.FileName)
	writeInPlace(b, path, saying(b, "cold"))
	for b.Loop() {
		c, err := Open(context.Background(), []string{filepath.Dir(path)}, Options{})
		must(b, err)
		must(b, c.Use(context.Background(), func(*reply.Library) error { return nil }))
		must(b, c.Close())
	}
}
