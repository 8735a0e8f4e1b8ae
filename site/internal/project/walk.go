package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
	w.folder(dir, listingOf(dir))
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

// listing is the contents of a folder, read once by whoever asks first.
type listing func() ([]fs.DirEntry, error)

func listingOf(dir string) listing {
	return sync.OnceValues(func() ([]fs.DirEntry, error) { return os.ReadDir(dir) })
}

func (w *walker) folder(dir string, list listing) {
	children, err := list()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.report(dir, diag.Error, err)
	}
	steps, below := w.plan(dir, children)
	if len(below) > 1 {
		go func() { // a second core, or a second wait for the disk, works from the other end
			for _, list := range slices.Backward(below) {
				_, _ = list()
			}
		}()
	}
	for _, s := range steps {
		switch {
		case s.isLink:
			w.link(s.Entry)
		case s.Dir:
			w.folder(s.Path, s.list)
		default:
			w.files = append(w.files, s.Entry)
		}
	}
}

// step is a child of a folder that is kept, or a link that may be.
type step struct {
	Entry
	isLink bool
	list   listing // of a folder
}

func (w *walker) plan(dir string, children []fs.DirEntry) (steps []step, below []listing) {
	steps = make([]step, 0, len(children))
	for _, child := range children {
		name := child.Name()
		if name[0] == '.' || name == "node_modules" {
			continue
		}
		path := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + name
		s := step{Entry: Entry{Path: path, Rel: filepath.ToSlash(path[w.root:]), Dir: child.IsDir()}, isLink: child.Type()&fs.ModeSymlink != 0}
		if !s.isLink && (!s.Dir && !child.Type().IsRegular() || !w.keep(s.Entry)) {
			continue
		}
		if s.Dir {
			s.list = listingOf(path)
			below = append(below, s.list)
		}
		steps = append(steps, s)
	}
	return steps, below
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
		w.folder(entry.Path, listingOf(entry.Path))
	case info.Mode().IsRegular():
		w.files = append(w.files, entry)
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
