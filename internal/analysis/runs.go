// Package analysis turns text into search terms, the same way for pages and for queries.
//
// It works in two steps so that callers can cache the dearer one. [Runs] finds the stretches of
// text that belong together: a word, an identifier with its punctuation, or a pair of characters in
// a script written without spaces. [Splitter] gives the terms of one run.
package analysis

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Normalize gives text the form that [Runs] expects: NFKC, so that full-width letters, half-width
// kana and decomposed accents equal their usual spelling. It copies only text that changes.
func Normalize(text []byte) []byte {
	if isASCII(text) { // as most is, which is quicker to tell
		return text
	}
	return norm.NFKC.Bytes(text)
}

// isASCII reports whether text is all ASCII.
func isASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 16; text = text[16:] {
		all |= binary.LittleEndian.Uint64(text) | binary.LittleEndian.Uint64(text[8:])
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&0x8080808080808080 == 0
}

// Runs steps through normalized text. It passes over the destinations of markdown links.
type Runs struct {
	text       []byte
	next       int
	inCode     bool
	loneShown  bool // the character at next has been given by itself; its pair is still due
	Start, End int
}

// NewRuns starts before the first run of text.
func NewRuns(text []byte) Runs { return Runs{text: text} }

// NewCodeRuns is NewRuns for source code, where it takes each step of a dotted path as a run. Code
// is full of paths that are used once and defined nowhere.
func NewCodeRuns(text []byte) Runs { return Runs{text: text, inCode: true} }

// Bytes is the current run.
func (r *Runs) Bytes() []byte { return r.text[r.Start:r.End] }

// Next moves to the next run and reports whether there is one.
func (r *Runs) Next() bool {
	text := r.text
	for i := r.next; i < len(text); {
		c := text[i]
		switch {
		case asciiClass[c] == wordByte:
			end := asciiWordEnd(text, i)
			if end < len(text) && endsRun[text[end]] && i > 0 && text[i-1] != '-' { // the usual word
				r.Start, r.End, r.next = i, end, end+1
			} else {
				r.word(i, end)
			}
			return true
		case c == ']':
			i = max(i+1, LinkEnd(text, i))
		case c < utf8.RuneSelf:
			i++
		default:
			char, size := utf8.DecodeRune(text[i:])
			if Unspaced(char) {
				if r.pair(i, char, size) {
					return true
				}
			} else if unicode.IsLetter(char) || unicode.IsDigit(char) {
				r.word(i, i)
				return true
			}
			i += size
		}
	}
	r.next = len(text)
	return false
}

// asciiWordEnd passes over letters and digits eight bytes at a time, without a branch on each. Within
// eight bytes of the end of text's capacity it may stop early.
func asciiWordEnd(text []byte, i int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= cap(text) && i < len(text); i += 8 {
		all := binary.LittleEndian.Uint64(text[i : i+8])
		low := all &^ tops
		folded := low | 0x20*ones
		letters := (folded + (0x80-'a')*ones) &^ (folded + (0x7F-'z')*ones)
		digits := (low + (0x80-'0')*ones) &^ (low + (0x7F-'9')*ones)
		if others := (all | ^(letters | digits)) & tops; others != 0 {
			i += bits.TrailingZeros64(others) / 8
			break
		}
	}
	return min(i, len(text))
}

// word takes letters and digits with the punctuation that joins them: "--dry-run", "a::b", "c++".
func (r *Runs) word(start, known int) {
	text := r.text
	end := wordEnd(text, known)
	for end+1 < len(text) && asciiClass[text[end]] == jointByte && (!r.inCode || text[end] == '_' || text[end] == '-') {
		after := end + 1
		if text[after] == text[end] && (text[end] == ':' || text[end] == '_') {
			after++
		}
		further := wordEnd(text, after)
		if further == after {
			break
		}
		end = further
	}
	if end < len(text) && (text[end] == '+' || text[end] == '#') {
		end += signLength(text[end:])
	}
	if start > 0 && text[start-1] == '-' && startsFlag(text[:start-1]) {
		start--
	}
	r.Start, r.End, r.next = start, end, end
}

