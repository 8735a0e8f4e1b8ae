package index

import (
	"bytes"
	"runtime"

	"github.com/klauspost/compress/zstd"
)

const (
	// The encoder's tables outgrow the processor's cache, so it gets long turns: in turns of one frame,
	// packing takes half as long again.
	shortestTurn, longestTurn = 4 * frameSize, 32 * frameSize

	// The start of the stream is compressed harder. That makes the usual site a tenth smaller for a
	// hundredth of a second, and does not slow a huge one.
	tightBytes   = 16 << 20
	tight, quick = zstd.SpeedBetterCompression, zstd.SpeedDefault
)

// streamWriter compresses the page stream on other cores, and writes its frames in order. They depend on
// the stream alone, so the file is the same on any number of cores.
type streamWriter struct {
	file   *containerWriter
	frames frameTable

	size, started int      // of the stream, and of the part that turns have taken
	pieces        [][]byte // the rest

	packing []*turn
	spare   []*turn
}

// turn is a part of the stream that one core compresses.
type turn struct {
	packer packer
	packed bytes.Buffer
	frames []frame
	done   chan struct{}
}

// write adds to the stream. The piece must not change afterwards.
func (w *streamWriter) write(piece []byte) {
	for len(piece) > 0 {
		end := w.turnEnd()
		n := min(len(piece), end-w.size)
		w.pieces, w.size, piece = append(w.pieces, piece[:n]), w.size+n, piece[n:]
		if w.size == end {
			w.startTurn()
		}
	}
}

// turnEnd keeps a turn to about a quarter of what came before, so that little is left to pack after the
// last page.
func (w *streamWriter) turnEnd() int {
	end := w.started + min(max(w.started/frameSize/4*frameSize, shortestTurn), longestTurn)
	if w.started < tightBytes {
		return min(end, tightBytes)
	}
	return end
}

func (w *streamWriter) startTurn() {
	// Another encoder takes as long to set up as a short turn takes.
	most := 1
	if w.size-w.started >= longestTurn/2 {
		most = runtime.GOMAXPROCS(0)
	}
	for len(w.packing) > 0 && (w.packing[0].isDone() || len(w.packing) >= most) {
		w.endTurn()
	}
	t, level, pieces := new(turn), quick, w.pieces
	if last := len(w.spare) - 1; last >= 0 {
		t, w.spare = w.spare[last], w.spare[:last]
	}
	if w.started < tightBytes {
		level = tight
	}
	t.done = make(chan struct{})
	t.packed.Grow((w.size - w.started) / 3)
	w.packing, w.pieces, w.started = append(w.packing, t), nil, w.size
	go func() {
		defer close(t.done)
		if t.packer.level != level {
			t.packer = newPacker(level)
		}
		t.frames = t.packer.pack(&t.packed, pieces...)
	}()
}

func (t *turn) isDone() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// endTurn waits for the oldest turn, and writes it.
func (w *streamWriter) endTurn() {
	t := w.packing[0]
	<-t.done
	for _, f := range t.frames {
		w.frames.add(f)
	}
	w.file.write(t.packed.Bytes())
	t.packed.Reset()
	w.packing, w.spare = w.packing[1:], append(w.spare, t)
}

// close writes the rest of the frames, and their table.
func (w *streamWriter) close() {
	w.startTurn()
	for len(w.packing) > 0 {
		w.endTurn()
	}
	w.spare = nil
	w.file.endPart(nil)
	w.file.endPart(w.frames.rows)
}
