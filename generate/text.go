package generate

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/util"

	"docgen/site"
)

// The most characters kept of one piece of text, so that no line can fill a list by itself.
const (
	maxLabel       = 200
	maxDescription = 500
	maxSummary     = 2000
)

// preamble is the top of a list or of the dump: the title, the summary and free notes.
func preamble(info site.Info, notes string) string {
	summary := cmp.Or(info.Summary, "Documentation as markdown, for agents to read.")
	text := "# " + label(siteTitle(info)) + "\n\n> " + escapeText(clip(summary, maxSummary)) + "\n\n"
	if notes = strings.TrimSpace(notes); notes != "" {
		text += notes + "\n\n"
	}
	return text
}

func siteTitle(info site.Info) string {
	return strings.TrimSpace(cmp.Or(info.Name, "Documentation") + " " + info.Version)
}

func label(s string) string {
	return escapeText(clip(s, maxLabel))
}

// clip makes s one line of at most limit characters.
func clip(s string, limit int) string {
	if strings.ContainsFunc(s, unicode.IsControl) {
		s = strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || unicode.IsControl(r) }), " ")
	}
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-1]) + "…"
}

// escapeText makes a line of plain text read as itself in markdown, with as few backslashes as that takes.
func escapeText(s string) string {
	var escaped []byte
	plain := 0
	for i := range len(s) {
		if c := s[i]; util.IsPunct(c) {
			if before, _ := utf8.DecodeLastRuneInString(cmp.Or(s[:i], " ")); isMarkup(before, rune(c), s[i+1:]) {
				escaped, plain = append(append(escaped, s[plain:i]...), '\\'), i
			}
		}
	}
	return string(escaped) + s[plain:]
}

// isMarkup reports whether r, between a character and the rest of the line, could be read as markup.
func isMarkup(before, r rune, rest string) bool {
	after := ' '
	if rest != "" {
		after, _ = utf8.DecodeRuneInString(rest)
	}
	switch r {
	case '[', ']', '`':
		return true
	case '\\':
		return !isWordPart(after)
	case '*', '~', '<':
		return after != ' ' || before != ' '
	case '_':
		return !isWordPart(before) || !isWordPart(after)
	case '#':
		return before == ' ' && !isWordPart(after)
	case '&':
		end := strings.IndexFunc(rest, func(r rune) bool { return r != '#' && !isWordPart(r) })
		return end > 0 && rest[end] == ';'
	}
	return false
}

func isWordPart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// length counts characters as the strictest checkers do: in UTF-16 units.
func length(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}
