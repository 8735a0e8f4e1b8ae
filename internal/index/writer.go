package index

import (
	"bytes"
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

const (
	// The first bundles, some 16 MB, are compressed harder. That makes the usual site a tenth smaller for
	// a few hundredths of a second, and does not slow a huge one.
	tightBundles = 128

	// Batches grow with the site, so that the tables for analysing and for compressing each get a long
	// turn in the processor's cache.
	mostBundles = 8
)

// Writer writes an index page by page, on all cores. It holds the postings in memory but not the text.
type Writer struct {
	file *containerWriter
	site siteRecord

	open           *batch
	pages, bundles int
	room           int         // about what is left in the last bundle
	todo, queue    chan *batch // to the workers; to the collector, in order
	spare          chan *batch // back from the collector, to be filled again
	running        sync.WaitGroup

	frames  frameTable
	offsets []byte
	search  *searchBuilder
}

// batch is a worker's job. Each of its bundles is the pages of one frame, or one page that takes several.
// They depend on the pages alone, so the file is the same on any number of cores.
type batch struct {
	first   int // the number of its first bundle
	bundles [][]*site.Page
	done    chan struct{}

	packed   bytes.Buffer
	frames   []frame
	offsets  []int // of the pages in the batch
	analysed analysed
}

// roomFor estimates, a little high, what a page and its record take in the stream.
func roomFor(page *site.Page) int {
	size := len(page.Text) + len(page.Text)/48 + len(page.ID) + len(page.Source) + len(page.Title) + len(page.Description) + len(page.URL) + 64
	for _, h := range page.Headings {
		size += len(h.Text) + len(h.Anchor)
	}
	return size
}

// NewWriter starts an index on out. Flat records that the site's llms.txt is the whole dump.
func NewWriter(out io.Writer, info site.Info, flat bool) *Writer {
	workers := runtime.GOMAXPROCS(0)
	w := &Writer{
		file: newContainerWriter(out), search: newSearchBuilder(),
		site: siteRecord{info.Name, info.Summary, info.Notes, info.BaseURL, info.Version, info.Dialect, flat},
		todo: make(chan *batch, 2*workers), queue: make(chan *batch, 2*workers), spare: make(chan *batch, 2*workers),
	}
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
	size := roomFor(page)
	if w.room -= size; w.room < 0 {
		w.startBundle()
		w.room = frameSize - size
	}
	last := &w.open.bundles[len(w.open.bundles)-1]
	*last = append(*last, page)
	return nil
}

func (w *Writer) startBundle() {
	if w.open != nil && len(w.open.bundles) > min(w.bundles/32, mostBundles-1) {
		w.submit()
	}
	if w.open == nil {
		w.open = w.newBatch()
	}
	w.open.bundles, w.bundles = append(w.open.bundles, nil), w.bundles+1
}

func (w *Writer) newBatch() *batch {
	b := &batch{first: w.bundles, done: make(chan struct{})}
	select {
	case used := <-w.spare:
		used.packed.Reset()
		b.packed, b.analysed.mentions = used.packed, used.analysed.mentions[:0]
	default:
	}
	return b
}

func (w *Writer) submit() {
	w.queue <- w.open
	w.todo <- w.open
	w.open = nil
}

func (w *Writer) work() {
	analyser, packer := w.search.newAnalyser(), newPacker(tight)
	var cutter passage.Cutter
	var stream, record []byte
	var ends []int // of the bundles in stream
	for b := range w.todo {
		stream, ends = stream[:0], ends[:0]
		for _, bundle := range b.bundles {
			for _, page := range bundle {
				passages := cutter.Cut(page)
				b.offsets, record = append(b.offsets, len(stream)), appendRecord(record[:0], page, passages)
				stream = append(appendString(stream, record), page.Text...)
				analyser.page(&b.analysed, page, passages)
			}
			ends = append(ends, len(stream))
		}
		b.bundles = nil
		start := 0
		for i, end := range ends {
			if packer.level == tight && b.first+i >= tightBundles {
				packer = newPacker(quick)
			}
			for data := range slices.Chunk(stream[start:end], frameSize) {
				b.frames = append(b.frames, packer.pack(&b.packed, data))
			}
			start = end
		}
		close(b.done)
	}
}

func (w *Writer) collect() {
	for b := range w.queue {
		<-b.done
		for _, offset := range b.offsets {
			w.offsets = le.AppendUint64(w.offsets, uint64(w.frames.size+offset))[:len(w.offsets)+offsetRow]
		}
		for _, f := range b.frames {
			w.frames.add(f)
		}
		w.file.write(b.packed.Bytes())
		w.search.add(&b.analysed)
		select {
		case w.spare <- b:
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
	w.file.endPart(nil)
	w.file.endPart(w.frames.rows)
	w.file.endPart(w.offsets)
	w.file.endPart(description)
	return w.search.finish(w.file)
}
