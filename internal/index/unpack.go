package index

import (
	"math/bits"
	"slices"
)

// unpackList decodes count entries into the memory of to. Their values are below 256.
func unpackList(to []Posting, data []byte, count int, d domain) []Posting {
	require(count > 0 && count <= 8*len(data), "a list is out of range")
	to = slices.Grow(to[:0], count)[:count]

	at, valueWidth, lengthsRead := d.width(), uint(0), uint(0)
	if d.valued {
		valueWidth = uint(bits.TrailingZeros64(bitsFromEnd(data, 0))) & 15
		lengthsRead = valueWidth + 1
	}
	number := bitsAt(data, 0) & (1<<at - 1)
	to[0] = Posting{uint32(number), uint32(uint8(bitsAt(data, at)&(1<<valueWidth-1) + 1<<valueWidth - 1))}
	if count > 1 {
		number = readGaps(to[1:], data, number, at+valueWidth, lengthsRead, d.valued)
	}
	require(number < uint64(d.limit), "a list is out of range")
	return to
}

// readGaps decodes the entries after the first, from so many bits into either end of data. It returns
// the last number.
func readGaps(to []Posting, data []byte, number uint64, at, lengthsRead uint, valued bool) uint64 {
	head := bitsAt(data, at)
	order, values := uint(head)&highestOrder, &fromFront[0]
	if at += orderBits; valued {
		values, at = &fromFront[head>>orderBits&(1<<usualBits-1)], at+usualBits
	}
	step := 1 - uint64(1)<<order
	// Each length ends in a one bit. Those that are still in ends lie from bit next on.
	var ends uint64
	var next uint
	for i := range to {
		if ends&(ends-1) == 0 {
			lengthsRead += next
			ends, next = bitsFromEnd(data, lengthsRead), 0
		}
		gapEnd := uint(bits.TrailingZeros64(ends))
		valueEnd, gapWidth := gapEnd+1, (gapEnd-next+order)&63
		ends, next = ends&(ends-1), valueEnd
		if valued {
			next = uint(bits.TrailingZeros64(ends)) + 1
			ends, valueEnd = ends&(ends-1), next-1
		}
		valueWidth := (valueEnd - gapEnd - 1) & 63

		var window uint64
		if byteAt := at >> 3; byteAt+8 <= uint(len(data)) {
			window = le.Uint64(data[byteAt:byteAt+8]) >> (at & 7)
		} else {
			window = bitsAt(data, at)
		}
		gapMask, valueMask := lowBits[gapWidth], lowBits[valueWidth]
		number += uint64(uint32(window&gapMask+gapMask+step)) + 1
		to[i] = Posting{uint32(number), uint32(values[uint8(window>>gapWidth&valueMask+valueMask)])}
		at += gapWidth + valueWidth
	}
	return number
}

var lowBits = func() (masks [64]uint64) {
	for width := range masks {
		masks[width] = 1<<width - 1
	}
	return masks
}()

// bitsFromEnd returns the 57 or more bits that come after skipped ones when data is read backwards.
func bitsFromEnd(data []byte, skipped uint) uint64 {
	end := len(data) - int(skipped/8)
	if end >= 8 {
		return bits.Reverse64(le.Uint64(data[end-8:])) >> (skipped % 8)
	}
	require(end > 0, "a list is cut short")
	var padded [8]byte
	copy(padded[8-end:], data)
	return bits.Reverse64(le.Uint64(padded[:])) >> (skipped % 8)
}

// bitsAt returns the 57 or more bits from position at, with zeros past the end.
func bitsAt(data []byte, at uint) uint64 {
	var padded [8]byte
	copy(padded[:], data[min(at>>3, uint(len(data))):])
	return le.Uint64(padded[:]) >> (at & 7)
}
