package index

import (
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"docgen/internal/analysis"
)

// searchBuilder collects analysed pages, in the site's order, into the search half.
type searchBuilder struct {
	vocabulary vocabulary
	mentions   []growingList // by term
	pages      []builtPage
	passages   []byte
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
	variant      bool
}

// link says that a page links to another with a term, or at all when the term is anyTerm.
type link struct{ to, term, from uint32 }

const anyTerm = math.MaxUint32

func newSearchBuilder() *searchBuilder {
	return &searchBuilder{vocabulary: vocabulary{numbers: map[string]uint32{}}, categories: map[string]int{}}
}

func (b *searchBuilder) newAnalyser() *analyser {
	return &analyser{cache: runCache{vocabulary: &b.vocabulary, runs: map[string]refRange{}}}
}

func (b *searchBuilder) add(found *analysed) {
	mentions := found.mentions
	for _, page := range found.pages {
		number := uint32(len(b.pages))
		built := builtPage{names: page.names, firstPassage: len(b.passages) / passageRow, category: b.category(page.category), variant: page.variant}
		for _, p := range page.passages {
			passage := uint32(len(b.passages) / passageRow)
			for _, m := range mentions[:p.mentions] {
				for int(m.term) >= len(b.mentions) {
					b.mentions = append(b.mentions, make([]growingList, 4096)...)
				}
				b.mentions[m.term].add(passage, uint8(m.value), number)
			}
			mentions = mentions[p.mentions:]
			b.passages = le.AppendUint32(b.passages, number<<8|uint32(lengthOf(p.words)))
			built.words += p.words
		}
		for _, hash := range page.keys {
			b.keys = append(b.keys, uint64(hash)<<32|uint64(number))
		}
		for _, l := range page.links {
			if uint32(l.to) == number {
				continue
			}
			for _, term := range append(l.terms, anyTerm) {
				b.links = append(b.links, link{uint32(l.to), term, number})
			}
		}
		b.totals.Words += built.words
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
func (b *searchBuilder) namesAndPages() (lists []growingList, table []byte) {
	lists = make([]growingList, len(b.vocabulary.terms))
	rarity := b.nameRarity()
	slices.SortFunc(b.links, func(x, y link) int {
		return cmp.Or(cmp.Compare(x.to, y.to), cmp.Compare(x.term, y.term), cmp.Compare(x.from, y.from))
	})
	links := slices.Compact(b.links)
	var postings []namePosting
	for i, page := range b.pages {
		number, inbound := uint32(i), uint8(0)
		postings = weighNames(postings[:0], page.names, rarity)
		for len(links) > 0 && links[0].to == number {
			n := 1
			for n < len(links) && links[n].to == number && links[n].term == links[0].term {
				n++
			}
			if links[0].term == anyTerm {
				inbound = uint8(min(n, 255))
			} else {
				postings = append(postings, namePosting{links[0].term, LinkText, uint8(min(n-1, 255))})
			}
			links = links[n:]
		}
		slices.SortFunc(postings, func(x, y namePosting) int {
			return cmp.Or(cmp.Compare(x.field, y.field), cmp.Compare(y.value, x.value))
		})
		for _, p := range postings {
			if slot := number*uint32(fieldSlots) + uint32(p.field); slot >= lists[p.term].next {
				lists[p.term].add(slot, p.value, number)
			}
		}
		table = le.AppendUint16(le.AppendUint32(table, uint32(page.firstPassage)), uint16(page.category))
		table = append(table, byte(lengthOf(page.words)), inbound, 0)
		if page.variant {
			table[len(table)-1] = 1
		}
	}
	return lists, table
}

// nameRarity weighs a word by how few titles hold it.
func (b *searchBuilder) nameRarity() func(term uint32) float64 {
	titles := make([]int32, len(b.vocabulary.terms))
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

type entry struct {
	term   string
	list   *growingList
	isWord bool
	size   int // of the packed list
}

func (b *searchBuilder) entries(names []growingList) []entry {
	var entries []entry
	for number, term := range b.vocabulary.terms {
		if number < len(b.mentions) && b.mentions[number].count > 0 {
			entries = append(entries, entry{term: term, list: &b.mentions[number], isWord: b.vocabulary.isWord[number]})
		}
		if names[number].count > 0 {
			entries = append(entries, entry{term: nameMark + term, list: &names[number]})
		}
	}
	slices.SortFunc(entries, byTerm)
	return entries
}

func byTerm(x, y entry) int { return strings.Compare(x.term, y.term) }

// wordsOf yields the entries that are words, with their positions.
func wordsOf(entries []entry) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := range entries {
			if entries[i].isWord && !yield(i, entries[i].term) {
				return
			}
		}
	}
}

// stemEntries groups sorted words by their stem. The groups sort after every other term, so adding
// them moves no word.
func stemEntries(entries []entry) []entry {
	var stems []entry
	lists := map[string]*growingList{}
	for i, word := range wordsOf(entries) {
		if stem := analysis.Stem(word); stem != word {
			if lists[stem] == nil {
				lists[stem] = new(growingList)
				stems = append(stems, entry{term: stemMark + stem, list: lists[stem]})
			}
			lists[stem].add(uint32(i), 0, 0)
		}
	}
	slices.SortFunc(stems, byTerm)
	return stems
}

// packLists codes the lists of entries end to end, and lets go of their larger form.
func packLists(entries []entry) (packed []byte) {
	for i := range entries {
		start := len(packed)
		packed = entries[i].list.appendPacked(packed)
		entries[i].size, entries[i].list.pairs = len(packed)-start, nil
	}
	return packed
}

// finish writes the search half and ends the file.
func (b *searchBuilder) finish(file *containerWriter) error {
	names, pageTable := b.namesAndPages()
	entries := b.entries(names)

	var trigrams, trigramTable []byte
	var stems []entry
	var working sync.WaitGroup
	working.Go(func() { trigrams, trigramTable = trigramParts(entries) })
	working.Go(func() { stems = stemEntries(entries) })
	postings := make([][]byte, 4*runtime.GOMAXPROCS(0))
	for i := range postings {
		share := entries[len(entries)*i/len(postings) : len(entries)*(i+1)/len(postings)]
		working.Go(func() { postings[i] = packLists(share) })
	}
	working.Wait()
	postings = append(postings, packLists(stems))

	var dictionary dictionaryWriter
	for _, e := range append(entries, stems...) {
		dictionary.add(e.term, e.list, e.size)
	}
	if uint64(max(dictionary.postings, len(dictionary.terms), len(trigrams))) > math.MaxUint32 {
		return errors.New("an index holds at most 4 GiB of postings; build the docs as several sets")
	}
	b.totals.Terms = dictionary.count
	totals, err := json.Marshal(b.totals)
	if err != nil {
		return err
	}
	file.endPart(postings...)
	for _, data := range [][]byte{dictionary.terms, dictionary.table, trigrams, trigramTable, b.passages, pageTable, keyTable(b.keys), totals} {
		file.endPart(data)
	}
	return file.finish(searchVersion)
}
