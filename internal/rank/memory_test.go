package rank

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"docgen/internal/index"
	"docgen/internal/index/indextest"
	"docgen/site"
)

func TestAMemoryChangesNothingAndKeepsToItsRoom(t *testing.T) {
	a, b := newRandomSite(t, 16, 150), newRandomSite(t, 17, 40)
	for _, room := range []int{2_000, 100_000, 100_000_000} {
		memory := NewMemory(room)
		var searching sync.WaitGroup
		for range 300 {
			request, indexes := a.randomRequest(), [][]*index.Index{{a.x}, {b.x}, {a.x, b.x}}[a.IntN(3)]
			want := mustSearch(t, request, indexes...)
			request.Memory = memory
			searching.Go(func() {
				for range 2 {
					if got, err := Search(indexes, request); err != nil || !reflect.DeepEqual(got, want) {
						t.Errorf("%q finds %v with %d bytes of memory, and %v with none: %v", request.Query, pageIDs(got), room, pageIDs(want), err)
					}
				}
			})
		}
		searching.Wait()
		size := 0
		for _, p := range memory.kept {
			size += p.size
		}
		if size != memory.used || size == 0 || size > room {
			t.Errorf("a memory of %d bytes holds %d, and counts %d", room, size, memory.used)
		}
	}
}

func TestAMemoryStaysSmallHoweverLongItServes(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const room = 24 << 20
	before, memory, random := heap(), NewMemory(room), rand.New(rand.NewPCG(18, 18))
	for page := range int32(2_000_000) {
		for range 2 { // it refuses the first time
			memory.keep(part{page: page}, &keptPart{size: 1 + random.IntN(2000)})
		}
	}
	if grown := heap() - before; grown > 300*len(memory.kept) {
		t.Errorf("its %d parts, all empty, take %d bytes", len(memory.kept), grown)
	}
}

func TestAMemorySparesTheStore(t *testing.T) {
	info, pages := indextest.Load(t, indextest.Files{"kiln.md": "# Kiln\n\nFire it slowly.\n"}, site.Options{})
	file := indextest.Bytes(t, info, pages)
	x, err := index.FromBytes("kiln.idx", file)
	if err != nil {
		t.Fatal(err)
	}
	request := Request{Query: "slowly", Limit: 1, Memory: NewMemory(1 << 20)}
	mustSearch(t, request, x)
	clear(file[:x.Stats().Store])
	request.Query = "fire"
	if hits := mustSearch(t, request, x).Hits; len(hits) != 1 || !strings.Contains(hits[0].Excerpt, "Fire it slowly.") {
		t.Errorf("got %+v", hits)
	}
}

func TestAFullMemoryKeepsWhatIsUsedAndTakesInWhatRecurs(t *testing.T) {
	memory, made := NewMemory(1<<20), map[string]int{}
	ask := func(word string) {
		recall(memory, part{term: word}, func() usages { made[word]++; return make(usages, 100) })
	}
	for i := range 20_000 {
		ask(strconv.Itoa(i))
		ask(strconv.Itoa(i))
		if ask("early"); i > 10_000 {
			ask("late")
		}
	}
	if made["early"] != 1 || made["late"] > 10 {
		t.Errorf("among parts that are used twice, a constant one was made %d times, and a later one %d", made["early"], made["late"])
	}
}

func TestConceptsThatAreTracedDifferentlyHaveDifferentKeys(t *testing.T) {
	l, keys := library{indexes: []*index.Index{nil}}, map[part]bool{}
	kiln, kilns := variant{term: "kiln", fit: 1, span: 1}, variant{term: "kilns", fit: 1, span: 1}
	for _, c := range []concept{
		{variants: []variant{kiln}},
		{variants: []variant{kiln}, optional: true},
		{variants: []variant{kiln}, namesOnly: true},
		{variants: []variant{{term: "kiln", fit: 0.5, span: 1}}},
		{variants: []variant{{term: "kiln", fit: 1, span: 2}}},
		{variants: []variant{kiln, kilns}},
		{variants: []variant{kilns, kiln}},
	} {
		if key := l.trailKey(0, &c); keys[key] {
			t.Errorf("%+v has the key of another", c)
		} else {
			keys[key] = true
		}
	}
	if l.collection++; keys[l.trailKey(0, &concept{variants: []variant{kiln}})] {
		t.Error("beside other indexes, whose lengths count too, a concept has the same key")
	}
}
