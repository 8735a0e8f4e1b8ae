package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"

	"docgen/internal/index"
	"docgen/internal/reply"
)

// view is the catalog at one moment: a library, an error, or neither while it loads. It never changes.
type view struct {
	library  *reply.Library
	err      error
	mappings []*mapping
	replaced chan struct{} // closed once a later view is current
}

func newView() *view { return &view{replaced: make(chan struct{})} }

func (v *view) hold() {
	for _, m := range v.mappings {
		m.holders.Add(1)
	}
}

func (v *view) release() {
	for _, m := range v.mappings {
		m.release()
	}
}

// lend calls f on a view that is held, and releases it.
func (v *view) lend(f func(*reply.Library) error) (err error) {
	defer v.release()
	defer func() {
		if overwritten := v.check(); overwritten != nil {
			_ = recover() // bytes that change after they were checked can trip any reader
			err = overwritten
		}
	}()
	return f(v.library)
}

// check fails if what was read from the view until now cannot be trusted.
func (v *view) check() error {
	for _, m := range v.mappings {
		if m.overwritten() {
			return fmt.Errorf("%s: %w", m.name, errOverwritten)
		}
	}
	return nil
}

var errOverwritten = errors.New("overwritten while it was being read; try again")

// mapping is an open index that is unmapped when its last holder lets go.
type mapping struct {
	index   *index.Index
	name    string
	holders atomic.Int64
	// exposed is the mapped file if someone else might write to it, and opened its state back then.
	exposed *os.File
	opened  fs.FileInfo
}

// mapFile maps f for one holder. Errors call it name.
func mapFile(f *os.File, name string) (*mapping, error) {
	x, err := index.OpenFile(f, name)
	if err != nil {
		return nil, err
	}
	m := &mapping{index: x, name: name}
	m.holders.Store(1)
	return m, nil
}

// verified passes on m if all of it is sound, and releases it otherwise.
func verified(m *mapping, err error) (*mapping, error) {
	if err != nil {
		return nil, err
	}
	if err := m.index.Verify(); err != nil {
		m.release()
		return nil, err
	}
	return m, nil
}

func (m *mapping) overwritten() bool {
	return m.exposed != nil && writtenSince(m.exposed, m.opened)
}

func writtenSince(f *os.File, before fs.FileInfo) bool {
	now, err := f.Stat()
	return err != nil || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())
}

// release does nothing on nil.
func (m *mapping) release() {
	if m == nil || m.holders.Add(-1) > 0 {
		return
	}
	// Both were only read, so a failure to close them loses nothing.
	_ = m.index.Close()
	if m.exposed != nil {
		_ = m.exposed.Close()
	}
}
