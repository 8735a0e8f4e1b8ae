package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"docgen/generate"
	"docgen/internal/diag"
	"docgen/internal/index"
)

// publish makes the folder hold this build's files, or else leaves it as it was.
func (f *folder) publish(ctx context.Context, r *Report) error {
	if err := f.checkWayIsClear(); err != nil {
		return err
	}
	stale, warnings := f.staleFiles()
	// From here on an interrupt is not heeded: finishing is as quick as going back.
	if err := ctx.Err(); err != nil {
		return err
	}
	t := transaction{folder: f}
	if err := t.apply(stale); err != nil {
		return errors.Join(err, t.rollBack())
	}
	if len(t.undo) > 0 {
		syncFolder(f.dir)
	}

	r.Warnings, r.Removed = append(warnings, r.Warnings...), len(stale)
	r.Written, r.Unchanged = f.written, f.unchanged
	return nil
}

func (f *folder) checkWayIsClear() error {
	var obstacles diag.List
	err := f.eachMove(".", func(name string, found fs.FileInfo) error {
		if found == nil {
			return nil
		}
		if why := f.obstacle(name, found); why != "" {
			obstacles = append(obstacles, diag.Finding{
				Pos: diag.Pos{File: f.path(name)}, Severity: diag.Error, Text: why, Fix: "move it away, or choose another --out",
			})
		}
		return nil
	})
	if err == nil && len(obstacles) > 0 {
		return obstacles.Sorted()
	}
	return err
}

// eachMove visits the fewest renames that put the staged files below dir in place: a folder that
// is new moves whole. Found is what lies at the name now, or nil.
func (f *folder) eachMove(dir string, visit func(name string, found fs.FileInfo) error) error {
	entries, err := os.ReadDir(f.path(newDir, dir))
	if err != nil {
		return err
	}
	// What leads to pages goes last, so that a reader meanwhile finds whatever it names.
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return turn(a) - turn(b) })
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		found, err := os.Lstat(f.path(name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = visit(name, nil)
		case err != nil:
		case found.IsDir() && entry.IsDir():
			err = f.eachMove(name, visit)
		default:
			err = visit(name, found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func turn(entry fs.DirEntry) int {
	return slices.Index([]string{generate.NestedFolder, generate.DumpName, generate.ListName, index.FileName}, entry.Name())
}

// transaction changes the output folder one rename at a time, and can take each back.
type transaction struct {
	*folder
	undo []rename
}

type rename struct{ from, to string }

func (t *transaction) apply(stale []string) error {
	for _, name := range stale {
		if err := t.retire(name); err != nil {
			return t.writeError(name, err)
		}
	}
	return t.eachMove(".", func(name string, found fs.FileInfo) error {
		return t.writeError(name, t.install(name, found))
	})
}

// retire moves a file out of the folder.
func (t *transaction) retire(name string) error {
	if err := t.disk.MkdirAll(filepath.Dir(t.path(oldDir, name))); err != nil {
		return err
	}
	return t.move(t.path(name), t.path(oldDir, name))
}

func (t *transaction) install(name string, found fs.FileInfo) error {
	staged, target, backup := t.path(newDir, name), t.path(name), t.path(oldDir, name)
	if found == nil {
		return t.move(staged, target)
	}
	if err := t.disk.MkdirAll(filepath.Dir(backup)); err != nil {
		return err
	}
	// The old file gets a second name, so that its own never lapses.
	if err := t.disk.Link(target, backup); err != nil {
		if err := t.copy(target, backup); err != nil {
			return err
		}
	}
	if err := t.disk.Rename(staged, target); err != nil {
		return err
	}
	t.undo = append(t.undo, rename{backup, target})
	return nil
}

// copy stands in for a hard link on file systems that have none.
func (t *transaction) copy(from, to string) error {
	source, err := open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := t.disk.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close())
}

func (t *transaction) move(from, to string) error {
	err := t.disk.Rename(from, to)
	if err == nil {
		t.undo = append(t.undo, rename{to, from})
	}
	return err
}

func (t *transaction) rollBack() error {
	var first error
	for _, r := range slices.Backward(t.undo) {
		first = cmp.Or(first, t.disk.Rename(r.from, r.to))
	}
	if first != nil {
		return fmt.Errorf("%s now holds both old and new files; build again: %w", t.dir, first)
	}
	return nil
}
