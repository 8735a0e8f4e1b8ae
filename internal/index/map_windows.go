package index

import (
	"io"
	"math"
	"os"
)

// mapFile reads the file instead, because Windows would refuse to replace it while it is mapped.
func mapFile(file *os.File) (data []byte, release func() error, err error) {
	data, err = io.ReadAll(io.NewSectionReader(file, 0, math.MaxInt64))
	return data, func() error { return nil }, err
}
