package rank

import (
	"math"
	"runtime"
	"slices"
	"sync"

	"docgen/internal/index"
)

// board holds the running scores of one index's passages and pages.
type board struct {
	searcher *index.Searcher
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

type pageTally struct {
	times       float32 // of the concept being scored
	body, cover float32
	best        float32 // the score of its best passage
	floor       float32 // what its name adds to every passage
	names       float32
	named       float32                 // the share of the query that its names hold
	shares      [index.File + 1]float32 // of its title and its file name that the query holds
	concept     uint8                   // the last one to name it, from 1
	fields      uint8                   // a bit for each field in which that concept was found
	touched     bool
}

// boards keeps as many boards as can be busy at once. They are as large as their index, and a
// sync.Pool would drop them at every collection.
var boards = sync.OnceValue(func() chan *board { return make(chan *board, runtime.GOMAXPROCS(0)) })

func newBoard(s *index.Searcher) *board {
	b := new(board)
	select {
	case b = <-boards():
	default:
	}
	b.searcher, b.layout = s, s.Layout()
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

// scales are the tables that turn stored codes into the terms of BM25.
type scales struct {
	times         [256]float32 // by mention
	passage, page [256]float32 // k1 times the length's norm, by length
	size          [256]float32 // by length
	inbound       [256]float32 // by number of links
}

var lengths = sync.OnceValue(func() (words [256]float32) {
	for i := range words {
		words[i] = float32(index.Length(i).Words())
	}
	return words
})

func newScales(total size) *scales {
	s := &scales{inbound: inboundScale()}
	for i := range index.Mentions {
		switch m := index.Mention(i); m.Place() {
		case index.InCode:
			s.times[i] = tuned.inCode
		case index.InLabel:
			s.times[i] = tuned.inLabel + m.Times() - 1
		case index.Defined:
			s.times[i] = tuned.defined + m.Times() - 1
		default:
			s.times[i] = m.Times()
		}
	}
	words := float32(max(1, total.words))
	perPassage, perPage := words/float32(total.passages), words/float32(total.pages)
	typical := float32(math.Log2(float64(perPage + 1)))
	for i, length := range lengths() {
		s.passage[i] = tuned.passageSaturation * (1 - tuned.passageLength + tuned.passageLength*length/perPassage)
		s.page[i] = tuned.pageSaturation * (1 - tuned.pageLength + tuned.pageLength*length/perPage)
		s.size[i] = tuned.size * min(3, max(-3, index.Length(i).Doublings()-typical))
	}
	return s
}

// score adds up every concept, one at a time, so that its variants saturate together.
func (b *board) score(q *query, s *scales) {
	for i, c := range q.concepts {
		stamp := uint8(i + 1)
		b.scoreNames(c, stamp)
		b.countMentions(c, s)
		b.scorePassages(c, stamp, s)
		for _, page := range b.held {
			tally := b.touch(page)
			tally.body += c.weight * tally.times / (tally.times + s.page[b.layout.PageLength(int(page))])
			if !c.optional && !tally.isNamedBy(stamp) {
				tally.cover += c.weight * min(1, tally.times+0.3)
			}
			tally.times = 0
		}
	}
}

const namingFields = 1<<index.Title | 1<<index.File | 1<<index.Folder

func (t *pageTally) isNamedBy(stamp uint8) bool {
	return t.concept == stamp && t.fields&namingFields != 0
}

func (b *board) scoreNames(c *concept, stamp uint8) {
	fieldWeights := [8]float32{
		index.Title: tuned.title, index.File: tuned.file, index.Folder: tuned.folder,
		index.Description: tuned.description, index.LinkText: tuned.linkText,
	}
	for _, v := range c.variants {
		b.postings = b.searcher.NamePostings(b.postings, b.searcher.Names(v.term))
		for _, p := range b.postings {
			page, field := p.Name()
			tally := b.touch(page)
			if tally.concept != stamp {
				tally.concept, tally.fields = stamp, 0
			}
			if tally.fields&(1<<field) != 0 { // a better variant was here first
				continue
			}
			found := c.weight * v.fit
			if 1<<field&namingFields != 0 && tally.fields&namingFields == 0 && !c.optional {
				tally.named += found
				tally.cover += found
				tally.floor += found * tuned.namedFloor
			}
			tally.fields |= 1 << field
			if field == index.LinkText {
				found *= float32(p.Value+1) / float32(p.Value+3)
			}
			tally.names += found * fieldWeights[field]
			if field <= index.File && v.span > 0 {
				tally.shares[field] += v.fit * float32(p.Value) / float32(index.WholeName*v.span)
			}
		}
	}
}

func (b *board) countMentions(c *concept, s *scales) {
	b.mentioned = b.mentioned[:0]
	for _, v := range c.variants {
		b.postings = b.searcher.MentionPostings(b.postings, b.searcher.Mentions(v.term))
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

var inboundScale = sync.OnceValue(func() (scale [256]float32) {
	for i := range scale {
		scale[i] = float32(math.Log2(float64(i + 1)))
	}
	return scale
})

// pageScore is a page's score with its best passage, before any of its text is read.
func (b *board) pageScore(page int, s *scales) Score {
	tally := &b.pages[page]
	score := Score{
		Page:    tuned.page*tally.body + tuned.pageCover*tally.cover,
		Passage: tuned.passage * (tally.best + tally.floor),
		Names:   tally.names,
	}
	if share, named := tally.nameShare(), min(1, tally.named); share > 0 {
		score.Exact = tuned.nameShare*share*share*named + tuned.exactName*share*share*share*named*named*named
	}
	score.Standing = min(1, tally.cover) * (tuned.inbound*s.inbound[b.layout.Inbound(page)] + s.size[b.layout.PageLength(page)])
	if traits := b.layout.Traits(page); traits&index.Variant != 0 {
		score.Standing -= tuned.variant * score.Total()
	} else if traits&index.Dated != 0 {
		score.Standing -= tuned.dated * score.Total()
	}
	return score
}

func (t *pageTally) nameShare() float32 {
	return min(1, max(t.shares[index.Title], t.shares[index.File]))
}
