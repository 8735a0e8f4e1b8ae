package clean

import (
	"slices"
	"sort"
	"strings"
)

// Anchors maps each fragment that a link can name to the anchor of the heading that it lies under,
// or to "" for the top of the page. It is packed, since a build keeps one for every page.
type Anchors struct {
	text    string // the names, sorted
	entries []anchorEntry
}

type anchorEntry struct {
	end     int32 // of the name in text
	heading int32 // index of the heading's anchor, which is a name too; -1 for the top
}

func packAnchors(headings map[string]string) Anchors {
	names := make([]string, 0, len(headings))
	for name := range headings {
		names = append(names, name)
	}
	slices.Sort(names)
	a := Anchors{strings.Join(names, ""), make([]anchorEntry, len(names))}
	end := 0
	for i, name := range names {
		heading, found := slices.BinarySearch(names, headings[name])
		if !found {
			heading = -1
		}
		end += len(name)
		a.entries[i] = anchorEntry{int32(end), int32(heading)}
	}
	return a
}

func (a Anchors) name(i int) string {
	switch i {
	case -1:
		return ""
	case 0:
		return a.text[:a.entries[0].end]
	}
	return a.text[a.entries[i-1].end:a.entries[i].end]
}

// Find returns the anchor of the heading that the fragment lies under.
func (a Anchors) Find(fragment string) (string, bool) {
	i, found := sort.Find(len(a.entries), func(i int) int { return strings.Compare(fragment, a.name(i)) })
	if !found {
		return "", false
	}
	return a.name(int(a.entries[i].heading)), true
}

// Names returns every fragment, sorted.
func (a Anchors) Names() []string {
	names := make([]string, len(a.entries))
	for i := range names {
		names[i] = a.name(i)
	}
	return names
}
