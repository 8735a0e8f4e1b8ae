package index

import (
	"docgen/internal/analysis"
	"docgen/internal/passage"
	"docgen/site"
)

// Place is where a term stands in a passage.
type Place uint8

// The places, from the weakest to the strongest.
const (
	InCode Place = iota // only in fenced code
	InProse
	InLabel // in the heading, or in the name that an entry opens with
	Defined // it is the whole of such a heading or name
)

// Mention is the value of a passage's posting: the term's strongest place there, and roughly how
// often it occurs. The commonest come first, because that makes their codes shortest.
type Mention uint8

// Mentions is the number of different mentions.
const Mentions = len(mentionKinds)

var mentionKinds = [...]struct {
	place Place
	least uint8
	times float32
}{
	{InProse, 1, 1}, {InProse, 2, 2}, {InCode, 1, 1}, {InProse, 3, 3.4}, {InLabel, 1, 1.3}, {InLabel, 3, 4.5},
	{Defined, 1, 1.3}, {InProse, mostTimes, 7}, {Defined, 3, 4.5},
}

const mostTimes, mentionBits = 5, 4

// tally is how often a term has occurred in a passage, up to mostTimes, and its strongest place.
type tally uint8

func tallyOf(place Place, times uint8) tally { return tally(place)<<3 | tally(min(times, mostTimes)) }

// counted gives the tally that follows from another by one more occurrence in a place.
var counted = func() (table [Defined + 1][32]tally) {
	for place := range Defined + 1 {
		for before := range table[place] {
			table[place][before] = tallyOf(max(place, Place(before>>3)), uint8(before&7)+1)
		}
	}
	return table
}()

var mentionOf = func() (table [32]Mention) {
	for m, kind := range mentionKinds {
		for times := kind.least; times <= mostTimes; times++ {
			table[tallyOf(kind.place, times)] = Mention(m)
		}
	}
	return table
}()

// Place is the term's strongest place in the passage.
func (m Mention) Place() Place { return mentionKinds[m].place }

// Times is about how often the term occurs in the passage.
func (m Mention) Times() float32 { return mentionKinds[m].times }

// analysed is what a worker found in a batch of pages, ready to be added to the lists in order.
type analysed struct {
	pages    []analysedPage
	mentions []mention
}

type analysedPage struct {
	passages     []analysedPassage
	names        []name
	links        []link
	keys         [keyCount]uint64
	id, category string
	size         int
	traits       Traits
}

type analysedPassage struct{ mentions, words int }

type mention struct {
	term  uint32
	value Mention
}

// analyser finds the terms of pages for one worker.
type analyser struct {
	cache    runCache
	tallies  []tally // by term, for the current passage
	seen     []uint32
	words    int
	spelling []byte

	nameScratch []name
	linkScratch []link
	keptNames   slab[name]
	keptLinks   slab[link]
}

func (a *analyser) page(into *analysed, page *site.Page, passages []passage.Passage) {
	found := analysedPage{
		names: a.names(&page.Meta), links: a.links(page), keys: keyHashes(&page.Meta),
		id: page.ID, size: len(page.Text), category: page.Category, traits: traitsOf(&page.Meta),
		passages: make([]analysedPassage, len(passages)),
	}
	for i, p := range passages {
		a.words = 0
		a.passage(analysis.Normalize(page.Text[p.Start:p.End]), p.Opener)
		found.passages[i] = analysedPassage{len(a.seen), a.words}
		into.mentions = a.flush(into.mentions)
	}
	into.pages = append(into.pages, found)
}

func (a *analyser) passage(text []byte, opener string) {
	for lines := passage.NewLines(text, opener); lines.Next(); {
		switch lines.Kind {
		case passage.Blank, passage.Rule, passage.FenceClose:
		case passage.Code, passage.FenceOpen:
			a.text(lines.Text(), InCode)
		default:
			line, label := lines.Text(), lines.Label()
			if label > 0 {
				a.label(line[:label])
			}
			a.text(line[label:], InProse)
		}
	}
}

func (a *analyser) text(text []byte, place Place) {
	runs := analysis.NewRuns(text)
	if place == InCode {
		runs = analysis.NewCodeRuns(text)
	}
	for runs.Next() {
		a.words++
		for _, ref := range a.cache.terms(runs.Bytes()) {
			a.count(ref.number, place)
		}
	}
}

// label counts a heading or an entry's name. One that is a single run defines the terms that end
// it: "build.rollupOptions" defines itself and rollupOptions, but not options.
func (a *analyser) label(text []byte) {
	runs := analysis.NewRuns(text)
	if !runs.Next() {
		return
	}
	run := runs.Bytes()
	if runs.Next() {
		a.text(text, InLabel)
		return
	}
	a.words++
	refs := a.cache.terms(run)
	for i, ref := range refs {
		if isWidest(refs, i) {
			a.count(ref.number, Defined)
		} else {
			a.count(ref.number, InLabel)
		}
	}
}

// isWidest reports whether a term ends its run and is no mere part of a camel-case or snake-case name.
func isWidest(refs []termRef, i int) bool {
	for _, other := range refs {
		joined := other.form == analysis.Camel || other.form == analysis.Snake
		if other.last > refs[i].last || joined && other.last == refs[i].last && other.first < refs[i].first {
			return false
		}
	}
	return true
}

// count avoids a branch on whether the term is new to the passage, which no processor could foresee.
func (a *analyser) count(term uint32, place Place) {
	if int(term) >= len(a.tallies) {
		a.tallies = append(a.tallies, make([]tally, int(term)+1-len(a.tallies))...)
	}
	before := a.tallies[term]
	a.seen = append(a.seen, term)[:len(a.seen)+int((before-1)>>7)]
	a.tallies[term] = counted[place%4][before%32]
}

func (a *analyser) flush(to []mention) []mention {
	for _, term := range a.seen {
		to = append(to, mention{term, mentionOf[a.tallies[term]%32]})
		a.tallies[term] = 0
	}
	a.seen = a.seen[:0]
	return to
}
