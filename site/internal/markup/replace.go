package markup

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"
	"slices"
	"sync"

	"docgen/site/internal/source"
)

// Pattern returns a regular expression that is compiled on first use, to keep start-up quick.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Match is one match of a regular expression in a text.
type Match struct {
	Start, End int
	text       []byte
	groups     []int
}

// Group returns the text of a numbered group, or "" if it took no part in the match.
func (m Match) Group(n int) string {
	if m.groups[2*n] < 0 {
		return ""
	}
	return string(m.text[m.groups[2*n]:m.groups[2*n+1]])
}

// Matches yields the matches of pattern in text.
func Matches(text *source.Text, pattern *regexp.Regexp) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for _, groups := range pattern.FindAllSubmatchIndex(text.Bytes, -1) {
			if !yield(Match{groups[0], groups[1], text.Bytes, groups}) {
				return
			}
		}
	}
}

// Replace calls write for each match of pattern, to write what takes its place. If write returns
// false, the match stays. Every match holds the string hint, so that most pages need no search.
func Replace(text *source.Text, hint string, pattern func() *regexp.Regexp, write func(*source.Builder, Match) bool) *source.Text {
	if !bytes.Contains(text.Bytes, []byte(hint)) {
		return text
	}
	out := text.Edit()
	for m := range Matches(text, pattern()) {
		out.Keep(m.Start)
		if write(&out.Builder, m) {
			out.Cut(m.Start, m.End)
		}
	}
	return out.Text()
}

// ReplaceProse is Replace for the matches that do not start in code.
func ReplaceProse(text *source.Text, hint string, pattern func() *regexp.Regexp, replacement func(Match) string) *source.Text {
	code := source.LazyCode(text.Bytes)
	return Replace(text, hint, pattern, func(out *source.Builder, m Match) bool {
		if code().Contains(m.Start) {
			return false
		}
		out.WriteString(replacement(m))
		return true
	})
}

// A splice puts text in the place of a range, which may be empty.
type splice struct {
	start, end int
	text       string
}

func apply(text *source.Text, edits []splice) *source.Text {
	slices.SortStableFunc(edits, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	out := text.Edit()
	for _, e := range edits {
		out.Replace(e.start, e.end, e.text)
	}
	return out.Text()
}
