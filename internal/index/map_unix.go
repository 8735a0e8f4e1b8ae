//go:build !windows

package index

import (
	"fmt"
	"os"

	"github.com/edsrzf/mmap-go"
)

func mapFile(path string) (data []byte, release func() error, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }() // the mapping outlives it
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	if info.Size() == 0 || !info.Mode().IsRegular() { // neither can be mapped, and neither is an index
		return nil, func() error { return nil }, nil
	}
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return mapping, mapping.Unmap, nil
}
