package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// The stage lies inside the output folder, because a rename cannot leave its file system.
const (
	stageDir = ".docgen-tmp"
	lockFile = stageDir + "/lock"
	newDir   = stageDir + "/new" // what will be published
	oldDir   = stageDir + "/old" // what was replaced or removed, until the build is sure to succeed
)

// folder is an output folder that this build has to itself.
type folder struct {
	disk    disk
	dir     string
	created []string // the folder and its parents, innermost first, as far as this build made them
	lock    *flock.Flock
	before  map[string]bool // the regular files that it held at the start
	built   bool            // docgen has written here before

	mu                 sync.Mutex
	current            map[string]bool // those of before that this build has too
	written, unchanged int
}

// openFolder waits for other builds, and clears away what a killed one left.
func openFolder(ctx context.Context, o Options, d disk) (*folder, error) {
	f := &folder{disk: d, dir: o.Out, before: map[string]bool{}, current: map[string]bool{}}
	if err := f.waitForLock(ctx, o.Waiting); err != nil {
		f.removeIfEmpty()
		return nil, fmt.Errorf("cannot write to %s: %w", o.Out, err)
	}
	if err := f.clearStage(); err != nil {
		f.close()
		return nil, err
	}
	f.list(".")
	f.built = o.IndexOnly || f.wasBuilt()
	return f, nil
}

// path locates a slash-separated name inside the folder.
func (f *folder) path(name ...string) string {
	return filepath.Join(f.dir, filepath.FromSlash(path.Join(name...)))
}

func (f *folder) waitForLock(ctx context.Context, waiting func()) error {
	const (
		retry     = 20 * time.Millisecond
		maxMisses = 20
	)
	for misses := 0; ; {
		locked, err := f.tryLock()
		// A build that ends takes its stage away, perhaps just as this one makes it.
		missed := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist)
		switch {
		case missed && misses < maxMisses:
			misses++
		case locked || err != nil:
			return err
		case waiting != nil:
			waiting()
			waiting = nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retry):
		}
	}
}

func (f *folder) tryLock() (bool, error) {
	if missing := missingFolders(f.dir); missing != nil {
		f.created = missing
	}
	for _, name := range []string{stageDir, lockFile} {
		if info, err := os.Lstat(f.path(name)); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return false, fmt.Errorf("%s is in the way of docgen's work files; remove it", f.path(name))
		}
	}
	if err := f.disk.MkdirAll(f.path(stageDir)); err != nil {
		return false, err
	}
	lock := flock.New(f.path(lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if locked, err := lock.TryLock(); !locked {
		return false, err
	}
	// The last holder may have removed the file between our opening and locking it.
	held, _ := lock.Stat()
	if current, err := os.Lstat(lock.Path()); err != nil || !os.SameFile(held, current) {
		return false, lock.Unlock()
	}
	f.lock = lock
	return true, nil
}

func missingFolders(dir string) (missing []string) {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

// list notes the regular files below a folder. It follows no links, and passes over what it may not read.
func (f *folder) list(dir string) {
	entries, _ := os.ReadDir(f.path(dir))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.Type().IsRegular() {
			f.before[name] = true
		} else if entry.IsDir() && !isReserved(name) {
			f.list(name)
		}
	}
}

// isReserved reports whether a folder at the top of the output is no place for pages.
func isReserved(name string) bool {
	return strings.EqualFold(name, stageDir) || strings.EqualFold(name, ".git")
}

// close gives the folder up, and takes it away again if this build made it and published nothing.
func (f *folder) close() {
	_ = f.clearStage() // what remains, the next build clears
	// Unix must remove the file while it is locked. Windows can only afterwards, and only if no other build has it open.
	removed := os.Remove(f.lock.Path()) == nil
	_ = f.lock.Unlock()
	if !removed {
		_ = os.Remove(f.lock.Path())
	}
	f.removeIfEmpty()
}

func (f *folder) removeIfEmpty() {
	for _, dir := range append([]string{f.path(stageDir)}, f.created...) {
		if isFolder(dir) {
			_ = os.Remove(dir)
		}
	}
}

func (f *folder) clearStage() error {
	f.prune(".")
	return errors.Join(os.RemoveAll(f.path(newDir)), os.RemoveAll(f.path(oldDir)))
}

// prune removes the folders below dir that lost their last file to oldDir.
func (f *folder) prune(dir string) {
	if !isFolder(f.path(oldDir, dir)) {
		return
	}
	entries, _ := os.ReadDir(f.path(oldDir, dir))
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); entry.IsDir() && isFolder(f.path(name)) {
			f.prune(name)
			_ = os.Remove(f.path(name))
		}
	}
}

// isFolder reports whether path is a folder itself, and not a link to one.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
