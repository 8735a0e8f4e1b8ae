package rank

import (
	"math"
	"math/bits"
	"slices"

	"docgen/internal/index"
)

// tracer merges the postings of a concept's variants into traces, a stretch at a time.
type tracer struct {
	stretch
	layout *index.Layout
	scales *scales

	// These are blank between traces.
	pages     []pageDraft      // by place in the stretch
	passages  [][atOnce]uint16 // how often each has the concept, from the start of the stretch's first block
	inPage    []uint64         // a bit for each page that has it
	inPassage []uint64         // and for each passage
}

const atOnce = index.PlacesAtOnce

// pageDraft is a [pageTrace] in the making.
type pageDraft struct {
	times    uint32
	densest  uint32 // the bits of a float32: the most that a passage has of times over its norm
	mentions uint16
	fields   uint8 // a bit for each in which the concept has been found
	naming
}

const namingFields = 1<<index.Title | 1<<index.File | 1<<index.Folder

func (t *tracer) moveTo(s stretch) {
	t.stretch = s
	blocks, pages := (s.endPassage+atOnce-1)/atOnce-s.firstPassage/atOnce, s.end-s.first
	t.passages, t.inPassage = resize(t.passages, blocks), resize(t.inPassage, blocks)
	t.pages, t.inPage = resize(t.pages, pages), resize(t.inPage, (pages+63)/64)
}

// resize does not keep what a list holds.
func resize[T any](list []T, n int) []T {
	if n > cap(list) {
		return make([]T, n, n+n/4)
	}
	return list[:n]
}

// trace reads on in the feeds of a concept's variants, and writes over into.
func (t *tracer) trace(into *trace, c *concept, feeds []variantFeeds) {
	for i := range c.variants {
		t.addNames(&c.variants[i], &feeds[i].names)
		t.addMentions(&c.variants[i], &feeds[i].mentions)
	}
	into.mentions = t.takeMentions(into.mentions)
	into.pages = t.takePages(into.pages, c)
}

// addNames counts a variant in the names of pages, except where a better variant was there first.
func (t *tracer) addNames(v *variant, from *feed) {
	fit, share := inParts(v.fit), float32(0)
	if v.span > 0 {
		share = v.fit / float32(index.WholeName*v.span)
	}
	for postings := range from.between(index.FirstName(t.first), index.FirstName(t.end)) {
		for _, p := range postings {
			page, field := p.Name()
			at := page - uint32(t.first)
			d := &t.pages[at]
			if d.fields&(1<<field) != 0 {
				continue
			}
			d.fit |= fit * (bit(1<<field&namingFields != 0) & bit(d.fit == 0))
			d.fields |= 1 << field
			d.worth += inParts(v.fit * t.scales.name[field][uint8(p.Value)])
			covered := inParts(share * float32(p.Value))
			d.title |= covered * bit(field == index.Title)
			d.file |= covered * bit(field == index.File)
			t.inPage[at/64] |= 1 << (at % 64)
		}
	}
}

// addMentions adds up how often the variants occur in each passage, so that they saturate together.
func (t *tracer) addMentions(v *variant, from *feed) {
	var times [16]uint16 // by [index.Mention]
	for m, each := range t.scales.times {
		times[m] = uint16(v.fit*each*oneTime + 0.5)
	}
	passages, found, base := t.passages, t.inPassage, uint32(t.firstPassage/atOnce*atOnce)
	for postings := range from.between(t.firstPassage, t.endPassage) {
		for _, p := range postings {
			block := (p.Number - base) / atOnce
			passages[block][p.Number%atOnce] += times[p.Value%16]
			found[block] |= 1 << (p.Number % atOnce)
		}
	}
}

// takeMentions lists the passages that have the concept, and adds them to the drafts of their pages.
func (t *tracer) takeMentions(list []mention) []mention {
	list = withRoomFor(list, t.inPassage)
	n, pages, inPage, first, thinning := 0, t.pages, t.inPage, uint32(t.first), &t.scales.overPassage
	for i, word := range t.inPassage {
		if word == 0 {
			continue
		}
		block := t.firstPassage/atOnce + i
		passages, places, start := &t.passages[i], t.layout.Places(block), block*atOnce-t.firstPassage
		for ; word != 0; word &= word - 1 {
			j := bits.TrailingZeros64(word) % atOnce
			times, at := min(passages[j], mostTimes), places.Page(j)-first
			m := mention(start+j)<<timesBits | mention(times)
			list[n], n, passages[j] = m, n+1, 0
			d := &pages[at]
			d.times, d.mentions = d.times+uint32(times), d.mentions+1
			// These are not negative, so their bits compare as they do, and without a branch.
			d.densest = max(d.densest, math.Float32bits(m.times()*thinning[places.Length(j)]))
			inPage[at/64] |= 1 << (at % 64)
		}
	}
	clear(t.inPassage)
	return list
}

// takePages turns the drafts into traces. A page's ceiling is at least the score that [pageTally] gives it
// for this concept alone. Several concepts add up to no less than their score together, since each brings
// its own best passage.
func (t *tracer) takePages(list []pageTrace, c *concept) []pageTrace {
	list = withRoomFor(list, t.inPage)
	n, mentions, s, needed := 0, uint16(0), t.scales, float32(bit(!c.optional))
	for i, word := range t.inPage {
		for ; word != 0; word &= word - 1 {
			at := 64*i + bits.TrailingZeros64(word)
			d, page := &t.pages[at], t.first+at
			named := ofParts(d.fit)
			cover := needed * (named + float32(bit(d.fit == 0)))
			sum := tuned.page*saturated(float32(d.times)*(1.0/oneTime), s.page[t.layout.PageLength(page)]) +
				tuned.passage*(d.inPassage()*saturated(math.Float32frombits(d.densest), 1)+needed*named*tuned.namedFloor) +
				ofParts(d.worth) + cover*(tuned.pageCover+s.standing(t.layout, page))
			p := &list[n]
			p.at, p.firstMention, p.ceiling, p.naming = uint16(at), mentions, uint16(sum*parts)+1, d.naming
			n, mentions, *d = n+1, mentions+d.mentions, pageDraft{}
		}
	}
	clear(t.inPage)
	return list
}

// withRoomFor resizes a list to one item for each bit. A new list gets no room to spare, since it may be kept.
func withRoomFor[T any](list []T, set []uint64) []T {
	n := 0
	for _, word := range set {
		n += bits.OnesCount64(word)
	}
	return slices.Grow(list[:0], n)[:n]
}

// bit turns a condition into a number, which the compiler does without a branch.
func bit(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}
