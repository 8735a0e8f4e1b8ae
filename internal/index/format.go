package index

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

// FileName is the index's name in a published folder.
const FileName = "llms.idx"

const (
	magic        = "DOCGENIX"
	storeVersion = 1
	// searchVersion must rise with any change to package analysis or to the search half.
	searchVersion = 2

	headerSize  = len(magic) + 4
	trailerSize = 24
	chunkSize   = 16 << 10
)

type part int

const (
	framePart part = iota
	frameTablePart
	offsetPart
	sitePart

	postingPart
	termPart
	termTablePart
	passageTablePart
	pageTablePart
	keyPart
	idPart
	totalsPart

	partCount
	storeParts = postingPart
)

// The ways in which a file is refused. The errors returned wrap these and name the file.
var (
	ErrNotIndex = errors.New("not a docgen index")
	ErrNewer    = errors.New("made by a newer docgen")
	ErrDamaged  = errors.New("the index is damaged")
)

var le = binary.LittleEndian

func checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}

func appendNumber(to []byte, n int) []byte { return binary.AppendUvarint(to, uint64(n)) }

func appendString[S string | []byte](to []byte, s S) []byte {
	return append(appendNumber(to, len(s)), s...)
}

// decoder reads varints and strings, and reports damage instead of reading past its data.
type decoder[S string | []byte] struct {
	data S
	at   int
}

// Lengths and counts stay below this, so that sums of them cannot overflow.
const numberBits = 42

// The decoder's methods panic with this ready value, which keeps them small enough to be inlined.
var overrun any = damage{what: "a number or a length is out of range"}

func (d *decoder[S]) number() (n int) {
	for shift := uint(0); d.at < len(d.data) && shift < numberBits; shift += 7 {
		b := d.data[d.at]
		d.at++
		if n |= int(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
	panic(overrun)
}

// count reads the number of things that follow, each of which takes a byte or more.
func (d *decoder[S]) count() int {
	n := d.number()
	if n > len(d.data)-d.at {
		panic(overrun)
	}
	return n
}

func (d *decoder[S]) take(n int) S {
	if d.at += n; d.at > len(d.data) {
		panic(overrun)
	}
	return d.data[d.at-n : d.at]
}

func (d *decoder[S]) string() S { return d.take(d.number()) }
