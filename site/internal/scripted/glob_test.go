package scripted

import (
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
