package index

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Posting is an entry of a list: a passage, a page's field or a term, and what is known of it there.
type Posting struct{ Number, Value uint32 }

// survey finds which Exp-Golomb order codes the gaps shortest, and the commonest value.
func (l *growingList) survey() (order int, usual uint8) {
	var widths [33]int
	var values [1 << usualBits]int
	l.afterFirst().each(func(gap uint64, value uint8) {
		widths[bits.Len64(gap)]++
		if int(value) < len(values) {
			values[value]++
		}
	})
	return bestOrder(widths[:]), uint8(slices.Index(values[:], slices.Max(values[:])))
}

// bestOrder takes the number of gaps of each width in bits.
func bestOrder(widths []int) int {
	widest := len(widths) - 1
	for widest > 0 && widths[widest] == 0 {
		widest--
	}
	best, least := 0, -1
	for order := 0; order <= min(widest, highestOrder); order++ {
		cost := 0
		for width, n := range widths[:widest+1] {
			if width <= order {
				cost += n * (order + 1)
			} else {
				cost += n * (2*width - order - 1 + 2>>min(width-order-1, 2))
			}
		}
		if least < 0 || cost < least {
			best, least = order, cost
		}
	}
	return best
}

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

func (d domain) width() int { return bits.Len(uint(d.limit)) }

func (l *growingList) appendPacked(to []byte, d domain) []byte {
	w := bitWriter{out: to}
	first, n := binary.Uvarint(l.pairs)
	w.write(first, d.width())
	if d.valued {
		w.code(uint64(l.pairs[n]), 0)
	}
	if l.count == 1 {
		return w.flush()
	}
	order, usual := l.survey()
	if w.write(uint64(order), orderBits); d.valued {
		w.write(uint64(usual), usualBits)
	}
	l.afterFirst().each(func(gap uint64, value uint8) {
		if w.code(gap, order); d.valued {
			w.code(uint64(toFront(usual, value)), 0)
		}
	})
	return w.flush()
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

type bitWriter struct {
	out     []byte
	pending uint64
	count   int
}

// code writes n as some zeros, a one, and as many bits as there were zeros plus order.
func (w *bitWriter) code(n uint64, order int) {
	n += 1 << order
	width := bits.Len64(n) - 1
	w.write(1<<(width-order), width-order+1)
	w.write(n-1<<width, width)
}

func (w *bitWriter) write(value uint64, width int) {
	w.pending |= value << w.count
	if w.count += width; w.count >= 32 {
		w.out = le.AppendUint32(w.out, uint32(w.pending))
		w.pending, w.count = w.pending>>32, w.count-32
	}
}

func (w *bitWriter) flush() []byte {
	for ; w.count > 0; w.count -= 8 {
		w.out, w.pending = append(w.out, byte(w.pending)), w.pending>>8
	}
	return w.out
}

// unpackList decodes count entries into the memory of to. Their values are below 256.
func unpackList(to []Posting, data []byte, count int, d domain) []Posting {
	require(count > 0 && count <= 8*len(data), "a list is out of range")
	if cap(to) < count {
		to = make([]Posting, count, count+count/4)
	}
	to = to[:count]
	at := uint(d.width())
	number := bitsAt(data, 0) & (1<<at - 1)
	var value uint64
	if d.valued {
		value, at = decode(bitsAt(data, at), 0, at)
	}
	if to[0] = (Posting{uint32(number), uint32(uint8(value))}); count > 1 {
		number, at = unpackRest(to[1:], data, number, at, d.valued)
	}
	require(number < uint64(d.limit) && at <= 8*uint(len(data)), "a list is out of range")
	return to
}

func unpackRest(to []Posting, data []byte, number uint64, at uint, valued bool) (last uint64, end uint) {
	head := bitsAt(data, at)
	order, usual := uint(head)&highestOrder, uint8(head>>orderBits)&(1<<usualBits-1)
	if at += orderBits; !valued {
		for i := range to {
			var gap uint64
			gap, at = decode(bitsAt(data, at), order, at)
			number += gap + 1
			to[i] = Posting{Number: uint32(number)}
		}
		return number, at
	}
	at += usualBits
	for i := range to {
		window := bitsAt(data, at)
		gap, used := decode(window, order, 0)
		if window >>= used & 63; used > 40 { // too little of the window is left for the value
			window = bitsAt(data, at+used)
		}
		var value uint64
		value, at = decode(window, 0, at+used)
		number += gap + 1
		to[i] = Posting{uint32(number), uint32(fromFront[usual][uint8(value)])}
	}
	return number, at
}

var fromFront = func() (table [1 << usualBits][256]uint8) {
	for usual := range table {
		for value := range table[usual] {
			table[usual][toFront(uint8(usual), uint8(value))] = uint8(value)
		}
	}
	return table
}()

// bitsAt returns the 57 or more bits from position at, with zeros past the end.
func bitsAt(data []byte, at uint) uint64 {
	if i := at >> 3; i+8 <= uint(len(data)) {
		return le.Uint64(data[i:]) >> (at & 7)
	}
	return lastBits(data, at)
}

func lastBits(data []byte, at uint) uint64 {
	var padded [8]byte
	copy(padded[:], data[min(at>>3, uint(len(data))):])
	return le.Uint64(padded[:]) >> (at & 7)
}

// decode reads the code at the start of window, and adds its length to at.
func decode(window uint64, order, at uint) (n uint64, after uint) {
	zeros := uint(bits.TrailingZeros64(window | 1<<28))
	top := uint64(1) << ((zeros + order) & 63)
	return uint64(uint32(window>>((zeros+1)&63)&(top-1) + top - 1<<(order&63))), at + 2*zeros + order + 1
}
