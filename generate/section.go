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
	var sections []section
	place := map[string]int{}
	for len(pages) > 0 {
		group, end := pages[0].page.Group, 1
		for end < len(pages) && slices.Equal(pages[end].page.Group, group) {
			end++
		}
		title := cmp.Or(strings.Join(group, " / "), ungrouped)
		if _, taken := place[title]; taken && len(group) == 0 {
			title = looseTitle(pages[:end])
		}
		if _, taken := place[title]; !taken {
			place[title], sections = len(sections), append(sections, section{title: title})
		}
		s := &sections[place[title]]
		if s.entries == nil {
			s.entries = pages[:end:end]
		} else {
			s.entries = append(s.entries, pages[:end]...)
		}
		pages = pages[end:]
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

// groupBy sorts entries into groups, each of which stands where its first entry stood.
func groupBy(entries []entry, key func(entry) string) [][]entry {
	var groups [][]entry
	place := map[string]int{}
	for len(entries) > 0 {
		name, n := key(entries[0]), 1
		for n < len(entries) && key(entries[n]) == name {
			n++
		}
		if i, seen := place[name]; seen {
			groups[i] = append(groups[i], entries[:n]...)
		} else {
			place[name], groups = len(groups), append(groups, entries[:n:n])
		}
		entries = entries[n:]
	}
	return groups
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
