// Package rank finds the passages that answer a query.
//
// A search has five steps, each of which narrows the next:
//
//  1. The query's words become concepts: the terms of the indexes that may stand for each word,
//     found through stems and trigrams (query.go, concepts.go, repair.go, spelling.go, synonyms.go, weigh.go).
//  2. The postings of each concept's terms are merged into traces, which a memory may keep (feed.go,
//     tracer.go, trace.go, trail.go).
//  3. The traces give every page a ceiling, and the pages with a chance are scored (candidates.go,
//     shortlist.go, ceiling.go, board.go, score.go).
//  4. The best pages' best passages are read, which shows how closely the words stand (pages.go,
//     digest.go, match.go, read.go).
//  5. Hits are taken in order, with repeats held back (choose.go, repeats.go), each with an excerpt (excerpt.go).
//
// Several indexes are ranked as one collection: they share their word statistics.
package rank

import (
	"docgen/internal/index"
)

// Request is a search.
type Request struct {
	Query    string
	Limit    int
	Category string  // only pages of exactly this category, unless empty
	Memory   *Memory // may be nil
}

// Result is what a search found, and what it made of the query.
type Result struct {
	Hits        []Hit
	Corrections []Correction
	Unknown     []string // words that no index holds, as typed
	// PhraseMissing is set when no page holds a quoted phrase, so that the hits only have its words.
	PhraseMissing bool
	// PhraseUnsure is set with it when more than [MostPhrasePages] could have, and only those were read.
	PhraseUnsure bool
	Concepts     []Concept
}

// Correction is a word that was searched for in another spelling.
type Correction struct{ Typed, Used string }

// Concept tells how a word of the query was searched for.
type Concept struct {
	Terms  []string
	Weight float32 // its share of the query
}

// Hit is a passage of a page.
type Hit struct {
	Index   int           // position among the indexes searched
	Number  int           // of the page in its index
	Page    *index.Record // other searches may share it
	Passage int
	// Named is set when the query asks for the page as a whole rather than for something in it.
	Named   bool
	Excerpt string
	Score   Score
}

// Score is why a hit stands where it does. Its parts add up.
type Score struct {
	Page     float32 // the words anywhere in the page
	Passage  float32 // the words in the passage
	Names    float32 // the words in the title, the address and links to the page
	Exact    float32 // the query is all of the page's name
	Close    float32 // the words together in one sentence, item or row
	Standing float32 // links to the page and its length; less for a translation or another version
	Repeat   float32 // taken off for resembling an earlier hit
}

// Total is the sum of the parts.
func (s Score) Total() float32 {
	return s.Page + s.Passage + s.Names + s.Exact + s.Close + s.Standing + s.Repeat
}

// library is what one search draws on.
type library struct {
	indexes    []*index.Index
	searchers  []*index.Searcher
	memory     *Memory
	collection int32 // its number in the memory
}

// Search ranks the pages of one or more indexes together. A shorter limit gives the start of the same list.
func Search(indexes []*index.Index, request Request) (*Result, error) {
	searchers := make([]*index.Searcher, len(indexes))
	for i, x := range indexes {
		searcher, err := x.Searcher()
		if err != nil {
			return nil, err
		}
		searchers[i] = searcher
	}
	l, result := library{indexes, searchers, request.Memory, request.Memory.collectionOf(indexes)}, new(Result)
	err := index.Guard(indexes, func() {
		q := understand(newLexicon(l), request.Query, result)
		result.Hits = find(l, q, request)
		if len(result.Hits) == 0 && len(q.phrases) > 0 {
			q.phrases, result.PhraseMissing, result.PhraseUnsure = nil, true, q.phraseUnsure
			result.Hits = find(l, q, request)
		}
	})
	for i, c := range result.Corrections {
		result.Corrections[i].Used = withAccents(c.Used, result.Hits)
	}
	return result, err
}
