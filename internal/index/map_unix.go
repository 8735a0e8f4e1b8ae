//go:build !windows

package index

import (
	"os"

	"github.com/edsrzf/mmap-go"
)

func mapFile(file *os.File) (data []byte, release func() error, err error) {
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	if info.Size() == 0 || !info.Mode().IsRegular() { // neither can be mapped, and neither is an index
		return nil, func() error { return nil }, nil
	}
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	return mapping, mapping.Unmap, err
}
