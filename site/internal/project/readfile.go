package project

import (
	"errors"
	"slices"
)

var errTooLarge = errors.New("file too large")

// readFile returns a regular file's bytes, in buf if they fit.
func readFile(path string, buf []byte) ([]byte, error) {
	f, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer f.close()
	for data := slices.Grow(buf[:0], 512); ; {
		n, err := f.read(data[len(data):cap(data)])
		// A regular file gives all that is asked for unless it ends, which saves asking once more.
		if data = data[:len(data)+n]; err != nil || len(data) < cap(data) {
			return data, err
		}
		size, err := f.size()
		if size > maxFileSize || len(data) > maxFileSize {
			err = errTooLarge
		}
		if err != nil {
			return nil, err
		}
		data = slices.Grow(data, max(int(size)-len(data), 0)+1)
	}
}
