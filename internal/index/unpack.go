package index

import (
	"math/bits"
	"slices"
)

// unpackList decodes count entries into the memory of to. Their values are below 256.
func unpackList(to []Posting, data []byte, count int, d domain) []Posting {
	require(count > 0 && count <= 8*len(data), "a list is out of range")
	to = slices.Grow(to[:0], count)[:count]
	readLengths(to, data, d.valued)

	at, first := d.width(), uint(to[0].Value)&15
	number := bitsAt(data, 0) & (1<<at - 1)
	to[0] = Posting{uint32(number), uint32(uint8(decode(bitsAt(data, at), first, 0)))}
	if at += first; count > 1 {
		number = readDigits(to[1:], data, number, at, d.valued)
	}
	require(number < uint64(d.limit), "a list is out of range")
	return to
}

// readLengths fills postings with the lengths of their codes: the counts of zeros before each one
// bit, from the end of data backwards. The first number has none.
func readLengths(to []Posting, data []byte, valued bool) {
	var zeros [2 * (lengthsAtOnce + 32)]uint8 // with room for the bits of one more word
	perPosting, have := 1, 1
	if valued {
		perPosting = 2
	}
	previous, base := -1, 0
	for chunk := range slices.Chunk(to, lengthsAtOnce) {
		wanted := perPosting * len(chunk)
		for ; have < wanted; base += 64 {
			for word := wordFromEnd(data, base/8); word != 0; word &= word - 1 {
				at := base + bits.TrailingZeros64(word)
				zeros[uint8(have)], previous = uint8(at-previous-1), at
				have++
			}
		}
		if valued {
			for i := range chunk {
				chunk[i] = Posting{uint32(zeros[uint8(2*i)]), uint32(zeros[uint8(2*i+1)])}
			}
		} else {
			for i := range chunk {
				chunk[i] = Posting{Number: uint32(zeros[uint8(i)])}
			}
		}
		have = copy(zeros[:], zeros[wanted:have])
	}
}

const lengthsAtOnce = 96

// wordFromEnd returns the 64 bits that come after skipped bytes when data is read backwards.
func wordFromEnd(data []byte, skipped int) uint64 {
	end := len(data) - skipped
	if end >= 8 {
		return bits.Reverse64(le.Uint64(data[end-8:]))
	}
	require(end > 0, "a list is cut short")
	var padded [8]byte
	copy(padded[8-end:], data)
	return bits.Reverse64(le.Uint64(padded[:]))
}

// readDigits replaces the lengths in postings by their numbers and values, and returns the last number.
func readDigits(to []Posting, data []byte, number uint64, at uint, valued bool) uint64 {
	head := bitsAt(data, at)
	order, values := uint(head)&highestOrder, &fromFront[0]
	if at += orderBits; valued {
		values, at = &fromFront[head>>orderBits&(1<<usualBits-1)], at+usualBits
	}
	for i, lengths := range to {
		gapWidth, valueWidth := uint(lengths.Number)&31+order, uint(lengths.Value)&15
		var window uint64
		if byteAt := at >> 3; byteAt+8 <= uint(len(data)) {
			window = le.Uint64(data[byteAt:]) >> (at & 7)
		} else {
			window = bitsAt(data, at)
		}
		number += uint64(decode(window, gapWidth, order)) + 1
		to[i] = Posting{uint32(number), uint32(values[uint8(decode(window>>(gapWidth&63), valueWidth, 0))])}
		at += gapWidth + valueWidth
	}
	return number
}

// decode reads the digits of a code of the given order from the start of window.
func decode(window uint64, width, order uint) uint32 {
	top := uint64(1) << (width & 63)
	return uint32(window&(top-1) + top - 1<<(order&63))
}

// bitsAt returns the 57 or more bits from position at, with zeros past the end.
func bitsAt(data []byte, at uint) uint64 {
	var padded [8]byte
	copy(padded[:], data[min(at>>3, uint(len(data))):])
	return le.Uint64(padded[:]) >> (at & 7)
}
