package index

import (
	"math/bits"
	"slices"
)

// PostingReader decodes a list some entries at a time. Its zero value reads the empty list.
type PostingReader struct {
	data   []byte
	domain domain
	left   int // entries

	number          uint64 // the last one read
	at, lengthsRead uint   // in bits, from either end of data
	order           uint
	values          *[256]uint8 // nil until the first entry has been read
}

func newPostingReader(data []byte, count int, d domain) PostingReader {
	require(count > 0 && count <= 8*len(data), "a list is out of range")
	return PostingReader{data: data, domain: d, left: count}
}

// Read decodes the next entries into to, as many as fit, and returns them. Their values are below 256.
func (r *PostingReader) Read(to []Posting) []Posting {
	to = to[:min(len(to), r.left)]
	if len(to) == 0 {
		return to
	}
	r.left -= len(to)
	if r.values == nil {
		to[0] = r.readFirst()
		r.readGaps(to[1:])
	} else {
		r.readGaps(to)
	}
	require(r.number < uint64(r.domain.limit), "a list is out of range")
	return to
}

// All decodes a whole list into the memory of to.
func (r PostingReader) All(to []Posting) []Posting {
	return r.Read(slices.Grow(to[:0], r.left)[:r.left])
}

// readFirst also reads how the gaps are coded, which means nothing if there are none.
func (r *PostingReader) readFirst() Posting {
	at, valueWidth := r.domain.width(), uint(0)
	if r.domain.valued {
		valueWidth = uint(bits.TrailingZeros64(bitsFromEnd(r.data, 0))) & 15
		r.lengthsRead = valueWidth + 1
	}
	r.number = bitsAt(r.data, 0) & (1<<at - 1)
	first := Posting{uint32(r.number), uint32(uint8(bitsAt(r.data, at)&(1<<valueWidth-1) + 1<<valueWidth - 1))}

	head := bitsAt(r.data, at+valueWidth)
	r.order, r.values, r.at = uint(head)&highestOrder, &fromFront[0], at+valueWidth+orderBits
	if r.domain.valued {
		r.values, r.at = &fromFront[head>>orderBits&(1<<usualBits-1)], r.at+usualBits
	}
	return first
}

func (r *PostingReader) readGaps(to []Posting) {
	data, number, at, lengthsRead, order, values, valued := r.data, r.number, r.at, r.lengthsRead, r.order, r.values, r.domain.valued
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
	r.number, r.at, r.lengthsRead = number, at, lengthsRead+next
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
