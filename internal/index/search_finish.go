package index

import (
	"encoding/json"
	"errors"
	"math"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

var errTooLarge = errors.New("an index holds at most 4 GiB of postings; build the docs as several sets")

// finish writes the search half and ends the file.
func (b *searchBuilder) finish(file *containerWriter) error {
	if b.mentions.overflowed() || b.vocabulary.overflowed() {
		return errTooLarge
	}
	var keys []byte
	var ids frame
	var working sync.WaitGroup
	working.Go(func() { keys, ids = keyTable(b.keys, len(b.pages)), newPacker(quick).pack(b.ids) })
	postings, dictionary, pageTable := b.packDictionary()
	working.Wait()
	if uint64(max(dictionary.postings, len(dictionary.terms))) > math.MaxUint32 {
		return errTooLarge
	}
	b.totals.IDBytes = ids.size
	totals, err := json.Marshal(b.totals)
	if err != nil {
		return err
	}
	file.endPart(postings...)
	for _, data := range [][]byte{dictionary.terms, dictionary.table, passageTable(b.passages), pageTable, keys, ids.packed, totals} {
		file.endPart(data)
	}
	return file.finish(searchVersion)
}

// packDictionary codes all lists on all cores, and returns them in the order of their marks. The jobs
// that cannot be shared out come first, so that no core waits for one at the end.
func (b *searchBuilder) packDictionary() (postings [][]byte, dictionary dictionaryWriter, pageTable []byte) {
	const shares = 16
	text := string(b.vocabulary.text)
	b.vocabulary.text, b.vocabulary.slots = nil, nil
	d := domainsFor(len(b.passages), len(b.pages), 0)
	postings = make([][]byte, 1+shares+2)

	var named, trigrams, stems *entries
	var working errgroup.Group
	working.SetLimit(runtime.GOMAXPROCS(0))
	start := func(job func()) { working.Go(func() error { job(); return nil }) }
	start(func() {
		var names growingLists
		names, pageTable = b.namesAndPages()
		named = entriesOf(b.vocabulary, text, nameMark, &names)
		postings[0] = named.pack(0, 1, d.names, 0)
	})
	mentioned := entriesOf(b.vocabulary, text, "", &b.mentions)
	start(func() { trigrams = mentioned.groupWords(trigramMark, wordTrigrams) })
	start(func() { stems = mentioned.groupWords(stemMark, otherStem) })
	for i := range shares {
		start(func() { postings[1+i] = mentioned.pack(i, shares, d.mentions, 0) })
	}
	_ = working.Wait()

	b.totals.Terms = len(named.terms) + len(mentioned.terms)
	d.words.limit = b.totals.Terms
	for i, groups := range [...]*entries{trigrams, stems} {
		start(func() { postings[1+shares+i] = groups.pack(0, 1, d.words, len(named.terms)) })
	}
	dictionary.addAll(named)
	dictionary.addAll(mentioned)
	_ = working.Wait()
	dictionary.addAll(trigrams)
	dictionary.addAll(stems)
	b.totals.Entries, b.totals.Trigrams = dictionary.count, len(trigrams.terms)
	return postings, dictionary, pageTable
}
