package rank

import (
	"cmp"
	"slices"

	"docgen/internal/index"
)

const (
	// The best pages get more of their passages read, as they are the likeliest to hold the answer.
	closelyRead = 3
	// Passages that score this much less than their page's best are not worth reading.
	farBehind       = 0.2
	mostHitsPerPage = 3

	// ShortPage is the size up to which a page is one hit, to be read whole.
	ShortPage = 4000
)

// option is a passage that has been read and may become a hit.
type option struct {
	Hit
	reading *reading
	copies  int // of it among the chosen hits
}

// pageReader reads candidates for one goroutine.
type pageReader struct {
	*matcher
	lex     lexicon
	indexes []*index.Index
	store   *index.Reader // of the index last read: each takes a megabyte
	at      int
}

func newPageReader(indexes []*index.Index, lex lexicon, m *matcher) *pageReader {
	return &pageReader{matcher: m, lex: lex, indexes: indexes, store: indexes[0].NewReader()}
}

// twin returns a reader for a second core.
func (r *pageReader) twin() *pageReader {
	return newPageReader(r.indexes, r.lex, &matcher{query: r.query, byTerm: r.byTerm, lengths: r.lengths})
}

func (r *pageReader) release() { r.store.Release() }

func (r *pageReader) storeOf(i int) *index.Reader {
	if i != r.at {
		r.store.Release()
		r.store, r.at = r.indexes[i].NewReader(), i
	}
	return r.store
}

func (r *pageReader) open(from *candidate) (*index.Reader, *index.Record) {
	store, layout := r.storeOf(from.index), r.lex.searchers[from.index].Layout()
	return store, layout.Record(store, from.page)
}

// optionsOf returns the best passages of a page, when so many pages have been read before it.
func (r *pageReader) optionsOf(from *candidate, before int) []option {
	store, page := r.open(from)
	title := r.scan([]byte(page.Title))
	wanted := 1
	if before < closelyRead && !from.named {
		wanted = mostPassages
	}
	options := []option{}
	for _, p := range from.passages {
		if len(options) == wanted || len(options) > 0 && p.behind > farBehind {
			break
		}
		if from.named {
			p = scoredPassage{}
		}
		if reading := r.read(store, page, p.number, title); reading != nil {
			hit := Hit{Index: from.index, Number: from.page, Page: page, Passage: p.number, Named: from.named, Score: from.score}
			hit.Score.Passage -= tuned.passage * p.behind
			hit.Score.Close = reading.close
			options = append(options, option{Hit: hit, reading: reading})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.Score.Total(), a.Score.Total()) })
	if page.Size <= ShortPage {
		return first(1, options)
	}
	return first(mostHitsPerPage, options)
}

// sift drops the passages that lack a phrase. It goes in the order of the file, where neighbours
// share a frame, which is ten times quicker than in the order of their scores.
func (r *pageReader) sift(pages []candidate) []candidate {
	const pagesPerJob = 64
	slices.SortFunc(pages, func(a, b candidate) int { return cmp.Or(a.index-b.index, a.page-b.page) })
	jobs := slices.Collect(slices.Chunk(pages, pagesPerJob))
	var sifting shared[[]candidate]
	if len(jobs) > 1 && hasIdleCore() {
		second := r.twin()
		defer second.release()
		sifting.help(len(jobs), func(i int) []candidate { return second.withPhrases(jobs[i]) })
		defer sifting.wait()
	}
	var kept []candidate
	for i := range jobs {
		kept = append(kept, sifting.result(i, func() []candidate { return r.withPhrases(jobs[i]) })...)
	}
	slices.SortFunc(kept, bestFirst)
	return kept
}

func (r *pageReader) withPhrases(pages []candidate) (kept []candidate) {
	for _, c := range pages {
		store, page := r.open(&c)
		c.passages = slices.DeleteFunc(slices.Clone(c.passages), func(p scoredPassage) bool {
			return !r.holdsPhrases(store.Text(page, page.Passages[p.number].Start, page.Passages[p.number].End))
		})
		if len(c.passages) > 0 {
			kept = append(kept, c)
		}
	}
	return kept
}
