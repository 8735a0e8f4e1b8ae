package rank

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"
)

// trail is the traces of a concept in all the stretches of an index, made for a memory to keep.
type trail []struct {
	trace
	peak pageTrace // the most that any of its pages has of each thing
}

// Footprint is about how many bytes of memory the trail takes.
func (all trail) Footprint() int {
	size := cap(all) * int(unsafe.Sizeof(all[0]))
	for _, t := range all {
		size += cap(t.pages)*int(unsafe.Sizeof(pageTrace{})) + cap(t.mentions)*int(unsafe.Sizeof(mention(0)))
	}
	return size
}

func (l library) trailOf(i int, c *concept, s *scales) trail {
	stretches, b := stretchesOf(l.searchers[i], 0, l.searchers[i].Pages()), l.newBoard(i, s)
	all, feeds := make(trail, len(stretches)), b.feeds.ofConcept(c)
	for n, stretch := range stretches {
		b.moveTo(stretch)
		b.trace(&all[n].trace, c, feeds)
		all[n].peak = peakOf(all[n].pages)
	}
	b.release()
	return all
}

func peakOf(pages []pageTrace) pageTrace {
	var ceiling, fit, share uint32
	for i := range pages {
		p := &pages[i]
		ceiling, fit, share = max(ceiling, uint32(p.ceiling)), max(fit, uint32(p.fit)), max(share, p.share())
	}
	return pageTrace{ceiling: uint16(ceiling), naming: naming{fit: uint8(fit), title: uint8(share)}}
}

// trailKey holds all that a concept's traces depend on.
func (l library) trailKey(i int, c *concept) part {
	key := append(make([]byte, 0, 128), bit(c.optional), bit(c.namesOnly))
	for _, v := range c.variants {
		key = binary.LittleEndian.AppendUint32(append(key, byte(v.span), byte(len(v.term))), math.Float32bits(v.fit))
		key = append(key, v.term...)
	}
	return part{kind: trailOfConcept, collection: l.collection, index: l.indexes[i], term: string(key)}
}

// trails recalls the trail of each concept in one index. A second core may help to make the new ones.
func (l library) trails(i int, concepts []*concept, s *scales, helped bool) []trail {
	trails := make([]trail, len(concepts))
	var missing []int
	for n, c := range concepts {
		if trails[n], _ = l.memory.find(l.trailKey(i, c)).(trail); trails[n] == nil {
			missing = append(missing, n)
		}
	}
	made := joined(len(missing), helped, func(n int) []trail {
		c := concepts[missing[n]]
		return []trail{recall(l.memory, l.trailKey(i, c), func() trail { return l.trailOf(i, c, s) })}
	})
	for n, at := range missing {
		trails[at] = made[n]
	}
	return trails
}

// follow fills a list from trails. It takes the likeliest stretches first, and leaves out those with
// no chance.
func (b *board) follow(list *shortlist, stretches []stretch, trails []trail) {
	phraseTerms, allowed := b.feeds.ofPhrases(list.phrases), make([][]uint32, len(stretches))
	order := make([]place, 0, len(stretches)) // with stretches for pages
	for n, s := range stretches {
		var top ceiling
		for i, w := range list.weights.byConcept {
			top.add(w, &trails[i][n].peak)
		}
		if allowed[n] = withAll(phraseTerms, s); allowed[n] == nil || len(allowed[n]) > 0 {
			order = append(order, placeOf(n, top.total(list.weights.step)))
		}
	}
	slices.Sort(order)
	b.traces = make([]trace, len(trails))
	for _, p := range order {
		if p.total() < list.worst().total() {
			break
		}
		for i := range trails {
			b.traces[i] = trails[i][p.page()].trace
		}
		b.stretch = stretches[p.page()]
		list.addFrom(b, allowed[p.page()])
	}
}
