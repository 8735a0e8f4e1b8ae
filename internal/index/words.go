package index

import (
	"cmp"
	"slices"
	"sync"

	"docgen/internal/analysis"
)

// WordEdge stands for the start and the end of a word in its trigrams.
const WordEdge = " "

// appendTrigrams appends all trigrams of text, repeats too.
func appendTrigrams(to []string, text string) []string {
	for i := 3; i <= len(text); i++ {
		to = append(to, text[i-3:i])
	}
	return to
}

func wordTrigrams(to []string, word string) []string {
	return appendTrigrams(to, WordEdge+word+WordEdge)
}

// otherStem leaves out the forms that a search can guess from the stem.
func otherStem(to []string, word string) []string {
	if stem := analysis.Stem(word); stem != word && stem+"s" != word {
		return append(to, stem)
	}
	return to
}

type trigramScratch struct {
	shared   []uint8 // by word
	postings []Posting
}

var trigramScratches = sync.Pool{New: func() any { return new(trigramScratch) }}

// Sharing visits the words that have all but at most missing of the trigrams of text, and at least
// one. The word's bytes last only for the call.
func (s *Searcher) Sharing(text string, missing int, visit func(word []byte, list List)) {
	grams := appendTrigrams(make([]string, 0, len(text)), text)
	slices.Sort(grams)
	grams = slices.Compact(grams)
	needed := uint8(min(max(1, len(grams)-missing), 255))
	scratch, _ := trigramScratches.Get().(*trigramScratch)
	defer trigramScratches.Put(scratch)
	scratch.shared = append(scratch.shared[:0], make([]uint8, s.domains.words.limit)...)
	var found []Posting
	for _, gram := range grams {
		scratch.postings = s.postings(s.Mentions(trigramMark+gram), s.domains.words).All(scratch.postings)
		for _, p := range scratch.postings {
			if scratch.shared[p.Number]++; scratch.shared[p.Number] == needed {
				found = append(found, p)
			}
		}
	}
	slices.SortFunc(found, func(a, b Posting) int { return cmp.Compare(a.Number, b.Number) })
	s.visit(found, visit)
}

// WithStem visits the words that have an English stem, except the stem and its plural. The word's bytes
// last only for the call.
func (s *Searcher) WithStem(stem string, visit func(word []byte, list List)) {
	s.visit(s.postings(s.Mentions(stemMark+stem), s.domains.words).All(nil), visit)
}

// visit goes through the terms at rising positions.
func (s *Searcher) visit(positions []Posting, visit func(term []byte, list List)) {
	c := cursor{s: s}
	for _, p := range positions {
		c.moveTo(int(p.Number))
		visit(c.term, c.list)
	}
}
