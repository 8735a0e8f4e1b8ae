package rank

import (
	"math"
	"math/bits"
	"sort"

	"docgen/internal/index"
)

// pageRange is the pages from first up to end in one of the indexes searched.
type pageRange struct{ index, first, end int }

// board holds the running scores of a range of pages and their passages.
type board struct {
	pageRange
	searcher *index.Searcher
	layout   *index.Layout
	keeps    bool // the postings that it decodes

	sheet
	touched []uint32 // pages with any score
	scored  []bool   // by stretch of passages: any has a score

	// Of the concept being scored.
	postings  []index.Posting
	found     []uint64 // a bit for each passage that has it
	mentioned []uint32 // pages
}

var boards = newSpares[board]()

func newBoard(l library, pages pageRange, on *sheet) *board {
	b, s := boards.take(), l.searchers[pages.index]
	b.keeps, b.pageRange, b.searcher, b.layout, b.sheet = l.memory != nil, pages, s, s.Layout(), *on
	b.found, b.scored = resize(b.found, len(on.passages)), resize(b.scored, len(on.passages))
	return b
}

// release wipes the board, and its part of the sheet, for the next search.
func (b *board) release() {
	first, end := b.passageRange()
	for at := first / atOnce; at <= end/atOnce; at++ {
		if b.scored[at] {
			clear(b.passages[at][max(first-atOnce*at, 0):min(end-atOnce*at, atOnce)])
			b.scored[at] = false
		}
	}
	for _, page := range b.touched {
		b.pages[page] = pageTally{}
	}
	b.touched, b.searcher, b.layout, b.sheet = b.touched[:0], nil, nil, sheet{}
	boards.put(b)
}

func (b *board) passageRange() (first, end int) {
	first, _ = b.layout.Passages(b.first)
	_, end = b.layout.Passages(b.end - 1)
	return first, end
}

// decoded returns the postings of a list. They last until the next call.
func (b *board) decoded(list *postingList, decode func(*index.Searcher, []index.Posting, index.List) []index.Posting) []index.Posting {
	if !b.keeps || list.Count == 0 {
		b.postings = decode(b.searcher, b.postings, list.List)
		return b.postings
	}
	if list.decoded.Load() == nil {
		list.decoded.Store(new(decode(b.searcher, nil, list.List)))
	}
	return *list.decoded.Load()
}

// within returns the postings whose number is from first up to end.
func within(postings []index.Posting, first, end int) []index.Posting {
	before := func(limit int) int {
		return sort.Search(len(postings), func(i int) bool { return int(postings[i].Number) >= limit })
	}
	if len(postings) > 0 && int(postings[0].Number) < first {
		postings = postings[before(first):]
	}
	if len(postings) > 0 && int(postings[len(postings)-1].Number) >= end {
		postings = postings[:before(end)]
	}
	return postings
}

// touch has no branch on whether the page is new, which no processor could foresee.
func (b *board) touch(page uint32) *pageTally {
	tally := &b.pages[page]
	b.touched = append(b.touched, page)[:len(b.touched)+1-int(tally.touched)]
	tally.touched = 1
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
		for _, page := range b.scorePassages(c, stamp, s) {
			tally := b.touch(page)
			tally.addMentions(c, stamp, tally.times, s.page[b.layout.PageLength(int(page))])
			tally.times = 0
		}
	}
}

func (b *board) scoreNames(c *concept, stamp uint8) {
	for i := range c.variants {
		v := &c.variants[i]
		for _, p := range within(b.decoded(&v.byIndex[b.index].names, (*index.Searcher).NamePostings), index.FirstName(b.first), index.FirstName(b.end)) {
			page, field := p.Name()
			b.touch(page).addName(c, stamp, v, field, p.Value)
		}
	}
}

// gatherMentions adds up how often a concept's variants occur in each passage.
func (b *board) gatherMentions(c *concept, s *scales) {
	first, end := b.passageRange()
	on, found := b.sheet, b.found
	for _, v := range c.variants {
		for _, p := range within(b.decoded(&v.byIndex[b.index].mentions, (*index.Searcher).MentionPostings), first, end) {
			on.passage(int(p.Number)).times += v.fit * s.times[uint8(p.Value)]
			found[p.Number/atOnce] |= 1 << (p.Number % atOnce)
		}
	}
}

// scorePassages scores the passages that were found, moves their mentions to their pages, and returns
// those pages.
func (b *board) scorePassages(c *concept, stamp uint8, s *scales) []uint32 {
	first, end := b.passageRange()
	// A word that names the page says little about where in it to look.
	weights := [2]float32{c.weight, c.weight * tuned.namedInPassage}
	b.mentioned = resize(b.mentioned, b.end-b.first+1)
	mentioned, n, last := b.mentioned, 0, uint32(math.MaxUint32)
	for at := first / atOnce; at <= end/atOnce; at++ {
		word := b.found[at]
		if word == 0 {
			continue
		}
		b.found[at], b.scored[at] = 0, true
		for passages, places := &b.passages[at], b.layout.Places(at); word != 0; word &= word - 1 {
			i := bits.TrailingZeros64(word)
			passage, page := &passages[i%atOnce], places.Page(i)
			mentioned[n], n, last = page, n+int(bit(page != last)), page
			tally, times := &b.pages[page], passage.times
			score := passage.score + weights[bit(tally.namer == stamp)&1]*times/(times+s.passage[places.Length(i)])
			*passage = passageTally{score: score}
			tally.times += times
			// Scores are not negative, so their bits compare as they do.
			tally.best = math.Float32frombits(max(math.Float32bits(tally.best), math.Float32bits(score)))
		}
	}
	return mentioned[:n]
}

// bit turns a condition into a number, which the compiler does without a branch.
func bit(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}
