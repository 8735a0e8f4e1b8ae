package rank

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sort"
	"sync"

	"docgen/internal/index"
)

// pageRange is the pages from first up to end in one of the indexes searched.
type pageRange struct{ index, first, end int }

// board holds the running scores of a range of pages and their passages.
type board struct {
	searcher *index.Searcher
	pageRange
	layout index.Layout

	passages []float32 // scores
	pages    []pageTally
	touched  []uint32 // pages with any score

	postings     []index.Posting
	found, spare []mention // of the concept being scored
}

// mention is how often a concept occurs in a passage, all its variants together.
type mention struct {
	passage uint32
	times   float32
}

// boards keeps as many boards as can be busy at once. They are as large as their index, and a
// sync.Pool would drop them at every collection.
var boards = sync.OnceValue(func() chan *board { return make(chan *board, runtime.GOMAXPROCS(0)) })

func newBoard(s *index.Searcher, pages pageRange) *board {
	b := new(board)
	select {
	case b = <-boards():
	default:
	}
	b.searcher, b.pageRange, b.layout = s, pages, s.Layout()
	b.passages = slices.Grow(b.passages[:0], s.Passages())[:s.Passages()]
	b.pages = slices.Grow(b.pages[:0], s.Pages())[:s.Pages()]
	return b
}

// release wipes the board for the next search. A search that fails leaves its board to the collector.
func (b *board) release() {
	if len(b.touched) > (b.end-b.first)/8 {
		first, end := b.passageRange()
		clear(b.passages[first:end])
		clear(b.pages[b.first:b.end])
	} else {
		for _, page := range b.touched {
			first, end := b.layout.Passages(int(page))
			clear(b.passages[first:end])
			b.pages[page] = pageTally{}
		}
	}
	b.touched, b.searcher, b.layout = b.touched[:0], nil, index.Layout{}
	select {
	case boards() <- b:
	default:
	}
}

func (b *board) passageRange() (first, end int) {
	first, _ = b.layout.Passages(b.first)
	_, end = b.layout.Passages(b.end - 1)
	return first, end
}

// within returns the postings whose key is from first up to end.
func within(postings []index.Posting, first, end int, key func(index.Posting) uint32) []index.Posting {
	before := func(limit int) int {
		return sort.Search(len(postings), func(i int) bool { return int(key(postings[i])) >= limit })
	}
	return postings[before(first):before(end)]
}

func passageOf(p index.Posting) uint32 { return p.Number }

func pageOf(p index.Posting) uint32 {
	page, _ := p.Name()
	return page
}

func (b *board) touch(page uint32) *pageTally {
	tally := &b.pages[page]
	if !tally.touched {
		tally.touched = true
		b.touched = append(b.touched, page)
	}
	return tally
}

// score adds up every concept, one at a time, so that its variants saturate together.
func (b *board) score(q *query, s *scales) {
	for i, c := range q.concepts {
		stamp := uint8(i + 1)
		if b.scoreNames(c, stamp); c.namesOnly {
			continue
		}
		b.gatherMentions(c, s)
		b.scoreMentions(c, stamp, s)
	}
}

func (b *board) scoreNames(c *concept, stamp uint8) {
	for _, v := range c.variants {
		b.postings = b.searcher.NamePostings(b.postings, v.names[b.index])
		for _, p := range within(b.postings, b.first, b.end, pageOf) {
			page, field := p.Name()
			b.touch(page).addName(c, stamp, v, field, p.Value)
		}
	}
}

// gatherMentions merges the lists of a concept's variants, the longest last so that it is copied once.
func (b *board) gatherMentions(c *concept, s *scales) {
	b.found = b.found[:0]
	first, end := b.passageRange()
	for _, v := range slices.SortedStableFunc(slices.Values(c.variants), func(x, y variant) int {
		return cmp.Compare(x.allMentions.Count, y.allMentions.Count)
	}) {
		b.postings = b.searcher.MentionPostings(b.postings, v.mentions[b.index])
		b.found, b.spare = merge(b.spare, b.found, within(b.postings, first, end, passageOf), v.fit, &s.times), b.found
	}
}

func merge(to, found []mention, postings []index.Posting, fit float32, times *[256]float32) []mention {
	to = slices.Grow(to[:0], len(found)+len(postings))
	for _, p := range postings {
		m := mention{p.Number, fit * times[uint8(p.Value)]}
		for len(found) > 0 && found[0].passage <= m.passage {
			if found[0].passage == m.passage {
				m.times += found[0].times
			} else {
				to = append(to, found[0])
			}
			found = found[1:]
		}
		to = append(to, m)
	}
	return append(to, found...)
}

// scoreMentions goes through the passages in order, a page at a time.
func (b *board) scoreMentions(c *concept, stamp uint8, s *scales) {
	for found := b.found; len(found) > 0; {
		page := min(max(b.layout.PageOf(found[0].passage), uint32(b.first)), uint32(b.end-1)) // so it is, unless the file lies
		_, end := b.layout.Passages(int(page))
		tally, weight := b.touch(page), c.weight
		if tally.isNamedBy(stamp) { // a word that names the page says little about where in it to look
			weight *= tuned.namedInPassage
		}
		var times float32
		best := math.Float32bits(tally.best) // scores are not negative, so their bits compare as they do
		for more := true; more; more = len(found) > 0 && int(found[0].passage) < end {
			m := found[0]
			score := b.passages[m.passage] + weight*m.times/(m.times+s.passage[b.layout.PassageLength(m.passage)])
			b.passages[m.passage], best = score, max(best, math.Float32bits(score))
			times, found = times+m.times, found[1:]
		}
		tally.best = math.Float32frombits(best)
		tally.addMentions(c, stamp, times, s.page[b.layout.PageLength(int(page))])
	}
}
