package rank

import (
	"math"
	"unsafe"

	"docgen/internal/index"
)

// lexicon is the vocabulary of all the indexes in one search.
type lexicon struct {
	library
	entries map[string]*entry // a search asks about the same few terms many times
}

// entry is where a term's postings are in each index, and how many they are in all.
type entry struct {
	byIndex               []termLists
	allMentions, allNames amount
}

// termLists is what one index holds of a term.
type termLists struct{ mentions, names index.List }

// Footprint is about how many bytes of memory the entry takes.
func (e *entry) Footprint() int {
	return int(unsafe.Sizeof(*e)) + cap(e.byIndex)*int(unsafe.Sizeof(termLists{}))
}

type amount struct{ Count, Pages int }

func (a amount) plus(list index.List) amount {
	return amount{a.Count + list.Count, a.Pages + list.Pages}
}

func newLexicon(l library) *lexicon { return &lexicon{l, make(map[string]*entry, 24)} }

func (l *lexicon) termKey(kind partKind, term string) part {
	return part{kind: kind, collection: l.collection, term: term}
}

func (l *lexicon) entry(term string) *entry {
	if e, known := l.entries[term]; known {
		return e
	}
	e := recall(l.memory, l.termKey(entryOfTerm, term), func() *entry {
		e := &entry{byIndex: make([]termLists, len(l.searchers))}
		for i, s := range l.searchers {
			found := termLists{s.Mentions(term), s.Names(term)}
			e.byIndex[i], e.allMentions, e.allNames = found, e.allMentions.plus(found.mentions), e.allNames.plus(found.names)
		}
		return e
	})
	l.entries[term] = e
	return e
}

// pages counts the pages that hold a term. It is for guesses, which are many and seldom repeated.
func (l *lexicon) pages(term string) (n int) {
	if e, known := l.entries[term]; known {
		return e.allMentions.Pages
	}
	for _, s := range l.searchers {
		n += s.Mentions(term).Pages
	}
	return n
}

// knows reports whether a term is in any page or any name.
func (l *lexicon) knows(term string) bool {
	e := l.entry(term)
	return e.allMentions.Count+e.allNames.Count > 0
}

// names reports whether a term is in the names of several pages.
func (l *lexicon) names(term string) bool { return l.entry(term).allNames.Pages > 2 }

// size is how much the indexes hold.
type size struct{ pages, passages, words int }

func (l *lexicon) size() (total size) {
	for _, s := range l.searchers {
		total = size{total.pages + s.Pages(), total.passages + s.Passages(), total.words + s.Words()}
	}
	return total
}

// rarity is BM25's inverse document frequency.
func rarity(holding, all int) float64 {
	holding = min(holding, all)
	return math.Log(1 + (float64(all-holding)+0.5)/(float64(holding)+0.5))
}
