package rank

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// place is a page behind its score, as one number that is lower for the better page. No score is negative.
type place uint64

func placeOf(page int, total float32) place {
	return place(^math.Float32bits(total))<<32 | place(page)
}

// lastAt comes after every page with a total.
func lastAt(total float32) place { return placeOf(math.MaxInt32, total) }

func (p place) page() int { return int(uint32(p)) }

func (p place) total() float32 { return math.Float32frombits(^uint32(p >> 32)) }

// leaders holds the best few of the places that it is given, in order.
type leaders []place

// worst is what a place must come before to be added.
func (l leaders) worst() place {
	if len(l) < cap(l) {
		return lastAt(0)
	}
	return l[len(l)-1]
}

func (l *leaders) add(p place) {
	if p < l.worst() {
		at, _ := slices.BinarySearch(*l, p)
		*l = slices.Insert(first(cap(*l)-1, *l), at, p)
	}
}

// contest is what the shortlists of one search share, across indexes and cores.
type contest struct {
	wish
	weights stepWeights
	scales  *scales
	cover   float32 // the least that a page needs; none if it must have a phrase

	mu      sync.Mutex
	overall leaders
	least   atomic.Uint32 // the bits of the total of its worst
}

func newContest(w wish) *contest {
	c := &contest{wish: w, weights: inSteps(w.concepts), scales: scalesFor(w.size), overall: make(leaders, 0, w.most)}
	if len(w.phrases) == 0 {
		c.cover = w.leastCover
	}
	return c
}

func (c *contest) enter(p place) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.overall.add(p)
	c.least.Store(math.Float32bits(c.overall.worst().total()))
}

// shortlist collects the best pages of one index, or of one core's share of it.
type shortlist struct {
	*contest
	category int // position among the index's, or -1 for any

	leaders, likeliest leaders
	found              []candidate // the leaders, and those that they have pushed out
}

func (c *contest) newShortlist(category int) *shortlist {
	return &shortlist{
		contest: c, category: category,
		leaders: make(leaders, 0, c.most), likeliest: make(leaders, 0, c.most), found: make([]candidate, 0, 2*min(c.most, mostCandidates)),
	}
}

// worst is what a page must come before to have a chance. Ties with other lists are settled later.
func (s *shortlist) worst() place {
	return min(s.leaders.worst(), lastAt(math.Float32frombits(s.least.Load())))
}

// addFrom scores the pages of the board's stretch that may be among the best. Unless allowed is nil, a
// page must have one of those passages.
func (s *shortlist) addFrom(b *board, allowed []uint32) {
	b.addCeilings(s.weights)
	hopefuls := b.takeHopefuls(s.weights.step, s.worst(), s.cover)
	if s.category >= 0 || allowed != nil {
		hopefuls = slices.DeleteFunc(hopefuls, func(p place) bool {
			return s.category >= 0 && b.layout.Category(p.page()) != s.category || allowed != nil && len(b.onPage(p.page(), allowed)) == 0
		})
	}
	// The likeliest go first, since their scores rule most of the others out.
	s.likeliest = s.likeliest[:0]
	for _, p := range hopefuls {
		s.likeliest.add(p)
	}
	for _, p := range s.likeliest {
		if p < s.worst() {
			s.add(b, p.page(), allowed)
		}
	}
	for _, p := range hopefuls {
		if s.likeliest.worst() < p && p < s.worst() {
			s.add(b, p.page(), allowed)
		}
	}
}

func (s *shortlist) add(b *board, page int, allowed []uint32) {
	tally := b.tally(s.query, page)
	score := tally.score(b.layout, page, b.scales)
	if p := placeOf(page, score.Total()); p < s.worst() && tally.cover >= s.cover {
		s.leaders.add(p)
		s.enter(p)
		s.found = append(s.found, candidate{
			index: b.feeds.index, page: page, score: score, total: p.total(), named: tally.isAskedFor() && allowed == nil,
			passages: b.bestPassages(page, tally.best, b.onPage(page, allowed)),
		})
		if len(s.found) == 2*s.most {
			s.found = s.best()
		}
	}
}

// best returns the leaders that still have a chance, in no order.
func (s *shortlist) best() []candidate {
	worst := s.worst()
	return slices.DeleteFunc(s.found, func(c candidate) bool { return placeOf(c.page, c.total) > worst })
}

// onPage returns those of some passages, in order, that are on a page.
func (b *board) onPage(page int, passages []uint32) []uint32 {
	first, end := b.layout.Passages(page)
	from, _ := slices.BinarySearch(passages, uint32(first))
	to, _ := slices.BinarySearch(passages, uint32(end))
	return passages[from:to]
}