// startsFlag reports whether a dash after before begins an option rather than joining two words.
func startsFlag(before []byte) bool {
	before = bytes.TrimSuffix(before, []byte("-"))
	return len(before) == 0 || asciiClass[before[len(before)-1]] == 0
}

func wordEnd(text []byte, i int) int {
	for i = asciiWordEnd(text, i); i < len(text); {
		if asciiClass[text[i]] == wordByte {
			i++
			continue
		}
		if text[i] < utf8.RuneSelf {
			break
		}
		char, size := utf8.DecodeRune(text[i:])
		if Unspaced(char) || !unicode.In(char, unicode.Letter, unicode.Digit, unicode.Mark) {
			break
		}
		i += size
	}
	return i
}

// signLength measures the "++" or "#" that ends a name such as c++ or f#.
func signLength(rest []byte) int {
	switch {
	case bytes.HasPrefix(rest, []byte("++")):
		return 2
	case rest[0] == '#' && (len(rest) == 1 || asciiClass[rest[1]] != wordByte):
		return 1
	}
	return 0
}

// pair takes the character at i with its successor. A character with no neighbour of its kind is
// a word by itself, so it is given alone first.
func (r *Runs) pair(i int, char rune, size int) bool {
	before, _ := utf8.DecodeLastRune(r.text[:i])
	after, afterSize := utf8.DecodeRune(r.text[i+size:])
	lone := !Unspaced(before) && !Unspaced(after) || IsHan(char) && !IsHan(before) && !IsHan(after)
	if lone && !r.loneShown {
		r.Start, r.End, r.next, r.loneShown = i, i+size, i, true
		return true
	}
	r.loneShown = false
	r.Start, r.End, r.next = i, i+size+afterSize, i+size
	return Unspaced(after)
}

const longestDestination = 512

// LinkEnd returns the offset after the "](destination)" that starts at i, or 0 if none does.
func LinkEnd(text []byte, i int) int {
	if i+1 >= len(text) || text[i+1] != '(' {
		return 0
	}
	isAddress := false
	for j := i + 2; j < min(len(text), i+longestDestination); j++ {
		switch text[j] {
		case ')':
			if isAddress {
				return j + 1
			}
			return 0
		case ' ', '\n', ']':
			return 0
		case '/', '.', '#':
			isAddress = true
		}
	}
	return 0
}

// Unspaced reports whether char belongs to a script that does not separate its words, or that, like
// Korean, attaches particles to them.
func Unspaced(char rune) bool {
	if char < 0x0E00 {
		return false
	}
	return IsHan(char) || IsHiragana(char) || IsKatakana(char) ||
		char <= 0x0EFF || // Thai and Lao
		0x1780 <= char && char <= 0x17D3 || // Khmer
		0xAC00 <= char && char <= 0xD7A3 // Hangul
}

// IsUnspaced reports whether a term is made of such characters.
func IsUnspaced(term string) bool {
	first, _ := utf8.DecodeRuneInString(term)
	return Unspaced(first)
}

// IsHan reports whether char is a Chinese character.
func IsHan(char rune) bool {
	return 0x3400 <= char && char <= 0x9FFF || char == '々' || 0x20000 <= char && char <= 0x323AF
}

// IsHiragana reports whether char is in the syllabary that Japanese uses for grammar.
func IsHiragana(char rune) bool { return 0x3041 <= char && char <= 0x309F }

// IsKatakana reports whether char is in the syllabary that Japanese uses for loan words.
func IsKatakana(char rune) bool { return 0x30A1 <= char && char <= 0x30FF && char != '・' }

const (
	wordByte = iota + 1
	jointByte
)

var asciiClass = func() (class [256]uint8) {
	for c := range utf8.RuneSelf {
		if 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' {
			class[c] = wordByte
		}
	}
	for _, c := range "_-./:" {
		class[c] = jointByte
	}
	return class
}()

// endsRun holds the bytes that neither carry a word on nor start anything themselves.
var endsRun = func() (ends [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		ends[c] = asciiClass[c] == 0 && c != '+' && c != '#' && c != ']'
	}
	return ends
}()
