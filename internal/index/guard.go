package index

import (
	"fmt"
	"runtime/debug"
	"strings"
	"unsafe"
)

// damage travels as a panic from wherever a read goes wrong to the [Guard] around it, which spares
// the hot loops an error check for each byte.
type damage struct {
	what string
	in   *container // nil when the code that noticed does not know
}

func require(ok bool, what string) {
	if !ok {
		panic(damage{what: what})
	}
}

// Guard runs read, which may use the [Searcher] of each of the indexes. It turns their damage into
// an error, and so too the fault that follows when a mapped file is truncated.
func Guard(indexes []*Index, read func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case damage:
			err = damaged(cause.what, indexes, func(x *Index) bool { return cause.in == nil || cause.in == x.file })
		case interface{ Addr() uintptr }:
			err = damaged("the file shrank while it was open", indexes, func(x *Index) bool { return x.maps(cause.Addr()) })
			if err == nil {
				panic(cause)
			}
		default:
			panic(cause)
		}
	}()
	read()
	return nil
}

func (x *Index) guard(read func()) error { return Guard([]*Index{x}, read) }

func (x *Index) maps(address uintptr) bool {
	return address-uintptr(unsafe.Pointer(unsafe.SliceData(x.data))) < uintptr(len(x.data)) //nolint:gosec // only compared
}

func damaged(what string, indexes []*Index, suspect func(*Index) bool) error {
	var names []string
	for _, x := range indexes {
		if suspect(x) {
			names = append(names, x.name)
		}
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("%s: %w (%s); run `docgen build` again, or fetch a fresh copy", strings.Join(names, " or "), ErrDamaged, what)
}
