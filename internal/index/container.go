package index

import (
	"bufio"
	"io"
	"sync/atomic"
)

// containerWriter writes parts one after another, and then what a reader needs to trust them.
type containerWriter struct {
	out       *bufio.Writer // keeps the first error for finish
	size      int
	sum       uint32 // of the chunk being written
	sums      []byte
	directory []byte
}

func header() []byte { return le.AppendUint32([]byte(magic), storeVersion) }

func newContainerWriter(w io.Writer) *containerWriter {
	c := &containerWriter{out: bufio.NewWriterSize(w, 256<<10)}
	c.write(header())
	return c
}

func (c *containerWriter) write(data []byte) {
	_, _ = c.out.Write(data)
	for len(data) > 0 {
		n := min(len(data), chunkSize-c.size%chunkSize)
		c.sum, c.size, data = checksum(c.sum, data[:n]), c.size+n, data[n:]
		if c.size%chunkSize == 0 {
			c.sums, c.sum = le.AppendUint32(c.sums, c.sum), 0
		}
	}
}

// endPart writes the last of a part's data.
func (c *containerWriter) endPart(data []byte) {
	c.write(data)
	c.directory = le.AppendUint64(c.directory, uint64(c.size))
}

func (c *containerWriter) finish(searchVersion uint32) error {
	if c.size%chunkSize != 0 {
		c.sums = le.AppendUint32(c.sums, c.sum)
	}
	end := le.AppendUint32(c.directory, uint32(len(c.directory)/8))
	end = le.AppendUint32(end, searchVersion)
	end = le.AppendUint64(end, uint64(c.size+len(c.sums)+len(c.directory)+trailerSize))
	end = le.AppendUint32(end, checksum(0, c.sums))
	end = le.AppendUint32(end, checksum(checksum(0, header()), end))
	_, _ = c.out.Write(c.sums)
	_, _ = c.out.Write(end)
	return c.out.Flush()
}

// container gives checked access to the parts of a file.
type container struct {
	data          []byte // the whole file
	body          int    // length of the header and the parts
	bounds        []int  // part p is data[bounds[p]:bounds[p+1]]
	sums          []byte
	verified      []atomic.Uint64 // a bit per chunk
	searchVersion uint32
	sumOfSums     uint32
}

const mostParts = 256

func openContainer(data []byte) (*container, error) {
	if len(data) < len(magic) || string(data[:len(magic)]) != magic {
		return nil, ErrNotIndex
	}
	require(len(data) >= headerSize+trailerSize, "the file is cut short")
	if le.Uint32(data[len(magic):]) > storeVersion {
		return nil, ErrNewer
	}
	trailer := data[len(data)-trailerSize:]
	require(le.Uint64(trailer[8:]) == uint64(len(data)), "the file is cut short or has been added to")
	parts := int(le.Uint32(trailer))
	directory := len(data) - trailerSize - 8*parts
	require(parts >= int(storeParts) && parts <= mostParts && directory >= headerSize, "its directory is out of range")
	sum := checksum(checksum(0, data[:headerSize]), data[directory:len(data)-4])
	require(sum == le.Uint32(trailer[20:]), "its directory fails its checksum")

	c := &container{data: data, body: headerSize, searchVersion: le.Uint32(trailer[4:]), sumOfSums: le.Uint32(trailer[16:])}
	c.bounds = append(make([]int, 0, parts+1), headerSize)
	for p := range parts {
		end := le.Uint64(data[directory+8*p:])
		require(end >= uint64(c.body) && end <= uint64(directory), "a part is out of range")
		c.body = int(end)
		c.bounds = append(c.bounds, c.body)
	}
	chunks := (c.body + chunkSize - 1) / chunkSize
	require(directory-c.body == 4*chunks, "checksums are missing")
	c.sums, c.verified = data[c.body:directory], make([]atomic.Uint64, (chunks+63)/64)
	return c, nil
}

func (c *container) size(p part) int { return c.bounds[p+1] - c.bounds[p] }

// read returns the bytes from start to end of a part. They belong to the mapping.
func (c *container) read(p part, start, end int) []byte {
	if start < 0 || start > end || end > c.size(p) {
		panic(damage{"an offset is out of range", c})
	}
	start, end = start+c.bounds[p], end+c.bounds[p]
	c.verify(start, end)
	return c.data[start:end:end]
}

func (c *container) whole(p part) []byte { return c.read(p, 0, c.size(p)) }

// row returns the i-th entry of a part whose entries are width bytes each.
func (c *container) row(p part, i, width int) []byte { return c.read(p, i*width, (i+1)*width) }

func (c *container) verify(start, end int) {
	for chunk := start / chunkSize; chunk*chunkSize < end; chunk++ {
		bits, bit := &c.verified[chunk/64], uint64(1)<<(chunk%64)
		if bits.Load()&bit != 0 {
			continue
		}
		if checksum(0, c.data[chunk*chunkSize:min(c.body, (chunk+1)*chunkSize)]) != le.Uint32(c.sums[4*chunk:]) {
			panic(damage{"a block fails its checksum", c})
		}
		bits.Or(bit)
	}
}
