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
type listPacker struct{ digits, lengths []byte }

// appendPacked codes entries that have gaps for numbers.
func (p *listPacker) appendPacked(to []byte, gaps []Posting, d domain) []byte {
	room := 6*len(gaps) + 16 // an entry adds at most 42 bits to either
	p.digits, p.lengths = slices.Grow(p.digits[:0], room)[:room], slices.Grow(p.lengths[:0], room)[:room]
	var digits, lengths bitWriter
	var valued uint64 // a mask
	if d.valued {
		valued = 1<<64 - 1
	}
	first, firstLength := code(gaps[0].Value, 0)
	digits = digits.write(p.digits, bitString{uint64(gaps[0].Number), uint64(d.width())}.and(first.masked(valued)))
	lengths = lengths.write(p.lengths, firstLength.masked(valued))
	if rest := gaps[1:]; len(rest) > 0 {
		order, usual := survey(rest)
		digits = digits.write(p.digits, bitString{order, orderBits}.and(bitString{uint64(usual), usualBits}.masked(valued)))
		for _, entry := range rest {
			gap, gapLength := code(entry.Number, order)
			value, valueLength := code(uint32(toFront[usual][uint8(entry.Value)]), 0)
			digits = digits.write(p.digits, gap.and(value.masked(valued)))
			lengths = lengths.write(p.lengths, gapLength.and(valueLength.masked(valued)))
		}
	}
	return p.join(to, digits.count, lengths.count)
}

// code gives the two parts of a number's Exp-Golomb code.
func code(n uint32, order uint64) (digits, length bitString) {
	shifted := uint64(n) + 1<<(order&63)
	width := uint64(bits.Len64(shifted)) - 1
	return bitString{shifted - 1<<(width&63), width}, bitString{1 << ((width - order) & 63), width - order + 1}
}

// join ends the digits with the lengths backwards. They share a byte if both fit in it.
func (p *listPacker) join(to []byte, digitBits, lengthBits uint64) []byte {
	to, lengths := append(to, p.digits[:(digitBits+7)/8]...), p.lengths[:(lengthBits+7)/8]
	if digitBits%8 > 0 && lengthBits%8 > 0 && digitBits%8+lengthBits%8 <= 8 {
		to[len(to)-1] |= bits.Reverse8(lengths[len(lengths)-1])
		lengths = lengths[:len(lengths)-1]
	}
	for _, b := range slices.Backward(lengths) {
		to = append(to, bits.Reverse8(b))
	}
	return to
}

// survey finds which order of code makes the gaps shortest, and the commonest value.
func survey(gaps []Posting) (order uint64, usual uint8) {
	var widths [33]int
	var values [1<<usualBits + 1]int
	var seen uint64 // a bit for each width
	for _, entry := range gaps {
		width := bits.Len32(entry.Number)
		widths[width]++
		values[min(entry.Value, 1<<usualBits)]++
		seen |= 1 << width
	}
	least := -1
	for k := range min(bits.Len64(seen)-1, highestOrder) + 1 {
		cost := 0
		for rest := seen; rest != 0; rest &= rest - 1 {
			if width := bits.TrailingZeros64(rest); width <= k {
				cost += widths[width] * (k + 1)
			} else {
				cost += widths[width] * (2*width - k - 1 + 2>>min(width-k-1, 2))
			}
		}
		if least < 0 || cost < least {
			order, least = uint64(k), cost
		}
	}
	return order, uint8(slices.Index(values[:], slices.Max(values[:1<<usualBits])))
}

// toFront renumbers values so that the usual one is 0, which takes one bit, and fromFront undoes that.
var toFront, fromFront = func() (to, from [1 << usualBits][256]uint8) {
	for usual := range to {
		for value := range to[usual] {
			if value < usual {
				to[usual][value] = uint8(value + 1)
			} else if value > usual {
				to[usual][value] = uint8(value)
			}
			from[usual][to[usual][value]] = uint8(value)
		}
	}
	return to, from
}()

// bitString is up to 56 bits, the first the lowest.
type bitString struct{ bits, width uint64 }

func (s bitString) and(next bitString) bitString {
	return bitString{s.bits | next.bits<<(s.width&63), s.width + next.width}
}

func (s bitString) masked(mask uint64) bitString { return bitString{s.bits & mask, s.width & mask} }

// bitWriter is a place in a buffer that has eight bytes to spare. As a value it stays in registers.
type bitWriter struct{ count, lastByte uint64 }

func (w bitWriter) write(to []byte, s bitString) bitWriter {
	word := w.lastByte | s.bits<<(w.count%8)
	le.PutUint64(to[w.count/8:], word)
	return bitWriter{w.count + s.width, word >> ((w.count%8 + s.width) & 56)}
}
