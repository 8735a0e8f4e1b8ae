package index_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"docgen/internal/index"
	"docgen/internal/index/indextest"
	"docgen/site"
)

func randomSite(tb testing.TB, pages int) (site.Info, []*site.Page) {
	tb.Helper()
	return indextest.Load(tb, indextest.RandomFiles(rand.New(rand.NewPCG(4, 4)), pages, 30), site.Options{Name: "Kiln", Version: "2.1"})
}

func pagesOf(x *index.Index) (pages []*site.Page, err error) {
	return pages, x.Pages(func(page *site.Page) error {
		pages = append(pages, page)
		return nil
	})
}

func TestPagesComeBackAsTheyWent(t *testing.T) {
	info, pages := randomSite(t, 200)
	x := indextest.Open(t, info, pages)
	if err := x.Verify(); err != nil {
		t.Fatal(err)
	}
	if x.Info() != info || x.Len() != len(pages) {
		t.Errorf("got %+v with %d pages, want %+v with %d", x.Info(), x.Len(), info, len(pages))
	}
	for i, want := range pages {
		got, err := x.Page(i)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.Comparer(bytes.Equal)); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
		if at, found, err := x.Find(want.ID); at != i || !found || err != nil {
			t.Fatalf("%s is found at %d, %v, %v; want %d", want.ID, at, found, err, i)
		}
	}
	if _, found, err := x.Find("part0/nothing"); found || err != nil {
		t.Errorf("a missing page gives %v, %v", found, err)
	}
}

func TestBytesDoNotDependOnCores(t *testing.T) {
	info, pages := randomSite(t, 200)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := indextest.Bytes(t, info, pages)
	for _, cores := range []int{2, 7} {
		runtime.GOMAXPROCS(cores)
		if !bytes.Equal(indextest.Bytes(t, info, pages), want) {
			t.Errorf("%d cores write other bytes than one", cores)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestCloseReportsAFailedWrite(t *testing.T) {
	info, pages := randomSite(t, 3)
	w := index.NewWriter(fullDisk{}, info, false)
	if err := errors.Join(w.Add(pages[0]), w.Close()); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}

// The trigram lists are a shortcut for comparing a text with every word.
func TestTrigramsFindWhatAScanFinds(t *testing.T) {
	info, pages := randomSite(t, 40)
	s, err := indextest.Open(t, info, pages).Searcher()
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(5, 5))
	var words []string
	for _, page := range pages {
		words = append(words, strings.Fields(strings.ToLower(page.Title+" "+page.Description))...)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return strings.ContainsAny(word, "._`:…") })
	slices.Sort(words)
	words = slices.Compact(words)
	for range 300 {
		text, missing := index.WordEdge+indextest.Word(r), r.IntN(4)
		grams := map[string]bool{}
		for i := 3; i <= len(text); i++ {
			grams[text[i-3:i]] = true
		}
		found := map[string]bool{}
		s.Sharing(text, missing, func(word []byte, _ index.List) { found[string(word)] = true })
		for _, word := range words {
			shared := 0
			for gram := range grams {
				if strings.Contains(index.WordEdge+word, gram) {
					shared++
				}
			}
			if want := shared >= max(1, len(grams)-missing); found[word] != want {
				t.Fatalf("%q with %d missing: %q found is %v", text, missing, word, found[word])
			}
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	info, pages := randomSite(b, 500)
	size := 0
	for _, page := range pages {
		size += len(page.Text)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		indextest.Bytes(b, info, pages)
	}
}
