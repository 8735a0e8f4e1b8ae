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
// destroys the mapping, so a second load soon follows. It and every later one
// maps a private copy on disk.
type fileSource struct {
	path  string
	cache *cache
	log   *slog.Logger

	seen    fs.FileInfo // the file as last loaded, or nil if it was missing
	seenAt  time.Time
	state   fileState
	failure error // of a bad file
}

// fileState is how far the file that was seen last has come.
type fileState int

const (
	unopened fileState = iota
	uncopied
	served
	suspect // it failed to load, but may not be complete yet
	bad
)

func (s *fileSource) load(ctx context.Context) (m *mapping, err error) {
	s.yieldToFirstCall(ctx)
	now, _ := os.Stat(s.path) // if it is missing, opening it says so
	if s.state == unopened {
		s.seen, s.seenAt, s.state = now, time.Now(), uncopied
		return s.mapInPlace()
	}
	next := suspect
	switch {
	case !sameFile(s.seen, now):
		s.seen, s.seenAt = now, time.Now()
		m, err = verified(s.mapCopy())
	case s.state == uncopied:
		m, err = s.mapCopy()
	case s.state == suspect && time.Since(s.seenAt) >= settleTime:
		// A write that was under way can end without a further mark on the file.
		m, err = verified(s.mapCopy())
		next = bad
	default:
		return nil, s.failure
	}
	if err == nil {
		next = served
	}
	if s.state, s.failure = next, nil; next == bad {
		s.failure = err
	}
	return m, s.failure
}

// yieldToFirstCall puts off the copy of a large file for a moment, since it would compete with a
// client's first call for the cores and for fresh memory. A small one is made safe at once.
func (s *fileSource) yieldToFirstCall(ctx context.Context) {
	const large, moment = 16 << 20, 40 * time.Millisecond
	if s.state == uncopied && s.seen != nil && s.seen.Size() > large {
		select {
		case <-time.After(moment):
		case <-ctx.Done():
		}
	}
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
	if original.overwritten() || !sameFile(s.seen, original.opened) {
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
