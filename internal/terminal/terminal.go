// Package terminal keeps text from users' files from acting as commands to a terminal.
package terminal

import (
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// controlPictures is where Unicode keeps a visible sign for each ASCII control character.
const controlPictures = '␀'

// NewWriter passes text on to w with every control character but tab and newline made visible.
// It is not safe for concurrent use.
func NewWriter(w io.Writer) io.Writer {
	return transform.NewWriter(w, runes.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return visible(r)
	}))
}

// Line makes s fit to print as one line, or as one cell of a table.
func Line(s string) string {
	return strings.Map(visible, s)
}

func visible(r rune) rune {
	switch {
	case r < ' ':
		return controlPictures + r
	case unicode.IsControl(r):
		return unicode.ReplacementChar
	}
	return r
}
