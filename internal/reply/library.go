// Package reply writes what the search and get tools answer, and what their commands print.
package reply

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/mod/semver"

	"docgen/internal/index"
)

// latest is the version that stands for the highest one.
const latest = "latest"

// Set is one version of one site's docs.
type Set struct {
	Name, Version string
	Index         *index.Index

	label    string
	isLatest bool
}

// Label names a set within its library, in a form that is safe in an ID and in a URL's path:
// "azurerm", or "azurerm@4.1" where there are several versions.
func (s Set) Label() string { return s.label }

// Library is the sets that one server or command answers from. It is safe for concurrent use.
type Library struct {
	sets []Set // by name in the order given, then the latest version first
}

// NewLibrary orders sets and gives each its label.
func NewLibrary(sets ...Set) (*Library, error) {
	if len(sets) == 0 {
		return nil, errors.New("no docs to answer from")
	}
	sets = slices.Clone(sets)
	order, versions := map[string]int{}, map[string]int{}
	for i := range sets {
		sets[i].Name = cmp.Or(labelSafe(strings.ToLower(sets[i].Name)), "docs")
		if versions[sets[i].Name]++; versions[sets[i].Name] == 1 {
			order[sets[i].Name] = i
		}
	}
	slices.SortStableFunc(sets, func(a, b Set) int {
		return cmp.Or(cmp.Compare(order[a.Name], order[b.Name]), compareVersions(b.Version, a.Version))
	})
	for i := range sets {
		s := &sets[i]
		s.label, s.isLatest = s.Name, i == 0 || sets[i-1].Name != s.Name
		if versions[s.Name] > 1 && s.Version != "" {
			s.label += "@" + labelSafe(s.Version)
		}
		if slices.ContainsFunc(sets[:i], func(other Set) bool { return other.label == s.label }) {
			return nil, fmt.Errorf("two sources are both %q; tell them apart as NAME=SOURCE or NAME@VERSION=SOURCE", s.label)
		}
	}
	return &Library{sets}, nil
}

func labelSafe(name string) string {
	return strings.Trim(strings.Join(strings.FieldsFunc(name, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("._+-", c)
	}), "-"), ".")
}

// compareVersions is semantic order, except that every release is above every pre-release and both
// are above names such as "next". Latest then means what a package manager would install.
// Docs without a version are the current ones, which those with a version were set aside from.
func compareVersions(a, b string) int {
	standing := func(version string) int {
		switch v := semantic(version); {
		case version == latest || version == "":
			return 3
		case !semver.IsValid(v):
			return 0
		case semver.Prerelease(v) != "":
			return 1
		}
		return 2
	}
	return cmp.Or(cmp.Compare(standing(a), standing(b)), semver.Compare(semantic(a), semantic(b)),
		cmp.Compare(revision(a), revision(b)), cmp.Compare(a, b))
}

// revision is the fourth number of a version such as "4.8.0.12", which semver has no place for.
func revision(version string) (n int) {
	if numbers := strings.Split(version, "."); len(numbers) > 3 {
		n, _ = strconv.Atoi(numbers[3])
	}
	return n
}

// semantic spells a version as package semver wants it: "24.04-rc1" becomes "v24.4.0-rc1".
func semantic(version string) string {
	core, pre, isPre := strings.Cut(withDottedDate(strings.TrimLeft(version, "vV")), "-")
	numbers := strings.Split(strings.TrimSuffix(core, ".x"), ".")
	for i, n := range numbers {
		if strings.HasPrefix(n, "0") {
			numbers[i] = cmp.Or(strings.TrimLeft(n, "0"), "0")
		}
	}
	for len(numbers) < 3 {
		numbers = append(numbers, "0")
	}
	if isPre {
		pre = "-" + pre
	}
	return "v" + strings.Join(numbers[:3], ".") + pre
}

// withDottedDate keeps the hyphens of a version such as "2024-01-15" from starting a pre-release.
func withDottedDate(version string) string {
	for _, layout := range []string{time.DateOnly, "2006-01"} {
		date := version[:min(len(version), len(layout))]
		if _, err := time.Parse(layout, date); err == nil {
			return strings.ReplaceAll(date, "-", ".") + version[len(date):]
		}
	}
	return version
}

// Sets returns the sets by name, each name's latest version first.
func (l *Library) Sets() []Set { return l.sets }

// Choices are the values by which a search can be narrowed. Each is empty unless it has several.
type Choices struct{ Categories, Docs, Versions []string }

// Choices lists what the loaded sets offer.
func (l *Library) Choices() Choices {
	choices := Choices{Categories: categoriesOf(l.sets), Docs: l.names()}
	if len(choices.Categories) < 2 {
		choices.Categories = nil
	}
	if len(choices.Docs) < len(l.sets) {
		choices.Versions = versionsOf(l.sets)
	}
	if len(choices.Docs) < 2 {
		choices.Docs = nil
	}
	return choices
}

func (l *Library) names() []string {
	return distinct(l.sets, func(s Set) []string { return []string{s.Name} })
}

func versionsOf(sets []Set) []string {
	return distinct(sets, func(s Set) []string { return []string{s.Version} })
}

func categoriesOf(sets []Set) []string {
	return distinct(sets, func(s Set) []string {
		searcher, err := s.Index.Searcher()
		if err != nil { // the search itself will report it
			return nil
		}
		return searcher.Categories()
	})
}

func distinct(sets []Set, of func(Set) []string) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, s := range sets {
		for _, value := range of(s) {
			if !seen[value] {
				values, seen[value] = append(values, value), true
			}
		}
	}
	return values
}

// choose returns the sets of a name, or of every name, at a version.
func (l *Library) choose(name, version string) ([]Set, error) {
	named := l.sets
	if name != "" {
		named = keep(named, func(s Set) bool { return s.Name == labelSafe(strings.ToLower(name)) })
	}
	if len(named) == 0 {
		return nil, notAmong("docs", name, l.names())
	}
	if version == "" || strings.EqualFold(version, latest) {
		return keep(named, func(s Set) bool { return s.isLatest }), nil
	}
	bare := func(version string) string { return strings.TrimPrefix(labelSafe(strings.ToLower(version)), "v") }
	if exact := keep(named, func(s Set) bool { return bare(s.Version) == bare(version) }); len(exact) > 0 {
		return exact, nil
	}
	series := keep(named, func(s Set) bool { return strings.HasPrefix(bare(s.Version), bare(version)+".") })
	if len(series) == 0 {
		return nil, notAmong("version", version, append([]string{latest}, versionsOf(named)...))
	}
	return slices.CompactFunc(series, func(a, b Set) bool { return a.Name == b.Name }), nil
}

func keep[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !wanted(item) })
}

// prefix is what the IDs of a set start with.
func (l *Library) prefix(s Set) string {
	if len(l.sets) == 1 {
		return ""
	}
	return s.label + ":"
}
