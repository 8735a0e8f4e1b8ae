// Package catalog answers "which indexes are being served right now?".
//
// It turns each source (an index file, a markdown folder or a URL) into a mapped index and lends
// them out together as a [reply.Library]. A watched source is replaced in four steps: validate the
// new index, swap it in, let the calls on the old one drain, unmap the old one. A source that goes
// bad keeps its last good index.
package catalog

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"docgen/build"
	"docgen/internal/index"
	"docgen/internal/reply"
)

// Options configure a catalog.
type Options struct {
	// Watch keeps every source current until Close. Open then waits for neither the network nor
	// a build.
	Watch bool
	// Log hears of reloads and of trouble that leaves the docs usable. It may be nil.
	Log *slog.Logger
}

// Catalog holds the current index of each source. It is safe for concurrent use.
type Catalog struct {
	watch     bool
	cache     *cache
	stop      context.CancelFunc
	followers sync.WaitGroup

	mu      sync.Mutex
	slots   []*slot
	current *view
}

// slot is one source and what it gave last.
type slot struct {
	spec
	source  source
	log     *slog.Logger
	mapping *mapping // nil while there is nothing to serve
	err     error    // why there is nothing to serve; nil until the first load has ended
}

var errClosed = errors.New("the docs are closed")

// Open loads sources of the form "[NAME[@VERSION]=]SOURCE". None means the index in "dist".
// The context bounds only this call.
func Open(ctx context.Context, sources []string, o Options) (*Catalog, error) {
	if len(sources) == 0 {
		sources = []string{filepath.Join(build.DefaultOut, index.FileName)}
	}
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	c := &Catalog{watch: o.Watch, cache: new(cache), stop: stop, current: newView()}
	if err := c.open(ctx, sources, o.Log); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	if c.watch {
		for _, s := range c.slots {
			c.followers.Go(func() { c.follow(life, s) })
		}
	}
	return c, nil
}

func (c *Catalog) open(ctx context.Context, sources []string, log *slog.Logger) error {
	for _, arg := range sources {
		s, err := c.newSlot(arg, log)
		if err != nil {
			return err
		}
		c.slots = append(c.slots, s)
	}
	failures := make([]error, len(c.slots))
	var slow sync.WaitGroup
	for i, s := range c.slots {
		load := func() { s.mapping, failures[i] = s.source.load(ctx) }
		if _, instant := s.source.(*fileSource); instant {
			load()
		} else if !c.watch {
			slow.Go(load)
		}
	}
	slow.Wait()
	if err := errors.Join(failures...); err != nil {
		return err
	}
	return c.publish()
}

// Use calls f with the library, which stays mapped until f returns. It waits until every source has
// been tried once, and fails if none could be loaded.
//
// In a watched catalog f should only compute a result: if a file is overwritten under it before
// its private copy exists, f is called again with the replacement.
func (c *Catalog) Use(ctx context.Context, f func(*reply.Library) error) error {
	for {
		v, err := c.await(ctx)
		if err != nil {
			return err
		}
		if err = v.lend(f); !c.watch || !errors.Is(err, errOverwritten) {
			return err
		}
	}
}

// Stream is Use for an f that cannot be repeated. Where Use would call f again it returns an error.
func (c *Catalog) Stream(ctx context.Context, f func(*reply.Library) error) error {
	v, err := c.await(ctx)
	if err != nil {
		return err
	}
	return v.lend(f)
}

// await holds the first view that can answer.
func (c *Catalog) await(ctx context.Context) (*view, error) {
	for {
		c.mu.Lock()
		v := c.current
		v.hold()
		c.mu.Unlock()
		if v.library != nil && (!c.watch || v.check() == nil) {
			return v, nil
		}
		v.release()
		if v.err != nil {
			return nil, v.err
		}
		select {
		case <-v.replaced:
		case <-ctx.Done():
			return nil, &loadingError{ctx.Err()}
		}
	}
}

// loadingError is a wait that was given up, in words fit for an agent.
type loadingError struct{ cause error }

func (e *loadingError) Error() string { return "the docs are still loading; try again shortly" }
func (e *loadingError) Unwrap() error { return e.cause }

// publish makes the slots' indexes the current view. The caller holds mu or is alone.
func (c *Catalog) publish() error {
	v := newView()
	var sets []reply.Set
	var failures []error
	for _, s := range c.slots {
		if s.mapping != nil {
			sets = append(sets, s.set(s.mapping.index))
			v.mappings = append(v.mappings, s.mapping)
		}
		failures = append(failures, s.err)
	}
	if len(sets) > 0 {
		var err error
		if v.library, err = reply.NewLibrary(sets...); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(c.slots, func(s *slot) bool { return s.mapping == nil && s.err == nil }) {
		v.library = nil
	} else if len(sets) == 0 {
		v.err = errors.Join(failures...)
	}
	c.swap(v)
	return nil
}

func (c *Catalog) swap(v *view) {
	v.hold()
	old := c.current
	c.current = v
	close(old.replaced)
	old.release()
}

// Close stops watching. Calls in flight finish first on the indexes that they hold.
func (c *Catalog) Close() error {
	c.stop()
	c.followers.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	closed := newView()
	closed.err = errClosed
	c.swap(closed)
	for _, s := range c.slots {
		s.mapping.release()
	}
	c.slots = nil
	return c.cache.close()
}
