package project

import (
	"slices"
	"strings"
	"unicode"
)

// maxScannedKeys is the size up to which going through a map's keys is cheaper than indexing them.
const maxScannedKeys = 64

// keyIndex has the last place of each key of a large map, as it is spelled and in any letter case.
type keyIndex struct{ exact, folded map[string]int }

func (v *Value) add(key string, item Value) {
	v.keys, v.items = append(v.keys, key), append(v.items, item)
	if len(v.keys) <= maxScannedKeys {
		return
	}
	from := len(v.keys) - 1
	if v.index == nil {
		v.index, from = &keyIndex{map[string]int{}, map[string]int{}}, 0
	}
	for i := from; i < len(v.keys); i++ {
		v.index.exact[v.keys[i]], v.index.folded[FoldCase(v.keys[i])] = i, i
	}
}

// field is Get for one key. A key that is spelled the same wins over one in another letter case.
func (v Value) field(key string) (found Value) {
	if v.index != nil {
		last, ok := v.index.exact[key]
		if !ok {
			last, ok = v.index.folded[FoldCase(key)]
		}
		if !ok {
			return Value{}
		}
		if v.items[last].Kind != Absent {
			return v.items[last]
		}
	}
	for i, k := range slices.Backward(v.keys) {
		if k == key {
			return v.items[i]
		}
		if found.Kind == Absent && strings.EqualFold(k, key) {
			found = v.items[i]
		}
	}
	return found
}

// FoldCase gives one spelling to all the texts that [strings.EqualFold] takes as equal.
func FoldCase(text string) string {
	return strings.Map(func(r rune) rune {
		for unicode.SimpleFold(r) > r {
			r = unicode.SimpleFold(r)
		}
		return r
	}, text)
}
