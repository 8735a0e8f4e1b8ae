package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Patterns is a list of patterns as in a .gitignore file: one without a slash matches at any depth,
// a final slash matches only folders, "!" makes an exception, and the last match decides.
type Patterns []pattern

type pattern struct {
	glob              string
	exception, folder bool
	anchored          bool
}

// ParsePatterns reads patterns, one to a line, and skips blank lines and comments.
func ParsePatterns(lines string) Patterns {
	var patterns Patterns
	for line := range strings.Lines(lines) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		var p pattern
		line, p.exception = strings.CutPrefix(line, "!")
		line, p.folder = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		p.glob = strings.TrimPrefix(strings.TrimPrefix(line, "./"), "/")
		if strings.HasSuffix(p.glob, "/**") {
			p.glob += "/*" // what is inside, not the folder itself
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// decide says whether the slash-separated path rel itself matches, and whether any pattern has a say.
func (ps Patterns) decide(rel string, isDir bool) (matched, decided bool) {
	for _, p := range slices.Backward(ps) {
		subject := rel
		if !p.anchored {
			subject = path.Base(rel)
		}
		if (isDir || !p.folder) && doublestar.MatchUnvalidated(p.glob, subject) {
			return !p.exception, true
		}
	}
	return false, false
}

// Match reports whether the file rel matches or, if no pattern names it, the nearest folder above it
// that one does name.
func (ps Patterns) Match(rel string) bool {
	for isDir := false; len(ps) > 0 && rel != "." && rel != "/"; rel, isDir = path.Dir(rel), true {
		if matched, decided := ps.decide(rel, isDir); decided {
			return matched
		}
	}
	return false
}
