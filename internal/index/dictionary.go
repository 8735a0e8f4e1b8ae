package index

import (
	"bytes"
	"encoding/binary"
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
	shared := commonPrefix(term, w.previous)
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
	c.readList()
	return true
}

func (c *cursor) readList() {
	size := c.block.number()
	c.list = List{Count: 1, Pages: 1, start: c.list.end, end: c.list.end + size>>1}
	if size&1 != 0 {
		c.list.Count, c.list.Pages = c.block.number(), c.block.number()
	}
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

// blockOf returns the last block whose first term is not after term, or else the first block.
func (s *Searcher) blockOf(term string) int {
	wanted := leadingBytes(term)
	after := sort.Search(len(s.leads), func(i int) bool {
		if lead := s.leads[i].Load(); lead != 0 && lead != wanted {
			return lead > wanted
		}
		terms, _ := s.block(i)
		_, first := readTerm(&decoder[[]byte]{terms})
		s.leads[i].Store(leadingBytes(first))
		return string(first) > term
	})
	return max(0, after-1)
}

// leadingBytes packs the start of a term into a number that sorts as it does.
func leadingBytes[S string | []byte](term S) uint64 {
	var padded [8]byte
	copy(padded[:], term)
	return binary.BigEndian.Uint64(padded[:])
}

// seek moves to the first term that is not before from.
func (c *cursor) seek(from string) bool {
	c.position = c.s.blockOf(from) * termsPerBlock
	if !c.next() || string(c.term) >= from {
		return len(c.term) > 0
	}
	// The terms on the way are not spelled out: how much each shares with the last tells their order.
	matched := commonPrefix(c.term, from)
	for end := min(c.position-1+termsPerBlock, c.s.totals.Entries); c.position < end; {
		shared, rest := readTerm(&c.block)
		c.position++
		if c.readList(); shared > matched {
			continue
		}
		if shared < matched || string(rest) >= from[shared:] {
			c.term = append(append(c.term[:0], from[:shared]...), rest...)
			return true
		}
		matched += commonPrefix(rest, from[shared:])
	}
	return c.next()
}

func commonPrefix[S string | []byte](a []byte, b S) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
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
	layout := s.Layout()
	for page := range s.pages {
		for at, end := layout.Passages(page); at < end; at++ {
			require(layout.PageOf(uint32(at)) == uint32(page), "a passage is on the wrong page")
		}
	}
}
