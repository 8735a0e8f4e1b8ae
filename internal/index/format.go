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
	searchVersion = 1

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
type decoder[S string | []byte] struct{ rest S }

// Lengths and counts stay below this, so that sums of them cannot overflow.
const numberBits = 42

func (d *decoder[S]) number() int {
	if len(d.rest) == 0 || d.rest[0] >= 0x80 {
		return d.longNumber()
	}
	n := d.rest[0]
	d.rest = d.rest[1:]
	return int(n)
}

func (d *decoder[S]) longNumber() int {
	n := 0
	for i := 0; i < len(d.rest) && 7*i < numberBits; i++ {
		n |= int(d.rest[i]&0x7f) << (7 * i)
		if d.rest[i] < 0x80 {
			d.rest = d.rest[i+1:]
			return n
		}
	}
	panic(damage{what: "a number is cut short"})
}

// count reads the number of things that follow, each of which takes a byte or more.
func (d *decoder[S]) count() int {
	n := d.number()
	require(n <= len(d.rest), "a length is out of range")
	return n
}

func (d *decoder[S]) take(n int) S {
	require(n <= len(d.rest), "a length is out of range")
	s := d.rest[:n]
	d.rest = d.rest[n:]
	return s
}

func (d *decoder[S]) string() S { return d.take(d.number()) }
