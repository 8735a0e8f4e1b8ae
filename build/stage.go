package build

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// put stages a file, unless the folder already holds it with this text. It is safe for concurrent use.
func (f *folder) put(name string, text []byte) error {
	if f.holds(name, bytes.NewReader(text)) {
		f.record(name, false)
		return nil
	}
	file, err := f.createNew(name)
	if err == nil {
		_, err = file.Write(text)
		err = cmp.Or(err, file.Close())
	}
	f.record(name, true)
	return f.writeError(name, err)
}

func (f *folder) record(name string, changed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.before[name] {
		f.current[name] = true
	}
	if changed {
		f.written++
	} else {
		f.unchanged++
	}
}

func (f *folder) createNew(name string) (file, error) {
	top, _, _ := strings.Cut(name, "/")
	if _, err := filepath.Localize(name); err != nil || isReserved(top) {
		return nil, fmt.Errorf("%q is not a name that a published file can have", name)
	}
	path := f.path(newDir, name)
	file, err := f.disk.Create(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := f.disk.MkdirAll(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return f.disk.Create(path)
}

// writeError names the file as the user knows it, and not by its place in the stage.
func (f *folder) writeError(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.path(name), cmp.Or(errors.Unwrap(err), err))
}

var compareBuffers = sync.Pool{New: func() any { return new([2][32 << 10]byte) }}

// holds reports whether the folder's file of this name has just the bytes of text.
func (f *folder) holds(name string, text io.Reader) bool {
	if !f.before[name] {
		return false
	}
	old, err := open(f.path(name))
	if err != nil {
		return false
	}
	defer old.Close()
	buffers := compareBuffers.Get().(*[2][32 << 10]byte)
	defer compareBuffers.Put(buffers)
	for {
		n, oldErr := io.ReadFull(old, buffers[0][:])
		m, newErr := io.ReadFull(text, buffers[1][:])
		if !bytes.Equal(buffers[0][:n], buffers[1][:m]) {
			return false
		}
		if oldErr != nil || newErr != nil {
			return isEnd(oldErr) && isEnd(newErr)
		}
	}
}

func isEnd(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// stagedFile is an output too large to hold in memory.
type stagedFile struct {
	folder  *folder
	file    file
	name    string
	size    *int64
	durable bool // it must reach the disk before it is published
}

// create starts a staged file, whose bytes are counted in size.
func (f *folder) create(name string, size *int64) (*stagedFile, error) {
	file, err := f.createNew(name)
	return &stagedFile{folder: f, file: file, name: name, size: size}, f.writeError(name, err)
}

func (s *stagedFile) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	*s.size += int64(n)
	return n, s.folder.writeError(s.name, err)
}

// Close finishes the file, and drops it if the folder already holds the same.
func (s *stagedFile) Close() error {
	staged := s.folder.path(newDir, s.name)
	changed := s.differs(staged)
	s.folder.record(s.name, changed)
	var err error
	if changed && s.durable {
		err = s.file.Sync()
	}
	if err = cmp.Or(err, s.file.Close()); err == nil && !changed {
		err = os.Remove(staged)
	}
	return s.folder.writeError(s.name, err)
}

func (s *stagedFile) differs(staged string) bool {
	if old, err := os.Lstat(s.folder.path(s.name)); err != nil || old.Size() != *s.size {
		return true
	}
	text, err := open(staged)
	if err != nil {
		return true
	}
	defer text.Close()
	return !s.folder.holds(s.name, text)
}
