package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"docgen/internal/index"
	"docgen/internal/reply"
)

// host is a static web server whose files can change.
type host struct {
	*httptest.Server
	mu       sync.Mutex
	files    map[string]string
	versions map[string]int
	byDate   bool         // validate by Last-Modified instead of ETag
	missing  http.Handler // answers for other paths
	sent     int          // files sent in full
}

func newHost(t *testing.T) *host {
	h := &host{files: map[string]string{}, versions: map[string]int{}, missing: http.NotFoundHandler()}
	h.Server = httptest.NewServer(h)
	t.Cleanup(h.Close)
	return h
}

func (h *host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	text, ok := h.files[r.URL.Path]
	if !ok {
		h.missing.ServeHTTP(w, r)
		return
	}
	version := h.versions[r.URL.Path]
	header, condition, value := "ETag", "If-None-Match", fmt.Sprintf(`"%d"`, version)
	if h.byDate {
		header, condition = "Last-Modified", "If-Modified-Since"
		value = time.Date(2100, 1, version, 0, 0, 0, 0, time.UTC).Format(http.TimeFormat)
	}
	w.Header().Set(header, value)
	if r.Header.Get(condition) == value {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	h.sent++
	fmt.Fprint(w, text)
}

func (h *host) put(path, text string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.files[path] = text
	h.versions[path]++
}

func (h *host) wantSent(t *testing.T, want int) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.sent != want {
		t.Errorf("%d files were sent, want %d", h.sent, want)
	}
}

