package rank

import (
	"slices"
	"strings"

	"docgen/internal/analysis"
)

// alternativesAt returns what the thesaurus has for the expressions that word i is part of.
func (in *interpreter) alternativesAt(i int) []analysis.Alternative {
	if in.words[i].within != analysis.Word || in.swedish {
		return nil
	}
	var found []analysis.Alternative
	for length := analysis.LongestExpression; length > 0; length-- {
		for start := max(0, i+1-length); start <= i && start+length <= len(in.words); start++ {
			found = append(found, analysis.Alternatives(in.stems[start:start+length])...)
		}
	}
	return found
}

// addAlternatives lets a concept be found by other words. One of several words counts through its
// joined form, which titles have, and through its words as concepts of their own.
func (in *interpreter) addAlternatives(c *concept, short string, alternatives []analysis.Alternative) {
	for _, other := range alternatives {
		fit := tuned.synonym
		if other.Same {
			fit = tuned.sameThing
		}
		term := strings.Join(other.Words, "")
		for _, form := range [...]string{term, term + "s"} {
			if in.lex.knows(form) {
				c.add(form, fit, 1)
			}
		}
		if len(other.Words) == 1 || !other.Same || !in.prefers(other.Words, short) {
			continue
		}
		for _, word := range other.Words {
			if !analysis.IsEnglishGrammar(word) && !slices.Contains(in.stems, in.stemOf(word)) && in.lex.knows(word) {
				part := in.addConcept(c.emphasis * tuned.spelledOut)
				part.add(word, 1, 0)
				part.optional = true
			}
		}
	}
}

// prefers reports whether the docs seem to spell something out much more than they abbreviate it.
func (in *interpreter) prefers(words []string, short string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return in.lex.pages(word) <= 2*in.lex.pages(short) })
}
