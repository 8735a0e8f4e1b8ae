package index

import (
	"errors"
	"testing"
)

// Ranking would give such a term a negative weight.
func TestAListOnMorePagesThanItHasEntriesIsDamage(t *testing.T) {
	for pages, want := range map[uint32]error{2: nil, 3: ErrDamaged} {
		var w dictionaryWriter
		w.add([]byte("kiln"), listSize{entries: 2, pages: pages, bytes: 3})
		c := cursor{block: decoder[[]byte]{data: w.terms}}
		if err := new(Index).guard(func() { c.step() }); !errors.Is(err, want) {
			t.Errorf("two entries on %d pages: got %v, want %v", pages, err, want)
		}
	}
}
