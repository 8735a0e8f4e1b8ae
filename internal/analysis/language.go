package analysis

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Words outside these lengths are abbreviations or identifiers, which have no inflections.
const shortestInflected, longestInflected = 4, 20

// Stem returns the English stem of a term.
func Stem(term string) string {
	if len(term) < shortestInflected || len(term) > longestInflected || !isPlain([]byte(term)) {
		return term
	}
	env := snowballstem.NewEnv(term)
	english.Stem(env)
	return env.Current()
}

// swedishEndings are the endings of nouns, adjectives and verbs. Snowball's Swedish stemmer is not
// used because it leaves most definite forms as they are.
const swedishEndings = " a e s t n r d en et er ar or an na ns ts as es de te at ad it its ens ets " +
	"arna erna orna ena ade ats ades ande ende ning ningen ningar ningarna are ast aste "

// SwedishStems returns what is left of a term, itself included, when a Swedish ending is taken off.
func SwedishStems(term string) []string {
	stems := []string{term}
	for n := len(term) - 1; n >= 3; n-- {
		if IsSwedishEnding(term[n:]) {
			stems = append(stems, term[:n])
		}
	}
	return stems
}

// IsSwedishEnding reports whether ending inflects a Swedish word.
func IsSwedishEnding(ending string) bool { return strings.Contains(swedishEndings, " "+ending+" ") }

// IsEnglishGrammar reports whether a term is a pronoun, an auxiliary or the like. Questions are full
// of these, and docs use some of them so seldom that they would pass for important words.
func IsEnglishGrammar(term string) bool { return englishGrammar()[term] }

// IsSwedishGrammar is [IsEnglishGrammar] for Swedish, with accents folded.
func IsSwedishGrammar(term string) bool { return swedishGrammar()[term] }

var englishGrammar = wordSet(`a about also am an and any anything are aren as at be because been being but by
	can cannot could couldn d did didn do does doesn doing don for from had has have having he her here him his
	how i if in into is isn it its itself just ll m me might mine much must my myself of on or our ours please
	re really s shall she should shouldn so some something still such t than that the their them then there these they
	this those to too us ve very vs want wants was wasn way we were what whats when where whether which who whom
	whose why will with won would wouldn you your`)

var swedishGrammar = wordSet(`ar att av da de dem den denna dessa det detta din du eller en ett for fran gar gor
	har hur i jag kan man med mig min mina mitt nagon nagot nagra nar och om pa sa sig sin ska skulle som till
	vad var varfor vem vi vilka vilken vilket vill`)

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}
