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
	return domains{domain{passages, true}, domain{pages * int(FieldSlots), true}, domain{terms, false}}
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

func (w *dictionaryWriter) addAll(packed packedLists) {
	var term []byte
	for i, e := range packed.terms {
		term = append(append(term[:0], packed.mark...), e.term...)
		w.add(term, packed.lists[i])
	}
}

func (w *dictionaryWriter) add(term []byte, list listSize) {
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
	size := int(list.bytes)
	if list.entries == 1 {
		w.terms = appendNumber(w.terms, size<<1)
	} else {
		w.terms = appendNumber(appendNumber(appendNumber(w.terms, size<<1|1), int(list.entries)), int(list.pages))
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

// more reports whether there is a next term, and enters its block if it is the first of one.
func (c *cursor) more() bool {
	if c.position%termsPerBlock == 0 && c.position < c.s.totals.Entries {
		c.block.data, c.list.end = c.s.block(c.position / termsPerBlock)
		c.block.at = 0
	}
	return c.position < c.s.totals.Entries
}

func (c *cursor) next() bool {
	if !c.more() {
		return false
	}
	shared, rest := c.step()
	require(shared <= len(c.term) && shared+len(rest) > 0, "a term is out of range")
	c.term = append(c.term[:shared], rest...)
	return true
}

// step moves to the next term of the block without spelling it out. It returns how many bytes the term
// shares with the one before, and the rest of it.
func (c *cursor) step() (shared int, rest []byte) {
	d := c.block
	lengths := d.take(1)[0]
	shared, n := int(lengths>>4), int(lengths&longNibble)
	if shared == longNibble {
		shared = d.number()
	}
	if n == longNibble {
		n = d.number()
	}
	rest = d.take(n)
	size, count, pages := d.number(), 1, 1
	if size&1 != 0 {
		count, pages = d.number(), d.number()
		require(pages <= count, "a list is out of range")
	}
	c.position, c.block.at, c.list = c.position+1, d.at, List{count, pages, c.list.end, c.list.end + size>>1}
	return shared, rest
}

// blockOf returns the last block whose first term is not after term, or else the first block.
func (s *Searcher) blockOf(term string) int {
	wanted := leadingBytes(term)
	after := sort.Search(len(s.leads), func(i int) bool {
		if lead := s.leads[i].Load(); lead != 0 && lead != wanted {
			return lead > wanted
		}
		var c cursor
		c.block.data, _ = s.block(i)
		_, first := c.step()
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

// find steps to the first term that is not before from, which is from[:shared] and then rest. The terms
// on the way are not spelled out: how much each shares with the last tells their order.
func (c *cursor) find(from string) (shared int, rest []byte, found bool) {
	c.position = c.s.blockOf(from) * termsPerBlock
	for matched := 0; c.more(); {
		if shared, rest = c.step(); shared > matched {
			continue
		}
		n := commonPrefix(rest, from[shared:])
		if matched = shared + n; matched == len(from) || n < len(rest) && rest[n] > from[matched] {
			return shared, rest, true
		}
	}
	return 0, nil, false
}

// seek moves to the first term that is not before from.
func (c *cursor) seek(from string) bool {
	shared, rest, found := c.find(from)
	c.term = append(append(make([]byte, 0, 32), from[:shared]...), rest...)
	return found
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
	c := cursor{s: s}
	if shared, rest, found := c.find(term); found && string(rest) == term[shared:] {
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
		postings = s.postings(c.list, s.domains.of(c.term[0])).All(postings)
	}
	s.IDs()
	s.Layout()
}
