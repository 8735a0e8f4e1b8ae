package index

import (
	"sort"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const (
	textFrameSize   = 32 << 10
	recordFrameSize = 8 << 10
	// No frame or page may unpack to more than this, whatever a file claims.
	mostUnpacked = 256 << 20
	frameRow     = 16
)

var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithWindowSize(128<<10)) // fails only on bad options
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(mostUnpacked), zstd.WithDecoderConcurrency(0))
		return decoder
	})
)

// frame is a compressed piece of a stream, and how many of the stream's units it holds.
type frame struct {
	packed []byte
	units  int
}

// frameTable collects the rows that describe a stream of frames.
type frameTable struct {
	rows        []byte
	size, units int
}

func (t *frameTable) add(f frame) {
	t.size, t.units = t.size+len(f.packed), t.units+f.units
	t.rows = le.AppendUint64(le.AppendUint64(t.rows, uint64(t.size)), uint64(t.units))
}

// stream reads frames by the units that they hold: bytes of text, or pages.
type stream struct {
	file          *container
	frames, table part
}

func (x *Index) texts() stream   { return stream{x.file, textPart, textTablePart} }
func (x *Index) records() stream { return stream{x.file, recordPart, recordTablePart} }

func (s stream) count() int { return s.file.size(s.table) / frameRow }

// end gives the bytes and the units up to the end of frame i.
func (s stream) end(i int) (size, units int) {
	if i < 0 {
		return 0, 0
	}
	row := s.file.row(s.table, i, frameRow)
	require((le.Uint64(row)|le.Uint64(row[8:]))>>numberBits == 0, "a frame is out of range")
	return int(le.Uint64(row)), int(le.Uint64(row[8:]))
}

func (s stream) total() int {
	_, units := s.end(s.count() - 1)
	return units
}

// unpacked is a frame in memory, holding the units from first up to end.
type unpacked struct {
	data       []byte
	first, end int
}

func (u *unpacked) holds(unit int) bool { return u.first <= unit && unit < u.end }

// unpack replaces into with the frame that holds unit, reusing its memory.
func (s stream) unpack(unit int, into *unpacked) {
	i := sort.Search(s.count(), func(i int) bool {
		_, units := s.end(i)
		return units > unit
	})
	from, first := s.end(i - 1)
	to, end := s.end(i)
	into.end = 0
	data, err := decompressor().DecodeAll(s.file.read(s.frames, from, to), into.data[:0])
	require(err == nil && first <= unit, "a frame does not unpack")
	*into = unpacked{data, first, end}
}
