package suggest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agnivade/levenshtein"
)

func TestNearest(t *testing.T) {
	names := []string{"guide/setup", "guide/setup-linux", "guide/theme", "resources/oven", "data-sources/oven", "陶芸/釉薬の色"}
	for wrong, want := range map[string][]string{
		"guide/setpu":   {"guide/setup"},
		"Guide/Theme":   {"guide/theme"},
		"resource/oven": {"resources/oven", "data-sources/oven"},
		"oven":          {"resources/oven", "data-sources/oven"},
		"guide-theme":   {"guide/theme"},
		"釉薬の式":          {"陶芸/釉薬の色"},
		"guide/other":   nil,
		"":              nil,
	} {
		if got := Nearest(wrong, names, 3); !slices.Equal(got, want) {
			t.Errorf("Nearest(%q) = %q, want %q", wrong, got, want)
		}
	}
}

// plainNearest works out every distance.
func plainNearest(wrong string, names []string, limit int) (nearest []string) {
	slips := func(a, b spelling) int {
		a.makeSets()
		b.makeSets()
		edits := levenshtein.ComputeDistance(a.text, b.text)
		if edits == 2 && a.length == b.length && a.letters == b.letters {
			return 1
		}
		return edits
	}
	s := newSearch(wrong, limit)
	var matches []match
	for _, text := range names {
		n := newName(text)
		cost, most := slips(s.wrong.last, n.last), s.tolerance
		if cost > most {
			cost, most = slips(s.wrong.whole, n.whole), min(2, most)
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(wrong), strings.ToLower(text)); cost <= most {
			matches = append(matches, match{text, min(distance, cost+2), distance})
		}
	}
	slices.SortStableFunc(matches, match.compare)
	for _, m := range matches[:min(limit, len(matches))] {
		nearest = append(nearest, m.name)
	}
	return nearest
}

func TestShortcutsChangeNoSuggestion(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("abcdefgHIJ-_/12é釉薬")
	edited := func(text string, edits int) string {
		runes := []rune(text)
		for range edits {
			at := random.IntN(len(runes) + 1)
			runes = slices.Insert(slices.Delete(runes, at, min(at+random.IntN(2), len(runes))), at, letters[random.IntN(len(letters)):][:random.IntN(2)]...)
			if at > 0 && at < len(runes) && random.IntN(4) == 0 {
				runes[at-1], runes[at] = runes[at], runes[at-1]
			}
		}
		return string(runes)
	}
	answered := 0
	for range 1000 {
		wrong := edited(strings.Repeat("x", 1+random.IntN(30)), 40) + "y"
		names := make([]string, 30)
		for i := range names {
			names[i] = edited(wrong, 1+random.IntN(20))
		}
		want := plainNearest(wrong, names, 3)
		if got := Nearest(wrong, names, 3); !slices.Equal(got, want) {
			t.Fatalf("Nearest(%q, %q) = %q, want %q", wrong, names, got, want)
		}
		if got := NewSpeller(func(int) []string { return names }).Correct(0, wrong); got != cmp.Or(want...) {
			t.Fatalf("Correct(%q) among %q = %q, want the first of %q", wrong, names, got, want)
		}
		answered += min(1, len(want))
	}
	if answered < 500 {
		t.Errorf("only %d names had a suggestion", answered)
	}
}

func TestSpellerBoundsItsSearches(t *testing.T) {
	var asked []string
	s := NewSpeller(func(folder string) []string {
		asked = append(asked, folder)
		return []string{folder + "-glazing-basics"}
	})
	for i := range mostSearches {
		if got := s.Correct("a", fmt.Sprint("a-glazing-basics", i)); got != "a-glazing-basics" {
			t.Fatalf("search %d gave %q", i, got)
		}
	}
	got := []string{s.Correct("a", "a-glazing-basic"), s.Correct("a", "a-glazing-basics7"), s.Correct("b", "b-glazing-basic")}
	if want := []string{"", "a-glazing-basics", "b-glazing-basics"}; !slices.Equal(got, want) {
		t.Errorf("a new name, a known one and another list gave %q, want %q", got, want)
	}
	if !slices.Equal(asked, []string{"a", "b"}) {
		t.Errorf("asked for the lists %q", asked)
	}
}

func BenchmarkNearest(b *testing.B) {
	names := make([]string, 40_000)
	for i := range names {
		names[i] = fmt.Sprintf("guide-%d/pages/topic-%x-overview", i%200, i*7919)
	}
	for b.Loop() {
		Nearest("guide-7/pages/getting-startde", names, 3)
	}
}
