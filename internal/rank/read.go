package rank

import (
	"bytes"
	"math/bits"

	"docgen/internal/analysis"
	"docgen/internal/index"
	"docgen/internal/passage"
)

// conceptSet has a bit for each concept of a query.
type conceptSet [mostConcepts / 64]uint64

func (s *conceptSet) add(concept int) { s[concept/64] |= 1 << (concept % 64) }

func (s conceptSet) with(other conceptSet) conceptSet {
	return conceptSet{s[0] | other[0], s[1] | other[1]}
}

func (s conceptSet) without(other conceptSet) conceptSet {
	return conceptSet{s[0] &^ other[0], s[1] &^ other[1]}
}

// matcher finds a query's concepts in text.
type matcher struct {
	*query
	byTerm   map[string]termMatch
	lengths  [256]uint64 // for each first byte, a bit for the length of each term
	splitter analysis.Splitter
	quoted   []byte
}

type termMatch struct {
	concepts conceptSet
	position int  // of the first word that it stands for, or -1
	last     int  // of the last
	exact    bool // it is the best term for a concept
}

func newMatcher(q *query) *matcher {
	m := &matcher{query: q, byTerm: make(map[string]termMatch, 4*len(q.concepts))}
	for i, c := range q.concepts {
		for rank, v := range c.variants {
			match, seen := m.byTerm[v.term]
			if !seen || match.position < 0 {
				match.position = c.position
			}
			match.last, match.exact = max(match.last, c.position), match.exact || rank == 0
			match.concepts.add(i)
			m.byTerm[v.term] = match
			m.lengths[v.term[0]] |= 1 << (len(v.term) % 64)
		}
	}
	return m
}

func (m *matcher) mayMatch(firstByte byte, length int) bool {
	return m.lengths[firstByte]>>(uint(length)%64)&1 != 0
}

// sighting is what a stretch of text holds of the query.
type sighting struct {
	found    conceptSet
	pairs    conceptSet // by position: the word follows the one before it, closely
	runs     int
	complete bool // the last run is, as a whole, a term of the query
}

// A word counts as following another with fewer words than this between them.
const closeBy = 2

func (m *matcher) scan(text []byte) sighting {
	var s sighting
	previous, since := -2, 0
	for runs := analysis.NewRuns(analysis.Normalize(text)); runs.Next(); {
		run := runs.Bytes()
		if s.runs++; analysis.IsOneWord(run) && !m.mayMatch(run[0]|('a'-'A'), min(len(run), analysis.MaxTerm)) {
			since, s.complete = since+1, false
			continue
		}
		for _, term := range m.splitter.Split(run) {
			if term.Form == analysis.Word {
				since++
			}
			s.complete = false
			if !m.mayMatch(term.Text[0], len(term.Text)) {
				continue
			}
			match, ok := m.byTerm[string(term.Text)]
			if !ok {
				continue
			}
			s.found, s.complete = s.found.with(match.concepts), match.exact
			if match.position < 0 || match.last >= mostConcepts {
				continue
			}
			if match.position == previous+1 && since <= closeBy {
				s.pairs.add(match.position)
			}
			if match.last > match.position {
				s.pairs.add(match.last)
			}
			previous, since = match.last, 0
		}
	}
	return s
}

func (m *matcher) weight(set conceptSet) (weight float32) {
	for i, word := range set {
		for ; word != 0; word &= word - 1 {
			if c := m.concepts[64*i+bits.TrailingZeros64(word)]; !c.optional {
				weight += c.weight
			}
		}
	}
	return weight
}

// pairShare is the share of the query's neighbouring words that are in pairs.
func (m *matcher) pairShare(pairs conceptSet) float32 {
	return min(1, float32(bits.OnesCount64(pairs[0])+bits.OnesCount64(pairs[1]))/float32(m.pairs))
}

// reading is a passage with what was found in its text.
type reading struct {
	passage int
	text    []byte
	units   []unit
	best    int        // unit
	given   conceptSet // by the page's title
	literal float32    // the share of the query's literals that it holds
	close   float32
}

// read looks at how closely a passage holds the query. It returns nil if it lacks a phrase.
func (m *matcher) read(store *index.Reader, page *index.Record, number int, title sighting) *reading {
	p := page.Passages[number]
	r := &reading{passage: number, text: store.Text(page, p.Start, p.End), given: title.found}
	if !m.holdsPhrases(r.text) {
		return nil
	}
	context := m.scan([]byte(p.Lead))
	var headings conceptSet
	for _, heading := range page.Trail(p.Start) {
		headings = headings.with(m.scan([]byte(heading)).found)
	}
	context.found = context.found.with(headings)
	context.found, context.pairs = context.found.with(title.found), context.pairs.with(title.pairs)
	all := context
	var unitCover, label float32
	r.units = unitsOf(r.text, p.Opener)
	for i := range r.units {
		u := &r.units[i]
		text := r.text[u.start:u.end]
		s := m.scan(text)
		if u.found = s.found; s.found == (conceptSet{}) {
			continue
		}
		all.found, all.pairs = all.found.with(s.found), all.pairs.with(s.pairs)
		unitLiteral, unitLabel := m.literalShare(text), m.labelShare(r.text, u)
		u.score = m.weight(s.found.without(title.found)) + tuned.namedInUnit*m.weight(s.found) +
			tuned.adjacentInUnit*m.pairShare(s.pairs) + tuned.literalInUnit*unitLiteral + tuned.labelInUnit*unitLabel
		if len(m.phrases) > 0 && m.holdsPhrases(text) {
			u.score += 2
		}
		cover := m.weight(s.found.with(context.found))
		if u.kind == passage.Code {
			u.score, cover = u.score*tuned.codeUnit, cover*tuned.codeUnit
		}
		if u.score > r.units[r.best].score {
			r.best = i
		}
		unitCover, label, r.literal = max(unitCover, cover), max(label, unitLabel), max(r.literal, unitLiteral)
	}
	r.close = tuned.unitCover*unitCover + tuned.passageCover*m.weight(all.found) + tuned.adjacent*m.pairShare(all.pairs) +
		tuned.literal*r.literal + tuned.label*label + tuned.heading*m.weight(headings.without(title.found))
	// Docs state a thing at the start of its page or section, and go into details after.
	if section := page.SectionAt(p.Start); number == 0 {
		r.close += tuned.opening
	} else if section >= 0 && page.Headings[section].Start == p.Start {
		r.close += tuned.sectionStart
	}
	return r
}

// labelShare is how much of the query the name that a unit opens with holds. A name that holds
// something else besides counts for less.
func (m *matcher) labelShare(text []byte, u *unit) float32 {
	if u.label <= u.start {
		return 0
	}
	s := m.scan(text[u.start:min(u.label, u.end)])
	if s.runs == 1 && s.complete {
		return m.weight(s.found)
	}
	return m.weight(s.found) * tuned.partLabel
}

func (m *matcher) literalShare(text []byte) float32 {
	if len(m.literals) == 0 {
		return 0
	}
	text, found := bytes.ToLower(text), 0
	for _, literal := range m.literals {
		if bytes.Contains(text, literal) {
			found++
		}
	}
	return float32(found) / float32(len(m.literals))
}

func (m *matcher) holdsPhrases(text []byte) bool {
	if len(m.phrases) == 0 {
		return true
	}
	m.quoted = analysis.Quoted(m.quoted[:0], withoutLinks(text))
	for _, p := range m.phrases {
		if !p.isIn(m.quoted) {
			return false
		}
	}
	return true
}
