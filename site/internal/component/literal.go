package component

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/util"

	"docgen/site/internal/markup"
)

var (
	// blockOpener matches the start of a line that is a heading, quote, list item, rule or underline.
	blockOpener = markup.Pattern(`^(?:(?:#{1,6}|[+*]|\d{1,9}[.)])(?:\s|$)|>|(?:-+|=+)(?:\s|$)|[-:|][-:| ]+\s*$)`)
	entity      = markup.Pattern(`^&#?\w{1,32};`)
)

// escape returns markdown that shows plain text as it is, if it is written next. It leaves alone
// what cannot be markup. The cleaner, which sees the whole block, drops further backslashes.
func (w *writer) escape(text string) string {
	var b strings.Builder
	piped := w.inRow() && w.piped
	opens := w.startsBlock() || strings.Contains(strings.TrimSpace(text), "\n")
	inURL := w.inURL()
	for line := range strings.Lines(text) {
		if b.Len() > 0 {
			line = strings.TrimLeft(line, " \t") // indentation could make code
		}
		content, opener := strings.TrimLeft(line, " \t"), -1
		if opens && blockOpener().MatchString(content) {
			opener = len(line) - len(strings.TrimLeft(content, "0123456789"))
		}
		for i, c := range []byte(line) {
			inURL = inURL && !util.IsSpace(c) || strings.HasSuffix(line[:i+1], "://")
			isAddress := inURL && (c == '_' || c == '~') // an autolink would keep the backslash
			if i == opener || c == '|' && piped || !isAddress && mayBeMarkup(line[:i], line[i:]) {
				b.WriteByte('\\')
			}
			b.WriteByte(c)
		}
		opens = true
	}
	return b.String()
}

// inURL reports whether what is written next continues an address.
func (w *writer) inURL() bool {
	tail := w.out.Bytes()[max(w.out.Len()-maxPrefix, 0):]
	word := tail[bytes.LastIndexAny(tail, " \t\n)>`|")+1:]
	return len(w.space) == 0 && !w.gap && bytes.Contains(word, []byte("://"))
}

// mayBeMarkup reports whether the first byte of rest could have a meaning within a line.
func mayBeMarkup(before, rest string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(rest[1:])
	switch rest[0] {
	case '`', '[', ']':
		return true
	case '*', '~':
		return last != ' ' || next != ' '
	case '_':
		return (last != ' ' || next != ' ') && (!isWordRune(last) || !isWordRune(next))
	case '\\':
		return len(rest) == 1 || next == '\n' || util.IsPunct(rest[1])
	case '<':
		return len(rest) == 1 || isLetter(rest[1]) || strings.ContainsRune("/!?", next)
	case '&':
		return entity().MatchString(rest)
	case '{':
		return next == '#'
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
