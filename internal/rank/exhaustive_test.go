package rank

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agnivade/levenshtein"

	"docgen/internal/analysis"
	"docgen/internal/index"
	"docgen/internal/index/indextest"
	"docgen/internal/passage"
	"docgen/site"
)

// Each test here holds one of search's shortcuts against the plain way of getting the same result.

type randomSite struct {
	*rand.Rand
	pages    []*site.Page
	x        *index.Index
	searcher *index.Searcher
}

func newRandomSite(t *testing.T, seed uint64, pages int) randomSite {
	t.Helper()
	s := randomSite{Rand: rand.New(rand.NewPCG(seed, seed))}
	var info site.Info
	info, s.pages = indextest.Load(t, indextest.RandomFiles(s.Rand, pages, 12), site.Options{})
	s.x = indextest.Open(t, info, s.pages)
	var err error
	if s.searcher, err = s.x.Searcher(); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s randomSite) library() library {
	return library{indexes: []*index.Index{s.x}, searchers: []*index.Searcher{s.searcher}}
}

// wordsOf returns the plain words of a text, as a set.
func wordsOf(text []byte) map[string]bool {
	words := map[string]bool{}
	var splitter analysis.Splitter
	for runs := analysis.NewRuns(text); runs.Next(); {
		for _, term := range splitter.Split(runs.Bytes()) {
			if term.Form == analysis.Word {
				words[string(term.Text)] = true
			}
		}
	}
	return words
}

func TestPostingsHoldEveryWordOfEveryPassage(t *testing.T) {
	s := newRandomSite(t, 10, 80)
	listed := map[string][]index.Posting{}
	number := uint32(0)
	for _, page := range s.pages {
		for _, p := range new(passage.Cutter).Cut(page) {
			for word := range wordsOf(page.Text[p.Start:p.End]) {
				if listed[word] == nil {
					listed[word] = s.searcher.MentionPostings(s.searcher.Mentions(word)).All(nil)
				}
				if !slices.ContainsFunc(listed[word], func(p index.Posting) bool { return p.Number == number }) {
					t.Fatalf("%q is not listed for the passage at %d of %s", word, p.Start, page.ID)
				}
			}
			number++
		}
	}
}

// plainTally scores one page by itself, with no running totals, stamps or lists of what was touched.
func plainTally(s *index.Searcher, q *query, scale *scales, lists map[string][2][]index.Posting, page int) pageTally {
	var tally pageTally
	layout := s.Layout()
	first, end := layout.Passages(page)
	scores := make([]float32, end-first)
	for i, c := range q.concepts {
		stamp, times := uint8(i+1), make([]float32, end-first)
		for _, v := range c.variants {
			for _, p := range lists[v.term][0] {
				if at := int(p.Number); first <= at && at < end && !c.namesOnly {
					times[at-first] += v.fit * scale.times[p.Value]
				}
			}
			for _, p := range lists[v.term][1] {
				if named, field := p.Name(); int(named) == page {
					tally.addName(c, stamp, &v, field, p.Value)
				}
			}
		}
		var inPage float32
		for at, n := range times {
			length := layout.Places((first + at) / atOnce).Length(first + at)
			gain := c.weight * n / (n + scale.passage[length])
			if tally.namer == stamp {
				gain *= tuned.namedInPassage
			}
			scores[at], inPage = scores[at]+gain, inPage+n
		}
		if inPage > 0 {
			tally.addMentions(c, stamp, inPage, scale.page[layout.PageLength(page)])
		}
	}
	tally.best = slices.Max(scores)
	return tally
}

func TestCandidatesAreTheBestOfAllPages(t *testing.T) {
	s := newRandomSite(t, 11, 400)
	layout := s.searcher.Layout()
	for range 40 {
		text := indextest.Words(s.Rand, 8)
		q := understand(newLexicon(s.library()), text, new(Result))
		scale, lists := newScales(q.size), map[string][2][]index.Posting{}
		for _, c := range q.concepts {
			for _, v := range c.variants {
				lists[v.term] = [2][]index.Posting{
					s.searcher.MentionPostings(s.searcher.Mentions(v.term)).All(nil), s.searcher.NamePostings(s.searcher.Names(v.term)).All(nil),
				}
			}
		}
		var want []float32
		totals := make([]float32, len(s.pages))
		for page := range s.pages {
			tally := plainTally(s.searcher, q, scale, lists, page)
			if totals[page] = tally.score(layout, page, scale).Total(); tally.cover >= q.leastCover {
				want = append(want, totals[page])
			}
			if ceiling := tally.ceiling(scale); totals[page] > ceiling {
				t.Fatalf("%q: page %d scores %v, above its ceiling of %v", text, page, totals[page], ceiling)
			}
		}
		slices.Sort(want)
		slices.Reverse(want)
		got := s.library().candidates(wish{query: q, most: mostCandidates})
		if len(got) != min(len(want), mostCandidates) {
			t.Fatalf("%q has %d candidates of %d pages", text, len(got), len(want))
		}
		for i, c := range got {
			if math.Abs(float64(c.total-want[i])) > 1e-4 || math.Abs(float64(c.total-totals[c.page])) > 1e-4 {
				t.Fatalf("%q: candidate %d scores %v; plainly it scores %v, and that place %v", text, i, c.total, totals[c.page], want[i])
			}
		}
	}
}

