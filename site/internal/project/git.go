package project

import (
	"os"
	"path/filepath"
	"slices"
)

// GitIgnore tells which files below a folder git would ignore. It is not safe for concurrent use.
type GitIgnore struct {
	p       *Project
	folders map[string]ignoreState
}

type ignoreState struct {
	ignored bool
	rules   []ignoreFile // outermost first
}

type ignoreFile struct {
	dir      string
	patterns Patterns
}

// GitIgnore reads the rules for dir. If dir itself is ignored, as generated docs often are, it was
// asked for all the same, and only the rules inside it count.
func (p *Project) GitIgnore(dir string) *GitIgnore {
	g := &GitIgnore{p: p, folders: map[string]ignoreState{}}
	if p.workTree != "" && Within(p.workTree, dir) {
		local, _ := os.ReadFile(filepath.Join(p.workTree, ".git", "info", "exclude")) // optional
		g.start(p.workTree, []ignoreFile{{p.workTree, ParsePatterns(string(local))}})
		if !g.folder(dir).ignored {
			return g
		}
	}
	g.start(dir, nil)
	return g
}

func (g *GitIgnore) start(dir string, outer []ignoreFile) {
	g.folders[dir] = ignoreState{rules: g.withRulesOf(dir, outer)}
}

// Ignores reports whether the file at path, which is below the folder, is ignored.
func (g *GitIgnore) Ignores(path string) bool {
	return g.folder(filepath.Dir(path)).ignores(path, false)
}

func (g *GitIgnore) folder(dir string) ignoreState {
	state, ok := g.folders[dir]
	if !ok && filepath.Dir(dir) != dir {
		outer := g.folder(filepath.Dir(dir))
		if state.ignored = outer.ignores(dir, true); !state.ignored {
			state.rules = g.withRulesOf(dir, outer.rules)
		}
		g.folders[dir] = state
	}
	return state
}

func (g *GitIgnore) withRulesOf(dir string, outer []ignoreFile) []ignoreFile {
	path := filepath.Join(dir, ".gitignore")
	g.p.noteInput(path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return outer
	}
	data, _ := readFile(path, nil) // as git does, go on without a file that cannot be read
	return append(slices.Clip(outer), ignoreFile{dir, ParsePatterns(string(decode(data)))})
}

func (s ignoreState) ignores(path string, isDir bool) bool {
	if s.ignored {
		return true
	}
	for _, file := range slices.Backward(s.rules) {
		if matched, decided := file.patterns.decide(Below(file.dir, path), isDir); decided {
			return matched
		}
	}
	return false
}
