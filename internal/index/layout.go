package index

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docgen/site"
)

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
	pageRow = 9
	// The passage table is in groups: a page's number, then two bytes for each of 256 passages.
	groupPassages = 256
	groupSize     = 4 + 2*groupPassages
)

type builtPassage struct {
	page   uint32
	length Length
}

func passageTable(passages []builtPassage) (table []byte) {
	for group := range slices.Chunk(passages, groupPassages) {
		table = le.AppendUint32(table, group[0].page)
		for _, p := range group {
			table = append(table, byte(p.page-group[0].page), byte(p.length))
		}
	}
	return table
}

func passagesIn(tableSize int) int {
	return tableSize/groupSize*groupPassages + max(0, tableSize%groupSize-4)/2
}

// Layout is what scoring needs to know of every passage and page, read in place.
type Layout struct {
	passages, pages []byte
	lastGroup       [groupSize]byte // filled up with zeros
	passageCount    int
}

// Layout returns the passage and page tables, which agree with each other.
func (s *Searcher) Layout() *Layout {
	if l := s.layout.Load(); l != nil {
		return l
	}
	l := &Layout{passages: s.file.whole(passageTablePart), pages: s.file.whole(pageTablePart), passageCount: s.Passages()}
	copy(l.lastGroup[:], l.passages[len(l.passages)/groupSize*groupSize:])
	at := 0
	for page := range s.pages {
		first, end := l.Passages(page)
		require(first == at && first < end && end <= s.Passages(), "a page's passages are out of range")
		require(l.Category(page) < len(s.totals.Categories), "a category is out of range")
		require(l.PageOf(first) == page && l.PageOf(end-1) == page, "a passage is on the wrong page")
		at = end
	}
	require(at == s.Passages(), "passages belong to no page")
	require(l.pagesRise(), "a passage is on the wrong page")
	s.layout.Store(l)
	return l
}

// PageOf returns the page that a passage is on.
func (l *Layout) PageOf(passage int) int { return int(l.Places(passage / PlacesAtOnce).Page(passage)) }

// PassageLength returns the length of a passage.
func (l *Layout) PassageLength(passage int) Length {
	return l.Places(passage / PlacesAtOnce).Length(passage)
}

func (l *Layout) pagesRise() bool {
	var last uint32
	for first := 0; first < l.passageCount; first += PlacesAtOnce {
		places := l.Places(first / PlacesAtOnce)
		for i := range min(PlacesAtOnce, l.passageCount-first) {
			if places.Page(i) < last {
				return false
			}
			last = places.Page(i)
		}
	}
	return true
}

// PlacesAtOnce is the number of passages in [Places].
const PlacesAtOnce = 64

// Places is a block of the passage table, in a form that needs no bounds checks.
type Places struct {
	base uint32
	rows *[2 * PlacesAtOnce]byte
}

// Places returns the n-th block of passages.
func (l *Layout) Places(n int) Places {
	const perGroup = groupPassages / PlacesAtOnce
	group := l.passages[uint(n)/perGroup*groupSize:]
	if len(group) < groupSize {
		group = l.lastGroup[:]
	}
	return Places{le.Uint32(group), (*[2 * PlacesAtOnce]byte)(group[4+2*PlacesAtOnce*(uint(n)%perGroup):])}
}

// Page returns the page of one of the passages.
func (p Places) Page(passage int) uint32 {
	return p.base + uint32(p.rows[uint(passage)%PlacesAtOnce*2])
}

// Length returns the length of one of the passages.
func (p Places) Length(passage int) Length { return Length(p.rows[uint(passage)%PlacesAtOnce*2+1]) }

// Passages returns the numbers of a page's passages, from first up to end.
func (l *Layout) Passages(page int) (first, end int) {
	end = l.passageCount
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

// Traits are the things about a page that make it less likely to be the one wanted.
type Traits uint8

// The traits.
const (
	Variant Traits = 1 << iota // a translation, or part of another version
	Dated                      // a blog post or a record of changes, which tells how things once were
)

// Traits returns the traits of a page.
func (l *Layout) Traits(page int) Traits { return Traits(l.pages[page*pageRow+8]) }

func traitsOf(meta *site.Meta) (traits Traits) {
	if meta.Variant != "" {
		traits |= Variant
	}
	for name := range strings.SplitSeq(meta.ID+"/"+meta.Title, "/") {
		if isDated(name) {
			traits |= Dated
		}
	}
	return traits
}

func isDated(name string) bool {
	const longest = "releasenotes"
	letters := make([]byte, 0, len(longest)+utf8.UTFMax)
	for _, c := range name {
		if unicode.IsLetter(c) {
			letters = utf8.AppendRune(letters, unicode.ToLower(c))
		}
		if len(letters) > len(longest) {
			return false
		}
	}
	return string(letters) == "blog" || string(letters) == "changelog" || string(letters) == longest
}
