package analysis

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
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
	stems []string
}

// Alternatives returns what docs may say instead of an expression, given as the stems of its words.
func Alternatives(stems []string) []Alternative {
	key := make([]byte, 0, 64)
	for _, stem := range stems {
		key = append(append(key, stem...), ' ')
	}
	var found []Alternative
	for _, line := range thesaurus()[string(key[:len(key)-1])] {
		for _, other := range line.alternatives() {
			if !slices.Equal(other.stems, stems) {
				found = append(found, other)
			}
		}
	}
	return found
}

type thesaurusLine struct {
	offers string
	same   bool
	parsed atomic.Pointer[[]Alternative] // on first use
}

func (l *thesaurusLine) alternatives() []Alternative {
	if l.parsed.Load() == nil {
		var all []Alternative
		for entry := range strings.FieldsFuncSeq(l.offers, isEntryEnd) {
			all = append(all, Alternative{strings.Fields(entry), l.same, stemsOf(entry)})
		}
		l.parsed.Store(&all)
	}
	return *l.parsed.Load()
}

func stemsOf(entry string) []string {
	words := strings.Fields(entry)
	for i, word := range words {
		words[i] = Stem(word)
	}
	return words
}

func isEntryEnd(c rune) bool { return c == ',' || c == '=' }

var thesaurus = sync.OnceValue(func() map[string][]*thesaurusLine {
	byStems := make(map[string][]*thesaurusLine, len(thesaurusText)/10)
	for line := range contentLines(thesaurusText) {
		asked, offers, oneWay := strings.Cut(line, ">")
		if !oneWay {
			offers = asked
		}
		offered := &thesaurusLine{offers: offers, same: strings.Contains(line, "=")}
		for entry := range strings.FieldsFuncSeq(asked, isEntryEnd) {
			key := strings.Join(stemsOf(entry), " ")
			byStems[key] = append(byStems[key], offered)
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
