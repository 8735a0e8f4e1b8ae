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
	// When this many passages of a page lack a phrase, the rest are tried all at once.
	mostMisses = 8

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
	digester
	library
	store  *index.Reader // of the index last read: each takes a megabyte
	at     int
	quoted []byte
}

func newPageReader(l library, m *matcher) *pageReader {
	return &pageReader{matcher: m, library: l, store: l.indexes[0].NewReader()}
}

// twin returns a reader for a second core.
func (r *pageReader) twin() *pageReader { return newPageReader(r.library, r.matcher) }

func (r *pageReader) release() { r.store.Release() }

func (r *pageReader) storeOf(i int) *index.Reader {
	if i != r.at {
		r.store.Release()
		r.store, r.at = r.indexes[i].NewReader(), i
	}
	return r.store
}

func (l library) recordKey(of *candidate) part {
	return part{index: l.indexes[of.index], page: int32(of.page), kind: pageRecord}
}

func (r *pageReader) recordOf(from *candidate) *index.Record {
	return recall(r.memory, r.recordKey(from), func() *index.Record {
		return r.searchers[from.index].Layout().Record(r.storeOf(from.index), from.page)
	})
}

func (r *pageReader) digestOf(from *candidate, page *index.Record, number int) *digest {
	return recall(r.memory, part{index: r.indexes[from.index], page: int32(from.page), passage: int32(number), kind: passageDigest}, func() *digest {
		return r.digest(r.storeOf(from.index), page, number)
	})
}

func (r *pageReader) lacksPhrase(from *candidate, page *index.Record, number int) bool {
	p := &page.Passages[number]
	return len(r.phrases) > 0 && !r.holdsPhrases(r.storeOf(from.index).Text(page, p.Start, p.End))
}

// withPhrases keeps the passages that have the phrases. It reads them in the order of the page, and so
// unpacks each of its frames once.
func (r *pageReader) withPhrases(from *candidate, page *index.Record, passages []scoredPassage) []scoredPassage {
	lacking := make([]bool, len(page.Passages))
	for _, p := range slices.SortedFunc(slices.Values(passages), func(a, b scoredPassage) int { return a.number - b.number }) {
		lacking[p.number] = r.lacksPhrase(from, page, p.number)
	}
	return slices.DeleteFunc(slices.Clone(passages), func(p scoredPassage) bool { return lacking[p.number] })
}

// optionsOf returns the best passages of a page, when so many pages have been read before it.
func (r *pageReader) optionsOf(from *candidate, before int) []option {
	if from.sifted != nil && before >= closelyRead {
		return from.sifted
	}
	page, wanted := r.recordOf(from), 1
	if before < closelyRead && !from.named {
		wanted = mostPassages
	}
	options, passages, misses := make([]option, 0, min(wanted, len(from.passages))), from.passages, 0
	for i := 0; i < len(passages); i++ {
		p := passages[i]
		if len(options) == wanted || len(options) > 0 && p.behind > farBehind {
			break
		}
		if from.named {
			p = scoredPassage{}
		}
		if r.lacksPhrase(from, page, p.number) {
			if misses++; misses == mostMisses {
				passages = slices.Concat(passages[:i+1], r.withPhrases(from, page, passages[i+1:]))
			}
			continue
		}
		reading := r.read(r.digestOf(from, page, p.number))
		hit := Hit{Index: from.index, Number: from.page, Page: page, Passage: p.number, Named: from.named, Score: from.score}
		hit.Score.Passage -= tuned.passage * p.behind
		hit.Score.Close = reading.close + forPlace(page, p.number)
		options = append(options, option{Hit: hit, reading: reading})
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.Score.Total(), a.Score.Total()) })
	if page.Size <= ShortPage {
		return first(1, options)
	}
	return first(mostHitsPerPage, options)
}

// sift reads all the pages at once, and keeps those that have the phrases and are no mere copies of the
// chosen hits. It goes in the order of the file, where neighbours share a frame, which is ten times
// quicker than in the order of their scores.
func (r *pageReader) sift(pages []candidate, chosen []option) []candidate {
	const pagesPerJob = 64
	slices.SortFunc(pages, func(a, b candidate) int { return cmp.Or(a.index-b.index, a.page-b.page) })
	jobs := slices.Collect(slices.Chunk(pages, pagesPerJob))
	var sifting shared[[]candidate]
	if len(jobs) > 1 && hasIdleCore() {
		second := r.twin()
		defer second.release()
		sifting.help(len(jobs), func(i int) []candidate { return second.withOptions(jobs[i], chosen) })
		defer sifting.wait()
	}
	var kept []candidate
	for i := range jobs {
		kept = append(kept, sifting.result(i, func() []candidate { return r.withOptions(jobs[i], chosen) })...)
	}
	slices.SortFunc(kept, bestFirst)
	return kept
}

func (r *pageReader) withOptions(pages []candidate, chosen []option) (kept []candidate) {
	for _, c := range pages {
		if c.sifted = r.optionsOf(&c, closelyRead); slices.ContainsFunc(c.sifted, func(o option) bool { return !o.after(chosen).isCrowdedOut() }) {
			kept = append(kept, c)
		}
	}
	return kept
}
