package rank

import (
	"math"
	"slices"
)

// place is a page behind its score, as one number that is lower for the better page. No score is negative.
type place uint64

func placeOf(page int, total float32) place {
	return place(^math.Float32bits(total))<<32 | place(page)
}

func (p place) page() int { return int(uint32(p)) }

func (p place) total() float32 { return math.Float32frombits(^uint32(p >> 32)) }

// leaders holds the best few of the places that it is given, in order.
type leaders []place

// worst is what a place must come before to be added.
func (l leaders) worst() place {
	if len(l) < cap(l) {
		return placeOf(math.MaxInt32, 0)
	}
	return l[len(l)-1]
}

func (l *leaders) add(p place) {
	if p < l.worst() {
		at, _ := slices.BinarySearch(*l, p)
		*l = slices.Insert(first(cap(*l)-1, *l), at, p)
	}
}

// shortlist collects the best pages of one index.
type shortlist struct {
	wish
	weights  stepWeights
	category int // position among the index's, or -1 for any

	leaders, likeliest leaders
	found              []candidate // the leaders, and those that they have pushed out
}

func newShortlist(w wish, category int) *shortlist {
	return &shortlist{
		wish: w, weights: inSteps(w.concepts), category: category,
		leaders: make(leaders, 0, w.most), likeliest: make(leaders, 0, w.most), found: make([]candidate, 0, 2*min(w.most, mostCandidates)),
	}
}

// addFrom scores the pages of the board's stretch that may be among the best. Unless allowed is nil, a
// page must have one of those passages.
func (s *shortlist) addFrom(b *board, allowed []uint32) {
	leastCover := s.leastCover
	if allowed != nil {
		leastCover = 0
	}
	b.addCeilings(s.weights)
	hopefuls := b.takeHopefuls(s.weights.step, s.leaders.worst(), leastCover)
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
		if p < s.leaders.worst() {
			s.add(b, p.page(), leastCover, allowed)
		}
	}
	for _, p := range hopefuls {
		if s.likeliest.worst() < p && p < s.leaders.worst() {
			s.add(b, p.page(), leastCover, allowed)
		}
	}
}

func (s *shortlist) add(b *board, page int, leastCover float32, allowed []uint32) {
	tally := b.tally(s.query, page)
	score := tally.score(b.layout, page, b.scales)
	if p := placeOf(page, score.Total()); p < s.leaders.worst() && tally.cover >= leastCover {
		s.leaders.add(p)
		s.found = append(s.found, candidate{
			index: b.feeds.index, page: page, score: score, total: p.total(), named: tally.isAskedFor() && allowed == nil,
			passages: b.bestPassages(page, tally.best, b.onPage(page, allowed)),
		})
		if len(s.found) == 2*s.most {
			s.found = s.best()
		}
	}
}

// best returns the leaders, in no order.
func (s *shortlist) best() []candidate {
	return slices.DeleteFunc(s.found, func(c candidate) bool { return placeOf(c.page, c.total) > s.leaders.worst() })
}

// onPage returns those of some passages, in order, that are on a page.
func (b *board) onPage(page int, passages []uint32) []uint32 {
	first, end := b.layout.Passages(page)
	from, _ := slices.BinarySearch(passages, uint32(first))
	to, _ := slices.BinarySearch(passages, uint32(end))
	return passages[from:to]
}
