package reply

import (
	"fmt"
	"strconv"
	"strings"

	"docgen/internal/passage"
	"docgen/internal/suggest"
)

// bytesPerToken holds within about 15% for English docs and the o200k tokenizer.
const bytesPerToken = 4

func tokens(bytes int) string {
	return strconv.Itoa((bytes+bytesPerToken-1)/bytesPerToken) + " tokens"
}

const (
	mostListed   = 20
	longestQuote = 120
	trailMark    = " > "
)

// shorten keeps a title or a user's value from filling a reply.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.TrimSpace(text[:passage.BreakBefore([]byte(text), limit)]) + "…"
}

func quote(text string) string { return strconv.Quote(shorten(text, longestQuote)) }

// notAmong refuses a value and lists the allowed ones, or the nearest of them if they are many.
func notAmong(argument, value string, allowed []string) error {
	switch {
	case len(allowed) == 0:
		return fmt.Errorf("no %s %s: these docs have none, so leave it out", argument, quote(value))
	case len(allowed) <= mostListed:
		return fmt.Errorf("no %s %s; use one of: %s", argument, quote(value), strings.Join(allowed, ", "))
	}
	near := keep(allowed, func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(value)) })
	if len(near) == 0 {
		near = suggest.Nearest(value, allowed, mostListed)
	}
	if len(near) == 0 {
		near = allowed
	}
	return fmt.Errorf("no %s %s; there are %d, among them: %s", argument, quote(value), len(allowed), strings.Join(near[:min(len(near), mostListed)], ", "))
}

func pageCount(n int) string {
	if n == 1 {
		return "1 page"
	}
	return strconv.Itoa(n) + " pages"
}
