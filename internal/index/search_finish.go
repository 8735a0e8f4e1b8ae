package index

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"runtime"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"
)

var errTooLarge = errors.New("an index holds at most 4 GiB of postings; build the docs as several sets")

// finish writes the search half and ends the file. It calls endStore first, while it packs the lists.
func (b *searchBuilder) finish(file *containerWriter, endStore func()) error {
	if b.mentions.overflowed() || b.vocabulary.overflowed() {
		return errTooLarge
	}
	var jobs agenda
	var pageTable []byte
	lists := b.planLists(&jobs, &pageTable)
	keys := plan(&jobs, func() []byte { return keyTable(b.pages) })
	ids := plan(&jobs, func() []byte {
		var packed bytes.Buffer
		newPacker(zstd.SpeedFastest).pack(&packed, b.ids)
		return packed.Bytes()
	})
	defer jobs.start()()

	endStore()
	var dictionary dictionaryWriter
	for _, next := range lists {
		packed := next()
		file.write(packed.postings)
		dictionary.addAll(packed)
	}
	if uint64(max(dictionary.postings, len(dictionary.terms))) > math.MaxUint32 {
		return errTooLarge
	}
	b.totals.Entries, b.totals.IDBytes = dictionary.count, len(b.ids)
	totals, err := json.Marshal(b.totals)
	if err != nil {
		return err
	}
	file.endPart(nil)
	for _, data := range [][]byte{dictionary.terms, dictionary.table, passageTable(b.passages), pageTable, keys(), ids(), totals} {
		file.endPart(data)
	}
	return file.finish(searchVersion)
}

// planLists plans the coding of all lists, and returns them in the order of their marks. The jobs that
// cannot be shared out come first, so that no core waits for one at the end.
func (b *searchBuilder) planLists(jobs *agenda, pageTable *[]byte) []func() packedLists {
	const shares = 16
	text := string(b.vocabulary.text)
	b.vocabulary.text, b.vocabulary.slots = nil, nil
	d := domainsFor(len(b.passages), len(b.pages), 0)

	named := plan(jobs, func() packedLists {
		var names growingLists
		names, *pageTable = b.namesAndPages()
		return entriesOf(b.vocabulary, text, nameMark, &names).pack(0, 1, d.names, 0)
	})
	mentioned := plan(jobs, func() *entries { return entriesOf(b.vocabulary, text, "", &b.mentions) })
	trigramGroups := plan(jobs, func() *entries { return mentioned().groupWords(trigramMark, wordTrigrams) })
	stemGroups := plan(jobs, func() *entries { return mentioned().groupWords(stemMark, otherStem) })
	lists := []func() packedLists{named}
	for i := range shares {
		lists = append(lists, plan(jobs, func() packedLists { return mentioned().pack(i, shares, d.mentions, 0) }))
	}
	words := sync.OnceValue(func() domain {
		b.totals.Terms, b.totals.Trigrams = len(named().terms)+len(mentioned().terms), len(trigramGroups().terms)
		return domain{limit: b.totals.Terms}
	})
	for _, groups := range [...]func() *entries{trigramGroups, stemGroups} {
		lists = append(lists, plan(jobs, func() packedLists { return groups().pack(0, 1, words(), len(named().terms)) }))
	}
	return lists
}

// agenda is jobs that all cores work through in order, ahead of whoever needs their results.
type agenda []func()

// plan adds a job, and returns the way to its result: that does the job, unless a core has begun it.
func plan[T any](jobs *agenda, job func() T) func() T {
	result := sync.OnceValue(job)
	*jobs = append(*jobs, func() { result() })
	return result
}

func (a agenda) start() (wait func()) {
	var working errgroup.Group
	working.SetLimit(runtime.GOMAXPROCS(0) + 1)
	working.Go(func() error {
		for _, job := range a {
			working.Go(func() error { job(); return nil })
		}
		return nil
	})
	return func() { _ = working.Wait() }
}
