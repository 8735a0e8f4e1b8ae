package index

import (
	"math"
	"slices"
)

// searchBuilder collects analysed pages, in the site's order, into the search half.
type searchBuilder struct {
	vocabulary *vocabulary
	mentions   growingLists
	pages      []builtPage
	passages   []builtPassage
	ids        []byte
	categories map[string]int
	totals     totals
}

type builtPage struct {
	names        []name
	links        []link
	keys         [keyCount]uint64
	firstPassage int
	category     int
	words        int
	traits       Traits
}

func newSearchBuilder() *searchBuilder {
	return &searchBuilder{vocabulary: newVocabulary(), categories: map[string]int{}, mentions: growingLists{valueBits: mentionBits}}
}

func (b *searchBuilder) newAnalyser() *analyser {
	return &analyser{cache: newRunCache(b.vocabulary)}
}

func (b *searchBuilder) add(found *analysed) {
	mentions := found.mentions
	for _, page := range found.pages {
		number := uint32(len(b.pages))
		built := builtPage{
			names: page.names, links: page.links, keys: page.keys, traits: page.traits,
			firstPassage: len(b.passages), category: b.category(page.category),
		}
		for _, p := range page.passages {
			passage := uint32(len(b.passages))
			b.mentions.fetch(mentions[:p.mentions])
			for _, m := range mentions[:p.mentions] {
				b.mentions.add(m.term, passage, uint8(m.value), number)
			}
			mentions = mentions[p.mentions:]
			b.passages = append(b.passages, builtPassage{number, lengthOf(p.words)})
			built.words += p.words
		}
		b.ids = append(append(b.ids, page.id...), idEnd...)
		b.totals.Words += built.words
		b.totals.TextBytes += int64(page.size)
		b.pages = append(b.pages, built)
	}
}

// category numbers a category from 1. Pages past the last number count as having none.
func (b *searchBuilder) category(name string) int {
	if name != "" && b.categories[name] == 0 && len(b.categories) < math.MaxUint16 {
		b.totals.Categories = append(b.totals.Categories, name)
		b.categories[name] = len(b.totals.Categories)
	}
	return b.categories[name]
}

// namesAndPages makes the lists of names, by term, and the page table.
func (b *searchBuilder) namesAndPages() (lists growingLists, table []byte) {
	rarity, linkTerms := b.nameRarity(), b.termsByTarget()
	lists.valueBits, table = 8, make([]byte, 0, len(b.pages)*pageRow)
	var postings []namePosting
	for i, page := range b.pages {
		number, inbound := uint32(i), uint8(0)
		postings, b.pages[i].names = weighNames(postings[:0], page.names, rarity), nil
		slices.Sort(linkTerms[i])
		for terms := linkTerms[i]; len(terms) > 0; {
			n := 1
			for n < len(terms) && terms[n] == terms[0] {
				n++
			}
			if terms[0] == anyTerm {
				inbound = uint8(min(n, 255))
			} else {
				postings = append(postings, namePosting{terms[0], LinkText, uint8(min(n-1, 255))})
			}
			terms = terms[n:]
		}
		for _, p := range postings {
			lists.add(p.term, number*uint32(FieldSlots)+uint32(p.field), p.value, number) // the first, so the highest
		}
		table = le.AppendUint16(le.AppendUint32(table, uint32(page.firstPassage)), uint16(page.category))
		table = append(table, byte(lengthOf(page.words)), inbound, byte(page.traits))
	}
	return lists, table
}

// termsByTarget turns the pages' links around: for each page, the terms with which others link to it.
func (b *searchBuilder) termsByTarget() [][]uint32 {
	each := func(visit func(link)) {
		for from, page := range b.pages {
			for _, l := range page.links {
				if to := int(l.to()); to != from && to < len(b.pages) {
					visit(l)
				}
			}
		}
	}
	counts, terms := make([]int, len(b.pages)), make([][]uint32, len(b.pages))
	each(func(l link) { counts[l.to()]++ })
	for to, n := range counts {
		terms[to] = make([]uint32, 0, n)
	}
	each(func(l link) { terms[l.to()] = append(terms[l.to()], l.term()) })
	for i := range b.pages {
		b.pages[i].links = nil
	}
	return terms
}

// nameRarity weighs a word by how few titles hold it.
func (b *searchBuilder) nameRarity() func(term uint32) float64 {
	titles := make([]int32, b.vocabulary.size())
	for _, page := range b.pages {
		for _, n := range page.names {
			if n.field == Title {
				titles[n.term]++
			}
		}
	}
	return func(term uint32) float64 {
		return max(0.05, math.Log(float64(len(b.pages)+1)/(float64(titles[term])+0.5)))
	}
}
