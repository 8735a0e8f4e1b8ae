package index

import (
	"bytes"
	"hash/maphash"
	"math"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"docgen/internal/analysis"
)

// vocabulary numbers terms in the order in which the workers meet them. The numbers never reach
// the file, which sorts terms by their text.
//
// It is an open-addressed table over one slice of text. A map of strings took twice the memory, and
// gave the garbage collector half a million pointers to follow on a large site.
type vocabulary struct {
	mu    sync.Mutex
	seed  maphash.Seed
	slots []vocabularySlot
	text  []byte
	terms []knownTerm // by number
}

type vocabularySlot struct{ hash, numberPlusOne uint32 }

type knownTerm struct {
	start  uint32 // in text
	length uint8
	form   analysis.Form // the simplest in which it has been met
}

func (t knownTerm) end() int { return int(t.start) + int(t.length) }

func newVocabulary() *vocabulary {
	return &vocabulary{seed: maphash.MakeSeed(), slots: make([]vocabularySlot, 1<<12)}
}

func (v *vocabulary) size() int { return len(v.terms) }

// overflowed reports whether the terms have outgrown their offsets, and so are unusable.
func (v *vocabulary) overflowed() bool { return uint64(len(v.text)) > math.MaxUint32 }

// slot returns the slot that holds a term, or the empty one where it belongs.
func (v *vocabulary) slot(hash uint32, term []byte) *vocabularySlot {
	for i := hash; ; i++ {
		slot := &v.slots[i&uint32(len(v.slots)-1)]
		if slot.numberPlusOne == 0 {
			return slot
		}
		if slot.hash != hash {
			continue
		}
		if known := v.terms[slot.numberPlusOne-1]; bytes.Equal(v.text[known.start:known.end()], term) {
			return slot
		}
	}
}

// double also makes room for the terms, which append would copy five times as often.
func (v *vocabulary) double() {
	old := v.slots
	v.slots, v.terms, v.text = make([]vocabularySlot, 2*len(old)), slices.Grow(v.terms, len(v.terms)), slices.Grow(v.text, len(v.text))
	for _, slot := range old {
		if slot.numberPlusOne != 0 {
			*v.slot(slot.hash, nil) = slot
		}
	}
}

func (v *vocabulary) number(term analysis.Term) uint32 {
	if 4*v.size() >= 3*len(v.slots) {
		v.double()
	}
	hash := uint32(maphash.Bytes(v.seed, term.Text))
	slot := v.slot(hash, term.Text)
	if slot.numberPlusOne == 0 {
		v.terms = append(v.terms, knownTerm{uint32(len(v.text)), uint8(len(term.Text)), term.Form})
		v.text = append(v.text, term.Text...)
		*slot = vocabularySlot{hash, uint32(v.size())}
	}
	known := &v.terms[slot.numberPlusOne-1]
	known.form = min(known.form, term.Form)
	return slot.numberPlusOne - 1
}

// termRef is a term's number, and the form in which a run gave it.
type termRef struct {
	number      uint32
	form        analysis.Form
	first, last uint8
}

// appendRefs is the one method that workers may call at the same time.
func (v *vocabulary) appendRefs(to []termRef, terms ...analysis.Term) []termRef {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, term := range terms {
		to = append(to, termRef{v.number(term), term.Form, uint8(min(term.First, 255)), uint8(min(term.Last, 255))})
	}
	return to
}

// worth decides what a term gets: a place in the dictionary, and as a word that someone may mistype
// or type a part of, trigrams and a stem. What one example alone makes up is found well enough by
// its parts.
func worth(term string, form analysis.Form, mentions *growingList) (listed, isWord bool) {
	once := mentions.count == 1
	madeUp := once && Mention(mentions.lastValue).Place() == InCode
	listed = form <= analysis.Camel || form == analysis.Flagged || !madeUp
	return listed, !madeUp && (form == analysis.Word || form == analysis.Camel && !once) && isSpelled(term)
}

// isSpelled tells words from numbers, hashes and character pairs.
func isSpelled(term string) bool {
	digits := 0
	for _, char := range term {
		if analysis.Unspaced(char) {
			return false
		}
		if unicode.IsDigit(char) {
			digits++
		}
	}
	return digits <= 2 && utf8.RuneCountInString(term)-digits >= 3
}
