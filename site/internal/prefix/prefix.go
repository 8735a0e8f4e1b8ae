// Package prefix finds the rules that may apply to a path by the text that each starts with, so that
// not every rule is tried on every page.
package prefix

import (
	"slices"
	"strings"
)

// Index holds rules by their prefixes. The zero Index is empty.
type Index[Rule any] struct {
	rules   []Rule
	places  map[string][]int // in rules, by prefix
	lengths []int            // of the prefixes
}

// Add adds a rule that applies only to paths that start with prefix.
func (x *Index[Rule]) Add(prefix string, rule Rule) {
	if x.places == nil {
		x.places = map[string][]int{}
	}
	x.places[prefix] = append(x.places[prefix], len(x.rules))
	x.rules = append(x.rules, rule)
	if !slices.Contains(x.lengths, len(prefix)) {
		x.lengths = append(x.lengths, len(prefix))
	}
}

// Find returns the rules whose prefix starts any of the paths, in the order in which they were added.
// The caller must not change the result.
func (x *Index[Rule]) Find(paths ...string) []Rule {
	if len(x.places[""]) == len(x.rules) {
		return x.rules
	}
	places := make([]int, 0, 64)
	for _, path := range paths {
		for _, n := range x.lengths {
			if n <= len(path) {
				places = append(places, x.places[path[:n]]...)
			}
		}
	}
	slices.Sort(places)
	places = slices.Compact(places)
	found := make([]Rule, len(places))
	for i, place := range places {
		found[i] = x.rules[place]
	}
	return found
}

// OfGlob returns what all paths that a doublestar pattern matches start with.
func OfGlob(glob string) string {
	// To a pattern, all bytes that are not UTF-8 are alike.
	if i := strings.IndexAny(glob, "*?[{\\\uFFFD"); i >= 0 {
		glob = glob[:i]
	}
	return strings.TrimRight(glob, "/") // "a/**" matches "a"
}
