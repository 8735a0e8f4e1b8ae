package rank

import (
	"cmp"
	"slices"
)

// candidate is a page that scored, with the passages of it that are worth reading.
type candidate struct {
	index, page int
	score       Score
	total       float32
	named       bool
	passages    []scoredPassage // the best first
	sifted      []option        // if it has been read out of turn
}

type scoredPassage struct {
	number int     // within its page
	behind float32 // how much less it scores than the page's best
}

const mostPassages = 4

func bestFirst(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.total, a.total), a.index-b.index, a.page-b.page)
}

// Fewer postings than this are scored in about the time that it takes to wake a second core.
var worthSharing = 20_000

func (q *query) postings() (n int) {
	for _, c := range q.concepts {
		for _, v := range c.variants {
			if n += v.allNames.Count; !c.namesOnly {
				n += v.allMentions.Count
			}
		}
	}
	return n
}

// wish says which candidates are wanted.
type wish struct {
	*query
	category string
	most     int
}

// candidates scores every index and returns the best pages.
func (l library) candidates(w wish) []candidate {
	c, helped := newContest(w), hasIdleCore() && w.postings() > worthSharing
	var all []candidate
	if len(l.searchers) > 1 {
		all = joined(len(l.searchers), helped, func(i int) []candidate { return l.candidatesIn(i, c, false) })
	} else {
		all = l.candidatesIn(0, c, helped)
	}
	slices.SortFunc(all, bestFirst)
	return first(w.most, all)
}

// candidatesIn scores one index. It returns the pages that may be among the best, in no order.
func (l library) candidatesIn(i int, c *contest, helped bool) []candidate {
	searcher := l.searchers[i]
	category, pages := slices.Index(searcher.Categories(), c.category), searcher.Pages()
	if c.category != "" && category < 0 {
		return nil
	}
	var trails []trail
	bounds := []int{0, pages}
	if l.memory != nil {
		trails = l.trails(i, c.concepts, c.scales, helped)
	} else if helped {
		// The second core starts later, and must decode its way past the first one's postings.
		bounds = []int{0, pages * 3 / 5, pages}
	}
	return joined(len(bounds)-1, helped, func(share int) []candidate {
		b, list := l.newBoard(i, c.scales), c.newShortlist(category)
		if stretches := stretchesOf(searcher, bounds[share], bounds[share+1]); trails != nil {
			b.follow(list, stretches, trails)
		} else {
			b.traceThrough(list, stretches)
		}
		b.release()
		return list.best()
	})
}

// traceThrough fills a list from some stretches, tracing the concepts as it goes.
func (b *board) traceThrough(list *shortlist, stretches []stretch) {
	phraseTerms, feeds := b.feeds.ofPhrases(list.phrases), make([][]variantFeeds, len(list.concepts))
	for i, c := range list.concepts {
		feeds[i] = b.feeds.ofConcept(c)
	}
	b.drafts = resize(b.drafts, len(list.concepts))
	b.traces = b.drafts
	for _, s := range stretches {
		if allowed := withAll(phraseTerms, s); allowed == nil || len(allowed) > 0 {
			b.moveTo(s)
			for i, c := range list.concepts {
				b.trace(&b.traces[i], c, feeds[i])
			}
			list.addFrom(b, allowed)
		}
	}
}
