package component

import (
	"bytes"
	"strings"
)

// scriptEnd returns the offset of the closer that ends the JavaScript at at, or -1.
// A newline as the closer stands for a blank line or the end of the text.
func (s *scanner) scriptEnd(at int, closer byte) int {
	open := []byte{closer}
	for i := at; i < len(s.text); i++ {
		c, rest, wanted := s.text[i], s.text[i+1:], open[len(open)-1]
		switch {
		case c == '\\':
			i++
		case c == wanted && (c != '\n' || isBlank(lineAt(rest, 0))):
			if open = open[:len(open)-1]; len(open) == 0 {
				return i
			}
		case wanted == '`':
			if c == '$' && bytes.HasPrefix(rest, []byte("{")) {
				open, i = append(open, '}'), i+1
			}
		case c == '`':
			open = append(open, '`')
		case c == '{':
			open = append(open, '}')
		case closer == '\n' && (c == '(' || c == '['):
			open = append(open, ")]"[strings.IndexByte("([", c)])
		default:
			i += s.passOver(i)
		}
	}
	if len(open) == 1 && closer == '\n' {
		return len(s.text)
	}
	s.budget -= len(s.text) - at
	return -1
}

// passOver returns how many bytes follow that at offset at in the string or comment that it may open.
// It is lenient, since the text of JSX holds apostrophes and addresses.
func (s *scanner) passOver(at int) int {
	before, c, rest := s.text[max(at-1, 0)], s.text[at], s.text[at+1:]
	switch {
	case (c == '"' || c == '\'') && !isLetter(before):
		i := 0
		for ; i < len(rest) && rest[i] != '\n'; i++ {
			if rest[i] == c {
				return i + 1
			}
			if rest[i] == '\\' {
				i++
			}
		}
		s.budget -= i
	case c == '/' && bytes.HasPrefix(rest, []byte("*")):
		if end := s.find(rest[1:], "*/"); end >= 0 {
			return end + len("**/")
		}
	case c == '/' && bytes.HasPrefix(rest, []byte("/")) && before != ':':
		return len(lineAt(rest, 0))
	}
	return 0
}
