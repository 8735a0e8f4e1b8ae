package index

import (
	"sort"
	"strings"
)

const (
	termsPerBlock = 16
	termRow       = 8
	// nameMark goes before a term whose list is about the names of pages rather than passages.
	nameMark = "\x01"
	// stemMark goes before a stem whose list holds the positions of the words that have it.
	stemMark = "\xff"
)

// List locates the postings of a term. Its zero value is the empty list.
type List struct {
	Count, Pages int // entries, and the pages that they are on
	start, end   int
}

// dictionaryWriter collects sorted terms whose lists lie end to end.
type dictionaryWriter struct {
	terms, table []byte
	previous     string
	count        int
	postings     int
}

func (w *dictionaryWriter) add(term string, list *growingList, size int) {
	if w.count%termsPerBlock == 0 {
		w.table = le.AppendUint32(le.AppendUint32(w.table, uint32(len(w.terms))), uint32(w.postings))
		w.previous = ""
	}
	shared := 0
	for shared < min(len(term), len(w.previous)) && term[shared] == w.previous[shared] {
		shared++
	}
	w.terms = appendString(append(w.terms, byte(shared)), term[shared:])
	w.terms = appendNumber(appendNumber(appendNumber(w.terms, int(list.count)), int(list.pages)), size)
	w.previous, w.count, w.postings = term, w.count+1, w.postings+size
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
	if c.position >= c.s.totals.Terms {
		return false
	}
	if c.position%termsPerBlock == 0 {
		c.block.rest, c.list.end = c.s.block(c.position / termsPerBlock)
		c.term = c.term[:0]
	}
	c.position++
	shared := c.block.number()
	require(shared <= len(c.term), "a term is out of range")
	c.term = append(c.term[:shared], c.block.string()...)
	c.list = List{Count: c.block.number(), Pages: c.block.number(), start: c.list.end}
	c.list.end = c.list.start + c.block.number()
	return true
}

// seek moves to the first term that is not before from.
func (c *cursor) seek(from string) bool {
	after := sort.Search(c.s.blocks(), func(i int) bool {
		terms, _ := c.s.block(i)
		d := decoder[[]byte]{terms}
		d.number()
		return string(d.string()) > from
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

// WithStem visits the words that have an English stem, except the stem itself. The word's bytes
// last only for the call.
func (s *Searcher) WithStem(stem string, visit func(word []byte, list List)) {
	s.visit(s.postings(nil, s.Mentions(stemMark+stem), s.totals.Terms), visit)
}

// visit goes through the terms at rising positions.
func (s *Searcher) visit(positions []Posting, visit func(term []byte, list List)) {
	c := cursor{s: s}
	for _, p := range positions {
		c.moveTo(int(p.Number))
		visit(c.term, c.list)
	}
}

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

// verify decodes every list.
func (s *Searcher) verify() {
	var postings []Posting
	for c := (cursor{s: s}); c.next(); {
		switch term := string(c.term); {
		case strings.HasPrefix(term, nameMark):
			postings = s.NamePostings(postings, c.list)
		case strings.HasPrefix(term, stemMark):
			postings = s.postings(postings, c.list, s.totals.Terms)
		default:
			postings = s.MentionPostings(postings, c.list)
		}
	}
	for i := range s.file.size(trigramTablePart) / trigramRow {
		postings = s.trigramPostings(postings, i)
	}
	s.Layout()
}
