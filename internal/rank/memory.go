package rank

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"docgen/internal/index"
)

// Memory keeps the parts of indexes that searches have unpacked or looked up, so that later ones need
// not. It holds nothing of a query as a whole. It is safe for concurrent use, and a nil one keeps nothing.
type Memory struct {
	mu         sync.RWMutex
	kept       map[part]*keptPart
	room, used int
	seed       maphash.Seed
	refused    []uint32 // hashes of keys
	drops      int      // since the map was made

	numbering   sync.Mutex // apart from mu, so that the start of a search holds up no look-ups
	collections [][]*index.Index
}

// part names a piece of an index, or what some indexes that are searched together have of a term.
type part struct {
	term          string
	index         *index.Index
	collection    int32
	page, passage int32
	kind          partKind
}

type partKind int32

const (
	pageRecord partKind = iota
	passageDigest
	trailOfConcept
	entryOfTerm
	inflectionsOfStem
	longFormsOfWord
	swedishFormsOfStem
	completionsOfWord
	shortCompletionsOfWord
	completionsOfIdentifier
	oneSlipFromWord
	twoSlipsFromWord
	wordsAroundPiece
	termsAroundPiece
)

type keptPart struct {
	value any
	size  int
	lives atomic.Int32 // it gains one when it is used, and loses one when room is needed
}

const (
	mostLives = 7
	// A full memory takes in only what it has refused before, and remembers about so many refusals.
	remembered = 1024
)

// NewMemory returns a memory of about so many bytes, or nil for none.
func NewMemory(room int) *Memory {
	if room <= 0 {
		return nil
	}
	return &Memory{kept: map[part]*keptPart{}, room: room, seed: maphash.MakeSeed(), refused: make([]uint32, remembered)}
}

// collectionOf numbers the lists of indexes that are searched. A server's filters allow only a few.
func (m *Memory) collectionOf(indexes []*index.Index) int32 {
	if m == nil {
		return 0
	}
	m.numbering.Lock()
	defer m.numbering.Unlock()
	n := slices.IndexFunc(m.collections, func(known []*index.Index) bool { return slices.Equal(known, indexes) })
	if n < 0 {
		n, m.collections = len(m.collections), append(m.collections, slices.Clone(indexes))
	}
	return int32(n)
}

func (m *Memory) find(key part) any {
	if m == nil {
		return nil
	}
	m.mu.RLock()
	p := m.kept[key]
	m.mu.RUnlock()
	if p == nil {
		return nil
	}
	if p.lives.Load() < mostLives { // a write would take the line from the other cores' caches
		p.lives.Add(1)
	}
	return p.value
}

// recall returns a part, which nobody may change.
func recall[T interface{ Footprint() int }](m *Memory, key part, unpack func() T) T {
	value, known := m.find(key).(T)
	if !known {
		if value = unpack(); m != nil {
			m.keep(key, &keptPart{value: value, size: value.Footprint()})
		}
	}
	return value
}

// keep makes room by going through the parts from a random one, and dropping those without a life.
func (m *Memory) keep(key part, p *keptPart) {
	if p.size > m.room/4 {
		return
	}
	const inMap = 150
	p.size, key.term = p.size+len(key.term)+inMap, strings.Clone(key.term)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.kept[key] != nil || m.used+p.size > m.room && !m.refusedBefore(key) {
		return
	}
	m.kept[key], m.used = p, m.used+p.size
	for m.used > m.room {
		for other, old := range m.kept {
			if old.lives.Add(-1) >= 0 {
				continue
			}
			delete(m.kept, other)
			if m.used, m.drops = m.used-old.size, m.drops+1; m.used <= m.room {
				break
			}
		}
	}
	// A map whose keys keep changing grows without end, however few it holds.
	if m.drops > 2*len(m.kept) {
		fresh := make(map[part]*keptPart, len(m.kept))
		maps.Copy(fresh, m.kept)
		m.kept, m.drops = fresh, 0
	}
}

// refusedBefore notes a key, and reports whether it was noted lately.
func (m *Memory) refusedBefore(key part) bool {
	hash := maphash.Comparable(m.seed, key)
	slot := &m.refused[hash%uint64(len(m.refused))]
	before := *slot
	*slot = uint32(hash >> 32)
	return before == *slot
}
