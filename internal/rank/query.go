package rank

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docgen/internal/analysis"
)

// Words past this many are left out: no passage holds more, and each costs a pass over postings.
const mostWords = 96

// word is a word of the query, or one pair of characters of a script without spaces.
type word struct {
	text, typed string
	within      analysis.Form // the smallest joined form that it is part of, or Word
}

// repeats reports whether w is an earlier word again, which may since have been corrected.
func (w word) repeats(earlier word) bool { return earlier.text == w.text || earlier.typed == w.typed }

// identifier is a joined form of the words from first to last.
type identifier struct {
	form        analysis.Form
	first, last int
}

// parsed is a query before any index has been asked about it.
type parsed struct {
	words       []word
	identifiers []identifier
	phrases     []phrase
	literals    [][]byte // tokens with punctuation, in lower case: finding one as it is counts extra
}

// isName reports whether the query is short enough to be a name rather than a sentence.
func (p *parsed) isName() bool { return len(p.words) <= 5 }

// isSentence reports whether it is too long to be anything else.
func (p *parsed) isSentence() bool { return len(p.words) > 7 }

func parse(query string) parsed {
	text := analysis.Normalize([]byte(query))
	p := parsed{phrases: phrasesOf(string(text)), literals: literalsOf(text)}
	var splitter analysis.Splitter
	for runs := analysis.NewRuns(text); runs.Next() && len(p.words) < mostWords; {
		base := len(p.words)
		for _, term := range splitter.Split(runs.Bytes()) {
			first, last := base+term.First, base+term.Last
			switch {
			case last >= mostWords:
			case term.Form == analysis.Word:
				p.words = append(p.words, word{text: string(term.Text), typed: typedAs(runs.Bytes(), term.Text)})
			default:
				p.identifiers = append(p.identifiers, identifier{term.Form, first, last})
				for i := first; i <= last; i++ {
					if p.words[i].within == analysis.Word {
						p.words[i].within = term.Form
					}
				}
			}
		}
	}
	return p
}

// typedAs gives a word its own spelling back, where it is all of its run.
func typedAs(run, term []byte) string {
	if utf8.RuneCount(run) == utf8.RuneCount(term) {
		return string(run)
	}
	return string(term)
}

func literalsOf(text []byte) [][]byte {
	var literals [][]byte
	for token := range bytes.FieldsFuncSeq(text, func(c rune) bool { return unicode.IsSpace(c) || analysis.Unspaced(c) }) {
		token = bytes.TrimRight(bytes.Trim(token, "\"'`“”「」、。,;"), ".?!:")
		hasSign := bytes.ContainsFunc(token, func(c rune) bool { return c != '\'' && (unicode.IsPunct(c) || unicode.IsSymbol(c)) })
		if hasSign && len(token) > 1 && len(literals) < mostWords {
			literals = append(literals, bytes.ToLower(token))
		}
	}
	return literals
}

// phrase is quoted text, which a passage must hold as it is written.
type phrase struct {
	text  []byte   // as [analysis.Quoted] gives it
	terms []string // every passage that holds the text has these
}

// isIn reports whether text has the phrase without a word running on at either end.
func (p phrase) isIn(text []byte) bool {
	runsOn := func(a, b []byte) bool {
		before, _ := utf8.DecodeLastRune(a)
		after, _ := utf8.DecodeRune(b)
		return isInWord(before) && isInWord(after)
	}
	for from := 0; ; from++ {
		at := bytes.Index(text[from:], p.text)
		if at < 0 {
			return false
		}
		if from += at; !runsOn(text[:from], p.text) && !runsOn(p.text, text[from+len(p.text):]) {
			return true
		}
	}
}

func isInWord(c rune) bool {
	return (unicode.IsLetter(c) || unicode.IsDigit(c)) && !analysis.Unspaced(c)
}

func phrasesOf(query string) []phrase {
	var phrases []phrase
	parts := strings.Split(strings.ReplaceAll(strings.ReplaceAll(query, "“", `"`), "”", `"`), `"`)
	for i := 1; i+1 < len(parts); i += 2 {
		if terms := requiredTerms([]byte(parts[i])); len(terms) > 0 {
			phrases = append(phrases, phrase{bytes.TrimSpace(analysis.Quoted(nil, []byte(parts[i]))), terms})
		}
	}
	return phrases
}

// requiredTerms returns the terms that text has in any letter case and any surroundings.
func requiredTerms(text []byte) []string {
	var terms []string
	var splitter analysis.Splitter
	for runs := analysis.NewRuns(bytes.ToLower(text)); runs.Next(); {
		if char, size := utf8.DecodeRune(runs.Bytes()); analysis.Unspaced(char) && size == len(runs.Bytes()) {
			continue // a character is a term only where it stands alone
		}
		for _, term := range splitter.Split(runs.Bytes()) {
			if term.Form == analysis.Word && !slices.Contains(terms, string(term.Text)) {
				terms = append(terms, string(term.Text))
			}
		}
	}
	return terms
}

var marksLink = [256]bool{'`': true, '\n': true, '[': true, ']': true}

// withoutLinks replaces each inline link and image outside code spans by its text.
func withoutLinks(text []byte) []byte {
	if !bytes.Contains(text, []byte("](")) {
		return text
	}
	plain := make([]byte, 0, len(text))
	open, inCode := -1, false
	for i := 0; i < len(text); i++ {
		from := i
		for i < len(text)-1 && !marksLink[text[i]] {
			i++
		}
		plain = append(plain, text[from:i]...)
		switch c := text[i]; {
		case c == '`' || c == '\n':
			inCode = c == '`' && !inCode
		case c == '[' && !inCode:
			open = len(plain)
		case c == ']' && !inCode && open >= 0:
			if end := analysis.LinkEnd(text, i); end > 0 {
				plain = append(bytes.TrimSuffix(plain[:open], []byte("!")), plain[open+1:]...)
				i, open = end-1, -1
				continue
			}
		}
		plain = append(plain, text[i])
	}
	return plain
}
