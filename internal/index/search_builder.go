package index

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// searchBuilder collects analysed pages, in the site's order, into the search half.
type searchBuilder struct {
	vocabulary *vocabulary
	mentions   listsByTerm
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

// link says that a page links to another with a term, or at all when the term is anyTerm.
type link struct{ to, term, from uint32 }

const anyTerm = math.MaxUint32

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
			for _, m := range mentions[:p.mentions] {
				b.mentions.of(m.term).add(passage, uint8(m.value), number)
			}
			mentions = mentions[p.mentions:]
			b.passages = append(b.passages, builtPassage{number, lengthOf(p.words)})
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
func (b *searchBuilder) namesAndPages() (lists listsByTerm, table []byte) {
	rarity := b.nameRarity()
	slices.SortFunc(b.links, func(x, y link) int {
		return cmp.Or(cmp.Compare(x.to, y.to), cmp.Compare(x.term, y.term), cmp.Compare(x.from, y.from))
	})
	links := slices.Compact(b.links)
	var postings []namePosting
	for i, page := range b.pages {
		number, inbound := uint32(i), uint8(0)
		postings, b.pages[i].names = weighNames(postings[:0], page.names, rarity), nil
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
			if slot, list := number*uint32(fieldSlots)+uint32(p.field), lists.of(p.term); slot >= list.next {
				list.add(slot, p.value, number)
			}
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

type entry struct {
	term   string
	list   *growingList
	isWord bool
	size   int // of the packed list
}

// entries returns the sorted entries for the terms that have lists, each behind mark.
func (b *searchBuilder) entries(mark string, lists *listsByTerm) []entry {
	entries := make([]entry, 0, lists.count)
	text := string(b.vocabulary.text)
	for number := range b.vocabulary.size() {
		list := lists.find(uint32(number))
		if list == nil {
			continue
		}
		start, end := b.vocabulary.bounds(number)
		if mark != "" {
			entries = append(entries, entry{term: mark + text[start:end], list: list})
		} else if listed, isWord := worth(text[start:end], b.vocabulary.forms[number], list); listed {
			entries = append(entries, entry{term: text[start:end], list: list, isWord: isWord})
		}
	}
	slices.SortFunc(entries, byTerm)
	return entries
}

func byTerm(x, y entry) int { return strings.Compare(x.term, y.term) }

// packLists codes the lists of entries end to end, and lets go of their larger form.
func packLists(entries []entry, d domains) (packed []byte) {
	var packer listPacker
	for i := range entries {
		start := len(packed)
		packed = packer.appendPacked(packed, entries[i].list, d.of(entries[i].term[0]))
		entries[i].size, entries[i].list.pairs = len(packed)-start, nil
	}
	return packed
}

// finish writes the search half and ends the file.
func (b *searchBuilder) finish(file *containerWriter) error {
	var named []entry
	var pageTable []byte
	var working sync.WaitGroup
	working.Go(func() {
		var names listsByTerm
		names, pageTable = b.namesAndPages()
		named = b.entries(nameMark, &names)
	})
	mentioned := b.entries("", &b.mentions)
	ids := newPacker(zstd.SpeedDefault).pack(b.ids)
	working.Wait()
	entries := slices.Concat(named, mentioned) // the mark sorts first
	d := domainsFor(len(b.passages), len(b.pages), len(entries))

	const shares = 8
	var postings [shares + 2][]byte
	var trigrams, stems []entry
	working.Go(func() {
		trigrams = groupWords(entries, trigramMark, wordTrigrams)
		postings[shares] = packLists(trigrams, d)
	})
	working.Go(func() {
		stems = groupWords(entries, stemMark, otherStem)
		postings[shares+1] = packLists(stems, d)
	})
	for i := range shares {
		working.Go(func() { postings[i] = packLists(entries[len(entries)*i/shares:len(entries)*(i+1)/shares], d) })
	}
	working.Wait()

	var dictionary dictionaryWriter
	for _, group := range [][]entry{entries, trigrams, stems} {
		for _, e := range group {
			dictionary.add(e.term, e.list, e.size)
		}
	}
	if uint64(max(dictionary.postings, len(dictionary.terms))) > math.MaxUint32 {
		return errors.New("an index holds at most 4 GiB of postings; build the docs as several sets")
	}
	b.totals.Entries, b.totals.Terms, b.totals.Trigrams, b.totals.IDBytes = dictionary.count, len(entries), len(trigrams), ids.size
	totals, err := json.Marshal(b.totals)
	if err != nil {
		return err
	}
	file.endPart(postings[:]...)
	for _, data := range [][]byte{dictionary.terms, dictionary.table, passageTable(b.passages), pageTable, keyTable(b.keys, len(b.pages)), ids.packed, totals} {
		file.endPart(data)
	}
	return file.finish(searchVersion)
}
