package rank

import (
	"docgen/internal/index"
)

// stretch is some neighbouring pages with their passages. An index is scored a stretch at a time, so the
// tables for that stay in the processor's cache and do not grow with the index.
type stretch struct {
	first, end               int
	firstPassage, endPassage int
}

// A stretch has at most so many pages and, unless it is one page, so many passages.
var stretchPages, stretchPassages = 2048, 16384

// stretchesOf divides the pages from first up to end.
func stretchesOf(searcher *index.Searcher, first, end int) (all []stretch) {
	layout := searcher.Layout()
	for first < end {
		s := stretch{first: first, end: min(end, first+stretchPages)}
		s.firstPassage, _ = layout.Passages(first)
		if past := s.firstPassage + stretchPassages; past < searcher.Passages() {
			s.end = min(s.end, max(first+1, layout.PageOf(past)))
		}
		_, s.endPassage = layout.Passages(s.end - 1)
		all, first = append(all, s), s.end
	}
	return all
}

// trace is where a stretch has a concept. It does not depend on the concept's weight or on the rest of the
// query, so a later search can use it again.
type trace struct {
	pages    []pageTrace // in order
	mentions []mention   // likewise
}

// pageTrace is what one page has of a concept.
type pageTrace struct {
	at           uint16 // the page's place in the stretch
	firstMention uint16
	ceiling      uint16 // in parts: the most that the page gains, [exactName] aside, at a weight of 1
	naming
}

// naming is what the names of a page have of a concept, in parts.
type naming struct {
	worth       uint8 // in all fields together
	fit         uint8 // of the first variant in a naming field
	title, file uint8 // the share of each that it covers
}

func (n naming) share() uint32 { return max(uint32(n.title), uint32(n.file)) }

// parts is how many make a whole. It divides evenly by most fits and by [index.WholeName].
const parts = 240

func inParts(share float32) uint8 { return uint8(share*parts + 0.5) }

func ofParts(n uint8) float32 { return float32(n) * (1.0 / parts) }

// mention is a passage's place in the stretch, and below that how often it has the concept. The 21 bits
// left for the place hold the longest page that a build accepts.
type mention uint32

const (
	timesBits = 11
	mostTimes = 1<<timesBits - 1
	oneTime   = 60
)

func (m mention) passage() int { return int(m >> timesBits) }

func (m mention) times() float32 { return float32(m&mostTimes) * (1.0 / oneTime) }

// find returns the trace of the page at a place in the stretch, or nil. It halves the range without a
// branch, which no processor could foresee.
func (t *trace) find(at int) *pageTrace {
	i := 0
	for n := len(t.pages); n > 1; n -= n / 2 {
		i += n / 2 * int(bit(int(t.pages[i+n/2].at) <= at))
	}
	if i == len(t.pages) || int(t.pages[i].at) != at {
		return nil
	}
	return &t.pages[i]
}
