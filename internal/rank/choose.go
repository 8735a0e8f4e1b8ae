package rank

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"docgen/internal/index"
)

const (
	// Up to this many pages are read on the chance that their text lifts them.
	firstRead = 8
	// Reading goes on to this many while an identifier in the query has not been seen as it is written.
	mostRead = 16
	// The best pages get more of their passages read, as they are the likeliest to hold the answer.
	closelyRead = 3
	// Passages that score this much less than their page's best are not worth reading.
	farBehind       = 0.2
	mostHitsPerPage = 3
)

// option is a passage that has been read and may become a hit.
type option struct {
	Hit
	reading *reading
	copies  int // of it among the chosen hits
}

// chooser reads candidates only as far as the next hit needs.
type chooser struct {
	matcher    *matcher
	lex        lexicon
	stores     []*index.Reader
	unread     []candidate
	read       int // pages
	sawLiteral bool
	options    []option
	chosen     []option
}

func find(indexes []*index.Index, lex lexicon, q *query, request Request) []Hit {
	c := chooser{matcher: newMatcher(q), lex: lex}
	for _, x := range indexes {
		store := x.NewReader()
		defer store.Release()
		c.stores = append(c.stores, store)
	}
	if len(q.concepts) > 0 {
		c.unread = candidates(lex, q, request.Category)
	} else {
		c.unread = c.titled(q.text, request.Category)
	}
	var hits []Hit
	for len(hits) < request.Limit {
		next, ok := c.next()
		if !ok {
			break
		}
		next.Excerpt = c.matcher.excerpt(next, len(hits))
		hits = append(hits, next.Hit)
	}
	return hits
}

// titled finds the pages whose title is the query. Only that finds a name made of signs, like "[[".
func (c *chooser) titled(title, category string) []candidate {
	var found []candidate
	for i, s := range c.lex.searchers {
		for page, record := range s.Lookup(c.stores[i], index.ByTitle, title) {
			if len(found) == mostCandidates {
				break
			}
			if category == "" || record.Category == category {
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
			c.readPage(c.unread[0])
			c.unread = c.unread[1:]
			continue
		}
		if best < 0 {
			return option{}, false
		}
		chosen := c.options[best]
		if len(c.chosen) > 0 && chosen.Score.Total()-chosen.Score.Repeat < tuned.leastOfBest*c.chosen[0].Score.Total() && len(c.matcher.phrases) == 0 {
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
	if len(c.matcher.literals) > 0 && len(c.matcher.words) <= longestName && !c.sawLiteral && c.read < mostRead {
		return true
	}
	return behind < 0 || c.read < firstRead && behind < tuned.withinReach
}

func (c *chooser) readPage(from candidate) {
	store, layout := c.stores[from.index], c.lex.searchers[from.index].Layout()
	page := layout.Record(store, from.page)
	title := c.matcher.scan([]byte(page.Title))
	wanted := 1
	if c.read < closelyRead && !from.named {
		wanted = mostPassages
	}
	var options []option
	for _, p := range from.passages {
		if len(options) == wanted || len(options) > 0 && p.behind > farBehind {
			break
		}
		if from.named {
			p = scoredPassage{}
		}
		if r := c.matcher.read(store, page, p.number, title); r != nil {
			hit := Hit{Index: from.index, Number: from.page, Page: page, Passage: p.number, Named: from.named, Score: from.score}
			hit.Score.Passage -= tuned.passage * p.behind
			hit.Score.Close, c.sawLiteral = r.close, c.sawLiteral || r.literal > 0 || from.named
			options = append(options, option{Hit: hit, reading: r})
		}
	}
	if len(options) == 0 {
		return
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.Score.Total(), a.Score.Total()) })
	if page.Size <= ShortPage {
		options = options[:1]
	}
	for _, o := range first(mostHitsPerPage, options) {
		for i := range c.chosen {
			o.holdBack(&c.chosen[i])
		}
		if !o.isCrowdedOut() {
			c.options = append(c.options, o)
		}
	}
	c.read++
}

// ShortPage is the size up to which a page is one hit, to be read whole.
const ShortPage = 4000

// holdBack lowers an option's score as far as it repeats a hit that has been chosen.
func (o *option) holdBack(chosen *option) {
	var share float32
	switch {
	case o.Page == chosen.Page:
		share = tuned.samePage
	case o.Page.Variant != "" && o.Page.Variant != chosen.Page.Variant && sameAddress(o.Page, chosen.Page):
		o.copies = mostCopies
	case !o.Named && len(o.reading.bestText()) >= shortestSentence && bytes.Equal(o.reading.bestText(), chosen.reading.bestText()):
		share = tuned.sameText
		o.copies++
	case o.Page.Title == chosen.Page.Title && path.Base(o.Page.ID) == path.Base(chosen.Page.ID):
		share = tuned.sameName
		if o.Page.Description == chosen.Page.Description {
			o.copies++
		}
	}
	// Each further repeat weighs double, so that a twin may follow but a crowd may not.
	if share > 0 {
		o.Score.Repeat = max(2*o.Score.Repeat-share*(o.Score.Total()-o.Score.Repeat), -0.9*(o.Score.Total()-o.Score.Repeat))
	}
}

// A reply shows no more than this many hits that say the same.
const mostCopies = 3

func (o option) isCrowdedOut() bool { return o.copies >= mostCopies }

// sameAddress reports whether two pages are at one address but for a step that names their variant.
func sameAddress(a, b *index.Record) bool {
	x, y := strings.Split(a.ID, "/"), strings.Split(b.ID, "/")
	for len(x) > 1 && len(y) > 1 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	return slices.Equal(x[1:], y) || slices.Equal(x, y[1:]) || len(x) > 1 && slices.Equal(x[1:], y[1:])
}

func (r *reading) bestText() []byte {
	if len(r.units) == 0 {
		return nil
	}
	return r.text[r.units[r.best].start:r.units[r.best].end]
}