func TestPhrasesAreFoundWhereAScanFindsThem(t *testing.T) {
	s := newRandomSite(t, 12, 120)
	for range 40 {
		words := strings.Fields(string(s.pages[s.IntN(len(s.pages))].Text))
		start := s.IntN(len(words))
		text := strings.Join(first(2+s.IntN(3), words[start:]), " ")
		if strings.ContainsAny(text, "[]()") || len(phrasesOf(`"`+text+`"`)) == 0 {
			continue
		}
		quoted := phrasesOf(`"` + text + `"`)[0]
		var want []string
		for _, page := range s.pages {
			if slices.ContainsFunc(new(passage.Cutter).Cut(page), func(p passage.Passage) bool {
				text := page.Text[p.Start:p.End]
				words := wordsOf(text)
				return quoted.isIn(analysis.Quoted(nil, withoutLinks(text))) &&
					!slices.ContainsFunc(quoted.terms, func(term string) bool { return !words[term] })
			}) {
				want = append(want, page.ID)
			}
		}
		result := mustSearch(t, Request{Query: `"` + text + `"`, Limit: 1000}, s.x)
		if result.PhraseMissing != (want == nil) {
			t.Fatalf("%q is in %v, but missing is %v", text, want, result.PhraseMissing)
		}
		for _, id := range want {
			if !slices.Contains(pageIDs(result), id) {
				t.Fatalf("%q is in %s, but search finds %v", text, id, pageIDs(result))
			}
		}
	}
}

func TestAPhraseIsFoundBehindPassagesThatOnlyHaveItsWords(t *testing.T) {
	random := rand.New(rand.NewPCG(19, 19))
	for range 20 {
		page, want := "# Changes\n\n", map[int]bool{}
		for section := 1; section <= 5*mostMisses; section++ {
			line := strings.Repeat("Glaze it and fire it. ", 1+random.IntN(6))
			if len(want) < mostHitsPerPage && random.IntN(2*mostMisses) == 0 {
				line, want[section] = fmt.Sprint("Then glaze fire number ", section, "."), true
			}
			page += fmt.Sprintf("## v%d\n\n%s %s\n\n", section, line, indextest.Words(random, 40))
		}
		result := mustSearch(t, Request{Query: `"glaze fire"`, Limit: 10}, indextest.Build(t, indextest.Files{"changes.md": page}))
		if result.PhraseMissing != (len(want) == 0) {
			t.Fatalf("the phrase is in %v, but missing is %v", want, result.PhraseMissing)
		}
		for _, hit := range result.Hits {
			if len(want) > 0 && !want[hit.Passage] {
				t.Fatalf("the phrase is in %v, but passage %d is a hit", want, hit.Passage)
			}
		}
	}
}

func TestNearWordsAreThoseThatAScanFinds(t *testing.T) {
	s := newRandomSite(t, 13, 60)
	var words []string
	for _, page := range s.pages {
		for word := range wordsOf([]byte(page.Title + " " + page.Description)) {
			words = append(words, word)
		}
	}
	for range 300 {
		typo := []byte(words[s.IntN(len(words))])
		typo[s.IntN(len(typo))] = byte('a' + s.IntN(26))
		if len(typo) < 5 {
			continue
		}
		near := newLexicon(s.library()).near(string(typo), 1)
		for _, word := range words {
			found := slices.ContainsFunc(near, func(u usage) bool { return u.term == word })
			if levenshtein.ComputeDistance(string(typo), word) == 1 && !found {
				t.Fatalf("%q is one edit from %q, but the near words are %v", word, typo, near)
			}
		}
	}
}

