package index

import (
	"math"
	"math/bits"
	"runtime"
	"slices"
)

// growingLists collects lists, each under a small number, in a form that is quick to append to.
//
// A list is a chain of ever larger blocks in shared slabs. With a slice for each, a large site spent
// a tenth of its build on copying them and on the garbage collector's visits.
type growingLists struct {
	valueBits uint // at most 8

	places []uint32 // by key: its list's place plus one, or 0
	chunks []*[listsPerChunk]growingList
	count  uint32

	slabs []*[slabSize]byte
	used  uint64 // the address of the next block
}

const (
	listsPerChunk = 1024
	slabSize      = 256 << 10

	// A block holds entries, and then the address of the next. An entry is, from its lowest bits, its size in
	// bytes, a value and a gap, which is mostly smaller than a varint and a byte. It is written and read as
	// eight bytes, which may reach into the address.
	sizeBits     = 3
	longestEntry = 6
	addressSize  = 4
	firstBlock   = 12
	largestBlock = 768
)

type growingList struct {
	first, at, end uint32 // addresses: of the first block, the next entry, and the last block's link
	next, nextPage uint32 // the least number that may follow, and the least page that is a new one
	count, pages   uint32
	block          uint16 // the size of the last block
	lastValue      uint8
}

// find returns the list of a key, or nil.
func (g *growingLists) find(key uint32) *growingList {
	if int(key) >= len(g.places) || g.places[key] == 0 {
		return nil
	}
	place := g.places[key] - 1
	return &g.chunks[place/listsPerChunk][place%listsPerChunk]
}

func (g *growingLists) start(key uint32) *growingList {
	g.places = append(g.places, make([]uint32, max(0, int(key)+1-len(g.places)))...)
	if g.count%listsPerChunk == 0 {
		g.chunks = append(g.chunks, new([listsPerChunk]growingList))
	}
	g.count++
	g.places[key] = g.count
	list, first := g.find(key), g.newBlock(firstBlock)
	*list = growingList{first: first, at: first, end: first + firstBlock - addressSize, block: firstBlock}
	return list
}

func (g *growingLists) newBlock(size uint16) uint32 {
	if end := uint64(len(g.slabs)) * slabSize; g.used+uint64(size) > end {
		g.slabs, g.used = append(g.slabs, new([slabSize]byte)), end
	}
	g.used += uint64(size)
	return uint32(g.used - uint64(size))
}

// overflowed reports whether the lists have outgrown their addresses, and so are unusable.
func (g *growingLists) overflowed() bool { return g.used > math.MaxUint32 }

func (g *growingLists) from(address uint32) []byte {
	return g.slabs[address/slabSize][address%slabSize:]
}

// add appends an entry to the list of a key, unless its number is not above the last one.
func (g *growingLists) add(key, number uint32, value uint8, page uint32) {
	list := g.find(key)
	if list == nil {
		list = g.start(key)
	}
	if number < list.next {
		return
	}
	if list.end-list.at < longestEntry {
		list.block = min(2*list.block, largestBlock)
		list.at = g.newBlock(list.block)
		le.PutUint32(g.from(list.end), list.at)
		list.end = list.at + uint32(list.block) - addressSize
	}
	entry := (uint64(number-list.next)<<(g.valueBits&15) | uint64(value)) << sizeBits
	size := uint32(bits.Len64(entry|1)+7) / 8
	le.PutUint64(g.from(list.at), entry|uint64(size))
	list.at, list.next, list.lastValue = list.at+size, number+1, value
	if list.count++; page >= list.nextPage {
		list.nextPage = page + 1
		list.pages++
	}
}

// fetch brings the ends of the lists of some mentions into the processor's cache. Here the waits for
// memory overlap, as they cannot among the branches of add.
func (g *growingLists) fetch(mentions []mention) {
	var sum byte
	for _, m := range mentions {
		if list := g.find(m.term); list != nil {
			sum += g.from(list.at)[0]
		}
	}
	runtime.KeepAlive(sum) // or the compiler would drop the reads
}

// fetchStarts does the same for the first and last blocks of some lists, which is all that most have.
func (g *growingLists) fetchStarts(terms []entry) {
	var sum byte
	for i := range terms {
		list := g.find(terms[i].key)
		sum += g.from(list.first)[0] + g.from(list.at - 1)[0]
	}
	runtime.KeepAlive(sum)
}

// appendGaps appends a list's entries with gaps for numbers.
func (g *growingLists) appendGaps(to []Posting, list *growingList) []Posting {
	to = slices.Grow(to, int(list.count))
	size, valueBits := firstBlock, g.valueBits&15
	block := g.from(list.first)[:size]
	for range list.count {
		if len(block)-addressSize < longestEntry {
			size = min(2*size, largestBlock)
			block = g.from(le.Uint32(block[len(block)-addressSize:]))[:size]
		}
		word := le.Uint64(block)
		n := word % (1 << sizeBits)
		entry := word & (1<<(8*n) - 1) >> sizeBits
		to, block = append(to, Posting{uint32(entry >> valueBits), uint32(entry & (1<<valueBits - 1))}), block[n:]
	}
	return to
}
