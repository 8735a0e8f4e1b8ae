package rank

import "math/bits"

// conceptSet has a bit for each concept of a query.
type conceptSet struct{ low, high uint64 }

func setOf(concept int) conceptSet { return conceptSet{1 << uint(concept), 1 << uint(concept-64)} }

func (s conceptSet) with(other conceptSet) conceptSet {
	return conceptSet{s.low | other.low, s.high | other.high}
}

func (s conceptSet) without(other conceptSet) conceptSet {
	return conceptSet{s.low &^ other.low, s.high &^ other.high}
}

// matcher finds a query's concepts among tokens. It is safe for concurrent use.
type matcher struct {
	*query
	slots   []uint16 // an open-addressed table, so sparse that most tokens meet a 0: places in matches, from 1
	matches []termMatch
}

type termMatch struct {
	token    token
	concepts conceptSet
	position int  // of the first word that it stands for, or -1
	last     int  // of the last
	exact    bool // it is the best term for a concept
}

func newMatcher(q *query) *matcher {
	terms := 0
	for _, c := range q.concepts {
		terms += len(c.variants)
	}
	m := &matcher{query: q, slots: make([]uint16, 32<<bits.Len(uint(terms))), matches: make([]termMatch, 0, terms)}
	for i, c := range q.concepts {
		for rank, v := range c.variants {
			t := tokenOf([]byte(v.term))
			slot := m.slot(t)
			if *slot == 0 {
				m.matches = append(m.matches, termMatch{token: t, position: -1})
				*slot = uint16(len(m.matches))
			}
			match := &m.matches[*slot-1]
			if match.position < 0 {
				match.position = c.position
			}
			match.concepts, match.last, match.exact = match.concepts.with(setOf(i)), max(match.last, c.position), match.exact || rank == 0
		}
	}
	return m
}

// slot returns the slot that holds a token, or the empty one where it belongs.
func (m *matcher) slot(t token) *uint16 {
	for i := int(t >> 1); ; i++ {
		if slot := &m.slots[i&(len(m.slots)-1)]; *slot == 0 || m.matches[*slot-1].token == t&^wordBit {
			return slot
		}
	}
}

// sighting is what a stretch of text holds of the query.
type sighting struct {
	found    conceptSet
	pairs    conceptSet // by position: the word follows the one before it, closely
	complete bool       // the last token is the best term for a concept
}

// A word counts as following another with fewer words than this between them.
const closeBy = 2

func (m *matcher) scan(tokens []token) (s sighting) {
	previous, since := -2, 0
	for i, t := range tokens {
		since += int(t & wordBit)
		place := *m.slot(t)
		if place == 0 {
			continue
		}
		match := &m.matches[place-1]
		s.found, s.complete = s.found.with(match.concepts), match.exact && i == len(tokens)-1
		if match.position < 0 || match.last >= mostConcepts {
			continue
		}
		if match.position == previous+1 && since <= closeBy {
			s.pairs = s.pairs.with(setOf(match.position))
		}
		if match.last > match.position {
			s.pairs = s.pairs.with(setOf(match.last))
		}
		previous, since = match.last, 0
	}
	return s
}

func (m *matcher) weight(set conceptSet) (weight float32) {
	for i, word := range [...]uint64{set.low, set.high} {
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
	return min(1, float32(bits.OnesCount64(pairs.low)+bits.OnesCount64(pairs.high))/float32(m.pairs))
}
