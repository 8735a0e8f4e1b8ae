package index

import (
	"cmp"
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
	keys       []uint64
	links      []link
	categories map[string]int
	totals     totals
}

type builtPage struct {
	names        []name
	firstPassage int
	category     int
	words        int
	traits       Traits
}

func newSearchBuilder() *searchBuilder {
	return &searchBuilder{vocabulary: newVocabulary(), categories: map[string]int{}}
}

func (b *searchBuilder) newAnalyser() *analyser {
	return &analyser{cache: newRunCache(b.vocabulary)}
}

func (b *searchBuilder) add(found *analysed) {
	mentions := found.mentions
	for _, page := range found.pages {
		number := uint32(len(b.pages))
		built := builtPage{names: page.names, firstPassage: len(b.passages), category: b.category(page.category), traits: page.traits}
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
		for _, hash := range page.keys {
			b.keys = append(b.keys, uint64(hash)<<32|uint64(number))
		}
		for _, l := range page.links {
			if l.to() != number {
				b.links = append(b.links, l)
			}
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
	rarity := b.nameRarity()
	links := b.links
	b.links = nil
	slices.Sort(links)
	var postings []namePosting
	for i, page := range b.pages {
		number, inbound := uint32(i), uint8(0)
		postings, b.pages[i].names = weighNames(postings[:0], page.names, rarity), nil
		for len(links) > 0 && links[0].to() == number {
			n := 1
			for n < len(links) && links[n] == links[0] {
				n++
			}
			if links[0].term() == anyTerm {
				inbound = uint8(min(n, 255))
			} else {
				postings = append(postings, namePosting{links[0].term(), LinkText, uint8(min(n-1, 255))})
			}
			links = links[n:]
		}
		slices.SortFunc(postings, func(x, y namePosting) int {
			return cmp.Or(cmp.Compare(x.field, y.field), cmp.Compare(y.value, x.value))
		})
		for _, p := range postings {
			lists.add(p.term, number*uint32(fieldSlots)+uint32(p.field), p.value, number) // the first, so the highest
		}
		table = le.AppendUint16(le.AppendUint32(table, uint32(page.firstPassage)), uint16(page.category))
		table = append(table, byte(lengthOf(page.words)), inbound, byte(page.traits))
	}
	return lists, table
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
