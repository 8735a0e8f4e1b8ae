package index

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"sync"

	"docgen/internal/passage"
	"docgen/site"
)

// MaxPages is the most pages in one index.
const MaxPages = 1 << 24

// Pages are handed to the workers in batches of about this much text. Batches depend on the pages
// alone, so the file is the same on any number of cores.
const batchSize = 256 << 10

// Writer writes an index page by page, on all cores. It holds the postings in memory but not the text.
type Writer struct {
	file *containerWriter
	site siteRecord

	open         *batch
	pages, bytes int
	todo, queue  chan *batch // to the workers; to the collector, in order
	running      sync.WaitGroup

	texts, records frameTable
	recordFrames   [][]byte
	search         *searchBuilder
}

type batch struct {
	pages        []*site.Page
	offset, size int // in the text
	done         chan struct{}

	texts, records []frame
	analysed       analysed
}

// NewWriter starts an index on out. Flat records that the site's llms.txt is the whole dump.
func NewWriter(out io.Writer, info site.Info, flat bool) *Writer {
	workers := runtime.GOMAXPROCS(0)
	w := &Writer{
		file: newContainerWriter(out), search: newSearchBuilder(),
		site: siteRecord{info.Name, info.Summary, info.Notes, info.BaseURL, info.Version, info.Dialect, flat},
		todo: make(chan *batch, 2*workers), queue: make(chan *batch, 2*workers),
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
	if len(page.Text) == 0 || len(page.Text) > mostUnpacked {
		return fmt.Errorf("%s: an index cannot hold a page of %d bytes", page.Source, len(page.Text))
	}
	if w.open == nil {
		w.open = &batch{offset: w.bytes, done: make(chan struct{})}
	}
	w.open.pages = append(w.open.pages, page)
	w.open.size += len(page.Text)
	w.bytes += len(page.Text)
	if w.open.size >= batchSize {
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
	var text, records []byte
	for b := range w.todo {
		text, records = text[:0], records[:0]
		var passageEnds, recordEnds []int
		for _, page := range b.pages {
			passages := passage.Cut(page)
			for _, p := range passages {
				passageEnds = append(passageEnds, len(text)+p.End)
			}
			records = appendString(records, appendRecord(nil, page, b.offset+len(text), passages))
			recordEnds = append(recordEnds, len(records))
			text = append(text, page.Text...)
			analyser.page(&b.analysed, page, passages)
		}
		b.texts = pack(text, passageEnds, textFrameSize, func(_, bytes int) int { return bytes })
		b.records = pack(records, recordEnds, recordFrameSize, func(pieces, _ int) int { return pieces })
		close(b.done)
	}
}

// pack compresses data as frames of about equal size, cut only at the given ends.
func pack(data []byte, ends []int, size int, units func(pieces, bytes int) int) []frame {
	even := len(data) / max(1, (len(data)+size/2)/size)
	var frames []frame
	start, pieces, goal := 0, 0, even
	for _, end := range ends {
		if pieces++; end >= goal && len(data)-end > size/8 || end == len(data) {
			packed := compressor().EncodeAll(data[start:end], make([]byte, 0, (end-start)/3))
			frames = append(frames, frame{packed, units(pieces, end-start)})
			start, pieces, goal = end, 0, max(goal+even, end+even/2)
		}
	}
	return frames
}

func (w *Writer) collect() {
	for b := range w.queue {
		<-b.done
		for _, f := range b.texts {
			w.texts.add(f)
			w.file.write(f.packed)
		}
		for _, f := range b.records {
			w.records.add(f)
			w.recordFrames = append(w.recordFrames, f.packed)
		}
		w.search.add(&b.analysed)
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
	w.file.endPart()
	w.file.endPart(w.texts.rows)
	w.file.endPart(w.recordFrames...)
	w.file.endPart(w.records.rows)
	w.file.endPart(description)
	return w.search.finish(w.file)
}
