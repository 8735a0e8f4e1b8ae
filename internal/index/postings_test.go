package index

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestListIsCodedAsDocumented(t *testing.T) {
	// With order 1, low bit first: gap 4 is 0 1 01, gap 0 is 1 0, and the value 0 is 1.
	got := unpackList(nil, []byte{1, 0b010_11010, 0b101_11}, 3, 11)
	if want := []Posting{{4, 0}, {9, 0}, {10, 0}}; !slices.Equal(got, want) {
		t.Errorf("the list is %v, want %v", got, want)
	}
}

func TestListsComeBackAsTheyWent(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		var list growingList
		var want []Posting
		widest := 1 + r.IntN(27)
		for number := uint32(r.IntN(3)); len(want) < 200 && number < MaxPages*uint32(fieldSlots); number += 1 + uint32(r.IntN(1<<r.IntN(widest))) {
			want = append(want, Posting{number, uint32(r.IntN(1 << r.IntN(9)))})
			list.add(number, uint8(want[len(want)-1].Value), 0)
		}
		if got := unpackList(nil, list.appendPacked(nil), len(want), math.MaxInt32); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func BenchmarkUnpackList(b *testing.B) {
	r := rand.New(rand.NewPCG(3, 3))
	var list growingList
	for range 10_000 {
		list.add(list.next+uint32(r.IntN(1<<r.IntN(8))), uint8(r.IntN(3)), 0)
	}
	packed, postings := list.appendPacked(nil), []Posting(nil)
	for b.Loop() {
		postings = unpackList(postings, packed, 10_000, math.MaxInt32)
	}
}
