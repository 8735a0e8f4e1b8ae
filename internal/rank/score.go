package rank

import (
	"math"
	"slices"
	"sync/atomic"

	"docgen/internal/index"
)

// scales are the tables that turn stored codes into the terms of BM25.
type scales struct {
	size          size
	times         [256]float32 // by mention
	passage, page [256]float32 // k1 times the length's norm, by length
	extent        [256]float32 // by length
	inbound       [256]float32 // by number of links
	standing      float32      // the most that those two give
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
		s.inbound[i] = float32(math.Log2(float64(i + 1)))
		s.passage[i] = tuned.passageSaturation * (1 - tuned.passageLength + tuned.passageLength*length/perPassage)
		s.page[i] = tuned.pageSaturation * (1 - tuned.pageLength + tuned.pageLength*length/perPage)
		s.extent[i] = tuned.size * min(3, max(-3, index.Length(i).Doublings()-typical))
	}
	s.standing = tuned.inbound*slices.Max(s.inbound[:]) + max(0, slices.Max(s.extent[:]))
	return s
}

// pageTally is what the concepts so far have found in a page.
type pageTally struct {
	body, cover float32
	best        float32 // the score of its best passage
	times       float32 // of the concept being scored
	names       float32
	named       float32                 // the share of the query that its names hold
	shares      [index.File + 1]float32 // of its title and its file name that the query holds
	concept     uint8                   // the last one in any of its fields, from 1
	namer       uint8                   // the last one in a naming field
	fields      uint8                   // a bit for each field in which that concept was found
	touched     uint8                   // 1 if it is
}

const namingFields = 1<<index.Title | 1<<index.File | 1<<index.Folder

// addName counts a variant in one of the page's names, unless a better variant was there first.
func (t *pageTally) addName(c *concept, stamp uint8, v *variant, field index.Field, value uint32) {
	if t.concept != stamp {
		t.concept, t.fields = stamp, 0
	}
	if t.fields&(1<<field) != 0 {
		return
	}
	found := c.weight * v.fit
	if 1<<field&namingFields != 0 && t.namer != stamp {
		if t.namer = stamp; !c.optional {
			t.named += found
			t.cover += found
		}
	}
	t.fields |= 1 << field
	switch field {
	case index.Title:
		t.names += found * tuned.title
	case index.File:
		t.names += found * tuned.file
	case index.Folder:
		t.names += found * tuned.folder
	case index.Description:
		t.names += found * tuned.description
	default:
		t.names += found * tuned.linkText * float32(value+1) / float32(value+3)
	}
	if field <= index.File && v.span > 0 {
		t.shares[field] += v.fit * float32(value) / float32(index.WholeName*v.span)
	}
}

// A concept that occurs less than this, as a distant variant may, is only partly covered.
const faint = 0.7

// addMentions counts how often a concept occurs in the page, by BM25.
func (t *pageTally) addMentions(c *concept, stamp uint8, times, norm float32) {
	t.body += c.weight * times / (times + norm)
	if !c.optional && t.namer != stamp {
		if t.cover += c.weight; times < faint {
			t.cover -= c.weight * (faint - times)
		}
	}
}

// score is a page's score with its best passage, before any of its text is read.
func (t *pageTally) score(layout *index.Layout, page int, s *scales) Score {
	score := Score{
		Page:    tuned.page*t.body + tuned.pageCover*t.cover,
		Passage: tuned.passage * (t.best + t.named*tuned.namedFloor),
		Names:   t.names,
	}
	if share, named := t.nameShare(), min(1, t.named); share > 0 {
		score.Exact = tuned.nameShare*share*share*named + tuned.exactName*share*share*share*named*named*named
	}
	score.Standing = min(1, t.cover) * (tuned.inbound*s.inbound[layout.Inbound(page)] + s.extent[layout.PageLength(page)])
	if traits := layout.Traits(page); traits&index.Variant != 0 {
		score.Standing -= tuned.variant * score.Total()
	} else if traits&index.Dated != 0 {
		score.Standing -= tuned.dated * score.Total()
	}
	return score
}

// ceiling is never below the total of the page's score. It takes no branch and no look-up, and rules
// most pages out.
func (t *pageTally) ceiling(s *scales) float32 {
	const rounding = 1e-4
	exact := (tuned.nameShare + tuned.exactName) * (t.shares[index.Title] + t.shares[index.File]) * t.named
	return tuned.page*t.body + (tuned.pageCover+s.standing)*t.cover + tuned.passage*(t.best+t.named*tuned.namedFloor) + t.names + exact + rounding
}

func (t *pageTally) nameShare() float32 {
	return min(1, max(t.shares[index.Title], t.shares[index.File]))
}

// isAskedFor reports whether the query is the page's name, with next to nothing to look for in it.
func (t *pageTally) isAskedFor() bool {
	return t.named >= tuned.askedFor*t.cover && t.named >= 0.6 && t.nameShare() >= 0.3
}
