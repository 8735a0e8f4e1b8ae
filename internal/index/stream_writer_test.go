package index

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
)

func TestALongStreamComesBackWhateverItsPiecesAndCores(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	var stream []byte
	for len(stream) < tightBytes+longestTurn+frameSize/3 {
		stream = fmt.Appendf(stream, "Fire kiln %d to cone %d, and let it cool overnight before you open the door.\n", r.IntN(1000), r.IntN(12))
	}
	write := func(cores, longestPiece int) []byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		var file bytes.Buffer
		w := streamWriter{file: newContainerWriter(&file)}
		for rest := stream; len(rest) > 0; {
			n := min(len(rest), r.IntN(longestPiece))
			w.write(rest[:n])
			rest = rest[n:]
		}
		w.close()
		w.file.endPart(nil)
		w.file.endPart(nil)
		if err := w.file.finish(searchVersion); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	file := write(1, 3000)
	if !bytes.Equal(write(7, 2*longestTurn), file) {
		t.Error("the file depends on the cores or on the pieces")
	}
	c, err := openContainer(file)
	if err != nil {
		t.Fatal(err)
	}
	if got := new(unpacker).appendRange(nil, c, 0, len(stream)); !bytes.Equal(got, stream) || c.frames() != len(stream)/frameSize+1 {
		t.Errorf("%d bytes come back from %d frames, and should be the %d that went in", len(got), c.frames(), len(stream))
	}
}

func TestTurnsEndAtFramesAndWhereTheLevelChanges(t *testing.T) {
	for w := new(streamWriter); w.started < 3*tightBytes; w.started = w.turnEnd() {
		end := w.turnEnd()
		if end <= w.started || end%frameSize != 0 || w.started < tightBytes && end > tightBytes {
			t.Fatalf("a turn goes from %d to %d", w.started, end)
		}
	}
}
