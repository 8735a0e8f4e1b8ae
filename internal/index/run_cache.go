package index

import (
	"hash/maphash"

	"docgen/internal/analysis"
)

// runCache remembers the terms of the runs that one worker has met, since most runs recur. Looking
// runs up is most of the work of indexing, so the usual look-up touches one line of the processor's cache.
type runCache struct {
	vocabulary *vocabulary
	splitter   analysis.Splitter
	seeds      [2]maphash.Seed

	pairs *[1 << runPairBits][2]cachedRun // the more recent first
	refs  []termRef                       // of the runs that have several
}

const (
	runPairBits    = 14
	mostCachedRefs = 200_000
)

type cachedRun struct {
	key        runKey
	only       [1]termRef // if it has just one
	start, end uint32     // in refs otherwise
}

// runKey is a run of up to 16 bytes itself, or else 120 bits of its hash behind a byte that UTF-8 lacks.
type runKey struct{ low, high uint64 }

var runMasks = func() (masks [17]runKey) {
	for n := range masks {
		masks[n] = runKey{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

func newRunCache(v *vocabulary) runCache {
	return runCache{
		vocabulary: v, seeds: [...]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()},
		pairs: new([1 << runPairBits][2]cachedRun), refs: make([]termRef, 0, mostCachedRefs/2),
	}
}

// terms returns the terms of a run. They last until the next call.
func (c *runCache) terms(run []byte) []termRef {
	var key runKey
	if len(run) <= 16 && cap(run) >= 16 { // it reads past the run, and masks that
		key = runKey{le.Uint64(run[:16]) & runMasks[len(run)].low, le.Uint64(run[8:16]) & runMasks[len(run)].high}
	} else {
		key = runKey{maphash.Bytes(c.seeds[0], run) | 0xFF, maphash.Bytes(c.seeds[1], run)}
	}
	pair := &c.pairs[(key.low^key.high*31^key.low>>29)*0x9E3779B97F4A7C15>>(64-runPairBits)]
	found := &pair[0]
	if found.key != key {
		if pair[0], pair[1] = pair[1], pair[0]; found.key != key {
			*found = c.learn(key, run)
		}
	}
	if found.end == onlyTerm {
		return found.only[:]
	}
	return c.refs[found.start:found.end]
}

const onlyTerm = 1<<32 - 1

func (c *runCache) learn(key runKey, run []byte) cachedRun {
	if len(c.refs) > mostCachedRefs {
		clear(c.pairs[:])
		c.refs = c.refs[:0]
	}
	start := len(c.refs)
	c.refs = c.vocabulary.appendRefs(c.refs, c.splitter.Split(run)...)
	if len(c.refs) != start+1 {
		return cachedRun{key: key, start: uint32(start), end: uint32(len(c.refs))}
	}
	only := c.refs[start]
	c.refs = c.refs[:start]
	return cachedRun{key: key, only: [...]termRef{only}, end: onlyTerm}
}
