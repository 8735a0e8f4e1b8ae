package analysis

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxTerm is the most bytes in a term. Longer words are keys and hashes, and are cut there.
const MaxTerm = 64

// Form says how a term came from its run.
type Form uint8

// The forms, for the run "--build.rollupOptions_v2".
const (
	Word    Form = iota // build, rollup, options, v2
	Camel               // rollupoptions
	Snake               // rollupoptionsv2
	Dotted              // buildrollupoptionsv2: two neighbouring segments
	Flagged             // -buildrollupoptionsv2
)

// Term is a lower-case, unaccented search term. It covers the words First to Last of its run.
// Joined forms drop their punctuation, so key_vault, KeyVault and keyvault meet in one term.
type Term struct {
	Text        []byte
	Form        Form
	First, Last int
}

// Splitter gives the terms of runs. Its zero value is ready; its results last until the next call.
type Splitter struct {
	folded []byte
	words  []word
	terms  []Term
}

type word struct {
	start, end int  // in folded
	joint      Form // the smallest joined form that binds it to the word before
}

// Paths with more segments than this are addresses, whose pairs nobody searches for.
const mostDottedSegments = 4

// Split returns the words of a run in order, then their joined forms, the widest last.
func (s *Splitter) Split(run []byte) []Term {
	s.terms = s.terms[:0]
	if IsOneWord(run) {
		s.folded = append(s.folded[:0], run[:min(len(run), MaxTerm)]...)
		s.folded[0] |= 'a' - 'A'
		s.terms = append(s.terms, Term{Text: s.folded})
		return s.terms
	}
	if s.cut(run); s.isEncoded() {
		s.terms = append(s.terms, Term{Text: s.folded[1:min(len(s.folded), 1+opaqueStart)]})
		return s.terms
	}
	for i, w := range s.words {
		s.terms = append(s.terms, Term{s.folded[w.start:min(w.end, w.start+MaxTerm)], Word, i, i})
	}
	if len(s.words) > 1 {
		s.join(Camel)
		s.join(Snake)
		s.pairSegments()
	}
	if run[0] == '-' && len(s.words) > 0 && len(s.folded) <= MaxTerm && !unicode.IsDigit(rune(s.folded[1])) {
		s.terms = append(s.terms, Term{s.folded, Flagged, 0, len(s.words) - 1})
	}
	return s.terms
}

// Of a key or other encoded data only this much is kept, which is enough to find it by.
const opaqueStart = 10

// isEncoded tells base64 and the like, whose changes of case make scraps rather than words.
func (s *Splitter) isEncoded() bool {
	humps := 0
	for _, w := range s.words {
		if w.joint == Camel && w.end-w.start <= 3 {
			humps++
		}
	}
	return humps >= 4 && len(s.folded) > 16 && len(s.folded) < 4*len(s.words)
}

// IsOneWord reports whether a run is small ASCII letters, but for a capital at its start. Most are,
// and their one term is the run in lower case.
func IsOneWord(run []byte) bool {
	if len(run) == 0 || (run[0]|('a'-'A'))-'a' > 'z'-'a' {
		return false
	}
	if len(run) > 9 || cap(run) < 9 {
		return isPlain(run[1:])
	}
	// Of the bytes that a run can hold, only small letters begin with the bits 011.
	return (binary.LittleEndian.Uint64(run[1:9])&0xE0E0E0E0E0E0E0E0^0x6060606060606060)&(1<<(8*(len(run)-1))-1) == 0
}

func isPlain(run []byte) bool {
	for _, c := range run {
		if c-'a' > 'z'-'a' {
			return false
		}
	}
	return true
}

// cut folds the run's words end to end behind a dash, so that every joined form is a slice.
func (s *Splitter) cut(run []byte) {
	s.folded, s.words = append(s.folded[:0], '-'), s.words[:0]
	start, joint := 1, Dotted
	finish := func(next Form) {
		if len(s.folded) > start {
			s.words = append(s.words, word{start, len(s.folded), joint})
		}
		start, joint = len(s.folded), next
	}
	previous, capitals := rune(0), 0
	for i := 0; i < len(run); {
		if small := i; run[i]-'a' <= 'z'-'a' {
			for i < len(run) && run[i]-'a' <= 'z'-'a' {
				i++
			}
			s.folded, previous, capitals = append(s.folded, run[small:i]...), 'a', 0
			continue
		}
		char, size := utf8.DecodeRune(run[i:])
		i += size
		switch {
		case char == '_' || char == '-':
			finish(Snake)
		case char == '.' || char == '/' || char == ':':
			finish(Dotted)
		case unicode.IsUpper(char):
			if unicode.IsLower(previous) || (capitals > 1 || unicode.IsDigit(previous)) && startsLowerWord(run[i:]) {
				finish(Camel)
			}
			fallthrough
		default:
			s.folded = appendFolded(s.folded, char)
		}
		if previous = char; unicode.IsUpper(char) {
			capitals++
		} else {
			capitals = 0
		}
	}
	finish(Dotted)
}

// startsLowerWord tells the "erver" of HTTPServer from the "s" of URLs.
func startsLowerWord(rest []byte) bool {
	return len(rest) >= 2 && isPlain(rest[:2])
}

// join adds each longest stretch of words that form binds and no smaller form already covers.
func (s *Splitter) join(form Form) {
	first, isNew := 0, false
	for i := 1; i <= len(s.words); i++ {
		if i < len(s.words) && s.words[i].joint <= form {
			isNew = isNew || s.words[i].joint == form
			continue
		}
		if isNew {
			s.add(form, first, i-1)
		}
		first, isNew = i, false
	}
}

func (s *Splitter) pairSegments() {
	starts := make([]int, 1, mostDottedSegments+1)
	for i := 1; i < len(s.words); i++ {
		if s.words[i].joint == Dotted {
			if len(starts) == mostDottedSegments {
				return
			}
			starts = append(starts, i)
		}
	}
	starts = append(starts, len(s.words))
	for i := 2; i < len(starts); i++ {
		s.add(Dotted, starts[i-2], starts[i]-1)
	}
}

func (s *Splitter) add(form Form, first, last int) {
	if text := s.folded[s.words[first].start:s.words[last].end]; len(text) <= MaxTerm {
		s.terms = append(s.terms, Term{text, form, first, last})
	}
}

// appendFolded appends char in lower case, without the accents that people leave out when typing.
func appendFolded(to []byte, char rune) []byte {
	if char < utf8.RuneSelf {
		if 'A' <= char && char <= 'Z' {
			char += 'a' - 'A'
		}
		return append(to, byte(char))
	}
	char = unicode.ToLower(char)
	switch char {
	case 'ß':
		return append(to, "ss"...)
	case 'æ':
		return append(to, "ae"...)
	case 'œ':
		return append(to, "oe"...)
	case 'ø':
		char = 'o'
	case 'ł':
		char = 'l'
	case 'đ':
		char = 'd'
	case 'ı':
		char = 'i'
	case 'ς':
		char = 'σ'
	}
	start := len(to)
	to = utf8.AppendRune(to, char)
	// Latin, Greek and Cyrillic only: elsewhere a mark makes another letter.
	if char < 0x0500 || 0x1E00 <= char && char <= 0x1FFF {
		if parts := norm.NFD.Properties(to[start:]).Decomposition(); parts != nil {
			_, size := utf8.DecodeRune(parts)
			to = append(to[:start], parts[:size]...)
		}
	}
	return to
}
