package index

import "docgen/internal/analysis"

// runCache remembers the terms of the runs that one worker has met, since most runs recur.
// Looking runs up is most of the work of indexing, so the short ones have a table of their own, in
// which a look-up touches one line of the processor's cache.
type runCache struct {
	vocabulary *vocabulary
	splitter   analysis.Splitter

	short *[1 << shortRunBits]shortRun
	runs  map[string]refRange
	refs  []termRef
}

const (
	shortRunBits   = 15
	mostCachedRuns = 50_000
)

// shortRun is a run of up to 16 bytes that has up to three terms.
type shortRun struct {
	low, high uint64
	terms     [3]uint32
	count     uint8
}

type refRange struct{ start, end uint32 }

func newRunCache(v *vocabulary) runCache {
	return runCache{vocabulary: v, short: new([1 << shortRunBits]shortRun), runs: map[string]refRange{}}
}

// shortEntry returns the entry for the run of length bytes that text starts with, or nil if it
// does not fit one. It reads 16 bytes of text at once and masks what lies past the run.
func (c *runCache) shortEntry(text []byte, length int) *shortRun {
	if length > 16 || cap(text) < 16 {
		return nil
	}
	low, high := le.Uint64(text[:16]), le.Uint64(text[8:16])
	if length <= 8 {
		low, high = low<<(64-8*length), 0
	} else {
		high <<= 128 - 8*length
	}
	entry := &c.short[(low^high*31^low>>29)*0x9E3779B97F4A7C15>>(64-shortRunBits)]
	if entry.low == low && entry.high == high {
		return entry
	}
	refs := c.terms(text[:length])
	if len(refs) > len(entry.terms) {
		return nil
	}
	*entry = shortRun{low: low, high: high, count: uint8(len(refs))}
	for i, ref := range refs {
		entry.terms[i] = ref.number
	}
	return entry
}

// terms returns the terms of a run. They last until the next call.
func (c *runCache) terms(run []byte) []termRef {
	r, known := c.runs[string(run)]
	if !known {
		if len(c.runs) == mostCachedRuns {
			clear(c.runs)
			c.refs = c.refs[:0]
		}
		r.start = uint32(len(c.refs))
		c.refs = c.vocabulary.appendRefs(c.refs, c.splitter.Split(run)...)
		r.end = uint32(len(c.refs))
		c.runs[string(run)] = r
	}
	return c.refs[r.start:r.end]
}
