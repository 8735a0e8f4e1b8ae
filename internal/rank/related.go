package rank

import (
	"cmp"
	"slices"
	"unsafe"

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

func (search termSearch) in(s *index.Searcher) (all usages) {
	search(s, func(term []byte, list index.List) { all = append(all, usage{string(term), list.Pages}) })
	slices.SortFunc(all, mostUsedFirst)
	return all
}

// gather returns the terms that search finds in any index.
func (l *lexicon) gather(search termSearch) usages {
	return l.merge(func(i int) usages { return search.in(l.searchers[i]) })
}

// related is gather for what every word is asked, which is worth keeping. Nobody may change the result.
func (l *lexicon) related(kind partKind, word string, search termSearch) usages {
	return l.merge(func(i int) usages {
		return recall(l.memory, part{index: l.indexes[i], kind: kind, term: word}, func() usages { return search.in(l.searchers[i]) })
	})
}

func (l *lexicon) merge(ofIndex func(i int) usages) (all usages) {
	if len(l.searchers) == 1 {
		return ofIndex(0)
	}
	pages := map[string]int{}
	for i := range l.searchers {
		for _, u := range ofIndex(i) {
			pages[u.term] += u.pages
		}
	}
	for term, n := range pages {
		all = append(all, usage{term, n})
	}
	slices.SortFunc(all, mostUsedFirst)
	return all
}

func (l *lexicon) withStem(stem string) usages {
	return l.related(inflectionsOfStem, stem, func(s *index.Searcher, found func([]byte, index.List)) { s.WithStem(stem, found) })
}

// longForms returns the words of page names that a word could be short for.
func (l *lexicon) longForms(word string) usages {
	return l.related(longFormsOfWord, word, completions((*index.Searcher).NamesWithPrefix, word, func(ending []byte) bool {
		return len(ending) > 1 && len(ending) <= 10
	}))
}

// withPrefix returns the terms that are prefix and a wanted ending.
func (l *lexicon) withPrefix(prefix string, wanted func(ending []byte) bool) usages {
	return l.gather(completions((*index.Searcher).WithPrefix, prefix, wanted))
}

// A prefix that starts more terms than this is too short to say which of them was meant.
const mostCompletions = 400

func completions(walk func(*index.Searcher, string, func([]byte, index.List) bool), prefix string, wanted func(ending []byte) bool) termSearch {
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

// sharing returns the wanted words among those that lack at most missing of the trigrams of text.
func (l *lexicon) sharing(text string, missing int, wanted func(word []byte, list index.List) bool) usages {
	return l.gather(func(s *index.Searcher, found func([]byte, index.List)) {
		s.Sharing(text, missing, func(word []byte, list index.List) {
			if wanted(word, list) {
				found(word, list)
			}
		})
	})
}
