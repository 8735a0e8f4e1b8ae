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
	lex    lexicon
	stores []*index.Reader
}

func newPageReader(indexes []*index.Index, lex lexicon, m matcher) *pageReader {
	r := &pageReader{matcher: &m, lex: lex}
	for _, x := range indexes {
		r.stores = append(r.stores, x.NewReader())
	}
	return r
}

func (r *pageReader) release() {
	for _, store := range r.stores {
		store.Release()
	}
}

func (r *pageReader) open(from *candidate) (*index.Reader, *index.Record) {
	store, layout := r.stores[from.index], r.lex.searchers[from.index].Layout()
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
	slices.SortFunc(pages, func(a, b candidate) int { return cmp.Or(a.index-b.index, a.page-b.page) })
	for i := range pages {
		store, page := r.open(&pages[i])
		pages[i].passages = slices.DeleteFunc(pages[i].passages, func(p scoredPassage) bool {
			return !r.holdsPhrases(store.Text(page, page.Passages[p.number].Start, page.Passages[p.number].End))
		})
	}
	pages = slices.DeleteFunc(pages, func(c candidate) bool { return len(c.passages) == 0 })
	slices.SortFunc(pages, bestFirst)
	return pages
}
