package scripted

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MatchesGlobs reports whether a file is matched by one of the patterns and by none that starts
// with "!". With orFolder, a pattern may match one of its folders instead.
func MatchesGlobs(globs []string, rel string, orFolder bool) bool {
	matched := false
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(glob, "!")
		if negated && strings.HasPrefix(glob, "(") {
			glob, negated = "!"+glob, false
		}
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		if matchesGlob(glob, rel) || orFolder && matchesGlob(glob+"/**", rel) {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

// matchesGlob adds to the usual patterns the groups "(a|b)", "@(a|b)", "+(a|b)", "?(a|b)" and "!(a|b)",
// and a leading "**" that reaches into folders even without a slash.
func matchesGlob(glob, rel string) bool {
	before, rest, _ := strings.Cut(glob, "(")
	choices, after, isGroup := strings.Cut(rest, ")")
	choices = strings.ReplaceAll(choices, "|", ",")
	switch mark := before[max(len(before)-1, 0):]; {
	case !isGroup || !strings.Contains(choices, ",") && !strings.ContainsAny(mark, "@+?!"):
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
