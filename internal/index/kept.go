package index

import (
	"slices"
	"sync/atomic"
)

// keptFrames holds each frame, unpacked, from its first use on.
type keptFrames []atomic.Pointer[[]byte]

// KeepText makes the index keep what it unpacks, if all of that fits in room, and returns the room
// that is left. Unpacking is half of a search.
func (x *Index) KeepText(room int) (left int) {
	var size int
	if x.guard(func() { size = x.offset(x.pages) }) != nil || size > room || x.file.frames() > size { // the next read reports the damage
		x.kept.Store(nil)
		return room
	}
	frames := make(keptFrames, x.file.frames())
	x.kept.CompareAndSwap(nil, &frames)
	return room - size
}

// frame returns frame i, or nil if it is not kept yet.
func (k keptFrames) frame(i int) []byte {
	if k == nil || k[i].Load() == nil {
		return nil
	}
	return *k[i].Load()
}

func (k keptFrames) keep(i int, frame []byte) []byte {
	frame = slices.Clone(frame)
	k[i].Store(&frame)
	return frame
}
