// Package suggest finds the names that a mistyped one was probably meant to be.
package suggest

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxLength bounds the cost of one comparison; no real name is longer.
const maxLength = 512

// Nearest returns up to limit of the names that are close to wrong, closest first. Letter case does
// not count. Names may be slash-separated paths: one in another folder whose last part is close is
// suggested too.
func Nearest(wrong string, names []string, limit int) []string {
	if wrong == "" || len(wrong) > maxLength {
		return nil
	}
	type match struct {
		name           string
		cost, distance int
	}
	whole := newPattern(strings.ToLower(wrong))
	last := newPattern(lastPart(whole.text))
	var matches []match
	for _, name := range names {
		// Folders that agree must not make up for last parts that do not.
		cost, ok := last.distance(lastPart(name), last.tolerance)
		if !ok {
			if cost, ok = whole.distance(name, min(2, last.tolerance)); !ok {
				continue
			}
		}
		distance := levenshtein.ComputeDistance(whole.text, strings.ToLower(name))
		matches = append(matches, match{name, min(distance, cost+2), distance})
	}
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.distance, b.distance))
	})
	var nearest []string
	for _, m := range matches[:min(limit, len(matches))] {
		nearest = append(nearest, m.name)
	}
	return nearest
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

type pattern struct {
	text      string
	length    int
	letters   uint64
	tolerance int
}

func newPattern(text string) pattern {
	length := utf8.RuneCountInString(text)
	return pattern{text, length, letterSet(text), min((length+1)/3, 5)}
}

// distance returns the edit distance to name if it is at most limit. Most names are ruled out by
// their length or their letters, since each letter that only one side has takes an edit.
func (p pattern) distance(name string, limit int) (int, bool) {
	gap := utf8.RuneCountInString(name) - p.length
	if gap > limit || -gap > limit {
		return 0, false
	}
	name = strings.ToLower(name)
	letters := letterSet(name)
	if bits.OnesCount64(letters&^p.letters) > limit || bits.OnesCount64(p.letters&^letters) > limit {
		return 0, false
	}
	d := levenshtein.ComputeDistance(p.text, name)
	if d == 2 && gap == 0 && letters == p.letters {
		d = 1 // two letters swapped, the commonest slip
	}
	return d, d <= limit
}

func letterSet(s string) (set uint64) {
	for _, r := range s {
		set |= 1 << (r % 64)
	}
	return set
}
