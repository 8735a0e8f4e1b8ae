package rank

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docgen/internal/analysis"
)

const (
	shortestRepaired = 4
	// A word in no more pages than this may be a slip of the docs' own, or part of a longer word.
	rarePages = 3
	// Such a word is doubted when one a single edit away is this many times commoner.
	doubtRatio = 25
	// Each repair costs a pass over trigram lists; a query with more unknown words is not mistyped.
	mostRepairs = 12
)

// repair finds what was meant by a word that the indexes hold seldom or never. It reports whether
// it has put a guess in the place of an unknown word.
func (in *interpreter) repair(i int, c *concept) (guessed bool) {
	w := &in.words[i]
	known := len(c.variants) > 0
	if !known || in.lex.pages(c.variants[0].term) <= rarePages {
		in.repairs++
	}
	switch {
	case in.repairs > mostRepairs:
	case !isRepairable(w.text):
		in.addLongForms(i, c)
	case known:
		in.addLongForms(i, c)
		in.extend(w, c)
	default:
		in.replace(w, c)
		return len(c.variants) > 0
	}
	return false
}

// doubt is how likely a corrected word is to have been a real one. Most short words are one edit
// from another.
func doubt(typed string) float32 {
	if utf8.RuneCountInString(typed) <= 6 {
		return 0.5
	}
	return 0.25
}

func isRepairable(text string) bool {
	letters := 0
	for _, char := range text {
		if unicode.IsLetter(char) {
			letters++
		}
	}
	return letters >= shortestRepaired && utf8.RuneCountInString(text)-letters <= 2
}

// addLongForms adds the words of page names that a word is short for, as "cert" is for
// "certificate". Docs use the long form at least about as much as the short.
func (in *interpreter) addLongForms(i int, c *concept) {
	text, fit := in.words[i].text, tuned.abbreviated
	if i == len(in.words)-1 && in.isName() && i > 0 {
		fit = tuned.unfinished
	} else if len(text) < shortestRepaired {
		return
	}
	if len(text) < shortestRepaired-1 {
		return
	}
	pages := in.lex.pages(text)
	for _, long := range first(2, in.lex.longForms(text)) {
		if 2*in.lex.pages(long.term) >= pages {
			c.add(long.term, fit, 1)
		}
	}
}

// extend adds the longer words that a known word may be short for, and the common word that a rare
// one may be a slip for.
func (in *interpreter) extend(w *word, c *concept) {
	pages := 0
	for _, v := range c.variants {
		pages = max(pages, in.lex.pages(v.term))
	}
	if in.swedish {
		in.addCompounds(c, w.text)
	}
	if pages > rarePages && pages*2000 > in.size.pages {
		return
	}
	for _, longer := range first(3, in.lex.shortCompletions(w.text)) {
		c.add(longer.term, tuned.completed, 1)
	}
	if near := in.lex.near(w.text, 1); len(near) > 0 && near[0].pages >= doubtRatio*max(1, pages) && !in.isSentence() {
		intended := in.addConcept(c.emphasis * tuned.intended)
		in.addForms(intended, near[0].term)
		c.emphasis *= tuned.doubted
		intended.position, c.position = c.position, -1
		in.ofWord[slices.Index(in.ofWord, c)] = intended
		in.correct(w, near[0].term)
	}
}

// replace tries the readings of an unknown word from the likeliest on: one slip or an unfinished
// word, words run together, a piece of a word, two slips.
func (in *interpreter) replace(w *word, c *concept) {
	if in.isSentence() && !in.swedish {
		c.emphasis *= tuned.correctedInSentence // a sentence has many real words that docs lack
	} else {
		c.emphasis *= tuned.corrected
	}
	near, longer := in.lex.near(w.text, 1), in.lex.completions(w.text)
	if len(near) > 0 && (len(longer) == 0 || near[0].pages > 4*longer[0].pages && len(near[0].term) >= len(w.text)) {
		in.useNear(w, c, near)
		return
	}
	if len(longer) > 0 {
		for _, u := range first(5, longer) {
			in.addForms(c, u.term)
		}
		in.correct(w, longer[0].term)
		return
	}
	if in.split(w, c) {
		return
	}
	if containing := in.lex.containing(w.text); len(containing) > 0 {
		for _, u := range containing {
			c.add(u.term, 1, 1)
		}
		in.correct(w, containing[0].term)
	} else if near := in.lex.near(w.text, 2); len(near) > 0 {
		in.useNear(w, c, near)
	}
}

