package project

import (
	"bytes"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/index"
	"golang.org/x/text/unicode/norm"

	"os"
	"path/filepath"
	"slices"
)

// GitIgnore tells which files below a folder git would ignore. It is not safe for concurrent use.
type GitIgnore struct {
	p       *Project
	folders map[string]ignoreState
	tracked func() map[string]bool
}

type ignoreState struct {
	ignored bool
	rules   []ignoreFile // outermost first
}

type ignoreFile struct {
	dir      string
	patterns *Patterns
}

// GitIgnore reads the rules for dir. If dir itself is ignored, as generated docs often are, it was
// asked for all the same, and only the rules inside it count.
func (p *Project) GitIgnore(dir string) *GitIgnore {
	g := &GitIgnore{p: p, folders: map[string]ignoreState{}, tracked: sync.OnceValue(p.trackedFiles)}
	if p.workTree != "" && Within(p.workTree, dir) {
		g.start(p.workTree, g.withRules(nil, p.workTree, filepath.Join(p.commonGitDir(), "info", "exclude")))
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

// Ignores reports whether the file at path, which is below the folder, is ignored. A file that git
// tracks never is.
func (g *GitIgnore) Ignores(path string) bool {
	return g.folder(filepath.Dir(path)).ignores(path, false) && !g.tracked()[norm.NFC.String(path)]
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
	return g.withRules(outer, dir, filepath.Join(dir, ".gitignore"))
}

// withRules adds the patterns of a file, which count from dir. To git, braces are only characters.
func (g *GitIgnore) withRules(outer []ignoreFile, dir, file string) []ignoreFile {
	data := g.p.readGitFile(file)
	if data == nil {
		return outer
	}
	lines := strings.NewReplacer(`\{`, `\{`, "{", `\{`, `\}`, `\}`, "}", `\}`).Replace(string(decode(data)))
	return append(slices.Clip(outer), ignoreFile{dir, ParsePatterns(lines)})
}

func (s ignoreState) ignores(path string, isDir bool) bool {
	if s.ignored {
		return true
	}
	for _, file := range slices.Backward(s.rules) {
		if p := file.patterns.last(Below(file.dir, path), isDir); p != nil {
			return !p.exception
		}
	}
	return false
}

// trackedFiles returns the paths in git's index. It does not ask git, which may be absent and which
// runs programs that a repository's config names.
func (p *Project) trackedFiles() map[string]bool {
	if p.workTree == "" {
		return nil
	}
	// After a fault, such as an unknown extension, the entries so far stand. Any others stay ignored.
	var idx index.Index
	_ = index.NewDecoder(bytes.NewReader(p.readGitFile(filepath.Join(p.gitDir(), "index")))).Decode(&idx)
	tracked := make(map[string]bool, len(idx.Entries))
	for _, entry := range idx.Entries {
		tracked[norm.NFC.String(filepath.Join(p.workTree, entry.Name))] = true
	}
	return tracked
}

// gitDir returns the work tree's own git folder. In a submodule or a linked work tree, a file names it.
func (p *Project) gitDir() string {
	dir := filepath.Join(p.workTree, ".git")
	if name, ok := bytes.CutPrefix(p.readGitFile(dir), []byte("gitdir:")); ok {
		return Join(p.workTree, string(bytes.TrimSpace(name)))
	}
	return dir
}

// commonGitDir returns the git folder that the work trees of a repository share.
func (p *Project) commonGitDir() string {
	own := p.gitDir()
	return Join(own, string(bytes.TrimSpace(p.readGitFile(filepath.Join(own, "commondir")))))
}

// readGitFile returns nil for a file that cannot be read: git goes on without it too.
func (p *Project) readGitFile(path string) []byte {
	p.noteInput(path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := readFile(path, nil)
	return data
}
