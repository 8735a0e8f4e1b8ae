package scripted

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestGlobs(t *testing.T) {
	for _, c := range []struct{ globs, matched, unmatched string }{
		{"team", "team/a.md team/b/c.md", "teamwork.md a/team/b.md"},
		{"./drafts/ *.todo.md", "drafts/a.md a.todo.md", "b/a.todo.md"},
		{"**.wip.md", "a.wip.md b/a.wip.md", "a.md"},
		{"**/(README|TODO).md", "README.md a/TODO.md", "a/README2.md"},
		{"@(a|b)/x?(-old).md", "a/x.md b/x-old.md", "c/x.md"},
		{"a/b@(c|d).md a/e!(f).md", "a/bc.md a/eg.md", "a/b.md a/ef.md"},
		{"!(public)/**", "team/a.md", "public/a.md"},
		{"(old)/*.md", "(old)/a.md", "old/a.md"},
		{"**/*.md !keep/**", "a/b.md", "keep/b.md"},
	} {
		for want, files := range map[bool]string{true: c.matched, false: c.unmatched} {
			for file := range strings.FieldsSeq(files) {
				if NewGlobs(strings.Fields(c.globs)).Match(file, true) != want {
					t.Errorf("%s on %s: want %v", c.globs, file, want)
				}
			}
		}
	}
}

func TestGlobsSkipNoPatternThatMatches(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	some := func(most int, parts string) string {
		var text strings.Builder
		choices := strings.Fields(parts)
		for range 1 + r.IntN(most) {
			text.WriteString(choices[r.IntN(len(choices))])
		}
		return text.String()
	}
	for range 20_000 {
		glob := some(1, "a é * @ +") + some(5, `a b A é / * ** ? [ab] [!a] {a,b} {,/b} \* (a|b) (a) ! @ + .`) + some(1, "a b * (a|b)")
		globs := NewGlobs([]string{glob})
		for range 10 {
			if rel := some(5, "a a b b A é / . ! @ + *"); globs.Match(rel, false) != matchesGlob(glob, rel) {
				t.Fatalf("%q matches %q only by itself, or only in a list", glob, rel)
			}
		}
	}
}
