package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"docgen/internal/diag"
)

// Entry is a file or folder that Walk meets.
type Entry struct {
	Path string
	Rel  string // slash-separated, below the walked folder
	Dir  bool
}

// Walk returns the files below dir that keep accepts, entering only the folders that it accepts.
// Dot files, dot folders and node_modules are passed over. Symbolic links are followed, except
// those that leave the project, which are reported, and those to folders that are walked anyway.
func (p *Project) Walk(dir string, keep func(Entry) bool) ([]Entry, diag.List) {
	w := walker{p: p, keep: keep}
	resolved, err := p.confine(dir)
	if err != nil {
		w.report(dir, diag.Error, err)
		return nil, w.findings
	}
	w.entered = []string{resolved}
	w.root = len(strings.TrimSuffix(dir, string(filepath.Separator))) + 1
	w.folder(dir)
	return w.files, w.findings
}

type walker struct {
	p        *Project
	keep     func(Entry) bool
	root     int      // length of the walked folder's path, with its separator
	entered  []string // the walked folder and the targets of links, resolved
	files    []Entry
	findings diag.List
}

func (w *walker) folder(dir string) {
	children, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.report(dir, diag.Error, err)
	}
	for _, child := range children {
		name := child.Name()
		if name[0] == '.' || name == "node_modules" {
			continue
		}
		path := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + name
		entry := Entry{Path: path, Rel: filepath.ToSlash(path[w.root:]), Dir: child.IsDir()}
		if child.Type()&fs.ModeSymlink != 0 {
			w.link(entry)
		} else if (entry.Dir || child.Type().IsRegular()) && w.keep(entry) {
			w.take(entry)
		}
	}
}

func (w *walker) take(entry Entry) {
	if entry.Dir {
		w.folder(entry.Path)
	} else {
		w.files = append(w.files, entry)
	}
}

func (w *walker) link(entry Entry) {
	info, err := os.Stat(entry.Path)
	entry.Dir = err == nil && info.IsDir()
	if !w.keep(entry) {
		return
	}
	var target string
	if err == nil {
		target, err = w.p.confine(entry.Path)
	}
	switch {
	case err != nil:
		w.report(entry.Path, diag.Warning, err)
	case entry.Dir:
		for _, dir := range w.entered {
			if Within(dir, target) || Within(target, dir) {
				return
			}
		}
		w.entered = append(w.entered, target)
		w.take(entry)
	case info.Mode().IsRegular():
		w.take(entry)
	}
}

func (w *walker) report(path string, severity diag.Severity, err error) {
	finding := diag.Finding{Pos: w.p.Pos(path, 0), Severity: severity}
	if errors.Is(err, ErrOutside) {
		finding.Text, finding.Fix = "not read: it leads outside the project", "move it into the project"
	} else {
		finding.Text = "cannot be read: " + errors.Unwrap(w.p.pathError(path, err)).Error()
	}
	w.findings = append(w.findings, finding)
}
