package suggest

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// spelling is a text to compare. Its length rules most others out. Hashed sets of its letters and of
// its pairs of neighbours, made only if that fails, rule out most of the rest.
type spelling struct {
	text    string // in lower case once it has its sets
	length  int
	letters uint64
	pairs   [2]uint64
}

func spell(text string) spelling { return spelling{text: text, length: utf8.RuneCountInString(text)} }

func (s *spelling) makeSets() {
	s.text = strings.ToLower(s.text)
	var letters, low, high uint64
	var previous rune
	for _, letter := range s.text {
		pair := uint32(previous<<8^letter) * 0x9E3779B1 >> 25
		letters, low, high, previous = letters|1<<(uint32(letter)%64), low|1<<pair, high|1<<(pair-64), letter
	}
	s.letters, s.pairs = letters, [...]uint64{low, high}
}

// fewestEditsTo is never more than the edit distance: an edit takes away at most one letter and two pairs.
func (s *spelling) fewestEditsTo(other *spelling) int {
	for _, one := range [...]*spelling{s, other} {
		if one.letters == 0 {
			one.makeSets()
		}
	}
	return max(s.editsToShed(other), other.editsToShed(s))
}

func (s *spelling) editsToShed(other *spelling) int {
	pairs := bits.OnesCount64(s.pairs[0]&^other.pairs[0]) + bits.OnesCount64(s.pairs[1]&^other.pairs[1])
	return max(s.length-other.length, bits.OnesCount64(s.letters&^other.letters), (pairs+1)/2)
}

// slipsTo returns the edit distance if it is at most limit. Two letters swapped, the commonest slip, count as one.
func (s *spelling) slipsTo(other *spelling, limit int) (int, bool) {
	if gap := s.length - other.length; gap > limit || -gap > limit || s.fewestEditsTo(other) > max(limit, 2) {
		return 0, false
	}
	edits := levenshtein.ComputeDistance(s.text, other.text)
	if edits == 2 && s.length == other.length && s.letters == other.letters {
		edits = 1
	}
	return edits, edits <= limit
}
