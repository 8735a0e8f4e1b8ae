package analysis

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed thesaurus.txt
var thesaurusText string

//go:embed everyday.txt
var everydayText string

// LongestExpression is the most words in an entry of the thesaurus.
const LongestExpression = 3

// Alternative is another way to say something, in one word or a few.
type Alternative struct {
	Words []string
	Same  bool // an abbreviation or another spelling, rather than a word of like meaning
}

// Alternatives returns what docs may say instead of an expression, given as the stems of its words.
func Alternatives(stems []string) []Alternative {
	var found []Alternative
	for _, line := range thesaurus()[strings.Join(stems, " ")] {
		for entry := range strings.FieldsFuncSeq(line.offers, isEntryEnd) {
			found = append(found, Alternative{strings.Fields(entry), line.same})
		}
	}
	return found
}

type thesaurusLine struct {
	offers string
	same   bool
}

func isEntryEnd(c rune) bool { return c == ',' || c == '=' }

var thesaurus = sync.OnceValue(func() map[string][]thesaurusLine {
	byStems := make(map[string][]thesaurusLine, len(thesaurusText)/10)
	for line := range contentLines(thesaurusText) {
		asked, offers, oneWay := strings.Cut(line, ">")
		if !oneWay {
			offers = asked
		}
		for entry := range strings.FieldsFuncSeq(asked, isEntryEnd) {
			words := strings.Fields(entry)
			for i, word := range words {
				words[i] = Stem(word)
			}
			key := strings.Join(words, " ")
			byStems[key] = append(byStems[key], thesaurusLine{offers, strings.Contains(line, "=")})
		}
	}
	return byStems
})

// IsEveryday reports whether a stem is that of a word which people use in any question, whatever
// it is about. Docs seldom use such words, so rarity alone would overrate them.
func IsEveryday(stem string) bool { return everyday()[stem] }

var everyday = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for line := range contentLines(everydayText) {
		for word := range strings.FieldsSeq(line) {
			stems[Stem(word)] = true
		}
	}
	return stems
})

func contentLines(text string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if line[0] != '#' && line != "\n" && !yield(line) {
				return
			}
		}
	}
}
