package rank

import (
	"cmp"
	"math"
	"slices"
)

// candidate is a page that scored, with the passages of it that are worth reading.
type candidate struct {
	index, page int
	score       Score
	total       float32
	named       bool
	passages    []scoredPassage // the best first
	sifted      []option        // if it has been read out of turn
}

type scoredPassage struct {
	number int     // within its page
	behind float32 // how much less it scores than the page's best
}

const mostPassages = 4

func bestFirst(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.total, a.total), a.index-b.index, a.page-b.page)
}

// Fewer postings than this are scored in about the time that it takes to wake a second core.
var worthSharing = 20_000

func (q *query) postings() (n int) {
	for _, c := range q.concepts {
		for _, v := range c.variants {
			if n += v.allNames.Count; !c.namesOnly {
				n += v.allMentions.Count
			}
		}
	}
	return n
}

// wish says which candidates are wanted.
type wish struct {
	*query
	category string
	most     int
}

// candidates scores every index and returns the best pages.
func (l library) candidates(w wish) []candidate {
	s, helped := scalesFor(w.size), hasIdleCore() && w.postings() > worthSharing
	var all []candidate
	if len(l.searchers) > 1 {
		all = joined(len(l.searchers), helped, func(i int) []candidate { return l.candidatesIn(i, w, s, false) })
	} else {
		all = l.candidatesIn(0, w, s, helped)
	}
	slices.SortFunc(all, bestFirst)
	return first(w.most, all)
}

// candidatesIn scores one index, in two shares if a second core helps.
func (l library) candidatesIn(i int, w wish, s *scales, helped bool) []candidate {
	searcher := l.searchers[i]
	category, pages := slices.Index(searcher.Categories(), w.category), searcher.Pages()
	if w.category != "" && category < 0 {
		return nil
	}
	bounds := []int{0, pages}
	if helped {
		// The second core starts later, and must decode its way past the first one's postings.
		bounds = []int{0, pages * 3 / 5, pages}
	}
	return joined(len(bounds)-1, helped, func(share int) []candidate {
		b := newBoard(l, i, w.query)
		found := b.candidates(w, s, category, bounds[share], bounds[share+1])
		b.release()
		return found
	})
}

// candidates returns the best pages from first up to end, and perhaps some more, in no order. They are
// of one category, unless that is -1.
func (b *board) candidates(w wish, s *scales, category, first, end int) (found []candidate) {
	worst := place(math.MaxUint64)
	for ; first < end; first = b.end {
		b.moveTo(first, end)
		allowed := b.withPhraseTerms()
		if allowed != nil && len(allowed) == 0 {
			continue
		}
		b.score(w.query, s)
		places := b.bestPages(w, s, category, allowed, worst)
		if len(places) == w.most {
			worst = places[w.most-1]
		}
		if found = b.appendCandidates(found, places, s, allowed); len(found) >= 2*w.most {
			slices.SortFunc(found, bestFirst)
			found = found[:w.most]
			worst = placeOf(found[w.most-1].page, found[w.most-1].total)
		}
		b.wipe()
	}
	return found
}

func (b *board) appendCandidates(to []candidate, places []place, s *scales, allowed []uint32) []candidate {
	to = slices.Grow(to, len(places))
	room := make([]scoredPassage, len(places)*(mostPassages+1))
	for i, p := range places {
		page := p.page()
		tally := b.page(page)
		c := candidate{index: b.index, page: page, score: tally.score(b.layout, page, s), named: tally.isAskedFor() && allowed == nil}
		c.total, c.passages = c.score.Total(), b.bestPassages(room[i*(mostPassages+1):][:0:mostPassages+1], page, allowed)
		to = append(to, c)
	}
	return to
}

// place is a page behind its score, as one number that is lower for the better page.
type place uint64

func placeOf(page int, total float32) place {
	ordered := math.Float32bits(total)
	if ordered>>31 == 0 {
		ordered ^= math.MaxInt32
	}
	return place(ordered)<<32 | place(page)
}

func (p place) page() int { return int(uint32(p)) }

// bestPages returns the best of the pages that qualify and come before worst, in order.
func (b *board) bestPages(w wish, s *scales, category int, allowed []uint32, worst place) []place {
	wanted := w.most
	best := make([]place, 0, min(2*wanted, len(b.touched)))
	for _, at := range b.touched {
		page := b.first + int(at)
		if placeOf(page, b.pages[at].ceiling(s)) >= worst || category >= 0 && b.layout.Category(page) != category || !b.mayQualify(page, w.query, allowed) {
			continue
		}
		if p := placeOf(page, b.pages[at].score(b.layout, page, s).Total()); p < worst {
			if best = append(best, p); len(best) == 2*wanted {
				slices.Sort(best)
				best, worst = best[:wanted], best[wanted-1]
			}
		}
	}
	slices.Sort(best)
	return first(wanted, best)
}

// mayQualify reports whether a page holds enough of the query, or else all the words of its phrases.
func (b *board) mayQualify(page int, q *query, allowed []uint32) bool {
	if allowed == nil {
		return b.page(page).cover >= q.leastCover
	}
	first, end := b.layout.Passages(page)
	at, _ := slices.BinarySearch(allowed, uint32(first))
	return at < len(allowed) && int(allowed[at]) < end
}

// bestPassages appends a page's few best passages, or all that are allowed if that is not nil. A page
// that only its names found offers its first.
func (b *board) bestPassages(best []scoredPassage, page int, allowed []uint32) []scoredPassage {
	first, end := b.layout.Passages(page)
	most := b.page(page).best
	behind := func(number int) float32 { return most - b.passage(number).score }
	if allowed != nil {
		from, _ := slices.BinarySearch(allowed, uint32(first))
		for ; from < len(allowed) && int(allowed[from]) < end; from++ {
			best = append(best, scoredPassage{int(allowed[from]) - first, behind(int(allowed[from]))})
		}
		slices.SortStableFunc(best, func(x, y scoredPassage) int { return cmp.Compare(x.behind, y.behind) })
		return best
	}
	for number := first; number < end; number++ {
		p := scoredPassage{number - first, behind(number)}
		if p.behind > farBehind || b.passage(number).score == 0 && (number > first || most > 0) {
			continue
		}
		best = append(best, p)
		at := len(best) - 1
		for ; at > 0 && p.behind < best[at-1].behind; at-- {
			best[at] = best[at-1]
		}
		best[at] = p
		best = best[:min(len(best), mostPassages)]
	}
	return best
}

// withPhraseTerms returns the passages that have every term of every phrase; nil if there is no phrase.
func (b *board) withPhraseTerms() (passages []uint32) {
	for i := range b.phraseTerms.all {
		f, both := &b.phraseTerms.all[i], []uint32{}
		for postings := range f.between(b.firstPassage, b.endPassage) {
			for _, p := range postings {
				for len(passages) > 0 && passages[0] < p.Number {
					passages = passages[1:]
				}
				if i == 0 || len(passages) > 0 && passages[0] == p.Number {
					both = append(both, p.Number)
				}
			}
		}
		passages = both
	}
	return passages
}
