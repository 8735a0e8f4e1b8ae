//go:build !unix

package project

import (
	"errors"
	"io"
	"os"
)

type openedFile struct{ file *os.File }

func openFile(path string) (openedFile, error) {
	f, err := os.Open(path)
	return openedFile{f}, err
}

// read fills p, unless the file ends first.
func (f openedFile) read(p []byte) (int, error) {
	n, err := io.ReadFull(f.file, p)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return n, err
}

func (f openedFile) size() (int64, error) {
	info, err := f.file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func (f openedFile) close() { _ = f.file.Close() }
