package index

import "encoding/binary"

// growingList is a list being collected, in a form that is quick to append to.
type growingList struct {
	pairs    []byte // for each entry, its gap as a varint and its value as a byte
	next     uint32 // the least number that may follow
	nextPage uint32
	count    uint32
	pages    uint32
}

func (l *growingList) add(number uint32, value uint8, page uint32) {
	l.pairs = append(binary.AppendUvarint(l.pairs, uint64(number-l.next)), value)
	l.next = number + 1
	l.count++
	if page >= l.nextPage {
		l.nextPage = page + 1
		l.pages++
	}
}

// listsByTerm holds a list for the terms that have been given one, which are about half of them.
type listsByTerm struct {
	places []uint32 // by term: its place among the lists plus one, or 0
	chunks []*[listsPerChunk]growingList
	count  uint32
}

const listsPerChunk = 1024

// find returns a term's list, or nil.
func (l *listsByTerm) find(term uint32) *growingList {
	if int(term) >= len(l.places) || l.places[term] == 0 {
		return nil
	}
	place := l.places[term] - 1
	return &l.chunks[place/listsPerChunk][place%listsPerChunk]
}

// of returns a term's list, which it starts if there is none.
func (l *listsByTerm) of(term uint32) *growingList {
	if list := l.find(term); list != nil {
		return list
	}
	l.places = append(l.places, make([]uint32, max(0, int(term)+1-len(l.places)))...)
	if l.count%listsPerChunk == 0 {
		l.chunks = append(l.chunks, new([listsPerChunk]growingList))
	}
	l.count++
	l.places[term] = l.count
	return l.find(term)
}
