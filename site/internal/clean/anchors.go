package clean

import (
	"slices"
	"sort"
	"strings"
)

// Anchors maps each fragment that a link can name to the anchor of the heading that it lies under,
// or to "" for the top of the page. It is packed, since a build keeps one for every page.
type Anchors struct {
	text string   // name, heading, name, heading..., sorted by name
	ends []uint32 // of each of those
}

func packAnchors(headings map[string]string) Anchors {
	size := 0
	names := make([]string, 0, len(headings))
	for name, heading := range headings {
		names = append(names, name)
		size += len(name) + len(heading)
	}
	slices.Sort(names)
	var text strings.Builder
	text.Grow(size)
	ends := make([]uint32, 0, 2*len(names))
	for _, name := range names {
		for _, part := range []string{name, headings[name]} {
			text.WriteString(part)
			ends = append(ends, uint32(text.Len()))
		}
	}
	return Anchors{text.String(), ends}
}

func (a Anchors) part(i int) string {
	if i == 0 {
		return a.text[:a.ends[0]]
	}
	return a.text[a.ends[i-1]:a.ends[i]]
}

// Find returns the anchor of the heading that the fragment lies under.
func (a Anchors) Find(fragment string) (string, bool) {
	i, found := sort.Find(len(a.ends)/2, func(i int) int { return strings.Compare(fragment, a.part(2*i)) })
	if !found {
		return "", false
	}
	return a.part(2*i + 1), true
}

// Names returns every fragment, sorted.
func (a Anchors) Names() []string {
	names := make([]string, len(a.ends)/2)
	for i := range names {
		names[i] = a.part(2 * i)
	}
	return names
}
