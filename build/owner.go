package build

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"docgen/generate"
	"docgen/internal/diag"
	"docgen/internal/index"
	"docgen/internal/seal"
)

// sealOf tells whether docgen wrote the text file of this name.
func (f *folder) sealOf(name string) seal.State {
	file, err := open(f.path(name))
	if err != nil {
		return seal.None
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return seal.None
	}
	state, _ := seal.Check(name, io.NewSectionReader(file, 0, info.Size()))
	return state
}

// wasBuilt reports whether an earlier build left its index or its text here.
func (f *folder) wasBuilt() bool {
	if f.before[index.FileName] {
		x, err := index.Open(f.path(index.FileName))
		if err == nil {
			_ = x.Close()
		}
		if err == nil || errors.Is(err, index.ErrDamaged) || errors.Is(err, index.ErrNewer) {
			return true
		}
	}
	return slices.ContainsFunc([]string{generate.ListName, generate.DumpName}, func(name string) bool {
		return f.before[name] && f.sealOf(name) != seal.None
	})
}

// staleFiles lists what an earlier build wrote and this one does not. Files that were changed since
// are no longer docgen's to remove, so they get a warning instead.
func (f *folder) staleFiles() (stale []string, warnings diag.List) {
	for name := range f.before {
		if f.current[name] || !couldBeOutput(name) {
			continue
		}
		if state := f.sealOf(name); state == seal.Intact {
			stale = append(stale, name)
		} else if state == seal.Broken && !f.inOtherOutput(name) {
			warnings = append(warnings, diag.Finding{
				Pos:  diag.Pos{File: f.path(name)},
				Text: "is not part of the site, but was kept because it was edited or moved after docgen wrote it",
				Fix:  "delete it if it should not be published",
			})
		}
	}
	slices.Sort(stale)
	return stale, warnings.Sorted()
}

func couldBeOutput(name string) bool {
	return name == generate.ListName || name == generate.DumpName ||
		strings.HasSuffix(name, generate.PageName("")) || path.Dir(name) == generate.NestedFolder
}

// inOtherOutput reports whether a file belongs to a build into a subfolder, such as another version's.
func (f *folder) inOtherOutput(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if f.before[path.Join(dir, index.FileName)] || f.before[path.Join(dir, generate.ListName)] {
			return true
		}
	}
	return false
}

// obstacle says why what lies at name may not make way for a staged file or folder, or "" if it may.
func (f *folder) obstacle(name string, found fs.FileInfo) string {
	switch {
	case found.IsDir():
		return "is a folder, where docgen would write a file"
	case !found.Mode().IsRegular():
		return "is a link or a special file, which docgen neither follows nor replaces"
	case f.built && name == index.FileName: // however damaged, since building again is the remedy
		return ""
	case f.built && found.Size() == 0: // what a power cut leaves of a new file
		return ""
	}
	switch f.sealOf(name) {
	case seal.None:
		return "was not written by docgen, and would be overwritten"
	case seal.Broken:
		return "was edited or moved after docgen wrote it, and would be overwritten"
	}
	return ""
}
