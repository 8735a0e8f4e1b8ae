package rank

import (
	"cmp"
	"slices"
	"unsafe"

	"docgen/internal/analysis"
	"docgen/internal/index"
)

// usage is a term with the number of pages that hold it.
type usage struct {
	term  string
	pages int
}

func mostUsedFirst(a, b usage) int {
	return cmp.Or(cmp.Compare(b.pages, a.pages), cmp.Compare(a.term, b.term))
}

// usages are in the order of [mostUsedFirst].
type usages []usage

// Footprint is about how many bytes of memory the usages take.
func (all usages) Footprint() int {
	size := cap(all) * int(unsafe.Sizeof(usage{}))
	for _, u := range all {
		size += len(u.term)
	}
	return size
}

// termSearch finds terms in one index.
type termSearch func(s *index.Searcher, found func(term []byte, list index.List))

// related returns the terms that search finds in any index. The kind and the word must tell all about
// the search, and nobody may change the result.
func (l *lexicon) related(kind partKind, word string, search termSearch) usages {
	return recall(l.memory, l.termKey(kind, word), func() (all usages) {
		for _, s := range l.searchers {
			search(s, func(term []byte, list index.List) { all = append(all, usage{string(term), list.Pages}) })
		}
		return all.merged()
	})
}

// merged adds up the usages of each term, and puts them in order.
func (all usages) merged() (once usages) {
	slices.SortFunc(all, func(a, b usage) int { return cmp.Compare(a.term, b.term) })
	once = all[:0]
	for _, u := range all {
		if last := len(once) - 1; last >= 0 && once[last].term == u.term {
			once[last].pages += u.pages
		} else {
			once = append(once, u)
		}
	}
	slices.SortFunc(once, mostUsedFirst)
	return once
}

func (l *lexicon) withStem(stem string) usages {
	return l.related(inflectionsOfStem, stem, func(s *index.Searcher, found func([]byte, index.List)) { s.WithStem(stem, found) })
}

// longForms returns the words of page names that a word could be short for.
func (l *lexicon) longForms(word string) usages {
	return l.related(longFormsOfWord, word, completing((*index.Searcher).NamesWithPrefix, word, func(ending []byte) bool {
		return len(ending) > 1 && len(ending) <= 10
	}))
}

func (l *lexicon) swedishForms(stem string) usages {
	return l.withPrefix(swedishFormsOfStem, stem, func(ending []byte) bool { return analysis.IsSwedishEnding(string(ending)) })
}

func (l *lexicon) completions(word string) usages {
	return l.withPrefix(completionsOfWord, word, func([]byte) bool { return true })
}

func (l *lexicon) shortCompletions(word string) usages {
	return l.withPrefix(shortCompletionsOfWord, word, func(ending []byte) bool { return len(ending) <= 8 })
}

// identifiersFrom returns the terms whose first half or more is start.
func (l *lexicon) identifiersFrom(start string) usages {
	return l.withPrefix(completionsOfIdentifier, start, func(ending []byte) bool { return len(ending) <= len(start) })
}

func (l *lexicon) identifiersAround(piece string) usages {
	return l.related(termsAroundPiece, piece, func(s *index.Searcher, found func([]byte, index.List)) { s.Containing(piece, found) })
}

// withPrefix returns the terms that are prefix and a wanted ending.
func (l *lexicon) withPrefix(kind partKind, prefix string, wanted func(ending []byte) bool) usages {
	return l.related(kind, prefix, completing((*index.Searcher).WithPrefix, prefix, wanted))
}

// A prefix that starts more terms than this is too short to say which of them was meant.
const mostCompletions = 400

func completing(walk func(*index.Searcher, string, func([]byte, index.List) bool), prefix string, wanted func(ending []byte) bool) termSearch {
	return func(s *index.Searcher, found func([]byte, index.List)) {
		seen := 0
		walk(s, prefix, func(term []byte, list index.List) bool {
			if len(term) > len(prefix) && wanted(term[len(prefix):]) {
				found(term, list)
			}
			seen++
			return seen < mostCompletions
		})
	}
}
