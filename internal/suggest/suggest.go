// Package suggest finds the names that a mistyped one was probably meant to be.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxLength bounds the cost of one comparison; no real name is longer.
const maxLength = 512

// Nearest returns up to limit of the names that are close to wrong, closest first. Letter case does
// not count. Names may be slash-separated paths: one in another folder whose last part is close is
// suggested too.
func Nearest(wrong string, names []string, limit int) []string {
	s := newSearch(wrong, limit)
	for _, text := range names {
		s.consider(new(newName(text)))
	}
	return s.nearest()
}

// Closest returns the first of what [Nearest] would, or "".
func Closest(wrong string, names []string) string { return cmp.Or(Nearest(wrong, names, 1)...) }

// Question offers a name as the way to fix a fault. It is "" for no name.
func Question(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", name)
}

type name struct {
	written     string
	whole, last spelling
}

func newName(text string) name {
	return name{text, spell(text), spell(text[strings.LastIndexByte(text, '/')+1:])}
}

// search keeps the names nearest to a wrong one. Of equals, it keeps the earliest.
type search struct {
	wrong            name
	tolerance, limit int
	best             []match
}

type match struct {
	name           string
	cost, distance int
}

func (m match) compare(other match) int {
	return cmp.Or(m.cost-other.cost, m.distance-other.distance)
}

func newSearch(wrong string, limit int) *search {
	if wrong == "" || len(wrong) > maxLength {
		return &search{}
	}
	n := newName(wrong)
	return &search{wrong: n, tolerance: min((n.last.length+1)/3, 5), limit: limit}
}

func (s *search) consider(n *name) {
	if s.limit == 0 {
		return
	}
	// Folders that agree must not make up for last parts that do not.
	cost, ok := s.wrong.last.slipsTo(&n.last, s.tolerance)
	if !ok {
		if cost, ok = s.wrong.whole.slipsTo(&n.whole, min(2, s.tolerance)); !ok {
			return
		}
	}
	least := s.wrong.whole.fewestEditsTo(&n.whole)
	if len(s.best) == s.limit && s.best[s.limit-1].compare(match{cost: min(least, cost+2), distance: least}) <= 0 {
		return
	}
	distance := levenshtein.ComputeDistance(s.wrong.whole.text, n.whole.text)
	s.best = append(s.best, match{n.written, min(distance, cost+2), distance})
	slices.SortStableFunc(s.best, match.compare)
	s.best = s.best[:min(s.limit, len(s.best))]
}

func (s *search) nearest() (names []string) {
	for _, m := range s.best {
		names = append(names, m.name)
	}
	return names
}
