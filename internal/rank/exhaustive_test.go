package rank

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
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
	for _, page := range s.pages { // made-up words in the other names, and pages that count for less
		page.Group = strings.Fields(indextest.Words(s.Rand, 2))
		switch s.IntN(8) {
		case 0:
			page.Variant = "v1"
		case 1:
			page.ID = "blog/" + page.ID
		case 2, 3:
			page.ID += "/" + indextest.Word(s.Rand) + "-" + indextest.Word(s.Rand)
		}
	}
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

// randomRequest asks for words, or now and then a phrase, a title, an identifier, a slip or a fragment.
func (s randomSite) randomRequest() Request {
	request := Request{Query: indextest.Words(s.Rand, 6), Limit: 1 + s.IntN(10)}
	switch s.IntN(8) {
	case 0, 1:
		request.Query = `"` + indextest.Word(s.Rand) + " " + indextest.Word(s.Rand) + `"`
	case 2:
		request.Query = request.Query[:len(request.Query)-1]
	case 3:
		request.Query = request.Query[1:]
	case 4:
		request.Query = s.pages[s.IntN(len(s.pages))].Title
	case 5:
		request.Query = indextest.Word(s.Rand) + "_" + indextest.Word(s.Rand)[:3]
	}
	if s.IntN(8) == 0 {
		request.Category = s.pages[s.IntN(len(s.pages))].Category
	}
	return request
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
