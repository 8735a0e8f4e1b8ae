package rank

import (
	"cmp"
	"math"
	"slices"
)

// A query is about something else if more of its words than this are missing or guessed at.
const mostMissing = 0.55

// weigh shares the query out among the concepts that the indexes hold, the rare ones getting most.
func (in *interpreter) weigh() {
	in.concepts = slices.DeleteFunc(in.concepts, func(c *concept) bool { return len(c.variants) == 0 })
	in.concepts = first(mostConcepts, in.concepts)
	in.pairs = max(1, in.pairs-1)
	var total float32
	for _, c := range in.concepts {
		in.locate(c)
		if c.weight = c.emphasis * in.importance(c); !c.optional {
			total += c.weight
		}
	}
	total = cmp.Or(total, 1) // all may be optional
	// Words that the docs lack are part of the query too, so pages must hold more of the rest.
	in.leastCover = tuned.leastCover * (1 + in.missing*tuned.unknown*in.rarity(1, 1)/total)
	if in.missing > mostMissing*in.asked {
		in.leastCover = math.MaxFloat32
	}
	for _, c := range in.concepts {
		c.weight /= total
		c.namesOnly = c.weight < tuned.negligible && c.variants[0].allMentions.Count > max(manyPostings, in.size.passages/8)
		shown := Concept{Weight: c.weight, Terms: make([]string, len(c.variants))}
		for i, v := range c.variants {
			shown.Terms[i] = v.term
		}
		in.result.Concepts = append(in.result.Concepts, shown)
	}
}

// Fewer postings than this cost next to nothing, whatever they are worth.
const manyPostings = 2000

// locate finds the postings of a concept's variants. It drops the distant ones that are far commoner
// than the word itself, which would drown it and take most of the time.
func (in *interpreter) locate(c *concept) {
	for i := range c.variants {
		c.variants[i].entry = in.lex.entry(c.variants[i].term)
	}
	most := max(manyPostings, tuned.drowning*float32(c.variants[0].allMentions.Count), float32(in.size.passages)/40)
	c.variants = append(c.variants[:1], slices.DeleteFunc(c.variants[1:], func(v variant) bool {
		return v.fit < tuned.plural && float32(v.allMentions.Count) > most
	})...)
}

// importance is a concept's rarity, raised if the docs treat it as a subject: they come back to it
// within a page, and name pages after it. That sets "firewall" above an equally rare "through".
func (in *interpreter) importance(c *concept) float32 {
	var pages, passages, named float32
	for _, v := range c.variants {
		mentions, names := v.allMentions, v.allNames
		trust := v.fit * v.fit
		pages = max(pages, trust*float32(max(mentions.Pages, names.Pages)))
		passages = max(passages, trust*float32(max(mentions.Count, names.Pages)))
		named = max(named, trust*float32(names.Count))
	}
	recurrence := float32(math.Log2(float64((passages + 2) / (pages + 2))))
	return in.rarity(pages, passages) * (1 + tuned.topical*recurrence + tuned.naming*named/(named+0.2*pages+0.5))
}

// rarity blends the rarity among pages with that among passages, which is finer on a small site.
func (in *interpreter) rarity(pages, passages float32) float32 {
	return float32(rarity(int(pages+0.5), in.size.pages)+rarity(int(passages+0.5), in.size.passages)) / 2
}
