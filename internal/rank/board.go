package rank

import (
	"math"
	"math/bits"
	"sync"

	"docgen/internal/index"
)

// board holds the running scores of a stretch of pages and their passages. It moves through an index
// a stretch at a time, so its memory stays in the processor's cache and does not grow with the index.
type board struct {
	index    int // position among those searched
	searcher *index.Searcher
	layout   *index.Layout

	names, mentions feeds // by variant, concept after concept
	phraseTerms     feeds

	first, end               int // pages
	firstPassage, endPassage int
	base                     int // firstPassage, rounded down to whole blocks

	// These are blank between stretches.
	pages    []pageTally            // from first
	touched  []uint32               // places in pages with any score
	passages [][atOnce]passageTally // from base
	scored   []bool                 // by block of passages: any has a score

	// Of the concept being scored.
	found     []uint64 // a bit for each passage that has it
	mentioned []uint32 // places in pages
}

const atOnce = index.PlacesAtOnce

// A stretch has at most so many pages and, unless it is one page, so many passages.
var stretchPages, stretchPassages = 4096, 16384

type passageTally struct {
	score float32
	times float32 // of the concept being scored, all its variants together
}

// A search that fails leaves its board to the collector.
var boards = sync.Pool{New: func() any { return new(board) }}

func newBoard(l library, i int, q *query) *board {
	b, _ := boards.Get().(*board)
	s := l.searchers[i]
	b.index, b.searcher, b.layout = i, s, s.Layout()
	for _, c := range q.concepts {
		for _, v := range c.variants {
			if b.names.open(&v.byIndex[i].names, s.NamePostings, l.memory != nil); !c.namesOnly {
				b.mentions.open(&v.byIndex[i].mentions, s.MentionPostings, l.memory != nil)
			}
		}
	}
	for _, p := range q.phrases {
		for _, term := range p.terms {
			b.phraseTerms.open(&postingList{List: s.Mentions(term)}, s.MentionPostings, false)
		}
	}
	return b
}

func (b *board) release() {
	b.searcher, b.layout = nil, nil
	b.names.close()
	b.mentions.close()
	b.phraseTerms.close()
	boards.Put(b)
}

// moveTo takes the board to a stretch that begins at one page and ends no later than another.
func (b *board) moveTo(first, limit int) {
	b.first, b.end = first, min(limit, first+stretchPages)
	b.firstPassage, _ = b.layout.Passages(first)
	if past := b.firstPassage + stretchPassages; past < b.searcher.Passages() {
		b.end = min(b.end, max(first+1, b.layout.PageOf(past)))
	}
	_, b.endPassage = b.layout.Passages(b.end - 1)
	b.base = b.firstPassage / atOnce * atOnce
	blocks := (b.endPassage - b.base + atOnce - 1) / atOnce
	b.passages, b.scored, b.found = resize(b.passages, blocks), resize(b.scored, blocks), resize(b.found, blocks)
	b.pages, b.mentioned = resize(b.pages, b.end-first), resize(b.mentioned, b.end-first+1)
}

// resize does not keep what a list holds.
func resize[T any](list []T, n int) []T {
	if n > cap(list) {
		return make([]T, n, n+n/4)
	}
	return list[:n]
}

func (b *board) wipe() {
	for block, scored := range b.scored {
		if scored {
			b.passages[block], b.scored[block] = [atOnce]passageTally{}, false
		}
	}
	for _, at := range b.touched {
		b.pages[at] = pageTally{}
	}
	b.touched = b.touched[:0]
}

func (b *board) page(number int) *pageTally { return &b.pages[number-b.first] }

func (b *board) passage(number int) *passageTally {
	return &b.passages[uint(number-b.base)/atOnce][uint(number)%atOnce]
}

// touch has no branch on whether the page is new, which no processor could foresee.
func (b *board) touch(at uint32) *pageTally {
	tally := &b.pages[at]
	b.touched = append(b.touched, at)[:len(b.touched)+1-int(tally.touched)]
	tally.touched = 1
	return tally
}

// score adds up every concept, one at a time, so that its variants saturate together.
func (b *board) score(q *query, s *scales) {
	names, mentions := b.names.all, b.mentions.all
	for i, c := range q.concepts {
		stamp := uint8(i + 1)
		b.scoreNames(c, stamp, names)
		if names = names[len(c.variants):]; c.namesOnly {
			continue
		}
		b.gatherMentions(c, s, mentions)
		mentions = mentions[len(c.variants):]
		for _, at := range b.scorePassages(c, stamp, s) {
			tally := b.touch(at)
			tally.addMentions(c, stamp, tally.times, s.page[b.layout.PageLength(b.first+int(at))])
			tally.times = 0
		}
	}
}

func (b *board) scoreNames(c *concept, stamp uint8, feeds []feed) {
	first, end := index.FirstName(b.first), index.FirstName(b.end)
	for i := range c.variants {
		for postings := range feeds[i].between(first, end) {
			for _, p := range postings {
				page, field := p.Name()
				b.touch(page-uint32(b.first)).addName(c, stamp, &c.variants[i], field, p.Value)
			}
		}
	}
}

// gatherMentions adds up how often a concept's variants occur in each passage.
func (b *board) gatherMentions(c *concept, s *scales, feeds []feed) {
	passages, found, base := b.passages, b.found, uint32(b.base)
	for i, v := range c.variants {
		for postings := range feeds[i].between(b.firstPassage, b.endPassage) {
			for _, p := range postings {
				block := (p.Number - base) / atOnce
				passages[block][p.Number%atOnce].times += v.fit * s.times[uint8(p.Value)]
				found[block] |= 1 << (p.Number % atOnce)
			}
		}
	}
}

// scorePassages scores the passages that were found, moves their mentions to their pages, and returns
// the places of those.
func (b *board) scorePassages(c *concept, stamp uint8, s *scales) []uint32 {
	// A word that names the page says little about where in it to look.
	weights := [2]float32{c.weight, c.weight * tuned.namedInPassage}
	mentioned, n, last := b.mentioned, 0, uint32(math.MaxUint32)
	pages, first := b.pages, uint32(b.first)
	for block, word := range b.found {
		if word == 0 {
			continue
		}
		b.found[block], b.scored[block] = 0, true
		for passages, places := &b.passages[block], b.layout.Places(b.base/atOnce+block); word != 0; word &= word - 1 {
			i := bits.TrailingZeros64(word)
			passage, at := &passages[i%atOnce], places.Page(i)-first
			mentioned[n], n, last = at, n+int(bit(at != last)), at
			tally, times := &pages[at], passage.times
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
