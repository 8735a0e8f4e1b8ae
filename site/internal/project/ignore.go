package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"docgen/site/internal/prefix"
)

// Patterns is a list of patterns as in a .gitignore file: one without a slash matches at any depth,
// a final slash matches only folders, "!" makes an exception, and the last match decides.
// A nil list matches nothing.
type Patterns struct{ index prefix.Index[*pattern] }

type pattern struct {
	line, glob        string
	exception, folder bool
	anchored          bool
}

// ParsePatterns reads patterns, one to a line, and skips blank lines and comments. It returns nil
// if there are none.
func ParsePatterns(lines string) *Patterns {
	var patterns *Patterns
	for line := range strings.Lines(lines) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		p := &pattern{line: line}
		line, p.exception = strings.CutPrefix(line, "!")
		line, p.folder = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		p.glob = strings.TrimPrefix(strings.TrimPrefix(line, "./"), "/")
		if strings.HasSuffix(p.glob, "/**") {
			p.glob += "/*" // what is inside, not the folder itself
		}
		if patterns == nil {
			patterns = &Patterns{}
		}
		patterns.index.Add(prefix.OfGlob(p.glob), p)
	}
	return patterns
}

// last returns the last pattern that matches the slash-separated path rel itself, or nil.
func (ps *Patterns) last(rel string, isDir bool) *pattern {
	if ps == nil {
		return nil
	}
	name := path.Base(rel)
	for _, p := range slices.Backward(ps.index.Find(rel, name)) {
		subject := rel
		if !p.anchored {
			subject = name
		}
		if (isDir || !p.folder) && doublestar.MatchUnvalidated(p.glob, subject) {
			return p
		}
	}
	return nil
}

// Match reports whether the file rel matches or, if no pattern names it, the nearest folder above it
// that one does name.
func (ps *Patterns) Match(rel string) bool { return ps.MatchedBy(rel) != "" }

// MatchedBy returns the line by which the file rel matches, or "" if it does not.
func (ps *Patterns) MatchedBy(rel string) string {
	for isDir := false; ps != nil && rel != "." && rel != "/"; rel, isDir = path.Dir(rel), true {
		if p := ps.last(rel, isDir); p != nil && p.exception {
			break
		} else if p != nil {
			return p.line
		}
	}
	return ""
}
