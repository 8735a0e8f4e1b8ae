package index

import (
	"encoding/binary"
	"math/bits"
)

// Posting is an entry of a list: a passage, a page's field or a term, and what is known of it there.
type Posting struct{ Number, Value uint32 }

// growingList is a list being collected, in a form that is quick to append to.
type growingList struct {
	pairs    pairs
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

// pairs is entries, each a gap as a varint and a value as a byte.
type pairs []byte

func (l *growingList) afterFirst() pairs {
	_, n := binary.Uvarint(l.pairs)
	return l.pairs[n+1:]
}

func (rest pairs) each(visit func(gap uint64, value uint8)) {
	for len(rest) > 0 {
		gap, n := uint64(rest[0]), 1
		if gap >= 0x80 {
			gap, n = binary.Uvarint(rest)
		}
		visit(gap, rest[n])
		rest = rest[n+1:]
	}
}

// bestOrder estimates which Exp-Golomb order codes the gaps shortest.
func (l *growingList) bestOrder() int {
	var widths [33]int
	widest := 0
	l.afterFirst().each(func(gap uint64, _ uint8) {
		width := bits.Len64(gap)
		widths[width]++
		widest = max(widest, width)
	})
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
	order := l.bestOrder()
	w.write(uint64(order), orderBits)
	l.afterFirst().each(func(gap uint64, value uint8) {
		if w.code(gap, order); d.valued {
			w.code(uint64(value), 0)
		}
	})
	return w.flush()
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
	var value, values uint64
	var used, order uint
	for i := 0; ; {
		if d.valued {
			value, used = decode(bitsAt(data, at), 0)
			at, values = at+used, values|value
		}
		to[i] = Posting{uint32(number), uint32(value)}
		if i++; i == len(to) {
			break
		}
		if i == 1 {
			order, at = uint(bitsAt(data, at))&highestOrder, at+orderBits
		}
		gap, used := decode(bitsAt(data, at), order)
		at, number = at+used, number+gap+1
	}
	require(number < uint64(d.limit) && values < 256 && at <= 8*uint(len(data)), "a list is out of range")
	return to
}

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

func decode(window uint64, order uint) (n uint64, used uint) {
	zeros := uint(bits.TrailingZeros64(window | 1<<28))
	top := uint64(1) << ((zeros + order) & 63)
	return uint64(uint32(window>>((zeros+1)&63)&(top-1) + top - 1<<(order&63))), 2*zeros + order + 1
}