func cachedFiles(t *testing.T, cache string) (paths []string) {
	must(t, filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestRevalidatesAndWorksOffline(t *testing.T) {
	for _, byDate := range []bool{false, true} {
		ownCache(t)
		h := newHost(t)
		h.byDate = byDate
		h.put("/llms.idx", string(saying(t, "cold")))
		openOnce(t, h.URL).wantKiln("cold")
		openOnce(t, h.URL).wantKiln("cold")
		h.wantSent(t, 1)
		h.put("/llms.idx", string(saying(t, "warm")))
		openOnce(t, h.URL).wantKiln("warm")
		h.Close()
		o := openOnce(t, h.URL)
		o.wantKiln("warm")
		o.awaitLog("using the cached copy", 1)
		watch(t, h.URL).wantKiln("warm")
		wantRefusal(t, h.URL+"/other/", "unavailable")
	}
}

func TestWhatAURLMayName(t *testing.T) {
	ownCache(t)
	h := newHost(t)
	h.missing = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!DOCTYPE html><p>App") })
	wantRefusal(t, h.URL, "found no llms.idx", "llms.txt: is HTML")
	wantRefusal(t, h.URL+"/llms.idx", "is HTML")
	h.missing = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Nothing here") })
	wantRefusal(t, h.URL, "found no llms.idx", "not a docgen index", "no links and no headings")

	h.put("/llms.idx", string(saying(t, "root")))
	h.put("/v2/llms.idx", string(saying(t, "indexed")))
	h.put("/v2/llms.txt", "# S\n\n## A\n\n- [Kiln](kiln.md)\n")
	h.put("/v2/kiln.md", "# Kiln\n\nThe kiln is listed.\n")
	h.put("/v2/llms-full.txt", "# Kiln\n\nThe kiln is dumped.\n")
	h.put("/v1/llms-full.txt", "# Kiln\n\nThe kiln is old.\n")
	for path, want := range map[string]string{
		"": "root", "/": "root", "/v2": "indexed", "/v2/": "indexed", "/v2/guide/kiln.html#top": "indexed", "/v1": "old",
		"/v2/llms.idx": "indexed", "/v2/llms.txt": "listed", "/v2/llms-full.txt": "dumped",
	} {
		openOnce(t, h.URL+path).wantKiln(want)
	}

	delete(h.files, "/v1/llms-full.txt")
	openOnce(t, h.URL+"/v1").wantKiln("old") // not the other docs at the root
}

func TestFollowsAURL(t *testing.T) {
	ownCache(t)
	h := newHost(t)
	h.put("/llms.idx", string(saying(t, "cold")))
	o := watch(t, h.URL)
	o.wantKiln("cold")
	h.put("/llms.idx", string(saying(t, "warm")))
	o.awaitKiln("warm")

	flipped := saying(t, "hot")
	flipped[len(flipped)/3] ^= 1
	h.put("/llms.idx", string(flipped))
	o.awaitLog("still serving", 1)
	o.wantKiln("warm")
	openOnce(t, h.URL).wantKiln("warm")
	h.put("/llms.idx", string(saying(t, "hot")))
	o.awaitKiln("hot")
	if strings.Count(o.logged(), "level=WARN") != 1 {
		t.Error(o.logged())
	}
}

func TestASlowSiteDelaysOnlyCalls(t *testing.T) {
	ownCache(t)
	h := newHost(t)
	h.put("/llms.idx", string(saying(t, "cold")))
	h.mu.Lock()
	o := watch(t, h.URL)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := o.Use(ctx, func(*reply.Library) error { return nil }); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	h.mu.Unlock()
	o.wantKiln("cold")

	h.mu.Lock()
	defer h.mu.Unlock()
	watch(t, h.URL).wantKiln("cold") // from the cache
}

func TestOneBadSiteSparesTheOthers(t *testing.T) {
	h := newHost(t)
	o := watch(t, "near="+newIndexFile(t, "cold"), "far="+h.URL)
	o.wantKiln("cold")
	o.awaitLog("cannot load", 1)
	h.put("/llms.idx", string(saying(t, "warm")))
	o.await("the site", func() bool { text, _ := o.get("far:kiln"); return strings.Contains(text, "warm") })
}

func TestSharedCacheDownloadsOnce(t *testing.T) {
	ownCache(t)
	h := newHost(t)
	h.put("/llms.idx", string(saying(t, "cold")))
	var all []*opened
	for range 8 {
		all = append(all, watch(t, h.URL))
	}
	for _, o := range all {
		o.wantKiln("cold")
	}
	h.put("/llms.idx", string(saying(t, "warm")))
	for _, o := range all {
		o.awaitKiln("warm")
	}
	h.wantSent(t, 2)
}

func TestDamagedCacheIsFetchedAgain(t *testing.T) {
	cache := ownCache(t)
	h := newHost(t)
	h.put("/llms.idx", string(saying(t, "cold")))
	must(t, openOnce(t, h.URL).Close())
	for _, path := range cachedFiles(t, cache) {
		if filepath.Base(path) == index.FileName {
			must(t, os.Truncate(path, 500))
		}
	}
	openOnce(t, h.URL).wantKiln("cold")
}

func TestAnOutageKeepsFetchedPages(t *testing.T) {
	ownCache(t)
	h := newHost(t)
	list := "# S\n\n## A\n\n- [Kiln](kiln.md)\n- [Wheel](wheel.md)\n- [Peg](peg.md)\n"
	h.put("/llms.txt", list)
	for _, name := range []string{"kiln", "wheel", "peg"} {
		h.put("/"+name+".md", "# A page\n\nThe "+name+" is cold.\n")
	}
	openOnce(t, h.URL+"/llms.txt").wantKiln("cold")
	h.put("/llms.txt", list)
	openOnce(t, h.URL+"/llms.txt").wantKiln("cold")
	h.wantSent(t, 5) // the same list again costs no page

	h.put("/llms.txt", list+"\n")
	delete(h.files, "/kiln.md")
	h.missing = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	openOnce(t, h.URL+"/llms.txt").wantKiln("cold")
	h.put("/kiln.md", "# Kiln\n\nThe kiln is warm.\n")
	openOnce(t, h.URL+"/llms.txt").wantKiln("warm")
}

func TestASiteChoosesNoFileNameAndLearnsNoSecret(t *testing.T) {
	cache := ownCache(t)
	h := newHost(t)
	h.put("/llms.txt", "# ../../S\n\n## A\n\n- [Kiln](kiln.md)\n- [Up](/%2e%2e/%2e%2e/up.md)\n- [Gone](gone.md)\n")
	h.put("/kiln.md", "---\nslug: ../../out\n---\n# Kiln\n\nThe kiln is cold. [Top](?x) [Up](up)\n\n--8<-- \"/etc/passwd\"\n")
	h.put("/../../up.md", "# Up\n")
	private := strings.Replace(h.URL, "://", "://secret-user:secret-word@", 1) + "/?token=secret"
	o := openOnce(t, private)
	kiln, err := o.get("kiln")
	must(t, err)
	up, err := o.get("up")
	must(t, err)
	h.Close()
	offline := watch(t, private)
	offline.awaitLog("still serving", 1)
	_, refusal := tryOpen(t, false, private+"2")
	shown := fmt.Sprint(kiln, up, o.logged(), offline.logged(), refusal)

	for _, path := range cachedFiles(t, cache) {
		data, err := os.ReadFile(path)
		must(t, err)
		if !slices.Contains([]string{index.FileName, lockName, notesName}, filepath.Base(path)) || strings.Contains(path+string(data), "secret") {
			t.Errorf("the cache holds %s: %.300q", path, data)
		}
	}
	if strings.Contains(shown, "secret") || strings.Contains(kiln, "root:") {
		t.Error(shown)
	}
}

func TestAnIndexPastTheLimitIsRefused(t *testing.T) {
	ownCache(t)
	h := newHost(t)
	h.missing = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(maxIndexBytes+1))
	})
	wantRefusal(t, h.URL, "llms.idx: too large: the limit is 1024 MiB")
}

func TestUnusedEntriesAreDeleted(t *testing.T) {
	ownCache(t)
	c := new(cache)
	var entries []entry
	for _, key := range []string{"unused", "used"} {
		e, err := c.entry(key)
		must(t, err)
		entries = append(entries, e)
	}
	must(t, os.Chtimes(entries[0].dir, time.Time{}, time.Now().Add(-entryLifetime-time.Hour)))
	_, err := c.entry("new")
	must(t, err)
	if exists(entries[0].dir) || !exists(entries[1].dir) {
		t.Errorf("unused kept: %v, used kept: %v", exists(entries[0].dir), exists(entries[1].dir))
	}
}
