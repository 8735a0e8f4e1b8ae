package index

import (
	"hash/maphash"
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
	slots []uint32 // a term's number plus one, or 0
	text  []byte
	ends  []int           // by number, in text
	forms []analysis.Form // by number: the simplest in which the term has been met
}

func newVocabulary() *vocabulary {
	return &vocabulary{seed: maphash.MakeSeed(), slots: make([]uint32, 1<<12)}
}

func (v *vocabulary) size() int { return len(v.ends) }

func (v *vocabulary) bounds(number int) (start, end int) {
	if number > 0 {
		start = v.ends[number-1]
	}
	return start, v.ends[number]
}

// slot returns the slot that holds a term, or the empty one where it belongs.
func (v *vocabulary) slot(term []byte) *uint32 {
	for i := maphash.Bytes(v.seed, term); ; i++ {
		slot := &v.slots[i&uint64(len(v.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if start, end := v.bounds(int(*slot - 1)); string(v.text[start:end]) == string(term) {
			return slot
		}
	}
}

func (v *vocabulary) number(term analysis.Term) uint32 {
	if 2*v.size() >= len(v.slots) {
		v.slots = make([]uint32, 2*len(v.slots))
		for number := range v.size() {
			start, end := v.bounds(number)
			*v.slot(v.text[start:end]) = uint32(number + 1)
		}
	}
	slot := v.slot(term.Text)
	if *slot == 0 {
		v.text = append(v.text, term.Text...)
		v.ends, v.forms = append(v.ends, len(v.text)), append(v.forms, term.Form)
		*slot = uint32(v.size())
	}
	v.forms[*slot-1] = min(v.forms[*slot-1], term.Form)
	return *slot - 1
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
