// Package project reads a documentation project's files, and nothing outside it.
//
// The project is the enclosing git work tree, or else the folder of the site's config and the
// source folders that it names. Paths are absolute and in the system's own form.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"docgen/internal/diag"
	"docgen/site/internal/source"
)

// ErrOutside means that a path, or a symbolic link on the way to it, leaves the project.
var ErrOutside = errors.New("outside the project")

// Project gives access to the files within its bounds. It is safe for concurrent use.
type Project struct {
	workDir  string
	workTree string
	lists    sync.Map // folder -> []string

	mu     sync.Mutex
	bounds []string        // with links resolved
	inputs map[string]bool // every path that was asked for by name
}

// New returns the project around dir, which is the folder of a config or of plain pages.
func New(dir string) *Project {
	p := &Project{workTree: WorkTree(dir), inputs: map[string]bool{}}
	if wd, err := os.Getwd(); err == nil {
		p.workDir = Resolve(wd)
	}
	p.bounds = []string{Resolve(dir)}
	if p.workTree != "" {
		p.bounds = append(p.bounds, Resolve(p.workTree))
	}
	return p
}

// WorkTree returns the top of the git work tree that holds dir, or "".
func WorkTree(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Resolve follows the symbolic links in path, as far as it exists.
func Resolve(path string) string {
	// One call finds that a path is missing; EvalSymlinks takes one for each folder on the way.
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Resolve(parent), filepath.Base(path))
}

// Join returns the path that a file in dir means by name, which may be absolute.
func Join(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// Within reports whether path is dir or lies below it. Both are clean.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

// Below returns the slash-separated path from dir to path, which is within it.
func Below(dir, path string) string {
	return strings.TrimPrefix(filepath.ToSlash(path[len(dir):]), "/")
}

// Allow adds a source folder that the config names. It cannot widen a git work tree, and a folder
// that is a symbolic link does not bring its target in.
func (p *Project) Allow(dir string) {
	if p.workTree == "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.bounds = append(p.bounds, filepath.Clean(dir))
		p.lists.Clear() // it may have been out of bounds
	}
}

// confine returns path with its links resolved, if that is within the project.
func (p *Project) confine(path string) (string, error) {
	resolved := Resolve(filepath.Clean(path))
	p.mu.Lock()
	defer p.mu.Unlock()
	inGit := strings.Contains(filepath.ToSlash(resolved), "/.git/")
	if inGit || !slices.ContainsFunc(p.bounds, func(dir string) bool { return Within(dir, resolved) }) {
		return "", ErrOutside
	}
	p.inputs[path] = true
	return resolved, nil
}

func (p *Project) noteInput(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inputs[path] = true
}

// Inputs returns every path that was asked for by name so far, whether or not it exists.
func (p *Project) Inputs() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.inputs))
}

// Read returns a file's text as UTF-8 with LF line ends. The error names the file; it matches
// fs.ErrNotExist or ErrOutside, or is a diag.List if the file is too large or not text.
func (p *Project) Read(path string) (*source.Text, error) {
	resolved, err := p.confine(path)
	if err != nil {
		return nil, p.pathError(path, err)
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return nil, p.pathError(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, p.pathError(path, errors.New("not a regular file"))
	}
	return p.ReadFound(filepath.Clean(path))
}

func (p *Project) pathError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", p.Name(path), err)
}

func (p *Project) stat(path string) (fs.FileInfo, error) {
	resolved, err := p.confine(path)
	if err != nil {
		return nil, err
	}
	return os.Stat(resolved)
}

// Exists reports whether path is a file or folder in the project. It is quick when there is none.
func (p *Project) Exists(path string) bool {
	if _, err := os.Lstat(path); err != nil {
		return false
	}
	_, err := p.stat(path)
	return err == nil
}

// WorkTree returns the top of the project's git work tree, or "".
func (p *Project) WorkTree() string { return p.workTree }

// IsFile reports whether path is a file in the project.
func (p *Project) IsFile(path string) bool {
	info, err := p.stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsDir reports whether path is a folder in the project.
func (p *Project) IsDir(path string) bool {
	info, err := p.stat(path)
	return err == nil && info.IsDir()
}

// Find returns the path of the first of the named files that dir holds, or "".
func (p *Project) Find(dir string, names ...string) string {
	for _, name := range names {
		if path := filepath.Join(dir, name); p.IsFile(path) {
			return path
		}
	}
	return ""
}

// List returns the sorted names in a folder, and nothing if it cannot be read. Callers share the list.
func (p *Project) List(dir string) []string {
	names, known := p.lists.Load(dir)
	if !known {
		names, _ = p.lists.LoadOrStore(dir, p.readNames(dir))
	}
	return names.([]string)
}

func (p *Project) readNames(dir string) []string {
	resolved, err := p.confine(dir)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(resolved)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// Name returns path as the user would open it from the working directory.
func (p *Project) Name(path string) string {
	if p.workDir != "" && len(path) > len(p.workDir) && Within(p.workDir, path) {
		return strings.TrimLeft(path[len(p.workDir):], string(filepath.Separator))
	}
	return path
}

// Pos returns a place in a file; line 0 is the file as a whole.
func (p *Project) Pos(path string, line int) diag.Pos {
	return diag.Pos{File: p.Name(path), Line: line}
}

// Error returns a finding that stops the build, as a diag.List.
func (p *Project) Error(path string, line int, text, fix string) error {
	return diag.List{{Pos: p.Pos(path, line), Severity: diag.Error, Text: text, Fix: fix}}
}
