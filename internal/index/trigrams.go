package index

import (
	"cmp"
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

func trigramParts(entries []entry) (packed, table []byte) {
	lists := map[uint32]*growingList{}
	for position, word := range wordsOf(entries) {
		for _, gram := range trigramsOf(WordEdge + word + WordEdge) {
			list := lists[gram]
			if list == nil {
				list = new(growingList)
				lists[gram] = list
			}
			list.add(uint32(position), 0, 0)
		}
	}
	for _, gram := range slices.Sorted(maps.Keys(lists)) {
		packed = lists[gram].appendPacked(packed)
		table = le.AppendUint32(le.AppendUint32(le.AppendUint32(table, gram), lists[gram].count), uint32(len(packed)))
	}
	return packed, table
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
	var postings, found []Posting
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
				found = append(found, p)
			}
		}
	}
	slices.SortFunc(found, func(a, b Posting) int { return cmp.Compare(a.Number, b.Number) })
	s.visit(found, visit)
}
