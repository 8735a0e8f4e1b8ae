package index

import (
	"bytes"
	"sort"
)

const (
	termsPerBlock = 32
	termRow       = 8
	longNibble    = 15 // says that the number follows in full

	// A term's first byte tells what its list holds. Without a mark, it holds passages.
	nameMark    = "\x01" // fields of pages
	trigramMark = "\xfe" // the positions of the words that contain the trigram
	stemMark    = "\xff" // the positions of the words that have the stem
)

// domains are the ranges of the three kinds of list.
type domains struct{ mentions, names, words domain }

func domainsFor(passages, pages, terms int) domains {
	return domains{domain{passages, true}, domain{pages * int(fieldSlots), true}, domain{terms, false}}
}

func (d *domains) of(firstByte byte) domain {
	switch firstByte {
	case nameMark[0]:
		return d.names
	case trigramMark[0], stemMark[0]:
		return d.words
	}
	return d.mentions
}

// List locates the postings of a term. Its zero value is the empty list.
type List struct {
	Count, Pages int // entries, and the pages that they are on
	start, end   int
}

// dictionaryWriter collects sorted terms whose lists lie end to end.
type dictionaryWriter struct {
	terms, table []byte
	previous     []byte
	count        int
	postings     int
}

func (w *dictionaryWriter) add(term []byte, list *growingList, size int) {
	if w.count%termsPerBlock == 0 {
		w.table = le.AppendUint32(le.AppendUint32(w.table, uint32(len(w.terms))), uint32(w.postings))
		w.previous = w.previous[:0]
	}
	shared := 0
	for shared < min(len(term), len(w.previous)) && term[shared] == w.previous[shared] {
		shared++
	}
	rest := len(term) - shared
	w.terms = append(w.terms, byte(min(shared, longNibble)<<4|min(rest, longNibble)))
	for _, n := range [...]int{shared, rest} {
		if n >= longNibble {
			w.terms = appendNumber(w.terms, n)
		}
	}
	w.terms = append(w.terms, term[shared:]...)
	if list.count == 1 {
		w.terms = appendNumber(w.terms, size<<1)
	} else {
		w.terms = appendNumber(appendNumber(appendNumber(w.terms, size<<1|1), int(list.count)), int(list.pages))
	}
	w.previous, w.count, w.postings = append(w.previous[:0], term...), w.count+1, w.postings+size
}

// cursor walks the terms in order.
type cursor struct {
	s        *Searcher
	block    decoder[[]byte]
	position int // of the next term
	term     []byte
	list     List
}

func (s *Searcher) blocks() int { return s.file.size(termTablePart) / termRow }

func (s *Searcher) block(i int) (terms []byte, postings int) {
	row, end := s.file.row(termTablePart, i, termRow), s.file.size(termPart)
	if i+1 < s.blocks() {
		end = int(le.Uint32(s.file.row(termTablePart, i+1, termRow)))
	}
	return s.file.read(termPart, int(le.Uint32(row)), end), int(le.Uint32(row[4:]))
}

func (c *cursor) next() bool {
	if c.position >= c.s.totals.Entries {
		return false
	}
	if c.position%termsPerBlock == 0 {
		c.block.rest, c.list.end = c.s.block(c.position / termsPerBlock)
		c.term = c.term[:0]
	}
	c.position++
	shared, rest := readTerm(&c.block)
	require(shared <= len(c.term) && shared+len(rest) > 0, "a term is out of range")
	c.term = append(c.term[:shared], rest...)
	size := c.block.number()
	c.list = List{Count: 1, Pages: 1, start: c.list.end, end: c.list.end + size>>1}
	if size&1 != 0 {
		c.list.Count, c.list.Pages = c.block.number(), c.block.number()
	}
	return true
}

// readTerm reads how many bytes a term shares with the one before, and the rest of it.
func readTerm(d *decoder[[]byte]) (shared int, rest []byte) {
	lengths := d.take(1)[0]
	shared, n := int(lengths>>4), int(lengths&longNibble)
	if shared == longNibble {
		shared = d.number()
	}
	if n == longNibble {
		n = d.number()
	}
	return shared, d.take(n)
}

// seek moves to the first term that is not before from.
func (c *cursor) seek(from string) bool {
	after := sort.Search(c.s.blocks(), func(i int) bool {
		terms, _ := c.s.block(i)
		_, first := readTerm(&decoder[[]byte]{terms})
		return string(first) > from
	})
	for c.position = max(0, after-1) * termsPerBlock; c.next(); {
		if string(c.term) >= from {
			return true
		}
	}
	return false
}

// moveTo moves forward to the term at a position.
func (c *cursor) moveTo(position int) {
	c.position = max(c.position, position/termsPerBlock*termsPerBlock)
	for c.position <= position {
		require(c.next(), "a term is missing")
	}
}

// Mentions returns the list of the passages that hold a term.
func (s *Searcher) Mentions(term string) List {
	if c := (cursor{s: s, term: make([]byte, 0, 32)}); c.seek(term) && string(c.term) == term {
		return c.list
	}
	return List{}
}

// Names returns the list of the pages that a term names.
func (s *Searcher) Names(term string) List { return s.Mentions(nameMark + term) }

// WithPrefix visits the terms that start with prefix, in order, while visit returns true.
// The term's bytes last only for the call.
func (s *Searcher) WithPrefix(prefix string, visit func(term []byte, list List) bool) {
	c := cursor{s: s}
	for more := c.seek(prefix); more && len(c.term) >= len(prefix) && string(c.term[:len(prefix)]) == prefix; more = c.next() {
		if !visit(c.term, c.list) {
			return
		}
	}
}

// Containing visits the terms of passages that have piece inside them. It goes through the whole
// dictionary, since joined identifiers have no trigrams: those would add a twentieth to the file.
func (s *Searcher) Containing(piece string, visit func(term []byte, list List)) {
	c, wanted := cursor{s: s}, []byte(piece)
	for more := c.seek(" "); more && c.position <= s.totals.Terms; more = c.next() {
		if len(c.term) > len(wanted) && bytes.Contains(c.term, wanted) {
			visit(c.term, c.list)
		}
	}
}

// NamesWithPrefix is [Searcher.WithPrefix] for the terms that name pages.
func (s *Searcher) NamesWithPrefix(prefix string, visit func(term []byte, list List) bool) {
	s.WithPrefix(nameMark+prefix, func(term []byte, list List) bool { return visit(term[len(nameMark):], list) })
}

// verify decodes every list.
func (s *Searcher) verify() {
	var postings []Posting
	for c := (cursor{s: s}); c.next(); {
		postings = s.postings(postings, c.list, s.domains.of(c.term[0]))
	}
	s.IDs()
	s.Layout()
}
