package index

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"docgen/internal/passage"
	"docgen/site"
)

// MaxPages is the most pages in one index.
const MaxPages = 1 << 24

// Batches grow with the site, so that a small one still keeps all cores busy.
const smallestBatch, largestBatch = 128 << 10, 1 << 20

// Writer writes an index page by page, on all cores. It holds the postings in memory but not the text.
type Writer struct {
	file *containerWriter
	site siteRecord

	open         *batch
	pages, bytes int
	todo, queue  chan *batch    // to the workers; to the collector, in order
	spare        chan []mention // back from the collector, to be filled again
	running      sync.WaitGroup

	stream  streamWriter
	offsets []byte
	search  *searchBuilder
}

// batch is a worker's job.
type batch struct {
	pages []*site.Page
	bytes int
	done  chan struct{}

	records  [][]byte // by page, as strings of the stream
	analysed analysed
}

// NewWriter starts an index on out. Flat records that the site's llms.txt is the whole dump.
func NewWriter(out io.Writer, info site.Info, flat bool) *Writer {
	workers := runtime.GOMAXPROCS(0)
	w := &Writer{
		file: newContainerWriter(out), search: newSearchBuilder(),
		site: siteRecord{info.Name, info.Summary, info.Notes, info.BaseURL, info.Version, info.Dialect, flat},
		todo: make(chan *batch, 2*workers), queue: make(chan *batch, 2*workers), spare: make(chan []mention, 2*workers),
	}
	w.stream.file = w.file
	for range workers {
		w.running.Go(w.work)
	}
	w.running.Go(w.collect)
	return w
}

// Add appends the site's next page, which must not change afterwards.
func (w *Writer) Add(page *site.Page) error {
	if w.pages++; w.pages > MaxPages {
		return fmt.Errorf("an index holds at most %d pages; build the docs as several sets", MaxPages)
	}
	if len(page.Text) == 0 || len(page.Text) > longestPage/2 {
		return fmt.Errorf("%s: an index cannot hold a page of %d bytes", page.Source, len(page.Text))
	}
	for i, h := range page.Headings {
		if h.Start >= len(page.Text) || i > 0 && h.Start <= page.Headings[i-1].Start {
			return fmt.Errorf("%s: the heading %q is out of place", page.Source, h.Text)
		}
	}
	if w.open == nil {
		w.open = &batch{done: make(chan struct{})}
	}
	w.open.pages, w.open.bytes, w.bytes = append(w.open.pages, page), w.open.bytes+len(page.Text), w.bytes+len(page.Text)
	if w.open.bytes >= min(smallestBatch+w.bytes/32, largestBatch) {
		w.submit()
	}
	return nil
}

func (w *Writer) submit() {
	w.queue <- w.open
	w.todo <- w.open
	w.open = nil
}

func (w *Writer) work() {
	analyser := w.search.newAnalyser()
	var cutter passage.Cutter
	var record []byte
	for b := range w.todo {
		select {
		case b.analysed.mentions = <-w.spare:
		default:
		}
		b.analysed.mentions = slices.Grow(b.analysed.mentions, b.bytes/8) // seldom too little
		b.records, b.analysed.pages = make([][]byte, len(b.pages)), make([]analysedPage, 0, len(b.pages))
		for i, page := range b.pages {
			passages := cutter.Cut(page)
			record = appendRecord(record[:0], page, passages)
			b.records[i] = appendString(make([]byte, 0, len(record)+2), record)
			analyser.page(&b.analysed, page, passages)
		}
		close(b.done)
	}
}

func (w *Writer) collect() {
	for b := range w.queue {
		<-b.done
		for i, page := range b.pages {
			w.offsets = le.AppendUint64(w.offsets, uint64(w.stream.size))[:len(w.offsets)+offsetRow]
			w.stream.write(b.records[i])
			w.stream.write(page.Text)
		}
		w.search.add(&b.analysed)
		select {
		case w.spare <- b.analysed.mentions[:0]:
		default:
		}
	}
}

// Close finishes the index and stops the workers. It reports the first error in writing.
func (w *Writer) Close() error {
	if w.open != nil {
		w.submit()
	}
	close(w.todo)
	close(w.queue)
	w.running.Wait()

	description, err := json.Marshal(w.site)
	if err != nil {
		return err
	}
	return w.search.finish(w.file, func() {
		w.stream.close()
		w.file.endPart(w.offsets)
		w.file.endPart(description)
	})
}
