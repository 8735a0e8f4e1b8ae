package rank

import (
	"bytes"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"docgen/internal/index"
)

// near returns the words that are edits slips from text, where it is long enough to tell.
func (l *lexicon) near(text string, edits int) usages {
	length := utf8.RuneCountInString(text)
	if length < 4*edits {
		return nil
	}
	isNear := func(word []byte) bool {
		gap := utf8.RuneCount(word) - length
		return -edits <= gap && gap <= edits && (length > 4*edits || word[0] == text[0]) &&
			levenshtein.ComputeDistance(text, string(word)) == edits
	}
	// A wrong letter spoils the trigrams that overlap its bytes, and a swap those of two letters.
	width := (len(text) + length - 1) / length
	spoiled := edits * (width + 2)
	if edits > 1 {
		return l.related(twoSlipsFromWord, text, sharing(index.WordEdge+text+index.WordEdge, spoiled+width, isNear))
	}
	return l.related(oneSlipFromWord, text, func(s *index.Searcher, found func([]byte, index.List)) {
		sharing(index.WordEdge+text+index.WordEdge, spoiled, isNear)(s, found)
		letters := []rune(text)
		for i := 1; i < len(letters); i++ {
			letters[i-1], letters[i] = letters[i], letters[i-1]
			if swapped := string(letters); swapped != text {
				if list := s.Mentions(swapped); list.Pages > 0 {
					found([]byte(swapped), list)
				}
			}
			letters[i-1], letters[i] = letters[i], letters[i-1]
		}
	})
}

// containing returns the words that text is a good part of.
func (l *lexicon) containing(text string) usages {
	piece := []byte(text)
	return l.related(wordsAroundPiece, text, sharing(text, 0, func(word []byte) bool {
		return len(word) > len(text) && len(word) <= 4*len(text) && bytes.Contains(word, piece) &&
			(len(text) > 5 || bytes.HasPrefix(word, piece) || bytes.HasSuffix(word, piece))
	}))
}

// sharing finds the wanted words among those that lack at most missing of the trigrams of text.
func sharing(text string, missing int, wanted func(word []byte) bool) termSearch {
	return func(s *index.Searcher, found func([]byte, index.List)) {
		s.Sharing(text, missing, func(word []byte, list index.List) {
			if wanted(word) {
				found(word, list)
			}
		})
	}
}
