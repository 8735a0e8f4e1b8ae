package passage

import (
	"bytes"
	"unicode/utf8"

	"docgen/site"
)

// MaxSize is the most bytes in a passage.
const MaxSize = 2000

// Passage is a stretch of one section. The passages of a page cover its text without gaps.
type Passage struct {
	Start, End int
	// Lead is the line that introduced the list or code that the passage continues.
	Lead string
	// Opener is the opening fence or the table header of the block that the passage starts inside.
	Opener string
}

// seam is how good a place the start of a line is for a cut.
type seam uint8

const (
	never seam = iota
	insideBlock
	insideEntry
	betweenEntries
	newTopic
)

// wanted is the size from which a passage ends at a seam of each quality.
var wanted = [...]int{never: MaxSize + 1, insideBlock: MaxSize + 1, insideEntry: 1850, betweenEntries: 1500, newTopic: 700}

const (
	smallest      = 250
	longestLead   = 200
	longestOpener = 600
)

type place struct {
	at           int
	seam         seam
	lead, opener []byte
}

// Cutter cuts pages, reusing its memory. Its zero value is ready.
type Cutter struct {
	passages []Passage
	places   []place
}

// Cut divides a page at its headings, and long sections at the best seams between their blocks.
// The passages last until the next call.
func (c *Cutter) Cut(page *site.Page) []Passage {
	c.passages = c.passages[:0]
	start := 0
	for _, heading := range page.Headings {
		c.section(page.Text, start, heading.Start)
		start = heading.Start
	}
	c.section(page.Text, start, len(page.Text))
	return c.passages
}

func (c *Cutter) section(text []byte, start, end int) {
	if start == end {
		return
	}
	c.places = append(c.places[:0], place{})
	if end-start > wanted[betweenEntries] {
		c.findPlaces(text[start:end])
	}
	for rest := c.places; len(rest) > 0; {
		from, next := rest[0], nextCut(rest, end-start)
		to := end
		if rest = rest[next:]; len(rest) > 0 {
			to = start + rest[0].at
		}
		c.passages = append(c.passages, Passage{start + from.at, to, string(from.lead), string(from.opener)})
	}
}

// nextCut returns the place where the passage that starts at places[0] ends, or len(places).
func nextCut(places []place, end int) int {
	from, best := places[0].at, 1
	for i := 1; i < len(places) && places[i].at-from <= MaxSize; i++ {
		p := places[i]
		if p.at-from >= wanted[p.seam] && end-p.at >= smallest {
			return i
		}
		if places[best].at-from < smallest || p.seam >= places[best].seam {
			best = i
		}
	}
	if end-from <= MaxSize {
		return len(places)
	}
	return best
}

// findPlaces lists every line of a section, with what a reader who starts there has missed.
func (c *Cutter) findPlaces(text []byte) {
	var lead, opener []byte
	var before Lines // the last line that was not blank
	afterBlank, topic := true, -1
	for lines := NewLines(text, ""); lines.Next(); afterBlank = lines.Kind == Blank {
		if lines.Kind == Blank {
			c.addLine(text, &lines, place{seam: never, lead: lead})
			continue
		}
		introduced := !before.InCode() && endsInColon(before.Text())
		if lines.Kind == Item && introduced && topic >= 0 {
			c.places[topic].seam = max(c.places[topic].seam, newTopic)
		}
		topic = -1
		here := place{seam: seamBefore(&lines, &before, afterBlank, introduced), lead: lead}
		switch {
		case lines.Kind == Code || lines.Kind == FenceClose || lines.Kind == Row && !afterBlank:
			here.opener = opener
		case lines.Kind == FenceOpen:
			opener = shortOpener(text, &lines)
		case lines.Kind == Rule && !afterBlank && opener != nil: // a row of empty cells
		case tableHeader(text, &before, &lines) != nil:
			opener = tableHeader(text, &before, &lines)
		case lines.Kind == Rule && afterBlank:
			lead, opener = nil, nil
		case lines.Kind == Prose && !lines.Nested && afterBlank && !isAside(lines.Text()):
			here.lead, lead, opener = nil, nil, nil
			if line := lines.Text(); endsInColon(line) && len(line) <= longestLead {
				if lead = line; lines.Start > 0 { // the first line gets no place of its own
					topic = len(c.places)
				}
			}
		default:
			opener = nil
		}
		c.addLine(text, &lines, here)
		before = lines
	}
}

// shortOpener is a fence's opening line, without its options if they are too long to repeat.
func shortOpener(text []byte, line *Lines) []byte {
	if line.End-line.Start <= longestOpener {
		return text[line.Start:line.End]
	}
	marks := min(line.Body+line.fence.length, line.Start+longestOpener)
	return append(bytes.Clone(text[line.Start:marks]), '\n')
}

func seamBefore(line, before *Lines, afterBlank, introduced bool) seam {
	switch {
	case line.Kind == Rule || line.Kind == FenceClose || before.Kind == FenceOpen || before.Kind == Heading:
		return never
	case line.Kind == Row && before.Kind == Rule && !afterBlank:
		return never
	case line.Kind == Code || introduced:
		return insideBlock
	case line.Nested || isAside(line.Text()) && line.Kind == Prose || line.Kind == FenceOpen:
		return insideEntry
	case afterBlank || line.Kind == Item || line.Kind == Row:
		return betweenEntries
	}
	return insideBlock
}

// addLine adds the start of a line, and places inside it if no passage could hold it.
func (c *Cutter) addLine(text []byte, line *Lines, here place) {
	if here.at = line.Start; here.at > 0 {
		c.places = append(c.places, here)
	}
	for here.seam = never; line.End-here.at > MaxSize; {
		here.at += BreakBefore(text[here.at:], wanted[insideEntry])
		c.places = append(c.places, here)
	}
}

func endsInColon(line []byte) bool {
	return bytes.HasSuffix(line, []byte(":")) || bytes.HasSuffix(line, []byte("："))
}

// isAside reports whether a paragraph opens like a note, which belongs with what came before.
func isAside(line []byte) bool {
	return bytes.HasPrefix(line, []byte("**")) && bytes.Contains(line[:min(len(line), 24)], []byte(":*"))
}

// BreakBefore returns the best length, from 1 to limit, to cut text at: after a line, a sentence or
// a word, as long as that keeps half of what fits. It never cuts inside a character.
func BreakBefore(text []byte, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	for _, end := range [...]string{"\n", ". ", "。", " "} {
		if i := bytes.LastIndex(text[:limit], []byte(end)); i >= limit/2 {
			return i + len(end)
		}
	}
	for limit > 1 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}
