package index

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestListIsCodedAsDocumented(t *testing.T) {
	// From the lowest bit: 4 in four bits, the order 1 in four, and the digits 10 and 0 of the gaps
	// 4 and 0. From the highest: their lengths, 01 and 1.
	got := newPostingReader([]byte{0b0001_0100, 0b01_1_00_0_10}, 3, domain{limit: 11}).All(nil)
	if want := []Posting{{4, 0}, {9, 0}, {10, 0}}; !slices.Equal(got, want) {
		t.Errorf("the list is %v, want %v", got, want)
	}
}

var widest = domain{MaxPages * int(FieldSlots), true}

func packed(lists *growingLists) []byte {
	return new(listPacker).appendPacked(nil, lists.appendGaps(nil, lists.find(0)), widest)
}

func TestListsComeBackAsTheyWent(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, valueBits := range slices.Repeat([]uint{0, mentionBits, 8}, 2000) {
		lists := growingLists{valueBits: valueBits}
		var want []Posting
		spread := 1 + r.IntN(27)
		for number := uint32(r.IntN(3)); len(want) < 200 && number < MaxPages*uint32(FieldSlots); number += 1 + uint32(r.IntN(1<<r.IntN(spread))) {
			want = append(want, Posting{number, uint32(r.IntN(1 << r.UintN(valueBits+1)))})
			for key := range uint32(2) { // each list's blocks lie between the other's
				lists.add(key, number, uint8(want[len(want)-1].Value), 0)
			}
		}
		var got []Posting
		for reader := newPostingReader(packed(&lists), len(want), widest); len(got) < len(want); {
			got = append(got, reader.Read(make([]Posting, 1+r.IntN(1<<r.IntN(9))))...)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func BenchmarkUnpackList(b *testing.B) {
	r := rand.New(rand.NewPCG(3, 3))
	lists := growingLists{valueBits: 8}
	for i, number := 0, uint32(0); i < 10_000; i++ {
		number += 1 + uint32(r.IntN(1<<r.IntN(8)))
		lists.add(0, number, uint8(r.IntN(3)), 0)
	}
	data, postings := packed(&lists), []Posting(nil)
	for b.Loop() {
		postings = newPostingReader(data, 10_000, widest).All(postings)
	}
}

// FuzzPostingReader reads any bytes as a list, whole and in parts. What comes out before any
// damage is noticed must be safe to score.
func FuzzPostingReader(f *testing.F) {
	f.Add([]byte{0b0001_0100, 0b01_1_00_0_10}, uint16(3), uint8(1), false)
	f.Add(bytes.Repeat([]byte{0x10, 0x81, 0xFF}, 99), uint16(300), uint8(7), true)
	f.Fuzz(func(t *testing.T, data []byte, count uint16, room uint8, valued bool) {
		read := func(room int) (all []Posting) {
			defer func() {
				if cause := recover(); cause != nil {
					if _, damaged := cause.(damage); !damaged {
						panic(cause)
					}
				}
			}()
			for reader := newPostingReader(data, int(count), domain{widest.limit, valued}); len(all) < int(count); {
				all = append(all, reader.Read(make([]Posting, room))...)
			}
			return all
		}
		for _, room := range []int{int(count), 1 + int(room)} {
			all := read(room)
			for i, p := range all {
				if int(p.Number) >= widest.limit || p.Value > 255 || i > 0 && p.Number <= all[i-1].Number {
					t.Fatalf("entry %d of %v is out of range or out of order", i, all)
				}
			}
		}
	})
}