func TestMatcherSeesJustTheTermsOfAText(t *testing.T) {
	s := newRandomSite(t, 14, 30)
	for _, page := range s.pages {
		text := []byte(string(page.Text) + " ÉTÉ parseURL key_vault --dry-run Overwintering 陶芸 Kiln")
		terms := map[string]bool{}
		var splitter analysis.Splitter
		for runs := analysis.NewRuns(text); runs.Next(); {
			for _, term := range splitter.Split(runs.Bytes()) {
				terms[string(term.Text)] = true
			}
		}
		q := new(query)
		for _, term := range append(strings.Fields(indextest.Words(s.Rand, 100)), "ete", "parseurl", "keyvault", "-dryrun", "overwintering", "overwinter", "陶芸", "kiln") {
			q.concepts = append(q.concepts, &concept{variants: []variant{{term: term}}})
		}
		found := newMatcher(q).scan(new(digester).tokenize(text)).found
		for i, c := range q.concepts {
			if term, seen := c.variants[0].term, found.with(setOf(i)) == found; seen != terms[term] {
				t.Fatalf("%q: in %s is %v, seen is %v", term, page.ID, terms[term], seen)
			}
		}
	}
}

// randomRequest asks for words, with a slip in one of them or a phrase now and then.
func (s randomSite) randomRequest() Request {
	request := Request{Query: indextest.Words(s.Rand, 6), Limit: 1 + s.IntN(10)}
	switch s.IntN(4) {
	case 0:
		request.Query = `"` + indextest.Word(s.Rand) + " " + indextest.Word(s.Rand) + `"`
	case 1:
		request.Query = request.Query[:len(request.Query)-1]
	}
	return request
}

func TestAMemoryChangesNothingAndKeepsToItsRoom(t *testing.T) {
	a, b := newRandomSite(t, 16, 150), newRandomSite(t, 17, 40)
	for _, room := range []int{2_000, 100_000, 100_000_000} {
		memory := NewMemory(room)
		var searching sync.WaitGroup
		for range 100 {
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
		memory.keep(part{page: page}, keptPart{size: 1 + random.IntN(2000)})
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

func TestASearchGoesOnToTheLaterCandidates(t *testing.T) {
	files := indextest.Files{"other.md": "# Other\n\nOne glaze is named here, among very many other words that thin it out.\n"}
	for i := range 2 * fewestCandidates {
		files[fmt.Sprint("copy", i, ".md")] = "# Copy\n\nThe glaze goes on after the first firing, and that glaze must dry.\n"
	}
	x := indextest.Build(t, files)
	few, all := mustSearch(t, Request{Query: "glaze", Limit: 5}, x), mustSearch(t, Request{Query: "glaze", Limit: mostCandidates}, x)
	if !slices.Contains(pageIDs(few), "other") || !reflect.DeepEqual(few, all) {
		t.Errorf("a short search finds %v, and a long one %v", pageIDs(few), pageIDs(all))
	}
}

func TestTheSizeOfStretchesChangesNothing(t *testing.T) {
	s := newRandomSite(t, 20, 300)
	usual := [...]int{stretchPages, stretchPassages, feedRoom}
	use := func(sizes [3]int) { stretchPages, stretchPassages, feedRoom = sizes[0], sizes[1], sizes[2] }
	defer use(usual)
	for range 200 {
		request := s.randomRequest()
		use(usual)
		whole := mustSearch(t, request, s.x)
		sizes := [...]int{1 + s.IntN(100), 1 + s.IntN(1<<s.IntN(10)), 1 + s.IntN(20)}
		use(sizes)
		request.Memory = NewMemory(s.IntN(2) << 20)
		if parts := mustSearch(t, request, s.x); !reflect.DeepEqual(parts, whole) {
			t.Fatalf("%q finds %v in stretches of %v, and %v at once", request.Query, pageIDs(parts), sizes, pageIDs(whole))
		}
	}
}

func TestASecondCoreChangesNothing(t *testing.T) {
	s := newRandomSite(t, 15, 300)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	defer func(usual int) { worthSharing = usual }(worthSharing)
	worthSharing = 0
	for range 100 {
		request := s.randomRequest()
		runtime.GOMAXPROCS(1)
		alone := mustSearch(t, request, s.x)
		runtime.GOMAXPROCS(2)
		if helped := mustSearch(t, request, s.x); !reflect.DeepEqual(helped, alone) {
			t.Fatalf("%q finds %v on two cores and %v on one", request.Query, pageIDs(helped), pageIDs(alone))
		}
	}
}
