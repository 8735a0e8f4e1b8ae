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
	searcher *index.Searcher
	pageRange
	layout index.Layout

	sheet
	touched []uint32 // pages with any score
	scored  []bool   // by 64 passages: any has a score

	// Of the concept being scored.
	postings []index.Posting
	found    []uint64 // a bit for each passage that has it
	inPages  []pageMentions
}

type pageMentions struct {
	page  uint32
	times float32
}

var boards = newSpares[board]()

func newBoard(s *index.Searcher, pages pageRange, on *sheet) *board {
	b := boards.take()
	b.searcher, b.pageRange, b.layout, b.sheet = s, pages, s.Layout(), *on
	b.found, b.scored = resize(b.found, s.Passages()/64+1), resize(b.scored, s.Passages()/64+1)
	return b
}

// release wipes the board, and its part of the sheet, for the next search.
func (b *board) release() {
	first, end := b.passageRange()
	for at := first / 64; at <= end/64; at++ {
		if b.scored[at] {
			clear(b.passages[max(first, 64*at):min(end, 64*at+64)])
			b.scored[at] = false
		}
	}
	for _, page := range b.touched {
		b.pages[page] = pageTally{}
	}
	b.touched, b.searcher, b.layout, b.sheet = b.touched[:0], nil, index.Layout{}, sheet{}
	boards.put(b)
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
		b.scoreMentions(c, stamp, s)
	}
}

func (b *board) scoreNames(c *concept, stamp uint8) {
	for i := range c.variants {
		v := &c.variants[i]
		b.postings = b.searcher.NamePostings(b.postings, v.names[b.index])
		for _, p := range within(b.postings, b.first, b.end, pageOf) {
			page, field := p.Name()
			b.touch(page).addName(c, stamp, v, field, p.Value)
		}
	}
}

// gatherMentions adds up how often a concept's variants occur in each passage.
func (b *board) gatherMentions(c *concept, s *scales) {
	first, end := b.passageRange()
	times, found := b.times, b.found
	for _, v := range c.variants {
		b.postings = b.searcher.MentionPostings(b.postings, v.mentions[b.index])
		for _, p := range within(b.postings, first, end, passageOf) {
			times[p.Number] += v.fit * s.times[uint8(p.Value)]
			found[p.Number/64] |= 1 << (p.Number % 64)
		}
	}
}

// scoreMentions scores the passages that were found, wiping them on the way, and then their pages.
func (b *board) scoreMentions(c *concept, stamp uint8, s *scales) {
	first, end := b.passageRange()
	// A word that names the page says little about where in it to look.
	weights := [2]float32{c.weight, c.weight * tuned.namedInPassage}
	b.inPages = resize(b.inPages, b.end-b.first+1)
	inPages, last, n := b.inPages, uint32(math.MaxUint32), 0
	least, most := uint32(b.first), uint32(b.end-1)
	var inPage float32
	for at := first / 64; at <= end/64; at++ {
		for word := b.found[at]; word != 0; word &= word - 1 {
			passage := uint32(64*at + bits.TrailingZeros64(word))
			page := min(max(b.layout.PageOf(passage), least), most) // so it is, unless the file lies
			least = page
			tally, times := &b.pages[page], b.times[passage]
			score := b.passages[passage] + weights[tally.namedBy(stamp)&1]*times/(times+s.passage[b.layout.PassageLength(passage)])
			b.passages[passage], b.times[passage] = score, 0
			// Scores are not negative, so their bits compare as they do.
			tally.best = math.Float32frombits(max(math.Float32bits(tally.best), math.Float32bits(score)))

			isNew := bit(page != last)
			n, last, inPage = n+int(isNew), page, inPage*float32(1-isNew)+times
			inPages[n] = pageMentions{page, inPage}
		}
		b.found[at], b.scored[at] = 0, b.scored[at] || b.found[at] != 0
	}
	for _, m := range inPages[1 : n+1] {
		b.touch(m.page).addMentions(c, stamp, m.times, s.page[b.layout.PageLength(int(m.page))])
	}
}

// bit turns a condition into a number, which the compiler does without a branch.
func bit(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}
