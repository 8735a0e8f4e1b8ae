package rank

import (
	"slices"
	"strings"
	"unicode/utf8"

	"docgen/internal/analysis"
)

// concept is one thing that a query asks for, with the terms that may stand for it.
type concept struct {
	variants  []variant // the best first
	emphasis  float32   // how much the query means it, whatever its rarity
	weight    float32   // its share of the query
	position  int       // among the words that carry meaning; -1 for a joined form
	namesOnly bool      // it is in so many passages, and weighs so little, that only names tell anything
	optional  bool      // finding it counts, but the query is complete without it
}

// variant is a term, and how well it stands for its concept, from 0 to 1.
type variant struct {
	term string
	fit  float32
	span int // how many of the query's words the term stands for
	*entry
}

const (
	mostVariants = 16
	mostConcepts = 128
)

func (c *concept) add(term string, fit float32, span int) {
	if len(c.variants) < mostVariants && !slices.ContainsFunc(c.variants, func(v variant) bool { return v.term == term }) {
		c.variants = append(c.variants, variant{term: term, fit: min(fit, 1), span: span})
	}
}

// query is a search's words as concepts of its indexes.
type query struct {
	parsed
	text         string
	size         size
	concepts     []*concept
	pairs        int     // of neighbouring words that could be found side by side
	phraseUnsure bool    // more pages have the words of its phrases than are read
	leastCover   float32 // the share of the query below which a page is noise
}

// interpreter builds a query.
type interpreter struct {
	*query
	lex            *lexicon
	result         *Result
	stems          []string // by word
	stemmed        map[string]string
	swedish        bool
	repairs        int
	asked, missing float32    // the emphasis of all words, and of those that no index holds
	ofWord         []*concept // by word; nil where it has none
}

func understand(lex *lexicon, text string, result *Result) *query {
	q := &query{parsed: parse(text), text: text, size: lex.size()}
	in := interpreter{query: q, lex: lex, result: result, stemmed: map[string]string{}, ofWord: make([]*concept, len(q.words))}
	in.swedish = in.isSwedish()
	for _, w := range q.words {
		in.stems = append(in.stems, in.stemOf(w.text))
	}
	onlyGrammar := !slices.ContainsFunc(q.words, func(w word) bool { return !in.isGrammar(w) })
	for i, w := range q.words {
		if onlyGrammar || !in.isGrammar(w) {
			in.addWord(i)
		} else if q.isName() {
			c := in.addConcept(tuned.grammar)
			c.add(w.text, 1, 1)
		}
	}
	for _, id := range q.identifiers {
		in.addIdentifier(id)
	}
	in.addNeighbours()
	in.weigh()
	return q
}

// isSwedish reports whether the docs are, or the query is and some of the docs may be.
func (in *interpreter) isSwedish() bool {
	swedishPages := 0
	for _, common := range [...]string{"och", "ett", "inte"} { // every search asks, so the memory should know
		swedishPages = max(swedishPages, in.lex.entry(common).allMentions.Pages)
	}
	if swedishPages == 0 {
		return strings.ContainsAny(in.text, "åÅ")
	}
	return swedishPages*20 > in.size.pages || strings.ContainsAny(in.text, "åäö") || slices.ContainsFunc(in.words, func(w word) bool {
		return len(w.text) > 2 && analysis.IsSwedishGrammar(w.text) && in.lex.pages(w.text) <= 2*swedishPages
	})
}

func (in *interpreter) isGrammar(w word) bool {
	if w.within != analysis.Word {
		return false
	}
	if len(w.typed) > 1 && w.typed == strings.ToUpper(w.typed) && in.text != strings.ToUpper(in.text) {
		return false // a keyword, such as SQL's WHERE
	}
	return analysis.IsEnglishGrammar(w.text) || in.swedish && analysis.IsSwedishGrammar(w.text)
}

func (in *interpreter) addConcept(emphasis float32) *concept {
	c := &concept{emphasis: emphasis, position: -1, variants: make([]variant, 0, 4)}
	in.concepts = append(in.concepts, c)
	return c
}

func (in *interpreter) addWord(i int) {
	w := in.words[i]
	if same := slices.IndexFunc(in.words[:i], w.repeats); same >= 0 && in.ofWord[same] != nil {
		in.ofWord[i], in.words[i].text = in.ofWord[same], in.words[same].text
		return
	}
	c := in.addConcept(in.emphasis(i))
	c.position, in.ofWord[i] = in.pairs, c
	in.pairs++
	if analysis.IsUnspaced(w.text) {
		in.asked += c.emphasis
		in.addCharacters(c, w.text)
		return
	}
	in.addForms(c, w.text)
	alternatives, isEveryday := in.alternativesAt(i), analysis.IsEveryday(in.stems[i]) && w.within == analysis.Word
	isPadding := isEveryday && !in.isName()
	if isPadding {
		c.emphasis *= tuned.everyday
	}
	emphasis := c.emphasis
	in.asked += emphasis
	maySlip := in.isName() || alternatives == nil && !isEveryday // in a sentence, a real word is no slip
	if maySlip && in.repair(i, c) {
		in.missing += emphasis * doubt(w.typed)
	}
	in.addAlternatives(c, w.text, alternatives)
	if len(c.variants) == 0 {
		in.missing += emphasis
		if !isPadding {
			in.result.Unknown = append(in.result.Unknown, w.typed)
		}
	}
}

