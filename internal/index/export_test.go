package index

import (
	"bytes"
	"crypto/sha256"
	"fmt"
)

// Parts returns a copy of each part of a sound file.
func Parts(file []byte) [][]byte {
	c, _ := openContainer(file)
	parts := make([][]byte, len(c.bounds)-1)
	for p := range parts {
		parts[p] = bytes.Clone(c.whole(part(p)))
	}
	return parts
}

// Assemble makes a file of parts, with checksums that vouch for whatever they hold.
func Assemble(parts [][]byte, searchVersionAhead uint32) []byte {
	var file bytes.Buffer
	c := newContainerWriter(&file)
	for _, data := range parts {
		c.endPart(data)
	}
	_ = c.finish(searchVersion + searchVersionAhead)
	return file.Bytes()
}

const StoreParts, PostingPart, PassageTablePart = int(storeParts), int(postingPart), int(passageTablePart)

// Repack replaces the page stream of a one-frame file by what change makes of it.
func Repack(parts [][]byte, change func(stream []byte)) {
	var u unpacker
	u.open(parts[framePart])
	u.fill(int(le.Uint64(parts[frameTablePart][8:])))
	change(u.data)
	var packed bytes.Buffer
	newPacker(quick).pack(&packed, u.data)
	parts[framePart] = packed.Bytes()
	le.PutUint64(parts[frameTablePart], uint64(len(parts[framePart])))
}

// SearchDigest sums the search half of a file, but for the part whose bytes are zstd's choice.
func SearchDigest(file []byte) string {
	parts := Parts(file)
	parts[idPart] = nil
	return fmt.Sprintf("%x", sha256.Sum256(bytes.Join(parts[storeParts:], nil)))
}

func (s *Searcher) Entries() int { return s.totals.Entries }
