package index

import (
	"maps"
	"slices"
	"sort"
)

const (
	trigramRow = 12
	// WordEdge stands for the start and the end of a word in its trigrams.
	WordEdge = " "
)

func trigramsOf(text string) []uint32 {
	grams := make([]uint32, 0, len(text))
	for i := 2; i < len(text); i++ {
		grams = append(grams, uint32(text[i-2])<<16|uint32(text[i-1])<<8|uint32(text[i]))
	}
	slices.Sort(grams)
	return slices.Compact(grams)
}

// trigramWriter collects words in the order of the dictionary.
type trigramWriter map[uint32]*growingList

func (w trigramWriter) add(word string, position int) {
	for _, gram := range trigramsOf(WordEdge + word + WordEdge) {
		list := w[gram]
		if list == nil {
			list = new(growingList)
			w[gram] = list
		}
		list.add(uint32(position), 0, 0)
	}
}

func (w trigramWriter) parts() (lists, table []byte) {
	for _, gram := range slices.Sorted(maps.Keys(w)) {
		lists = w[gram].appendPacked(lists)
		table = le.AppendUint32(le.AppendUint32(le.AppendUint32(table, gram), w[gram].count), uint32(len(lists)))
	}
	return lists, table
}

func (s *Searcher) trigramPostings(to []Posting, i int) []Posting {
	row, start := s.file.row(trigramTablePart, i, trigramRow), 0
	if i > 0 {
		start = int(le.Uint32(s.file.row(trigramTablePart, i-1, trigramRow)[8:]))
	}
	return unpackList(to, s.file.read(trigramPart, start, int(le.Uint32(row[8:]))), int(le.Uint32(row[4:])), s.totals.Terms)
}

// Sharing visits the words that have all but at most missing of the trigrams of text, and at least
// one. The word's bytes last only for the call.
func (s *Searcher) Sharing(text string, missing int, visit func(word []byte, list List)) {
	grams := trigramsOf(text)
	needed := uint8(min(max(1, len(grams)-missing), 255))
	shared := make([]uint8, s.totals.Terms)
	var postings []Posting
	var found []uint32
	for _, gram := range grams {
		i, ok := sort.Find(s.file.size(trigramTablePart)/trigramRow, func(i int) int {
			return int(gram) - int(le.Uint32(s.file.row(trigramTablePart, i, trigramRow)))
		})
		if !ok {
			continue
		}
		postings = s.trigramPostings(postings, i)
		for _, p := range postings {
			if shared[p.Number]++; shared[p.Number] == needed {
				found = append(found, p.Number)
			}
		}
	}
	slices.Sort(found)
	c := cursor{s: s}
	for _, position := range found {
		c.moveTo(int(position))
		visit(c.term, c.list)
	}
}
