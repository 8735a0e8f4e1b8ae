package build

import (
	"io"
	"os"
	"syscall"

	"github.com/rogpeppe/go-internal/robustio"
)

// disk makes every change that needs room, so that tests can fail or kill a build at each one.
type disk interface {
	Create(path string) (file, error)
	MkdirAll(path string) error
	Link(from, to string) error
	Rename(from, to string) error
}

type file interface {
	io.WriteCloser
	Sync() error
}

type realDisk struct{}

// Create refuses a file that exists, which catches two names that the file system takes for one.
func (realDisk) Create(path string) (file, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|noPolling, 0o666)
}

func (realDisk) MkdirAll(path string) error   { return os.MkdirAll(path, 0o777) }
func (realDisk) Link(from, to string) error   { return os.Link(from, to) }
func (realDisk) Rename(from, to string) error { return robustio.Rename(from, to) }

// noPolling means nothing to a regular file, but spares package os four system calls for each one.
const noPolling = syscall.O_NONBLOCK

func open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|noPolling, 0)
}

// syncFolder makes renames last through a power cut, where the system has a way to.
func syncFolder(path string) {
	if f, err := os.Open(path); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}
