package rank

import (
	"cmp"
	"slices"
	"sync"
)

// board scores the pages of a stretch from the traces of a query's concepts. It first adds up a ceiling
// for every page, which is quick, so that only the few with a chance need their passages scored.
type board struct {
	tracer
	feeds feeds

	traces []trace // by concept
	drafts []trace // the memory of those that no [Memory] keeps

	// These are blank between stretches.
	ceilings []ceiling // by place in the stretch
	touched  []uint16  // the places with any

	hopefuls []place
	scores   []float32 // by passage, of the page last scored
}

// A search that fails leaves its board to the collector.
var boards = sync.Pool{New: func() any { return new(board) }}

func (l library) newBoard(i int, s *scales) *board {
	b, _ := boards.Get().(*board)
	b.feeds.index, b.feeds.searcher, b.layout, b.scales = i, l.searchers[i], l.searchers[i].Layout(), s
	return b
}

func (b *board) release() {
	b.feeds.close()
	b.layout, b.traces = nil, nil
	boards.Put(b)
}

// tally scores a page and its passages.
func (b *board) tally(q *query, page int) (tally pageTally) {
	first, end := b.layout.Passages(page)
	b.scores = resize(b.scores, end-first)
	clear(b.scores)
	for i, c := range q.concepts {
		found := b.traces[i].find(page - b.first)
		if found == nil {
			continue
		}
		var inPage float32
		weight := c.weight * found.inPassage()
		for _, m := range b.traces[i].mentions[found.firstMention:] {
			passage := b.firstPassage + m.passage()
			if passage >= end {
				break
			}
			b.scores[passage-first] += weight * saturated(m.times(), b.scales.passage[b.layout.PassageLength(passage)])
			inPage += m.times()
		}
		tally.add(c.weight, c.optional, found.naming, inPage, b.scales.page[b.layout.PageLength(page)])
	}
	tally.best = slices.Max(b.scores)
	return tally
}

// bestPassages returns the few best passages of the page last scored, or all that are allowed if that is
// not nil. A page that only its names found offers its first.
func (b *board) bestPassages(page int, most float32, allowed []uint32) []scoredPassage {
	if allowed != nil {
		first, _ := b.layout.Passages(page)
		all := make([]scoredPassage, len(allowed))
		for i, passage := range allowed {
			all[i] = scoredPassage{int(passage) - first, most - b.scores[int(passage)-first]}
		}
		slices.SortStableFunc(all, func(x, y scoredPassage) int { return cmp.Compare(x.behind, y.behind) })
		return all
	}
	best := make([]scoredPassage, 0, min(len(b.scores), mostPassages)+1)
	for number, score := range b.scores {
		p := scoredPassage{number, most - score}
		if p.behind > farBehind || score == 0 && (number > 0 || most > 0) {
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
