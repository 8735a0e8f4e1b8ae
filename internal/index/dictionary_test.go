package index_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"docgen/internal/index"
	"docgen/internal/index/indextest"
)

func TestSeekingFindsWhatAWalkFinds(t *testing.T) {
	info, pages := randomSite(t, 100)
	s, err := indextest.Open(t, info, pages).Searcher()
	if err != nil {
		t.Fatal(err)
	}
	var terms []string
	lists := map[string]index.List{}
	s.WithPrefix("", func(term []byte, list index.List) bool {
		terms, lists[string(term)] = append(terms, string(term)), list
		return true
	})
	if len(terms) != s.Entries() {
		t.Fatalf("a walk finds %d of %d terms", len(terms), s.Entries())
	}
	r := rand.New(rand.NewPCG(5, 5))
	for _, term := range terms {
		for _, wanted := range []string{term, term[:r.IntN(len(term))], term + "a", term[:len(term)-1] + "\xff"} {
			if got := s.Mentions(wanted); got != lists[wanted] {
				t.Fatalf("%q has the list %v, want %v", wanted, got, lists[wanted])
			}
			var got, want string
			s.WithPrefix(wanted, func(term []byte, _ index.List) bool {
				got = string(term)
				return false
			})
			if at, _ := slices.BinarySearch(terms, wanted); at < len(terms) && strings.HasPrefix(terms[at], wanted) {
				want = terms[at]
			}
			if got != want {
				t.Fatalf("the first term that starts with %q is %q, want %q", wanted, got, want)
			}
		}
	}
}
