package index

import (
	"bytes"
	"encoding/json"
	"math"
	"sync/atomic"

	"docgen/site"
)

// Searcher reads the search half of an index. Use its methods inside [Guard].
type Searcher struct {
	file    *container
	pages   int
	totals  totals
	checked atomic.Bool // the passage and page tables agree with each other
}

type totals struct {
	Categories []string `json:"categories"`
	Words      int      `json:"words"`
	Terms      int      `json:"terms"`
}

// Searcher returns the search half, which it first derives from the store if the file's own is of
// another version.
func (x *Index) Searcher() (*Searcher, error) { return x.searcher() }

func (x *Index) openSearcher() (*Searcher, error) {
	s := &Searcher{file: x.file, pages: x.pages}
	if x.file.searchVersion != searchVersion {
		derived, err := x.derive()
		if err != nil {
			return nil, err
		}
		if s.file, err = openContainer(derived); err != nil {
			return nil, err
		}
	}
	return s, x.guard(func() {
		require(len(s.file.bounds) == int(partCount)+1, "parts are missing")
		require(json.Unmarshal(s.file.whole(totalsPart), &s.totals) == nil, "its totals are unreadable")
		terms := s.totals.Terms
		require(terms >= 0 && terms <= s.blocks()*termsPerBlock && s.totals.Words >= 0, "its totals are out of range")
		require(s.file.size(pageTablePart) == s.pages*pageRow, "pages are missing")
	})
}

// derive builds a file that has an empty store and the search half for this one's pages.
func (x *Index) derive() ([]byte, error) {
	builder := newSearchBuilder()
	analyser := builder.newAnalyser()
	if err := x.eachPage(func(page *site.Page, record *Record) error {
		var found analysed
		analyser.page(&found, page, record.Passages)
		builder.add(&found)
		return nil
	}); err != nil {
		return nil, err
	}
	var derived bytes.Buffer
	file := newContainerWriter(&derived)
	for range storeParts {
		file.endPart()
	}
	err := builder.finish(file)
	return derived.Bytes(), err
}

// Categories lists the categories of the pages, in the site's order.
func (s *Searcher) Categories() []string { return s.totals.Categories }

// Pages is the number of pages.
func (s *Searcher) Pages() int { return s.pages }

// Passages is the number of passages.
func (s *Searcher) Passages() int { return s.file.size(passageTablePart) / passageRow }

// Words is the length of all passages together.
func (s *Searcher) Words() int { return s.totals.Words }

// MentionPostings decodes a list from [Searcher.Mentions] into the memory of to. Each number is a
// passage and each value a [Mention].
func (s *Searcher) MentionPostings(to []Posting, list List) []Posting {
	return s.postings(to, list, s.Passages())
}

// NamePostings decodes a list from [Searcher.Names] into the memory of to; see [Posting.Name].
func (s *Searcher) NamePostings(to []Posting, list List) []Posting {
	return s.postings(to, list, s.pages*int(fieldSlots))
}

func (s *Searcher) postings(to []Posting, list List, limit int) []Posting {
	if list.Count == 0 {
		return to[:0]
	}
	return unpackList(to, s.file.read(postingPart, list.start, list.end), list.Count, limit)
}

// Length is a number of words on a logarithmic scale.
type Length uint8

const lengthSteps = 11 // per doubling

func lengthOf(words int) Length {
	return Length(min(255, math.Round(lengthSteps*math.Log2(float64(words+1)))))
}

// Words is the number that the length stands for.
func (l Length) Words() float64 { return math.Exp2(float64(l)/lengthSteps) - 1 }

// Doublings is the binary logarithm of the number of words.
func (l Length) Doublings() float32 { return float32(l) / lengthSteps }

const (
	passageRow = 4
	pageRow    = 9
)

// Layout is what scoring needs to know of every passage and page, read in place.
type Layout struct{ passages, pages []byte }

// Layout returns the passage and page tables.
func (s *Searcher) Layout() Layout {
	l := Layout{s.file.whole(passageTablePart), s.file.whole(pageTablePart)}
	if s.checked.Load() {
		return l
	}
	end := 0
	for page := range s.pages {
		first, next := l.Passages(page)
		require(first == end && first < next && next <= s.Passages(), "a page's passages are out of range")
		require(l.Category(page) < len(s.totals.Categories), "a category is out of range")
		end = next
	}
	require(end == s.Passages(), "passages belong to no page")
	s.checked.Store(true)
	return l
}

// Passage returns the page and the length of a passage.
func (l *Layout) Passage(passage uint32) (page uint32, length Length) {
	row := le.Uint32(l.passages[passageRow*uint(passage):])
	if uint(row>>8)*pageRow >= uint(len(l.pages)) {
		panic(damage{what: "a passage's page is out of range"})
	}
	return row >> 8, Length(row)
}

// Passages returns the numbers of a page's passages, from first up to end.
func (l *Layout) Passages(page int) (first, end int) {
	end = len(l.passages) / passageRow
	if next := (page + 1) * pageRow; next < len(l.pages) {
		end = int(le.Uint32(l.pages[next:]))
	}
	return int(le.Uint32(l.pages[page*pageRow:])), end
}

// Record reads a page's record, making sure that it has the passages that the layout expects.
func (l *Layout) Record(r *Reader, page int) *Record {
	record := r.Record(page)
	first, end := l.Passages(page)
	require(len(record.Passages) == end-first, "its two halves disagree")
	return record
}

// Category returns a page's position in [Searcher.Categories], or -1.
func (l *Layout) Category(page int) int { return int(le.Uint16(l.pages[page*pageRow+4:])) - 1 }

// PageLength returns the length of a page.
func (l *Layout) PageLength(page int) Length { return Length(l.pages[page*pageRow+6]) }

// Inbound returns how many other pages link to a page, up to 255.
func (l *Layout) Inbound(page int) uint8 { return l.pages[page*pageRow+7] }

// IsVariant reports whether a page is a translation or belongs to another version.
func (l *Layout) IsVariant(page int) bool { return l.pages[page*pageRow+8] != 0 }
