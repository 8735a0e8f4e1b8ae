package index

import (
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
	key    uint32 // in lists
	size   uint32 // of the packed list
	isWord bool
}

func (e *entries) sort() {
	slices.SortFunc(e.terms, func(x, y entry) int { return strings.Compare(x.term, y.term) })
}

// pack codes the lists of one share of the terms, end to end. Their numbers count from first.
func (e *entries) pack(share, shares int, d domain, first int) (packed []byte) {
	var packer listPacker
	var gaps []Posting
	terms := e.terms[len(e.terms)*share/shares : len(e.terms)*(share+1)/shares]
	entries := 0
	for i := range terms {
		entries += int(e.lists.find(terms[i].key).count)
	}
	packed = make([]byte, 0, entries+entries/4+3*len(terms)) // seldom too little
	for i := range terms {
		start := len(packed)
		gaps = e.lists.appendGaps(gaps[:0], e.lists.find(terms[i].key))
		gaps[0].Number += uint32(first)
		packed = packer.appendPacked(packed, gaps, d)
		terms[i].size = uint32(len(packed) - start)
	}
	return packed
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
			e.terms = append(e.terms, entry{term: term, key: key, isWord: isWord})
		}
	}
	e.sort()
	return e
}

// groupWords lists the positions of the words among the terms under each of their keys.
// The groups' marks sort after every other term, so adding them moves no word.
func (e *entries) groupWords(mark string, keys func(word string) []string) *entries {
	groups := &entries{mark: mark, lists: new(growingLists)}
	numbers := map[string]uint32{}
	for i := range e.terms {
		if !e.terms[i].isWord {
			continue
		}
		for _, key := range keys(e.terms[i].term) {
			number, known := numbers[key]
			if !known {
				number = uint32(len(numbers))
				numbers[key], groups.terms = number, append(groups.terms, entry{term: key, key: number})
			}
			groups.lists.add(number, uint32(i), 0, 0)
		}
	}
	groups.sort()
	return groups
}
