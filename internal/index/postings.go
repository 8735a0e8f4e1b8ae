package index

import (
	"math/bits"
	"slices"
)

// Posting is an entry of a list: a passage, a page's field or a term, and what is known of it there.
type Posting struct{ Number, Value uint32 }

const (
	orderBits    = 4
	usualBits    = 3
	highestOrder = 1<<orderBits - 1
)

// domain is what a kind of list may hold: numbers below limit, with values or without.
type domain struct {
	limit  int
	valued bool
}

func (d domain) width() uint { return uint(bits.Len(uint(d.limit))) }

// listPacker codes lists, reusing its memory.
//
// An Exp-Golomb code is a length in unary and then that many digits. Here a list's lengths are kept
// apart from its digits, at its other end, so that decoding an entry need not wait for the last one.
type listPacker struct{ digits, lengths bitWriter }

// appendPacked codes entries that have gaps for numbers.
func (p *listPacker) appendPacked(to []byte, gaps []Posting, d domain) []byte {
	p.digits, p.lengths = bitWriter{out: to}, bitWriter{out: p.lengths.out[:0]}
	p.digits.write(uint64(gaps[0].Number), d.width())
	if d.valued {
		p.code(gaps[0].Value, 0)
	}
	if rest := gaps[1:]; len(rest) > 0 {
		order, usual := survey(rest)
		if p.digits.write(uint64(order), orderBits); d.valued {
			p.digits.write(uint64(usual), usualBits)
		}
		for _, entry := range rest {
			if p.code(entry.Number, order); d.valued {
				p.code(uint32(toFront(usual, uint8(entry.Value))), 0)
			}
		}
	}
	return p.join()
}

func (p *listPacker) code(n uint32, order uint) {
	shifted := uint64(n) + 1<<order
	width := uint(bits.Len64(shifted)) - 1
	p.lengths.write(1<<(width-order), width-order+1)
	p.digits.write(shifted-1<<width, width)
}

// join ends the digits with the lengths backwards. They share a byte if both fit in it.
func (p *listPacker) join() []byte {
	digitBits, lengthBits := p.digits.count%8, p.lengths.count%8
	to, lengths := p.digits.flush(), p.lengths.flush()
	if digitBits > 0 && lengthBits > 0 && digitBits+lengthBits <= 8 {
		to[len(to)-1] |= bits.Reverse8(lengths[len(lengths)-1])
		lengths = lengths[:len(lengths)-1]
	}
	for _, b := range slices.Backward(lengths) {
		to = append(to, bits.Reverse8(b))
	}
	return to
}

// survey finds which order of code makes the gaps shortest, and the commonest value.
func survey(gaps []Posting) (order uint, usual uint8) {
	var widths [33]int
	var values [1 << usualBits]int
	widest := 0
	for _, entry := range gaps {
		width := bits.Len32(entry.Number)
		widths[width]++
		if widest = max(widest, width); int(entry.Value) < len(values) {
			values[entry.Value]++
		}
	}
	least := -1
	for k := range min(widest, highestOrder) + 1 {
		cost := 0
		for width, n := range widths[:widest+1] {
			if width <= k {
				cost += n * (k + 1)
			} else {
				cost += n * (2*width - k - 1 + 2>>min(width-k-1, 2))
			}
		}
		if least < 0 || cost < least {
			order, least = uint(k), cost
		}
	}
	return order, uint8(slices.Index(values[:], slices.Max(values[:])))
}

// toFront renumbers values so that the usual one is 0, which takes one bit.
func toFront(usual, value uint8) uint8 {
	switch {
	case value == usual:
		return 0
	case value < usual:
		return value + 1
	}
	return value
}

var fromFront = func() (table [1 << usualBits][256]uint8) {
	for usual := range table {
		for value := range table[usual] {
			table[usual][toFront(uint8(usual), uint8(value))] = uint8(value)
		}
	}
	return table
}()

type bitWriter struct {
	out     []byte
	pending uint64
	count   uint
}

func (w *bitWriter) write(value uint64, width uint) {
	w.pending |= value << (w.count & 63)
	if w.count += width; w.count >= 32 {
		w.out = le.AppendUint32(w.out, uint32(w.pending))
		w.pending, w.count = w.pending>>32, w.count-32
	}
}

func (w *bitWriter) flush() []byte {
	w.out = le.AppendUint32(w.out, uint32(w.pending))[:len(w.out)+int(w.count+7)/8]
	return w.out
}
