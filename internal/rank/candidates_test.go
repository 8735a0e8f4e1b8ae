package rank

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"docgen/internal/index"
	"docgen/internal/index/indextest"
)

// plainScore scores one page by itself, straight from the postings. It takes the weights of names and
// mentions in the same steps as traces keep them.
func plainScore(s *index.Searcher, q *query, scale *scales, lists map[string][2][]index.Posting, page int) (score Score, cover float32) {
	var tally pageTally
	layout := s.Layout()
	first, end := layout.Passages(page)
	scores := make([]float32, end-first)
	for _, c := range q.concepts {
		named, times := plainNaming(c, scale, lists, page), make([]float32, end-first)
		for _, v := range c.variants {
			for _, p := range lists[v.term][0] {
				if at := int(p.Number); first <= at && at < end && !c.namesOnly {
					times[at-first] += float32(math.Round(float64(v.fit*scale.times[p.Value]*oneTime))) / oneTime
				}
			}
		}
		var inPage float32
		for at, n := range times {
			gain := c.weight * n / (n + scale.passage[layout.PassageLength(first+at)])
			if named.fit > 0 {
				gain *= tuned.namedInPassage
			}
			scores[at], inPage = scores[at]+gain, inPage+n
		}
		tally.add(c.weight, c.optional, named, inPage, scale.page[layout.PageLength(page)])
	}
	tally.best = slices.Max(scores)
	return tally.score(layout, page, scale), tally.cover
}

func plainNaming(c *concept, scale *scales, lists map[string][2][]index.Posting, page int) (named naming) {
	seen := map[index.Field]bool{}
	for _, v := range c.variants {
		for _, p := range lists[v.term][1] {
			at, field := p.Name()
			if int(at) != page || seen[field] {
				continue
			}
			seen[field], named.worth = true, named.worth+inParts(v.fit*scale.name[field][p.Value])
			if field <= index.Folder && named.fit == 0 {
				named.fit = inParts(v.fit)
			}
			if field <= index.File && v.span > 0 {
				*[...]*uint8{&named.title, &named.file}[field] = inParts(v.fit / float32(index.WholeName*v.span) * float32(p.Value))
			}
		}
	}
	return named
}

// ceilingsOf returns the ceilings of the pages that have any of a query.
func ceilingsOf(l library, q *query, scale *scales) map[int]float32 {
	b, weights, trails := l.newBoard(0, scale), inSteps(q.concepts), l.trails(0, q.concepts, scale, false)
	defer b.release()
	ceilings := map[int]float32{}
	for n, s := range stretchesOf(l.searchers[0], 0, l.searchers[0].Pages()) {
		b.stretch, b.traces = s, nil
		for _, trail := range trails {
			b.traces = append(b.traces, trail[n].trace)
		}
		b.addCeilings(weights)
		for _, p := range b.takeHopefuls(weights.step, lastAt(0), 0) {
			ceilings[p.page()] = p.total()
		}
	}
	return ceilings
}

func TestCandidatesAreTheBestOfAllPages(t *testing.T) {
	s := newRandomSite(t, 11, 400)
	defer func(usual int) { stretchPages = usual }(stretchPages)
	for range 200 {
		request, l := s.randomRequest(), s.library()
		text := strings.Trim(request.Query, `"`)
		if s.IntN(4) == 0 {
			text = indextest.Words(s.Rand, 8)
		}
		stretchPages, l.memory = 1+s.IntN(1<<s.IntN(10)), NewMemory(s.IntN(2)<<20)
		q := understand(newLexicon(l), text, new(Result))
		if len(q.concepts) == 0 {
			continue
		}
		scale, lists := newScales(q.size), map[string][2][]index.Posting{}
		for _, c := range q.concepts {
			for _, v := range c.variants {
				lists[v.term] = [2][]index.Posting{
					s.searcher.MentionPostings(s.searcher.Mentions(v.term)).All(nil), s.searcher.NamePostings(s.searcher.Names(v.term)).All(nil),
				}
			}
		}
		var want []float32
		totals, ceilings := make([]float32, len(s.pages)), ceilingsOf(l, q, scale)
		for page := range s.pages {
			score, cover := plainScore(s.searcher, q, scale, lists, page)
			if totals[page] = score.Total(); cover >= q.leastCover && (request.Category == "" || s.pages[page].Category == request.Category) {
				want = append(want, totals[page])
			}
			if totals[page] > ceilings[page] {
				t.Fatalf("%q: page %d scores %v, above its ceiling of %v", text, page, totals[page], ceilings[page])
			}
		}
		slices.Sort(want)
		slices.Reverse(want)
		most := 1 + s.IntN(1<<s.IntN(7))
		got := l.candidates(wish{q, request.Category, most})
		if len(got) != min(len(want), most) {
			t.Fatalf("%q has %d candidates of %d pages", text, len(got), len(want))
		}
		for i, c := range got {
			if math.Abs(float64(c.total-want[i])) > 1e-4 || math.Abs(float64(c.total-totals[c.page])) > 1e-4 {
				t.Fatalf("%q: candidate %d scores %v; plainly it scores %v, and that place %v", text, i, c.total, totals[c.page], want[i])
			}
		}
	}
}

func TestAPageWithMorePassagesThanAStretchIsScoredWhole(t *testing.T) {
	const sections = 1<<16 + 10
	x := indextest.Build(t, indextest.Files{
		"a.md":   "# First\n\nA kiln.\n",
		"log.md": "# Log\n\n" + strings.Repeat("## kiln\n", sections) + "## kiln glaze\n",
		"z.md":   "# Last\n\nA kiln.\n",
	})
	for _, memory := range []*Memory{nil, NewMemory(1 << 24)} {
		hits := mustSearch(t, Request{Query: "kiln glaze", Limit: 1, Memory: memory}, x).Hits
		if len(hits) != 1 || hits[0].Page.ID != "log" || hits[0].Passage != sections+1 {
			t.Errorf("got %+v", hits)
		}
	}
}

func TestTheCandidatesOfSeveralIndexesAreTheBestOfAllTheirPages(t *testing.T) {
	a, b := newRandomSite(t, 21, 120), newRandomSite(t, 22, 60)
	l := library{indexes: []*index.Index{a.x, b.x, a.x}, searchers: []*index.Searcher{a.searcher, b.searcher, a.searcher}}
	defer func(usual int) { worthSharing = usual }(worthSharing)
	worthSharing = 0
	for range 100 {
		q := understand(newLexicon(l), a.randomRequest().Query, new(Result))
		most := 1 + a.IntN(20)
		few, all := l.candidates(wish{query: q, most: most}), l.candidates(wish{query: q, most: 300})
		if !slices.EqualFunc(few, first(most, all), func(x, y candidate) bool { return reflect.DeepEqual(x, y) }) {
			t.Fatalf("%q: the best %d are %+v, but all begin with %+v", q.text, most, few, first(most, all))
		}
	}
}
