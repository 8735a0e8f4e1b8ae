package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"docgen/internal/index"
	"docgen/internal/reply"
	"docgen/site"
)

func TestMain(m *testing.M) {
	pollInterval, settleTime, minRevalidation = 2*time.Millisecond, 200*time.Millisecond, 5*time.Millisecond
	os.Exit(m.Run())
}

// ownCache gives a test an empty user's cache, and returns the folder that holds it.
func ownCache(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// indexOf makes an index whose page "kiln" says "The kiln is WORD."
func indexOf(t testing.TB, info site.Info, word string) []byte {
	var file bytes.Buffer
	w := index.NewWriter(&file, info, false)
	for i := range 300 {
		id, text := fmt.Sprint("filler", i), fmt.Sprintf("Filler %x for %s.", i*2654435761, word)
		if i == 150 {
			id, text = "kiln", "The kiln is "+word+"."
		}
		must(t, w.Add(&site.Page{
			Meta:     site.Meta{ID: id, Source: id + ".md", URL: id + ".md", Title: id},
			Text:     []byte("# " + id + "\n\n" + text + "\n"),
			Headings: []site.Heading{{Level: 1, Text: id, Anchor: id}},
		}))
	}
	must(t, w.Close())
	return file.Bytes()
}

var indexes = map[string][]byte{} // by word: writing one is slow under the race detector

func saying(t testing.TB, word string) []byte {
	if indexes[word] == nil {
		indexes[word] = indexOf(t, site.Info{Name: "Pottery"}, word)
	}
	return bytes.Clone(indexes[word])
}

// writeInPlace truncates and writes, as cp does.
func writeInPlace(t testing.TB, path string, data []byte) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, data, 0o644))
}

func writeByRename(t testing.TB, path string, data []byte) {
	writeInPlace(t, path+".new", data)
	must(t, os.Rename(path+".new", path))
}

// opened is a catalog under test, with its log.
type opened struct {
	*Catalog
	t *testing.T

	mu  sync.Mutex
	log strings.Builder
}

func (o *opened) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.log.Write(p)
}

func (o *opened) logged() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.log.String()
}

func tryOpen(t *testing.T, watch bool, sources ...string) (o *opened, err error) {
	o = &opened{t: t}
	if o.Catalog, err = Open(t.Context(), sources, Options{Watch: watch, Log: slog.New(slog.NewTextHandler(o, nil))}); err == nil {
		t.Cleanup(func() { must(t, o.Close()) })
	}
	return o, err
}

func openOnce(t *testing.T, sources ...string) *opened {
	t.Helper()
	o, err := tryOpen(t, false, sources...)
	must(t, err)
	return o
}

func watch(t *testing.T, sources ...string) *opened {
	t.Helper()
	o, err := tryOpen(t, true, sources...)
	must(t, err)
	return o
}

func wantRefusal(t *testing.T, source string, phrases ...string) {
	t.Helper()
	_, err := tryOpen(t, false, source)
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("want an error with %q, got %v", phrase, err)
		}
	}
}

func (o *opened) get(id string) (text string, err error) {
	err = o.Use(o.t.Context(), func(l *reply.Library) (err error) {
		text, err = l.Get(id, 0)
		return err
	})
	return text, err
}

// kiln returns the word on the page "kiln", having checked that search and get agree on it.
func (o *opened) kiln() (word string, err error) {
	err = o.Use(o.t.Context(), func(l *reply.Library) error {
		results, searchErr := l.Search(reply.SearchRequest{Query: "kiln"})
		text, err := l.Get("kiln", 0)
		if err := errors.Join(searchErr, err); err != nil {
			return err
		}
		_, word, _ = strings.Cut(text, "The kiln is ")
		if word, _, _ = strings.Cut(word, "."); !strings.Contains(results.String(), "The kiln is "+word) {
			return fmt.Errorf("get says %q, but search says %q", text, results)
		}
		return nil
	})
	return word, err
}

func (o *opened) wantKiln(want string) {
	o.t.Helper()
	if got, err := o.kiln(); got != want || err != nil {
		o.t.Fatalf("the kiln is %q (%v), want %q\n%s", got, err, want, o.logged())
	}
}

func (o *opened) await(what string, done func() bool) {
	o.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			o.t.Fatalf("gave up waiting for %s\n%s", what, o.logged())
		}
	}
}

func (o *opened) awaitKiln(want string) {
	o.t.Helper()
	o.await(want, func() bool { got, _ := o.kiln(); return got == want })
}

func (o *opened) awaitLog(phrase string, times int) {
	o.t.Helper()
	o.await(phrase, func() bool { return strings.Count(o.logged(), phrase) >= times })
}
