package catalog

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// source produces the indexes of one slot. One goroutine uses it at a time.
type source interface {
	// load returns the index to serve from now on, or nil if that is the one it gave before. An
	// index that comes with an error is what remains fit to serve despite it.
	load(ctx context.Context) (*mapping, error)
	// pause is how long to wait before the next load, given how the last one went.
	pause(failed bool) time.Duration
}

// withdrawnError is a failure after which the source's last index must not be served either.
type withdrawnError struct{ error }

func (e withdrawnError) Unwrap() error { return e.error }

func isWithdrawal(err error) bool { return errors.As(err, new(withdrawnError)) }

// follow keeps one slot current until ctx ends.
func (c *Catalog) follow(ctx context.Context, s *slot) {
	var logged string
	for {
		m, err := s.source.load(ctx)
		if ctx.Err() != nil {
			m.release()
			return
		}
		if m != nil {
			err = cmp.Or(c.accept(s, m), err)
		}
		if err == nil {
			logged = ""
		} else if err.Error() != logged || s.mapping != nil && isWithdrawal(err) {
			logged = err.Error()
			c.reject(s, err)
		}
		select {
		case <-time.After(s.source.pause(err != nil)):
		case <-ctx.Done():
			return
		}
	}
}

// accept serves m in place of the slot's index, unless its name and version clash with another's.
func (c *Catalog) accept(s *slot, m *mapping) error {
	c.mu.Lock()
	old := s.mapping
	s.mapping = m
	err := c.publish()
	if err != nil {
		s.mapping = old
	}
	c.mu.Unlock()
	if err != nil {
		m.release()
		return err
	}
	if old == nil || old.index.Checksum() != m.index.Checksum() {
		s.log.Info("loaded", "pages", m.index.Len())
	}
	old.release()
	return nil
}

// reject reports a failed load. The slot's index goes on serving unless it was destroyed or withdrawn.
func (c *Catalog) reject(s *slot, cause error) {
	if s.mapping != nil && !s.mapping.overwritten() && !isWithdrawal(cause) {
		s.log.Warn("cannot update; still serving the previous index", "error", cause)
		return
	}
	s.log.Error("cannot load", "error", cause)
	c.mu.Lock()
	defer c.mu.Unlock()
	s.mapping.release()
	s.mapping, s.err = nil, cause
	_ = c.publish() // one set fewer cannot make a clash
}
