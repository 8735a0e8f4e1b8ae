package index

import (
	"fmt"
	"testing"
)

func TestKeysSeldomShareAHashOnASiteOfAnySize(t *testing.T) {
	for _, pages := range []int{255, 4095, 300_000} {
		shape, hashes := keyRowsFor(pages), map[uint64]bool{}
		for page := range pages {
			hashes[shape.row(keyHash(fmt.Sprint("guide/step-", page)), 0)] = true
		}
		if shared := pages - len(hashes); shared > pages/100 {
			t.Errorf("%d of %d pages have the hash of another", shared, pages)
		}
	}
	if shape := keyRowsFor(MaxPages); shape.width > 8 {
		t.Errorf("the rows of the largest site take %d bytes", shape.width)
	}
}
