package compare

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"docgen/internal/diag"
	"docgen/internal/suggest"
)

// resolve finds the pages that the queries name.
func (c *comparison) resolve(queries []Query) ([]question, error) {
	questions := make([]question, len(queries))
	var faults diag.List
	for i, query := range queries {
		questions[i].Query = query
		for _, name := range query.Pages {
			found := c.pagesNamed(name)
			if found == nil {
				faults = append(faults, c.unknownPage(name, query))
			}
			if len(faults) == maxFaults {
				return nil, faults
			}
			questions[i].right = append(questions[i].right, found...)
		}
	}
	if faults != nil {
		return nil, faults
	}
	return questions, nil
}

// pagesNamed returns the pages with this source file or ID, in every set unless a set's label comes
// first. Letter case counts only where it tells two pages apart.
func (c *comparison) pagesNamed(name string) []place {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	var exact, alike []place
	for _, set := range c.sets {
		name := strings.TrimPrefix(name, set.Label()+":")
		for _, n := range set.names()[fold(name)] {
			alike = append(alike, place{set, n})
			if meta := set.metas[n]; norm.NFC.String(meta.Source) == name || norm.NFC.String(meta.ID) == name {
				exact = append(exact, place{set, n})
			}
		}
	}
	differs := func(p place) bool { return p.meta().Source != alike[0].meta().Source }
	if exact == nil && !slices.ContainsFunc(alike, differs) {
		return alike
	}
	return exact
}

func (c *comparison) unknownPage(name string, query Query) diag.Finding {
	var sources []string
	for _, set := range c.sets {
		for _, meta := range set.metas {
			sources = append(sources, meta.Source)
		}
	}
	fix := cmp.Or(suggest.Question(suggest.Closest(name, sources)), "give its source file, relative to the folder that was built")
	return diag.Finding{Pos: query.at, Severity: diag.Error, Text: fmt.Sprintf("the index has no page %q", name), Fix: fix}
}

// indexNames maps each folded source and ID to its pages.
func (d *docSet) indexNames() map[string][]int {
	names := make(map[string][]int, 2*len(d.metas))
	for n, meta := range d.metas {
		for _, name := range slices.Compact([]string{fold(meta.Source), fold(meta.ID)}) {
			names[name] = append(names[name], n)
		}
	}
	return names
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }
