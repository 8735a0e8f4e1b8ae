package build

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"docgen/generate"
	"docgen/internal/index"
	"docgen/site"
)

// pageWriter is an output that takes the pages in site order.
type pageWriter interface {
	Add(*site.Page) error
	Close() error
}

// stageSite renders the site once, and stages every output as the pages pass.
func stageSite(ctx context.Context, s *site.Site, out *folder, o Options, r *Report) error {
	writers, err := openWriters(out, o, r)
	if err == nil {
		err = streamPages(ctx, s, out, writers, o, r)
	}
	return cmp.Or(err, closeAll(writers))
}

// openWriters returns the writers that it could open, also with an error.
func openWriters(out *folder, o Options, r *Report) ([]pageWriter, error) {
	var writers []pageWriter
	add := func(name string, size *int64, start func(*stagedFile) pageWriter) error {
		file, err := out.create(name, size)
		if err == nil {
			writers = append(writers, fileWriter{start(file), file})
		}
		return err
	}
	dump := func(file *stagedFile) pageWriter { return generate.NewDump(file, file.name, r.Info) }

	err := add(index.FileName, &r.Sizes.Index, func(file *stagedFile) pageWriter {
		file.durable = true
		return index.NewWriter(file, r.Info, o.Flat)
	})
	if err == nil && !o.IndexOnly {
		err = add(generate.DumpName, &r.Sizes.Dump, dump)
	}
	switch {
	case err != nil || o.IndexOnly:
	case o.Flat:
		err = add(generate.ListName, &r.Sizes.List, dump)
	default:
		writers = append(writers, &listWriter{out: out, report: r, pages: make([]site.Meta, 0, r.Pages)})
	}
	return writers, err
}

func streamPages(ctx context.Context, s *site.Site, out *folder, writers []pageWriter, o Options, r *Report) error {
	var size atomic.Int64
	buffers := sync.Pool{New: func() any { return new([]byte) }}
	stagePage := func(p *site.Page) error {
		if o.IndexOnly {
			return nil
		}
		text := buffers.Get().(*[]byte)
		defer buffers.Put(text)
		*text = generate.AppendPage((*text)[:0], r.Info, p)
		size.Add(int64(len(*text)))
		if err := out.put(generate.PageName(p.ID), *text); err != nil {
			return fmt.Errorf("%s: %w", p.Source, err)
		}
		return nil
	}
	done := 0
	err := s.Pages(ctx, stagePage, func(p *site.Page) error {
		for _, w := range writers {
			if err := w.Add(p); err != nil {
				return err
			}
		}
		if done++; o.Progress != nil {
			o.Progress(done, r.Pages)
		}
		return nil
	})
	r.Sizes.Pages = size.Load()
	return err
}

// closeAll closes the writers side by side, since each has work of its own left.
func closeAll(writers []pageWriter) error {
	var group errgroup.Group
	for _, w := range writers {
		group.Go(w.Close)
	}
	return group.Wait()
}

// fileWriter is a pageWriter together with the file that it fills.
type fileWriter struct {
	pageWriter
	file *stagedFile
}

func (w fileWriter) Close() error {
	return cmp.Or(w.pageWriter.Close(), w.file.Close())
}

// listWriter stages llms.txt and its nested lists, once it has seen every page.
type listWriter struct {
	out    *folder
	report *Report
	pages  []site.Meta
}

func (w *listWriter) Add(p *site.Page) error {
	w.pages = append(w.pages, p.Meta)
	return nil
}

func (w *listWriter) Close() error {
	for _, list := range generate.Lists(w.report.Info, w.pages) {
		if err := w.out.put(list.Name, list.Text); err != nil {
			return err
		}
		if list.Name == generate.ListName {
			w.report.Sizes.List = int64(len(list.Text))
		} else {
			w.report.NestedLists++
			w.report.Sizes.NestedLists += int64(len(list.Text))
		}
	}
	return nil
}