// useNear takes the commonest of the near words, unless another fits the words beside it.
func (in *interpreter) useNear(w *word, c *concept, near []usage) {
	i := slices.Index(in.ofWord, c)
	best := max(0, slices.IndexFunc(near, func(u usage) bool {
		return i > 0 && in.lex.knows(in.words[i-1].text+u.term) || i+1 < len(in.words) && in.lex.knows(u.term+in.words[i+1].text)
	}))
	in.addForms(c, near[best].term)
	for _, other := range first(3, near) {
		if other.pages*4 >= near[best].pages {
			c.add(other.term, tuned.fragment, 1)
		}
	}
	in.correct(w, near[best].term)
}

func (in *interpreter) correct(w *word, term string) {
	in.result.Corrections = append(in.result.Corrections, Correction{w.typed, term})
	w.text = term
}

// withAccents spells each term as the first hit that shows it does.
func withAccents(terms string, hits []Hit) string {
	spelled := strings.Fields(terms)
	for i, term := range spelled {
		spelled[i] = spellingIn(hits, term)
	}
	return strings.Join(spelled, " ")
}

// spellingIn prefers the plain spelling, which may be a word of its own: "resume" beside "résumé".
func spellingIn(hits []Hit, term string) (spelling string) {
	var folded []byte
	for _, hit := range hits {
		for word := range strings.FieldsFuncSeq(strings.ToLower(hit.Page.Title+"\n"+hit.Excerpt), func(c rune) bool { return !isInWord(c) }) {
			if word == term {
				return term
			}
			if folded = analysis.Quoted(folded[:0], []byte(word)); string(folded) == term {
				spelling = word
			}
		}
		if spelling != "" {
			return spelling
		}
	}
	return term
}

// split reads an unknown word as known words run together.
func (in *interpreter) split(w *word, c *concept) bool {
	parts := in.segment(w.text)
	if len(parts) < 2 {
		return false
	}
	in.addForms(c, parts[0])
	for _, part := range parts[1:] {
		next := in.addConcept(c.emphasis)
		next.position = in.pairs
		in.pairs++
		in.addForms(next, part)
	}
	in.result.Corrections = append(in.result.Corrections, Correction{w.typed, strings.Join(parts, " ")})
	return true
}

// segment returns the likeliest way to write text as a few known words, or nil.
func (in *interpreter) segment(text string) []string {
	type reading struct {
		parts []string
		cost  float64
	}
	best := make([]reading, len(text)+1) // for each start of text
	for end := 2; end <= len(text); end++ {
		for start := range end - 1 {
			if start > 0 && best[start].parts == nil {
				continue
			}
			part := text[start:end]
			pages := in.lex.pages(part)
			if joint, ok := strings.CutSuffix(part, "s"); pages == 0 && in.swedish && ok {
				part, pages = joint, in.lex.pages(joint)
			}
			if pages == 0 || len(part) < 4 && !in.swedish && pages*100 < in.size.pages || len(part) < 3 && !in.lex.names(part) {
				continue
			}
			cost := best[start].cost + rarity(pages, in.size.pages) + 4
			if best[end].parts == nil || cost < best[end].cost {
				best[end] = reading{append(slices.Clone(best[start].parts), part), cost}
			}
		}
	}
	if parts := best[len(text)].parts; len(parts)*7 <= len(text)*2 { // scraps would spell anything
		return parts
	}
	return nil
}

// addCompounds adds the longer words that a Swedish word begins or ends.
func (in *interpreter) addCompounds(c *concept, text string) {
	for _, u := range first(4, in.lex.containing(text)) {
		c.add(u.term, tuned.completed, 1)
	}
}

// repairIdentifier looks for the identifier whose start was typed, that is one slip away or, if the
// query is nothing else, that has it inside.
func (in *interpreter) repairIdentifier(term string, emphasis float32) {
	if in.repairs++; in.repairs > mostRepairs || !isRepairable(term) {
		return
	}
	found := in.lex.identifiersFrom(term)
	if len(found) == 0 && len(term) >= 8 {
		found = in.lex.near(term, 1)
	}
	if len(found) == 0 && len(in.words) <= 3 && len(in.identifiers) == 1 {
		found = in.lex.identifiersAround(term)
	}
	c := in.addConcept(emphasis * tuned.partOfIdentifier)
	for _, u := range first(8, found) {
		c.add(u.term, 1, 0)
	}
}

func first[T any](n int, list []T) []T { return list[:min(n, len(list))] }
