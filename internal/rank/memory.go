package rank

import (
	"maps"
	"strings"
	"sync"

	"docgen/internal/index"
)

// Memory keeps the parts of indexes that searches have unpacked or looked up, so that later ones need
// not. It holds no scores and no results. It is safe for concurrent use, and a nil one keeps nothing.
type Memory struct {
	mu         sync.RWMutex
	kept       map[part]keptPart
	room, used int
	drops      int // since the map was made
}

// part names a piece of an index.
type part struct {
	index         *index.Index
	term          string
	page, passage int32
	kind          partKind
}

type partKind int32

const (
	pageRecord partKind = iota
	passageDigest
	listsOfTerm
	inflectionsOfStem
	longFormsOfWord
)

type keptPart struct {
	value any
	size  int
}

// NewMemory returns a memory of about so many bytes, or nil for none.
func NewMemory(room int) *Memory {
	if room <= 0 {
		return nil
	}
	return &Memory{kept: map[part]keptPart{}, room: room}
}

func (m *Memory) find(key part) any {
	if m == nil {
		return nil
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.kept[key].value
}

// recall returns a part, which nobody may change. One without a footprint is not kept: what an index
// lacks is endless, and would crowd out what it holds.
func recall[T interface{ Footprint() int }](m *Memory, key part, unpack func() T) T {
	value, known := m.find(key).(T)
	if !known {
		value = unpack()
		m.keep(key, keptPart{value, value.Footprint()})
	}
	return value
}

// keep makes room by dropping parts at random, which needs no bookkeeping. A popular one is soon back.
func (m *Memory) keep(key part, p keptPart) {
	if m == nil || p.size == 0 || p.size > m.room/4 {
		return
	}
	const inMap = 150
	p.size, key.term = p.size+inMap, strings.Clone(key.term)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used += p.size - m.kept[key].size
	m.kept[key] = p
	for other, dropped := range m.kept {
		if m.used <= m.room {
			break
		}
		m.used -= dropped.size
		delete(m.kept, other)
		m.drops++
	}
	// A map whose keys keep changing grows without end, however few it holds.
	if m.drops > 2*len(m.kept) {
		fresh := make(map[part]keptPart, len(m.kept))
		maps.Copy(fresh, m.kept)
		m.kept, m.drops = fresh, 0
	}
}
