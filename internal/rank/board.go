package rank

import (
	"runtime"
	"slices"
	"sync"

	"docgen/internal/index"
)

// board holds the running scores of one index's passages and pages.
type board struct {
	searcher *index.Searcher
	position int // among the indexes searched
	layout   index.Layout

	passages []passageTally
	pages    []pageTally
	touched  []uint32 // pages with any score

	postings        []index.Posting
	mentioned, held []uint32 // passages and pages of the concept being scored
}

type passageTally struct {
	score float32
	times float32 // of the concept being scored
}

// boards keeps as many boards as can be busy at once. They are as large as their index, and a
// sync.Pool would drop them at every collection.
var boards = sync.OnceValue(func() chan *board { return make(chan *board, runtime.GOMAXPROCS(0)) })

func newBoard(s *index.Searcher, position int) *board {
	b := new(board)
	select {
	case b = <-boards():
	default:
	}
	b.searcher, b.position, b.layout = s, position, s.Layout()
	b.passages = slices.Grow(b.passages[:0], s.Passages())[:s.Passages()]
	b.pages = slices.Grow(b.pages[:0], s.Pages())[:s.Pages()]
	return b
}

// release wipes the board for the next search. A search that fails leaves its board to the collector.
func (b *board) release() {
	if len(b.touched) > len(b.pages)/8 {
		clear(b.passages)
		clear(b.pages)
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
		b.countMentions(c, s)
		b.scorePassages(c, stamp, s)
		for _, page := range b.held {
			tally := b.touch(page)
			tally.addMentions(c, stamp, tally.times, s.page[b.layout.PageLength(int(page))])
			tally.times = 0
		}
	}
}

func (b *board) scoreNames(c *concept, stamp uint8) {
	for _, v := range c.variants {
		b.postings = b.searcher.NamePostings(b.postings, v.names[b.position])
		for _, p := range b.postings {
			page, field := p.Name()
			b.touch(page).addName(c, stamp, v, field, p.Value)
		}
	}
}

func (b *board) countMentions(c *concept, s *scales) {
	b.mentioned = b.mentioned[:0]
	for _, v := range c.variants {
		b.postings = b.searcher.MentionPostings(b.postings, v.mentions[b.position])
		for _, p := range b.postings {
			tally := &b.passages[p.Number]
			if tally.times == 0 {
				b.mentioned = append(b.mentioned, p.Number)
			}
			tally.times += v.fit * s.times[uint8(p.Value)]
		}
	}
}

func (b *board) scorePassages(c *concept, stamp uint8, s *scales) {
	b.held = b.held[:0]
	for _, number := range b.mentioned {
		page, length := b.layout.Passage(number)
		passage, tally := &b.passages[number], &b.pages[page]
		gain := c.weight * passage.times / (passage.times + s.passage[length])
		if tally.isNamedBy(stamp) { // a word that names the page says little about where in it to look
			gain *= tuned.namedInPassage
		}
		passage.score += gain
		if passage.score > tally.best {
			tally.best = passage.score
		}
		if tally.times == 0 {
			b.held = append(b.held, page)
		}
		tally.times += passage.times
		passage.times = 0
	}
}
