package catalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"docgen/internal/index"
)

// Tests shorten these.
var (
	pollInterval = 250 * time.Millisecond
	// settleTime is how long a bad file must stay as it is to be reported. Until then it is
	// probably still being written.
	settleTime = time.Second
)

// fileSource is an index file that is not ours.
//
// The first load maps the file itself, which costs microseconds. But `cp` over a mapped file
// destroys the mapping, so every later load, starting at once, maps a private copy on disk.
type fileSource struct {
	path  string
	cache *cache
	log   *slog.Logger

	seen      fs.FileInfo // the file as last loaded, or nil if it was missing
	seenAt    time.Time
	failure   error // what was wrong with it
	wantsCopy bool
}

func (s *fileSource) load(context.Context) (*mapping, error) {
	now, _ := os.Stat(s.path) // if it is missing, opening it says so
	if s.seenAt.IsZero() {
		s.seen, s.seenAt, s.wantsCopy = now, time.Now(), true
		return s.mapInPlace()
	}
	changed, wantsCopy := !sameFile(s.seen, now), s.wantsCopy
	s.wantsCopy = false
	if changed {
		s.seen, s.seenAt = now, time.Now()
	}
	var m *mapping
	switch {
	case changed:
		m, s.failure = verified(s.mapCopy())
	case wantsCopy:
		m, s.failure = s.mapCopy()
	}
	if m == nil && time.Since(s.seenAt) >= settleTime {
		return nil, s.failure
	}
	return m, nil
}

func (s *fileSource) pause(bool) time.Duration { return pollInterval }

// sameFile reports whether two looks at a path saw the same file, untouched. Nil means missing.
func sameFile(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && changeTime(a) == changeTime(b)
}

func (s *fileSource) mapInPlace() (*mapping, error) {
	// Opening a named pipe would wait for a writer.
	if s.seen != nil && !s.seen.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: %w: not a regular file", s.path, index.ErrNotIndex)
	}
	f, err := os.Open(s.path)
	if err != nil {
		return nil, err
	}
	opened, err := f.Stat()
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	m, err := mapFile(f, s.path)
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	m.exposed, m.opened = f, opened
	return m, nil
}

// mapCopy maps a private copy of the file, or the file itself if there is no room for one.
func (s *fileSource) mapCopy() (*mapping, error) {
	original, err := s.mapInPlace() // refuses a half-written file before any of it is copied
	if err != nil {
		return nil, err
	}
	private, err := s.copyOf(original.exposed)
	if original.overwritten() {
		private.release()
		private, err = nil, fmt.Errorf("%s: %w", s.path, errOverwritten)
	} else if err != nil {
		s.log.Info("no private copy; replace the index by rename, not in place", "error", err)
		return original, nil
	}
	original.release()
	return private, err
}

func (s *fileSource) copyOf(original *os.File) (*mapping, error) {
	private, discard, err := s.cache.scratch()
	if err != nil {
		return nil, err
	}
	defer discard()
	if _, err := original.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	if _, err := io.Copy(private, original); err != nil {
		return nil, err
	}
	return mapFile(private, s.path)
}
