package index

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"docgen/internal/analysis"
)

// vocabulary numbers terms in the order in which the workers meet them. The numbers never reach
// the file, which sorts terms by their text.
type vocabulary struct {
	mu      sync.Mutex
	numbers map[string]uint32
	terms   []string
	forms   []analysis.Form // the simplest in which each term has been met
}

// termRef is a term's number, and the form in which a run gave it.
type termRef struct {
	number      uint32
	form        analysis.Form
	first, last uint8
}

func (v *vocabulary) appendRefs(to []termRef, terms []analysis.Term) []termRef {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, term := range terms {
		number, known := v.numbers[string(term.Text)]
		if !known {
			number = uint32(len(v.terms))
			text := string(term.Text)
			v.numbers[text] = number
			v.terms, v.forms = append(v.terms, text), append(v.forms, term.Form)
		}
		v.forms[number] = min(v.forms[number], term.Form)
		to = append(to, termRef{number, term.Form, uint8(min(term.First, 255)), uint8(min(term.Last, 255))})
	}
	return to
}

// worth decides what a term gets: a place in the dictionary, and as a word that someone may mistype
// or type a part of, trigrams and a stem. What one example alone makes up is found well enough by
// its parts.
func (v *vocabulary) worth(number int, mentions *growingList) (listed, isWord bool) {
	form, once := v.forms[number], mentions.count == 1
	madeUp := once && Mention(mentions.pairs[len(mentions.pairs)-1]).Place() == InCode
	listed = mentions.count > 0 && (form <= analysis.Camel || form == analysis.Flagged || !madeUp)
	return listed, !madeUp && (form == analysis.Word || form == analysis.Camel && !once) && isSpelled(v.terms[number])
}

// isSpelled tells words from numbers, hashes and character pairs.
func isSpelled(term string) bool {
	digits := 0
	for _, char := range term {
		if analysis.Unspaced(char) {
			return false
		}
		if unicode.IsDigit(char) {
			digits++
		}
	}
	return digits <= 2 && utf8.RuneCountInString(term)-digits >= 3
}
