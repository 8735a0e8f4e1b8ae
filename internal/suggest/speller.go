package suggest

import (
	"cmp"
	"sync"
)

// Each search goes through its whole list, so a site with as many broken links as pages would take
// their product.
const mostSearches = 1000

// Speller corrects many wrong names, each from the list that a key stands for. It is safe for concurrent use.
type Speller[K comparable] struct {
	namesOf func(K) []string

	mu    sync.Mutex
	lists map[K]*list
}

type list struct {
	names   []name
	answers map[string]string // one dead link is often on every page
}

// NewSpeller returns a speller that asks for each list once, when it is first needed.
func NewSpeller[K comparable](namesOf func(K) []string) *Speller[K] {
	return &Speller[K]{namesOf: namesOf, lists: map[K]*list{}}
}

// Correct returns what [Closest] would. It searches one list for at most
// mostSearches different names, and has no answer for further ones.
func (s *Speller[K]) Correct(key K, wrong string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.lists[key]
	if l == nil {
		l = newList(s.namesOf(key))
		s.lists[key] = l
	}
	if _, known := l.answers[wrong]; !known && len(l.answers) < mostSearches {
		l.answers[wrong] = l.nearest(wrong)
	}
	return l.answers[wrong]
}

func newList(names []string) *list {
	l := &list{make([]name, len(names)), map[string]string{}}
	for i, text := range names {
		l.names[i] = newName(text)
	}
	return l
}

func (l *list) nearest(wrong string) string {
	s := newSearch(wrong, 1)
	for i := range l.names {
		s.consider(&l.names[i])
	}
	return cmp.Or(s.nearest()...)
}
