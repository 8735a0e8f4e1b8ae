package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"docgen/internal/index"
)

const (
	lockName  = "lock"
	notesName = "notes.json"
	draftName = "incoming"

	lockRetry = 10 * time.Millisecond
	// An entry that no process has used for this long is deleted.
	entryLifetime = 30 * 24 * time.Hour
)

// cache is the folder that holds downloaded and built indexes: the user's, which processes share,
// or a temporary one if that cannot be written.
type cache struct {
	once      sync.Once
	dir       string
	temporary bool
	err       error
}

func (c *cache) root() (string, error) {
	c.once.Do(func() {
		base, err := os.UserCacheDir()
		c.dir = filepath.Join(base, "docgen", "sources")
		if err == nil && writable(c.dir) {
			return
		}
		if c.dir, err = os.MkdirTemp("", "docgen-"); err != nil {
			c.err = fmt.Errorf("no folder to keep an index in; set XDG_CACHE_HOME or TMPDIR to a writable one: %w", err)
		}
		c.temporary = err == nil
	})
	return c.dir, c.err
}

func writable(dir string) bool {
	// Setting a time proves ownership and a writable disk without making a file.
	return os.MkdirAll(dir, 0o700) == nil && touch(dir) == nil
}

func touch(path string) error { return os.Chtimes(path, time.Time{}, time.Now()) }

func (c *cache) close() error {
	if !c.temporary {
		return nil
	}
	return os.RemoveAll(c.dir)
}

// scratch makes a file that no other process can open and that no crash leaves behind. What was
// mapped from it outlives discard.
func (c *cache) scratch() (f *os.File, discard func(), err error) {
	root, err := c.root()
	if err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(root, 0o700); err != nil { // the user may have deleted it since
		return nil, nil, err
	}
	if f, err = os.CreateTemp(root, "scratch-"); err != nil {
		return nil, nil, err
	}
	unlinked := os.Remove(f.Name()) == nil // Windows refuses while it is open
	return f, func() {
		_ = f.Close()
		if !unlinked {
			_ = os.Remove(f.Name())
		}
	}, nil
}

// entry is the cache's folder for one source: an index, which is only ever replaced by rename, and
// notes on where it came from. No name in it is chosen by the source.
type entry struct{ dir string }

func (c *cache) entry(key string) (entry, error) {
	root, err := c.root()
	if err != nil {
		return entry{}, err
	}
	sum := sha256.Sum256([]byte(key))
	e := entry{filepath.Join(root, hex.EncodeToString(sum[:16]))}
	if touch(e.dir) == nil {
		return e, nil
	}
	prune(root)
	return e, os.MkdirAll(e.dir, 0o700)
}

// prune is housekeeping: what it cannot delete now, a later call will.
func prune(root string) {
	entries, _ := os.ReadDir(root)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > entryLifetime {
			_ = os.RemoveAll(filepath.Join(root, e.Name()))
		}
	}
}

func (e entry) path(name string) string { return filepath.Join(e.dir, name) }

// lock waits until no other process works on the entry, so that the work is done once.
func (e entry) lock(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(e.path(lockName))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("waiting for another docgen to update the cache: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// openChanged maps the entry's index unless its stamp is the given one, which it then updates.
// Errors call the index name.
func (e entry) openChanged(stamp *string, name string) (*mapping, error) {
	now := e.stamp()
	if now != "" && now == *stamp {
		return nil, nil
	}
	m, err := mapPath(e.path(index.FileName), name)
	if err == nil {
		*stamp = now
	}
	return m, err
}

func mapPath(path, name string) (*mapping, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return mapFile(f, name)
}

// replace makes what write produces the index of the locked entry, if all of it is sound.
func (e entry) replace(name string, write func(io.Writer) error) (pages int, err error) {
	draft, err := os.Create(e.path(draftName))
	if err != nil {
		return 0, err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	m, err := verified(mapPath(draft.Name(), name))
	if err != nil {
		return 0, err
	}
	pages = m.index.Len()
	m.release()
	return pages, os.Rename(draft.Name(), e.path(index.FileName))
}

// stamp identifies the present state of the entry's index; it is empty if there is none.
func (e entry) stamp() string { return fileStamp(e.path(index.FileName)) }

func fileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), changeTime(info))
}

// envelope ties notes to the index that they describe. After a crash between writing the two, or
// damage to the index, they do not match, and the index is made again.
type envelope[T any] struct {
	Stamp string
	Notes T
}

func readNotes[T any](e entry) (notes T, ok bool) {
	var saved envelope[T]
	data, err := os.ReadFile(e.path(notesName))
	if err != nil || json.Unmarshal(data, &saved) != nil || saved.Stamp == "" || saved.Stamp != e.stamp() {
		return notes, false
	}
	return saved.Notes, true
}

// writeNotes is called with the entry locked.
func writeNotes[T any](e entry, notes T) error {
	data, err := json.Marshal(envelope[T]{e.stamp(), notes})
	if err != nil {
		return err
	}
	if err := os.WriteFile(e.path(draftName), data, 0o600); err != nil {
		return err
	}
	return os.Rename(e.path(draftName), e.path(notesName))
}
