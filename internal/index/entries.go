package index

import (
	"cmp"
	"slices"
	"strings"
)

// entries are the terms of one kind, sorted, on their way into the dictionary.
type entries struct {
	mark  string
	lists *growingLists
	terms []entry
}

type entry struct {
	term   string // without the mark
	lead   uint64 // its [leadingBytes]
	key    uint32 // in lists
	isWord bool
}

func newEntry(term string, key uint32, isWord bool) entry {
	return entry{term, leadingBytes(term), key, isWord}
}

// sort seldom needs the terms themselves, which lie all over memory.
func (e *entries) sort() {
	slices.SortFunc(e.terms, func(x, y entry) int {
		if x.lead != y.lead {
			return cmp.Compare(x.lead, y.lead)
		}
		return strings.Compare(x.term, y.term)
	})
}

// packedLists are some neighbouring terms with their lists, coded end to end.
type packedLists struct {
	mark     string
	terms    []entry
	lists    []listSize // by term
	postings []byte
}

type listSize struct{ entries, pages, bytes uint32 }

const fetchAhead = 32

// pack codes the lists of one share of the terms. Their numbers count from first.
func (e *entries) pack(share, shares int, d domain, first int) packedLists {
	terms := e.terms[len(e.terms)*share/shares : len(e.terms)*(share+1)/shares]
	lists, entries := make([]listSize, len(terms)), 0
	for i := range terms {
		list := e.lists.find(terms[i].key)
		lists[i], entries = listSize{entries: list.count, pages: list.pages}, entries+int(list.count)
	}
	var packer listPacker
	var gaps []Posting
	packed := make([]byte, 0, entries+entries/4+3*len(terms)) // seldom too little
	for i := range terms {
		if i%fetchAhead == 0 {
			e.lists.fetchStarts(terms[i:min(i+fetchAhead, len(terms))])
		}
		start := len(packed)
		gaps = e.lists.appendGaps(gaps[:0], e.lists.find(terms[i].key))
		gaps[0].Number += uint32(first)
		packed = packer.appendPacked(packed, gaps, d)
		lists[i].bytes = uint32(len(packed) - start)
	}
	return packedLists{e.mark, terms, lists, packed}
}

// entriesOf returns the terms that have a list. The vocabulary's text is given as a string to share.
func entriesOf(v *vocabulary, text, mark string, lists *growingLists) *entries {
	e := &entries{mark: mark, lists: lists, terms: make([]entry, 0, lists.count)}
	for key := range uint32(v.size()) {
		list := lists.find(key)
		if list == nil {
			continue
		}
		known := v.terms[key]
		term := text[known.start:known.end()]
		listed, isWord := true, false
		if mark == "" {
			listed, isWord = worth(term, known.form, list)
		}
		if listed {
			e.terms = append(e.terms, newEntry(term, key, isWord))
		}
	}
	e.sort()
	return e
}

// groupWords lists the positions of the words among the terms under each of their keys.
// The groups' marks sort after every other term, so adding them moves no word.
func (e *entries) groupWords(mark string, appendKeys func(to []string, word string) []string) *entries {
	groups := &entries{mark: mark, lists: new(growingLists)}
	numbers := map[string]uint32{}
	var keys []string
	for i := range e.terms {
		if !e.terms[i].isWord {
			continue
		}
		keys = appendKeys(keys[:0], e.terms[i].term)
		for _, key := range keys {
			number, known := numbers[key]
			if !known {
				number = uint32(len(numbers))
				numbers[key], groups.terms = number, append(groups.terms, newEntry(key, number, false))
			}
			groups.lists.add(number, uint32(i), 0, 0)
		}
	}
	groups.sort()
	return groups
}
