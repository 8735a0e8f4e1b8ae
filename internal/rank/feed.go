package rank

import (
	"iter"
	"sort"

	"docgen/internal/index"
)

// feed hands out the postings of one list, in order.
type feed struct {
	ready  []index.Posting
	reader index.PostingReader
	room   []index.Posting
}

// A feed decodes so many postings at a time.
var feedRoom = 256

type variantFeeds struct{ names, mentions feed }

// feeds opens the lists of one index. Its memory serves search after search.
type feeds struct {
	index    int // position among those searched
	searcher *index.Searcher
	variants []variantFeeds
	room     []index.Posting
}

func (f *feeds) open(list index.List, reader func(index.List) index.PostingReader) feed {
	start := len(f.room)
	f.room = append(f.room, make([]index.Posting, min(list.Count, feedRoom))...)
	return feed{reader: reader(list), room: f.room[start:]}
}

// ofConcept opens the feeds of a concept, by variant.
func (f *feeds) ofConcept(c *concept) []variantFeeds {
	start := len(f.variants)
	for _, v := range c.variants {
		lists := v.byIndex[f.index]
		if c.namesOnly {
			lists.mentions = index.List{}
		}
		f.variants = append(f.variants, variantFeeds{f.open(lists.names, f.searcher.NamePostings), f.open(lists.mentions, f.searcher.MentionPostings)})
	}
	return f.variants[start:]
}

// ofPhrases opens the mentions of every term of the phrases.
func (f *feeds) ofPhrases(phrases []phrase) (all []feed) {
	for _, p := range phrases {
		for _, term := range p.terms {
			all = append(all, f.open(f.searcher.Mentions(term), f.searcher.MentionPostings))
		}
	}
	return all
}

func (f *feeds) close() {
	clear(f.variants)
	f.searcher, f.variants, f.room = nil, f.variants[:0], f.room[:0]
}

// between yields the postings whose number is from first up to end, some at a time. No later call may
// ask for lower ones.
func (f *feed) between(first, end int) iter.Seq[[]index.Posting] {
	return func(yield func([]index.Posting) bool) {
		for more := true; more; {
			more = len(f.takeBelow(first)) > 0
		}
		for some := f.takeBelow(end); len(some) > 0 && yield(some); {
			some = f.takeBelow(end)
		}
	}
}

// takeBelow takes some of the postings whose number is below limit, or none if none is left.
func (f *feed) takeBelow(limit int) (postings []index.Posting) {
	if len(f.ready) == 0 {
		f.ready = f.reader.Read(f.room)
	}
	n := len(f.ready)
	switch {
	case n == 0 || int(f.ready[0].Number) >= limit:
		return nil
	case int(f.ready[n-1].Number) >= limit:
		n = sort.Search(n, func(i int) bool { return int(f.ready[i].Number) >= limit })
	}
	postings, f.ready = f.ready[:n], f.ready[n:]
	return postings
}

// withAll returns the passages of a stretch that are in all the feeds; nil if there is no feed.
func withAll(feeds []feed, s stretch) (passages []uint32) {
	for i := range feeds {
		both := []uint32{}
		for postings := range feeds[i].between(s.firstPassage, s.endPassage) {
			for _, p := range postings {
				for len(passages) > 0 && passages[0] < p.Number {
					passages = passages[1:]
				}
				if i == 0 || len(passages) > 0 && passages[0] == p.Number {
					both = append(both, p.Number)
				}
			}
		}
		passages = both
	}
	return passages
}
