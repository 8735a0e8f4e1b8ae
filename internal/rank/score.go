package rank

import (
	"math"
	"sync/atomic"

	"docgen/internal/index"
)

// scales are the tables that turn stored codes into the terms of BM25.
type scales struct {
	size          size
	times         [index.Mentions]float32
	name          [index.FieldSlots][256]float32 // by value
	passage, page [256]float32                   // k1 times the length's norm, by length
	overPassage   [256]float32                   // 1 / passage
	extent        [256]float32                   // by length
	inbound       [256]float32                   // by number of links
}

var lastScales atomic.Pointer[scales]

// scalesFor seldom has work to do, since search after search is of the same indexes.
func scalesFor(total size) *scales {
	s := lastScales.Load()
	if s == nil || s.size != total {
		s = newScales(total)
		lastScales.Store(s)
	}
	return s
}

func newScales(total size) *scales {
	s := &scales{size: total}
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
	for i := range s.passage {
		length := float32(index.Length(i).Words())
		s.inbound[i] = tuned.inbound * float32(math.Log2(float64(i+1)))
		s.passage[i] = tuned.passageSaturation * (1 - tuned.passageLength + tuned.passageLength*length/perPassage)
		s.page[i] = tuned.pageSaturation * (1 - tuned.pageLength + tuned.pageLength*length/perPage)
		s.extent[i] = tuned.size * min(3, max(-3, index.Length(i).Doublings()-typical))
		s.overPassage[i] = 1 / s.passage[i]
		s.name[index.Title][i], s.name[index.File][i], s.name[index.Folder][i] = tuned.title, tuned.file, tuned.folder
		s.name[index.Description][i], s.name[index.LinkText][i] = tuned.description, tuned.linkText*float32(i+1)/float32(i+3)
	}
	return s
}

// standing is what a page that has all of a query gains from the links to it and its length.
func (s *scales) standing(layout *index.Layout, page int) float32 {
	return s.inbound[layout.Inbound(page)] + s.extent[layout.PageLength(page)]
}

// saturated is BM25's measure of how often something occurs.
func saturated(times, norm float32) float32 { return times / (times + norm) }

// inPassage is how much a concept counts in the page's passages. A word that names the page says little
// about where in it to look.
func (n naming) inPassage() float32 { return 1 - (1-tuned.namedInPassage)*float32(bit(n.fit > 0)) }

// pageTally is what a page has of some concepts.
type pageTally struct {
	body, cover float32
	best        float32 // the score of its best passage
	names       float32
	named       float32 // the share of the query that its names hold
	title, file float32 // the share of each that the query holds
}

// A concept that occurs less than this, as a distant variant may, is only partly covered.
const faint = 0.7

// add counts a concept in a page's names, and so many times in its text.
func (t *pageTally) add(weight float32, optional bool, n naming, times, norm float32) {
	t.body += weight * saturated(times, norm)
	t.names += weight * ofParts(n.worth)
	t.title += ofParts(n.title)
	t.file += ofParts(n.file)
	if !optional {
		t.named += weight * ofParts(n.fit)
		if n.fit > 0 {
			t.cover += weight * ofParts(n.fit)
		} else if times > 0 {
			t.cover += weight * min(1, 1-faint+times)
		}
	}
}

// score is a page's score with its best passage, before any of its text is read.
func (t *pageTally) score(layout *index.Layout, page int, s *scales) Score {
	score := Score{
		Page:     tuned.page*t.body + tuned.pageCover*t.cover,
		Passage:  tuned.passage * (t.best + t.named*tuned.namedFloor),
		Names:    t.names,
		Exact:    exactName(t.nameShare(), t.named),
		Standing: t.cover * s.standing(layout, page),
	}
	score.Standing -= discount(layout.Traits(page)) * score.Total()
	return score
}

// exactName rewards a query that holds much of a page's name, and is mostly that name.
func exactName(share, named float32) float32 {
	both := share * named
	return share*both*tuned.nameShare + both*both*both*tuned.exactName
}

// discount is the share of its score that a page loses for its traits.
func discount(traits index.Traits) float32 {
	switch {
	case traits&index.Variant != 0:
		return tuned.variant
	case traits&index.Dated != 0:
		return tuned.dated
	}
	return 0
}

func (t *pageTally) nameShare() float32 { return min(1, max(t.title, t.file)) }

// isAskedFor reports whether the query is the page's name, with next to nothing to look for in it.
func (t *pageTally) isAskedFor() bool {
	return t.named >= tuned.askedFor*t.cover && t.named >= 0.6 && t.nameShare() >= 0.3
}
