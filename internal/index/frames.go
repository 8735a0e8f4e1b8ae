package index

import (
	"bytes"
	"io"
	"slices"
	"sort"

	"github.com/klauspost/compress/zstd"
)

// A long frame compresses well, and its short blocks let a reader stop unpacking it early: on
// average after half.
const (
	frameSize = 128 << 10
	blockSize = 32 << 10
	frameRow  = 16
)

// frame is the size of a compressed piece of the page stream.
type frame struct{ packed, unpacked int }

// packer compresses frames for one goroutine.
type packer struct {
	level   zstd.EncoderLevel
	encoder *zstd.Encoder
}

func newPacker(level zstd.EncoderLevel) packer {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), // fails only on bad options
		zstd.WithWindowSize(frameSize), zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithLowerEncoderMem(true))
	return packer{level, encoder}
}

// pack compresses pieces, end to end, and adds the frames to a buffer. Nothing in it can fail, since it
// writes to memory.
func (p packer) pack(to *bytes.Buffer, pieces ...[]byte) (frames []frame) {
	var start, filled int // of the open frame: in to, and unpacked
	end := func() {
		_ = p.encoder.Close()
		frames, filled = append(frames, frame{to.Len() - start, filled}), 0
	}
	for _, piece := range pieces {
		for len(piece) > 0 {
			if filled == 0 {
				start = to.Len()
				p.encoder.Reset(to)
			} else if filled%blockSize == 0 {
				_ = p.encoder.Flush()
			}
			n, _ := p.encoder.Write(piece[:min(len(piece), blockSize-filled%blockSize)])
			if piece, filled = piece[n:], filled+n; filled == frameSize {
				end()
			}
		}
	}
	if filled > 0 {
		end()
	}
	return frames
}

// frameTable collects the rows that describe the frames.
type frameTable struct {
	rows         []byte
	packed, size int
}

func (t *frameTable) add(f frame) {
	t.packed, t.size = t.packed+f.packed, t.size+f.unpacked
	t.rows = le.AppendUint64(le.AppendUint64(t.rows, uint64(t.packed)), uint64(t.size))
}

func (c *container) frames() int { return c.size(frameTablePart) / frameRow }

// frameEnd gives where frame i ends in the file's part and in the stream.
func (c *container) frameEnd(i int) (packed, stream int) {
	if i < 0 {
		return 0, 0
	}
	row := c.row(frameTablePart, i, frameRow)
	require((le.Uint64(row)|le.Uint64(row[8:]))>>numberBits == 0, "a frame is out of range")
	return int(le.Uint64(row)), int(le.Uint64(row[8:]))
}

// unpacker reads the page stream for one goroutine. It keeps its place in the last frame, since
// reads that follow each other are mostly near each other.
type unpacker struct {
	decoder    *zstd.Decoder
	source     bytes.Reader
	data       []byte // the start of the frame, as far as it has been needed
	first, end int    // of the frame in the stream
}

func (u *unpacker) open(packed []byte) {
	if u.decoder == nil {
		u.decoder, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), // fails only on bad options
			zstd.WithDecoderMaxWindow(frameSize))
	}
	u.source.Reset(packed)
	u.data, u.end = u.data[:0], 0
	require(u.decoder.Reset(&u.source) == nil, "a frame does not unpack")
}

// fill unpacks the open frame up to a length.
func (u *unpacker) fill(length int) {
	if have := len(u.data); have < length {
		data, end := slices.Grow(u.data, length-have)[:length], u.end
		u.end = 0 // until the read has succeeded
		_, err := io.ReadFull(u.decoder, data[have:])
		require(err == nil, "a frame does not unpack")
		u.data, u.end = data, end
	}
}

// appendRange appends the stream's bytes from start to end.
func (u *unpacker) appendRange(to []byte, file *container, start, end int) []byte {
	for start < end {
		if start < u.first || start >= u.end {
			u.seek(file, start)
		}
		stop := min(end, u.end)
		u.fill(stop - u.first)
		to, start = append(to, u.data[start-u.first:stop-u.first]...), stop
	}
	return to
}

func (u *unpacker) seek(file *container, offset int) {
	i := sort.Search(file.frames(), func(i int) bool {
		_, end := file.frameEnd(i)
		return end > offset
	})
	from, first := file.frameEnd(i - 1)
	to, end := file.frameEnd(i)
	require(first <= offset && end-first <= frameSize, "a frame is out of range")
	u.open(file.read(framePart, from, to))
	u.first, u.end = first, end
}
