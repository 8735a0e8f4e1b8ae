package analysis

import (
	"slices"
	"unicode/utf8"
)

// Quoted appends text as a reader would quote it: in lower case, with single spaces, and without
// accents, emphasis or code marks.
func Quoted(to, text []byte) []byte {
	afterSpace := uint8(1)
	for text = Normalize(text); len(text) > 0; {
		// A search for a phrase may read megabytes, so ASCII goes by without a branch on what it is.
		room, n, i := slices.Grow(to, len(text)), len(to), 0
		for room = room[:cap(room)]; i < len(text) && text[i] < utf8.RuneSelf; i++ {
			q := inQuote[text[i]]
			room[n] = q.spelling
			n += int(q.isLetter | q.isSpace&^afterSpace)
			afterSpace = q.isSpace | afterSpace&^q.isLetter
		}
		if to, text = room[:n], text[i:]; len(text) > 0 {
			char, size := utf8.DecodeRune(text)
			to, text, afterSpace = appendFolded(to, char), text[size:], 0
		}
	}
	return to
}

// inQuote says what becomes of each ASCII byte. One that is neither a letter nor a space is dropped.
var inQuote = func() (table [utf8.RuneSelf]struct{ spelling, isLetter, isSpace, _ uint8 }) {
	for c := range rune(utf8.RuneSelf) {
		switch {
		case c <= ' ':
			table[c].spelling, table[c].isSpace = ' ', 1
		case c != '`' && c != '*' && c != '\\':
			table[c].spelling, table[c].isLetter = appendFolded(nil, c)[0], 1
		}
	}
	return table
}()
