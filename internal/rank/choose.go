package rank

import (
	"slices"

	"docgen/internal/index"
)

const (
	// Enough pages to fill the longest reply after repeats have been held back.
	mostCandidates = 60
	// A search seldom gets to more than so many for each hit, so the rest are found only if it does.
	candidatesPerHit, fewestCandidates = 4, 20
	// MostPhrasePages is how many pages are read for a phrase. Only one of very common words has more to offer.
	MostPhrasePages = 2000

	// Up to this many pages are read on the chance that their text lifts them.
	firstRead = 8
	// Reading goes on to this many while an identifier in the query has not been seen as it is written.
	mostRead = 16
	// When this many pages have been tried for a phrase, and so many more for each hit that they gave,
	// the rest are tried all at once.
	siftAfter, siftLaterPerHit = 40, 15
)

// chooser reads candidates only as far as the next hit needs.
type chooser struct {
	*pageReader
	ahead shared[[]option]

	unread             []candidate
	further            *wish // finds those after them; nil if there are none
	tried, read        int   // pages; one that lacks a phrase is only tried
	sawLiteral, sifted bool
	options            []option
	chosen             []option
}

func find(l library, q *query, request Request) []Hit {
	searching.Add(1)
	defer searching.Add(-1)
	defer warm.Store(true)
	c := chooser{pageReader: newPageReader(l, newMatcher(q))}
	defer c.release()
	most := max(fewestCandidates, candidatesPerHit*request.Limit)
	if l.memory != nil { // with its trails, finding the rest is quick
		most /= 2
	}
	c.list(wish{q, request.Category, min(most, mostCandidates)})
	if likely := first(request.Limit, c.unread); len(q.phrases) == 0 && hasIdleCore() && c.mustUnpack(likely) {
		second := c.twin()
		defer second.release()
		c.ahead.help(len(likely), func(i int) []option { return second.optionsOf(&likely[i], i) })
		defer c.ahead.wait()
	}
	hits := make([]Hit, 0, request.Limit)
	c.options, c.chosen = make([]option, 0, firstRead+mostPassages), make([]option, 0, request.Limit)
	for len(hits) < request.Limit {
		next, ok := c.next()
		if !ok {
			break
		}
		next.Excerpt = c.excerpt(next, len(hits))
		hits = append(hits, next.Hit)
	}
	return hits
}

// list finds the pages to read, but for those already tried. With a phrase they are all that have its
// words, since only reading them tells which have it.
func (c *chooser) list(w wish) {
	c.further = nil
	switch {
	case len(w.concepts) == 0:
		c.unread = c.titled(w.text, w.category)
	case len(w.phrases) > 0:
		w.most = MostPhrasePages + 1
		all := c.candidates(w)
		c.unread, w.phraseUnsure = first(MostPhrasePages, all), len(all) == w.most
	default:
		all := c.candidates(w)
		if c.unread = all[min(c.tried, len(all)):]; len(all) == w.most && w.most < mostCandidates {
			c.further = &wish{w.query, w.category, mostCandidates}
		}
	}
}

// mustUnpack reports whether enough of the pages are not in memory to be worth a second core.
func (c *chooser) mustUnpack(pages []candidate) bool {
	missing := 0
	for i := range pages {
		missing += int(bit(c.memory.find(c.recordKey(&pages[i])) == nil))
	}
	return missing > 2
}

// titled finds the pages whose title is the query. Only that finds a name made of signs, like "[[".
func (c *chooser) titled(title, category string) []candidate {
	var found []candidate
	for i, s := range c.searchers {
		for page, meta := range s.Lookup(c.storeOf(i), index.ByTitle, title) {
			if len(found) == mostCandidates {
				break
			}
			if category == "" || meta.Category == category {
				found = append(found, candidate{index: i, page: page, score: Score{Exact: 1}, total: 1, named: true, passages: []scoredPassage{{}}})
			}
		}
	}
	return found
}

func (c *chooser) next() (option, bool) {
	for {
		best := -1
		for i := range c.options {
			if best < 0 || c.options[i].Score.Total() > c.options[best].Score.Total() {
				best = i
			}
		}
		if len(c.unread) > 0 && (best < 0 || c.mayBeat(&c.unread[0], &c.options[best])) {
			c.readNext()
			continue
		}
		if best < 0 {
			return option{}, false
		}
		chosen := c.options[best]
		if len(c.chosen) > 0 && chosen.Score.Total()-chosen.Score.Repeat < tuned.leastOfBest*c.chosen[0].Score.Total() && len(c.phrases) == 0 {
			return option{}, false
		}
		c.options, c.chosen = slices.Delete(c.options, best, best+1), append(c.chosen, chosen)
		for i := range c.options {
			c.options[i].holdBack(&chosen)
		}
		c.options = slices.DeleteFunc(c.options, option.isCrowdedOut)
		return chosen, true
	}
}

// mayBeat reports whether a page is worth reading before best is taken. Reading adds to a score, so
// it is if it is ahead without that, or close behind and few have been read.
func (c *chooser) mayBeat(next *candidate, best *option) bool {
	behind := best.Score.Total() - best.Score.Close - next.total
	if len(c.literals) > 0 && c.isName() && !c.sawLiteral && c.read < mostRead {
		return true
	}
	return behind < 0 || c.read < firstRead && behind < tuned.withinReach
}

func (c *chooser) readNext() {
	from := &c.unread[0]
	options := c.ahead.result(c.read, func() []option { return c.optionsOf(from, c.read) })
	for _, o := range options {
		c.sawLiteral = c.sawLiteral || o.reading.literal > 0 || o.Named
		if o = o.after(c.chosen); !o.isCrowdedOut() {
			c.options = append(c.options, o)
		}
	}
	c.unread, c.tried, c.read = c.unread[1:], c.tried+1, c.read+min(1, len(options))
	if len(c.phrases) > 0 && !c.sifted && c.tried >= siftAfter+siftLaterPerHit*len(c.chosen) {
		c.unread, c.sifted = c.sift(c.unread, c.chosen), true
	}
	if len(c.unread) == 0 && c.further != nil {
		c.list(*c.further)
	}
}
