package index

import (
	"slices"
	"sync/atomic"
)

// keptFrames holds each frame, unpacked, from its first use on.
type keptFrames struct {
	frames []atomic.Pointer[[]byte]
	room   atomic.Int64 // which only a frame table that lies can use up
}

// KeepText makes the index keep what it unpacks, if all of that fits in room, and returns the room
// that is left. Unpacking is half of a search.
func (x *Index) KeepText(room int) (left int) {
	var size int
	if x.guard(func() { size = x.offset(x.pages) }) != nil || size > room || x.file.frames() > size { // the next read reports the damage
		x.kept.Store(nil)
		return room
	}
	kept := &keptFrames{frames: make([]atomic.Pointer[[]byte], x.file.frames())}
	kept.room.Store(int64(size))
	x.kept.CompareAndSwap(nil, kept)
	return room - size
}

// frame returns frame i, or nil if it is not kept yet.
func (k *keptFrames) frame(i int) []byte {
	if k != nil {
		if frame := k.frames[i].Load(); frame != nil {
			return *frame
		}
	}
	return nil
}

func (k *keptFrames) keep(i int, frame []byte) []byte {
	frame = slices.Clone(frame)
	if k.frames[i].CompareAndSwap(nil, &frame) && k.room.Add(-int64(len(frame))) < 0 {
		k.frames[i].Store(nil)
		panic(damage{what: "its frames overlap"})
	}
	return frame
}
