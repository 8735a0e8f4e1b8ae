package prefix

import (
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestFindKeepsTheOrderOfTheRules(t *testing.T) {
	var index Index[int]
	for i, prefix := range []string{"a/b", "", "c", "a", "a/b/c/d", "a/b", "x"} {
		index.Add(prefix, i)
	}
	if got := index.Find("x", "a/b/c"); !slices.Equal(got, []int{0, 1, 3, 5, 6}) {
		t.Errorf("got %v", got)
	}
}

func TestAllThatAGlobMatchesStartsWithItsPrefix(t *testing.T) {
	parts := []string{"", "a", "/", "*", "**", "?", "[ab]", "{,/b}", `\a`, "\xff"}
	for n := range 10_000 {
		glob := parts[n%10] + parts[n/10%10] + parts[n/100%10] + parts[n/1000]
		for _, path := range []string{"a", "b", "aa", "a/a", "a/b", "a/a/b", "a\xfe"} {
			if doublestar.MatchUnvalidated(glob, path) && !strings.HasPrefix(path, OfGlob(glob)) {
				t.Errorf("%q matches %q, but its prefix is %q", glob, path, OfGlob(glob))
			}
		}
	}
}
