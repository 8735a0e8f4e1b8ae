package rank

import (
	"bytes"

	"docgen/internal/analysis"
	"docgen/internal/index"
	"docgen/internal/passage"
)

// reading is a passage with what was found in its text.
type reading struct {
	*digest
	best    int        // unit
	given   conceptSet // by the page's title
	literal float32    // the share of the query's literals that it holds
	close   float32
}

// read looks at how closely a passage holds the query.
func (r *pageReader) read(d *digest) *reading {
	title, lead, headings := r.scan(d.tokensOf(d.title)), r.scan(d.tokensOf(d.lead)), r.scan(d.tokensOf(d.headings)).found
	context := sighting{found: title.found.with(lead.found).with(headings), pairs: title.pairs.with(lead.pairs)}
	result, all := &reading{digest: d, given: title.found}, context
	var bestScore, unitCover, label float32
	for i := range d.units {
		u := &d.units[i]
		s := r.scan(d.tokensOf(u.tokens))
		if s.found == (conceptSet{}) {
			continue
		}
		all.found, all.pairs = all.found.with(s.found), all.pairs.with(s.pairs)
		text := d.textOf(u)
		unitLiteral, unitLabel := r.literalShare(text), r.labelShare(d, u)
		score := r.weight(s.found.without(title.found)) + tuned.namedInUnit*r.weight(s.found) +
			tuned.adjacentInUnit*r.pairShare(s.pairs) + tuned.literalInUnit*unitLiteral + tuned.labelInUnit*unitLabel
		if len(r.phrases) > 0 && r.holdsPhrases(text) {
			score += 2
		}
		cover := r.weight(s.found.with(context.found))
		if u.kind == passage.Code {
			score, cover = score*tuned.codeUnit, cover*tuned.codeUnit
		}
		if score > bestScore {
			result.best, bestScore = i, score
		}
		unitCover, label, result.literal = max(unitCover, cover), max(label, unitLabel), max(result.literal, unitLiteral)
	}
	result.close = tuned.unitCover*unitCover + tuned.passageCover*r.weight(all.found) + tuned.adjacent*r.pairShare(all.pairs) +
		tuned.literal*result.literal + tuned.label*label + tuned.heading*r.weight(headings.without(title.found))
	return result
}

// forPlace is what a passage gains from where it stands. Docs state a thing at the start of its page or
// section, and go into details after.
func forPlace(page *index.Record, number int) float32 {
	if number == 0 {
		return tuned.opening
	}
	start := page.Passages[number].Start
	if section := page.SectionAt(start); section >= 0 && page.Headings[section].Start == start {
		return tuned.sectionStart
	}
	return 0
}

// labelShare is how much of the query the name that a unit opens with holds. A name that holds
// something else besides counts for less.
func (m *matcher) labelShare(d *digest, u *unit) float32 {
	s := m.scan(d.tokensOf(extent{u.tokens.from, u.labelTo}))
	if u.labelIsOneRun && s.complete {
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

func (r *pageReader) holdsPhrases(text []byte) bool {
	r.quoted = analysis.Quoted(r.quoted[:0], withoutLinks(text))
	for _, p := range r.phrases {
		if !p.isIn(r.quoted) {
			return false
		}
	}
	return true
}