func (in *interpreter) emphasis(i int) float32 {
	w := in.words[i]
	if analysis.IsUnspaced(w.text) {
		return pairEmphasis([]rune(w.text))
	}
	for _, id := range in.identifiers {
		if id.form != w.within || id.first > i || i > id.last || id.form == analysis.Flagged || !in.lex.knows(in.joined(id)) {
			continue
		}
		if id.form == analysis.Camel {
			return tuned.camelPart
		}
		return tuned.identifierPart
	}
	if i > 0 && w.typed != strings.ToLower(w.typed) {
		return tuned.capitalised
	}
	return 1
}

// pairEmphasis discounts the pairs of Japanese text that are grammar or lie between two words, and
// those of loan words, which take many characters each.
func pairEmphasis(pair []rune) float32 {
	first, last := pair[0], pair[len(pair)-1]
	switch {
	case analysis.IsHiragana(first) && analysis.IsHiragana(last):
		return tuned.hiraganaPair
	case analysis.IsKatakana(first) && analysis.IsKatakana(last):
		return tuned.katakanaPair
	case len(pair) == 1:
		return tuned.loneHan
	case analysis.IsHan(first) && analysis.IsHiragana(last):
		return tuned.mixedPair
	case analysis.IsHiragana(first) || analysis.IsHiragana(last) || analysis.IsKatakana(first) != analysis.IsKatakana(last):
		return tuned.hiraganaPair
	}
	return 1
}

func (in *interpreter) addCharacters(c *concept, text string) {
	if in.lex.knows(text) {
		c.add(text, 1, 1)
	}
	if len(in.words) == 1 && utf8.RuneCountInString(text) == 1 {
		for _, pair := range in.lex.completions(text) {
			c.add(pair.term, tuned.fragment, 1)
		}
	}
	if len(c.variants) == 0 {
		in.missing += c.emphasis * 0.7 // most pairs that span two words are in no page
	}
}

// addForms adds a word and its inflections, as far as the indexes hold them.
func (in *interpreter) addForms(c *concept, text string) {
	addKnown := func(form string, fit float32) {
		if in.lex.knows(form) {
			c.add(form, fit, 1)
		}
	}
	addKnown(text, 1)
	if len(text) > 1 {
		addKnown(text+"s", tuned.plural)
	}
	if singular, ok := strings.CutSuffix(text, "s"); ok && len(singular) > 1 && (len(singular) > 2 || in.lex.pages(singular) > in.lex.pages(text)) {
		addKnown(singular, tuned.plural)
	}
	stem := in.stemOf(text)
	if in.stemOf(stem) == stem {
		addKnown(stem, tuned.inflected)
		addKnown(stem+"s", tuned.inflected)
	}
	for _, form := range in.lex.withStem(stem) {
		c.add(form.term, tuned.inflected, 1)
	}
	if !in.swedish || len(text) < 3 {
		return
	}
	for _, stem := range analysis.SwedishStems(text) {
		addKnown(stem, tuned.plural)
		for _, form := range in.lex.swedishForms(stem) {
			c.add(form.term, tuned.plural, 1)
		}
	}
}

// stemOf spares the stemmer the words that it has seen.
func (in *interpreter) stemOf(text string) string {
	if stem, known := in.stemmed[text]; known {
		return stem
	}
	in.stemmed[text] = analysis.Stem(text)
	return in.stemmed[text]
}

// joined spells an identifier from its words as they now stand, corrections included.
func (in *interpreter) joined(id identifier) string {
	var term strings.Builder
	if id.form == analysis.Flagged {
		term.WriteByte('-')
	}
	for _, w := range in.words[id.first : id.last+1] {
		term.WriteString(w.text)
	}
	return term.String()
}

func (in *interpreter) addIdentifier(id identifier) {
	emphasis := [...]float32{analysis.Camel: tuned.camel, analysis.Snake: tuned.snake, analysis.Dotted: tuned.dotted, analysis.Flagged: tuned.flag}
	term := in.joined(id)
	if in.lex.knows(term) {
		in.addConcept(emphasis[id.form]).add(term, 1, 0)
		in.asked += emphasis[id.form]
		for _, c := range in.ofWord[id.first : id.last+1] {
			if c != nil && id.form == analysis.Camel {
				c.add(term, tuned.runTogether, id.last-id.first+1)
			}
		}
	} else if id.form <= analysis.Snake {
		in.repairIdentifier(term, emphasis[id.form])
	}
}

// addNeighbours lets two words find the one word that docs make of them, and titles that have them
// side by side.
func (in *interpreter) addNeighbours() {
	for i := 1; i < len(in.words); i++ {
		left, right := in.ofWord[i-1], in.ofWord[i]
		term := in.words[i-1].text + in.words[i].text
		if left == nil || right == nil || analysis.IsUnspaced(in.words[i].text) || !in.lex.knows(term) {
			continue
		}
		left.add(term, tuned.runTogether, 2)
		right.add(term, tuned.runTogether, 2)
		if !slices.ContainsFunc(in.concepts, func(c *concept) bool { return len(c.variants) > 0 && c.variants[0].term == term }) {
			c := in.addConcept(tuned.neighbours)
			c.add(term, 1, 0)
			c.optional = true
		}
	}
}
