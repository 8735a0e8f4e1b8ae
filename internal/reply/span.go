package reply

import (
	"net/url"
	"sort"
	"strconv"
	"strings"

	"docgen/internal/index"
	"docgen/internal/rank"
	"docgen/site"
)

// span is the stretch of a page that an ID names:
//
//	guide/setup                the page
//	guide/setup#install        a section, with its subsections
//	guide/setup#install~2      the second passage of it
//	guide/setup#install~2+     the rest of it from that passage on
//	guide/setup#install~2+300  the same, from 300 bytes into the passage
type span struct {
	page       *index.Record
	in         idSpace
	section    int // in page.Headings, or -1 for the page
	passage    int // within the section, from 1; 0 for all of it
	onward     bool
	start, end int
}

// idSpace is the IDs of one set.
type idSpace struct {
	prefix string
	set    Set
}

func (l *Library) idSpaceOf(set Set) idSpace { return idSpace{l.prefix(set), set} }

// hasPage reports whether get would take all of id for the name of a page.
func (in idSpace) hasPage(id string) (found bool) {
	if searcher, err := in.set.Index.Searcher(); err == nil {
		_ = in.set.Index.Read(func(r *index.Reader) { // get would report any damage
			page, _ := (&shelf{idSpace: in, searcher: searcher, store: r}).find(id, exactCase)
			found = page != nil
		})
	}
	return found
}

const wholePage = -1

// longestAnchor keeps a paragraph that was made a heading from filling replies with its ID.
const longestAnchor = 300

// isNameable reports whether replies offer a section by its own ID rather than as part of its page.
func isNameable(page *index.Record, section int) bool {
	return !page.IsTitle(section) && len(page.Headings[section].Anchor) <= longestAnchor
}

func sectionSpan(page *index.Record, section int) span {
	s := span{page: page, section: section, end: page.Size}
	if section == wholePage {
		return s
	}
	s.start = page.Headings[section].Start
	for _, h := range page.Headings[section+1:] {
		if h.Level <= page.Headings[section].Level {
			s.end = h.Start
			break
		}
	}
	return s
}

// passageAt returns the position of the passage that holds offset.
func passageAt(page *index.Record, offset int) int {
	return sort.Search(len(page.Passages)-1, func(i int) bool { return page.Passages[i].End > offset })
}

// passageSpan names a passage by the nearest heading, so that edits elsewhere do not change its ID.
func passageSpan(page *index.Record, number int) span {
	p := page.Passages[number]
	section := page.SectionAt(p.Start)
	if !isNameable(page, section) {
		section = wholePage
	}
	s := sectionSpan(page, section)
	if s.start != p.Start || s.end != p.End {
		s.passage, s.start, s.end = 1+number-passageAt(page, s.start), p.Start, p.End
	}
	return s
}

// spanOfHit is what a hit offers: its passage, or the section or page around it where that is short.
func spanOfHit(page *index.Record, number int, named bool) span {
	if named || page.Size <= rank.ShortPage {
		return sectionSpan(page, wholePage)
	}
	s := passageSpan(page, number)
	if section := sectionSpan(page, s.section); section.end-section.start <= rank.ShortPage {
		return section
	}
	return s
}

// rest names what is left of s from offset on.
func (s span) rest(offset int) span {
	whole := sectionSpan(s.page, s.section)
	s.passage, s.onward = 1+passageAt(s.page, offset)-passageAt(s.page, whole.start), true
	s.start, s.end = offset, whole.end
	return s
}

// shownID writes an ID with a space at either end as a link, since get would trim the space.
func shownID(id string) string {
	if strings.TrimSpace(id) != id {
		return site.EscapePath(id)
	}
	return id
}

func (s span) id() string {
	id := shownID(s.page.ID)
	if s.section != wholePage {
		id += "#" + s.page.Headings[s.section].Anchor
	}
	if s.passage == 0 {
		return s.in.prefix + id
	}
	number := strconv.Itoa(s.passage)
	if s.onward {
		number += "+"
		if into := s.start - s.page.Passages[passageAt(s.page, s.start)].Start; into > 0 {
			number += strconv.Itoa(into)
		}
	}
	for s.isTaken(id, "~"+number) {
		number = "0" + number
	}
	return s.in.prefix + id + "~" + number
}

// isTaken reports whether the span's ID with a suffix names another page or section, as "old~2" may.
func (s span) isTaken(id, suffix string) bool {
	if s.section != wholePage {
		if _, found := sectionNamed(s.page, s.page.Headings[s.section].Anchor+suffix); found {
			return true
		}
	}
	return s.in.hasPage(id + suffix)
}

func (s span) url() string {
	if s.section == wholePage {
		return s.page.URL
	}
	return s.page.URL + (&url.URL{Fragment: s.page.Headings[s.section].Anchor}).String()
}

// suffix is the end of an ID that picks passages.
type suffix struct {
	passage, into int
	onward        bool
}

func cutSuffix(id string) (before string, s suffix, found bool) {
	at := strings.LastIndexByte(id, '~')
	if at < 0 {
		return id, suffix{}, false
	}
	number, into, onward := strings.Cut(id[at+1:], "+")
	n, err := strconv.ParseUint(number, 10, 30)
	bytes, intoErr := strconv.ParseUint("0"+into, 10, 30)
	if err != nil || intoErr != nil || n == 0 {
		return id, suffix{}, false
	}
	return id[:at], suffix{int(n), int(bytes), onward}, true
}

// narrow applies a suffix to a section or page, and reports whether it has such a passage.
func (s span) narrow(by suffix) (span, bool) {
	if by.passage == 0 {
		return s, true
	}
	number := passageAt(s.page, s.start) + by.passage - 1
	if number >= len(s.page.Passages) {
		return s, false
	}
	p := s.page.Passages[number]
	if p.Start+by.into >= min(p.End, s.end) {
		return s, false
	}
	s.passage, s.onward, s.start = by.passage, by.onward, p.Start+by.into
	if !by.onward {
		s.end = p.End
	}
	return s, true
}
