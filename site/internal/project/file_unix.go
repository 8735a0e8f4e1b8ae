//go:build unix

package project

import (
	"errors"
	"syscall"
)

// openedFile is a bare descriptor. An os.File costs five more system calls to open, which is most
// of the time that a small page takes to read.
type openedFile int

func openFile(path string) (openedFile, error) {
	fd, err := retry(func() (int, error) { return syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0) })
	return openedFile(fd), err
}

// read fills p, unless the file ends first.
func (f openedFile) read(p []byte) (int, error) {
	n, err := retry(func() (int, error) { return syscall.Read(int(f), p) })
	// Network and user-space file systems may stop early, but only after whole pages.
	if err == nil && 0 < n && n < len(p) && n%4096 == 0 {
		more, err := f.read(p[n:])
		return n + more, err
	}
	return max(n, 0), err
}

func (f openedFile) size() (int64, error) {
	var stat syscall.Stat_t
	err := syscall.Fstat(int(f), &stat)
	return stat.Size, err
}

func (f openedFile) close() { _ = syscall.Close(int(f)) }

func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
