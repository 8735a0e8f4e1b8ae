package doctools

import (
	"strings"
	"unicode/utf8"
)

// Loading the tokenizer would take ten times as long as starting the server, so budgets are kept by
// a pessimistic count, in thirds of a token.
const thirds = 3

// cost bounds the o200k tokens that a character of any text adds to a JSON string. A token holds at
// least a byte, and pairs of lowercase letters are tokens, so that three of them need two at most.
func cost(r rune) int {
	switch {
	case 'a' <= r && r <= 'z':
		return 2
	case r < ' ' || strings.ContainsRune("\"\\\u2028\u2029", r):
		return len(`\u0000`) * thirds
	default:
		return utf8.RuneLen(r) * thirds
	}
}

// shorten cuts text to a number of tokens, and marks the cut with one more.
func shorten(text string, tokens int) string {
	left := tokens * thirds
	for i, r := range text {
		if left -= cost(r); left < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// list names as many of the values, each whole, as fit in a number of tokens, and marks any rest.
func list(values []string, tokens int) string {
	var named []string
	left := tokens * thirds
	for _, value := range values {
		price := thirds // the comma; the space after it joins the next word
		for _, r := range value {
			price += cost(r)
		}
		if price <= left {
			named = append(named, value)
			left -= price
		}
	}
	if len(named) < len(values) {
		named = append(named, "…")
	}
	return strings.Join(named, ", ")
}
