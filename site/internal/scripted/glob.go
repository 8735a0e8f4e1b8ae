package scripted

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"docgen/site/internal/prefix"
)

// Globs is a list of patterns, in which one that starts with "!" makes an exception.
type Globs struct{ index prefix.Index[globRule] }

type globRule struct {
	glob    string
	negated bool
}

// NewGlobs reads a list of patterns.
func NewGlobs(globs []string) *Globs {
	g := &Globs{}
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(glob, "!")
		if negated && strings.HasPrefix(glob, "(") {
			glob, negated = "!"+glob, false
		}
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		beforeGroups, _, _ := strings.Cut(glob, "(")
		g.index.Add(prefix.OfGlob(strings.TrimRight(beforeGroups, groupMarks)), globRule{glob, negated})
	}
	return g
}

// Match reports whether a file is matched by one of the patterns and by no exception. With orFolder,
// a pattern may match one of its folders instead.
func (g *Globs) Match(rel string, orFolder bool) bool {
	matched := false
	for _, rule := range g.index.Find(rel) {
		if matchesGlob(rule.glob, rel) || orFolder && matchesGlob(rule.glob+"/**", rel) {
			if rule.negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

// groupMarks can stand before the bracket of a group.
const groupMarks = "@+?!"

// matchesGlob adds to the usual patterns the groups "(a|b)", "@(a|b)", "+(a|b)", "?(a|b)" and "!(a|b)",
// and a leading "**" that reaches into folders even without a slash.
func matchesGlob(glob, rel string) bool {
	before, rest, _ := strings.Cut(glob, "(")
	choices, after, isGroup := strings.Cut(rest, ")")
	choices = strings.ReplaceAll(choices, "|", ",")
	switch mark := before[max(len(before)-1, 0):]; {
	case !isGroup || !strings.Contains(choices, ",") && !strings.ContainsAny(mark, groupMarks):
		if strings.HasPrefix(glob, "**.") {
			glob = "**/" + glob[1:]
		}
		return doublestar.MatchUnvalidated(glob, rel)
	case mark == "!":
		before = before[:len(before)-1]
		return doublestar.MatchUnvalidated(before+"*"+after, rel) && !doublestar.MatchUnvalidated(before+"{"+choices+"}"+after, rel)
	case mark == "?":
		choices += ","
	}
	return matchesGlob(strings.TrimRight(before, "@+?")+"{"+choices+"}"+after, rel)
}
