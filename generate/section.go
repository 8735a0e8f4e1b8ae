package generate

import (
	"cmp"
	"slices"
	"strings"

	"docgen/site"
)

// ungrouped heads the pages that have no place in the navigation.
const ungrouped = "Pages"

// entry is one line of a list: a page, or a further list.
type entry struct {
	name          string     // of the file that the line leads to
	before, after string     // the line, on both sides of the way to the site's root
	size          int        // of the line, in characters
	page          *site.Meta // nil for a list
	pages         int        // how many pages the line leads to
	first, last   string     // titles of the first and last of them
}

func (e entry) topGroup() string {
	if len(e.page.Group) == 0 {
		return ""
	}
	return e.page.Group[0]
}

// section is a heading of a list and the lines under it. One without lines is left out.
type section struct {
	title   string
	entries []entry
}

func (s section) heading() string {
	if len(s.entries) == 0 {
		return ""
	}
	return "\n## " + label(s.title) + "\n\n"
}

func sizeOf(sections ...section) int {
	size := 0
	for _, s := range sections {
		size += length(s.heading())
		for _, e := range s.entries {
			size += e.size
		}
	}
	return size
}

// sectionsOf gives each group one section, even if others interrupt it: parsers key sections by title.
// Pages outside any group keep their place between the groups.
func sectionsOf(pages []entry) []section {
	titles := map[string]bool{}
	return gather(pages, func(a, b entry) bool { return slices.Equal(a.page.Group, b.page.Group) }, func(run []entry) string {
		group := run[0].page.Group
		title := cmp.Or(strings.Join(group, " / "), ungrouped)
		if titles[title] && len(group) == 0 {
			title = looseTitle(run)
		}
		titles[title] = true
		return title
	})
}

// groupBy gives each key one section, with the key as its title.
func groupBy(entries []entry, key func(entry) string) []section {
	return gather(entries, func(a, b entry) bool { return key(a) == key(b) }, func(run []entry) string { return key(run[0]) })
}

// gather puts each run of entries that are alike into the section of its title, which stands where its
// first run stood.
func gather(entries []entry, alike func(a, b entry) bool, titleOf func(run []entry) string) []section {
	var sections []section
	place := map[string]int{}
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && alike(entries[0], entries[n]) {
			n++
		}
		run := entries[:n:n]
		title := titleOf(run)
		if i, seen := place[title]; seen {
			sections[i].entries = append(sections[i].entries, run...)
		} else {
			place[title], sections = len(sections), append(sections, section{title, run})
		}
		entries = entries[n:]
	}
	return sections
}

// looseTitle names pages outside any group after the first of them.
func looseTitle(pages []entry) string {
	title := cmp.Or(pages[0].first, pages[0].name)
	if len(pages) > 1 {
		title += " and other pages"
	}
	return title
}

// pack deals sections into parts of at most room characters. It cuts only a section that no part could hold.
func pack(sections []section, room int) [][]section {
	var parts [][]section
	left := 0
	for _, s := range sections {
		if size := sizeOf(s); size > left && size <= room {
			left = 0
		}
		for len(s.entries) > 0 {
			n := s.fitting(left)
			if n == 0 {
				parts, left = append(parts, nil), room
				n = max(1, s.fitting(left))
			}
			piece := section{s.title, s.entries[:n]}
			parts[len(parts)-1] = append(parts[len(parts)-1], piece)
			s.entries, left = s.entries[n:], left-sizeOf(piece)
		}
	}
	return parts
}

// fitting counts the entries that fit in room characters, together with the heading.
func (s section) fitting(room int) int {
	room -= length(s.heading())
	for i, e := range s.entries {
		if room -= e.size; room < 0 {
			return i
		}
	}
	return len(s.entries)
}

// describe says where a part begins and ends, so that a reader can pick it from its siblings.
func describe(part []section) string {
	const maxName = 60
	end := func(title string, in section) string {
		text := `"` + clip(title, maxName) + `"`
		if len(part) > 1 {
			text += " in " + clip(in.title, maxName)
		}
		return text
	}
	head, tail := part[0], part[len(part)-1]
	return ", from " + end(head.entries[0].first, head) + " to " + end(tail.entries[len(tail.entries)-1].last, tail)
}
