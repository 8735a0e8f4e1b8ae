package site

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Pages go to the workers in batches, so that tiny ones do not each pay for a hand-over.
const (
	batchPages = 64
	batchBytes = 128 << 10
)

type batch struct {
	entries []*entry
	pages   []*Page // ends before the first page that cannot be rendered
	done    chan struct{}
}

// Pages renders every page, on all cores and only a few at a time. If prepare is not nil, it gets
// each page on a worker, in any order. Then visit gets it, in the site's order. Pages does not touch
// a page afterwards. If faults in the user's files stop it, the error is a diag.List of them all.
func (s *Site) Pages(ctx context.Context, prepare, visit func(*Page) error) error {
	workers := runtime.GOMAXPROCS(0)
	todo, ordered := make(chan *batch, 4*workers), make(chan *batch, 4*workers)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.queue(ctx, ordered, todo) })
	for range workers {
		group.Go(func() error {
			for b := range todo {
				if err := s.renderBatch(ctx, b, prepare); err != nil {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() error { return visitInOrder(ctx, ordered, visit) })
	if err := group.Wait(); err != nil {
		return err
	}
	return s.failure()
}

// queue cuts the pages into batches and sends each to all the channels.
func (s *Site) queue(ctx context.Context, channels ...chan<- *batch) error {
	for _, c := range channels {
		defer close(c)
	}
	for rest := s.pages; len(rest) > 0; {
		n := 0
		for size := 0; n < min(len(rest), batchPages) && size < batchBytes; n++ {
			size += rest[n].file.size
		}
		b := &batch{entries: rest[:n], done: make(chan struct{})}
		rest = rest[n:]
		for _, c := range channels {
			select {
			case c <- b:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return nil
}

// renderBatch does not wait for the page in hand once ctx ends: no parser can be stopped, and a huge
// page takes seconds. That page is finished in the background and dropped.
func (s *Site) renderBatch(ctx context.Context, b *batch, prepare func(*Page) error) error {
	rendered := make(chan []*Page, 1)
	go func() { rendered <- s.renderAll(ctx, b.entries) }()
	select {
	case b.pages = <-rendered:
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if prepare != nil {
		for _, page := range b.pages {
			if err := prepare(page); err != nil {
				return err
			}
		}
	}
	close(b.done)
	return nil
}

// renderAll returns the pages before the first that fails, and records every failure.
func (s *Site) renderAll(ctx context.Context, entries []*entry) []*Page {
	pages := make([]*Page, 0, len(entries))
	for i, e := range entries {
		if ctx.Err() != nil {
			break
		}
		if page, err := s.render(e); err != nil {
			s.fail(err)
		} else if len(pages) == i {
			pages = append(pages, page)
		}
	}
	return pages
}

// visitInOrder visits up to the first page that failed, and then lets the workers find the others.
func visitInOrder(ctx context.Context, batches <-chan *batch, visit func(*Page) error) error {
	failed := false
	for b := range batches {
		select {
		case <-b.done:
		case <-ctx.Done():
			return ctx.Err()
		}
		if failed = failed || len(b.pages) < len(b.entries); failed {
			continue
		}
		for _, page := range b.pages {
			if err := visit(page); err != nil {
				return err
			}
		}
	}
	return nil
}
