package catalog

import (
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"docgen/internal/diag"
	"docgen/internal/index"
	"docgen/site"
)

// While a watched folder does not build, nobody can tell which of its pages are still meant to be
// published. Its last good build goes on serving, less whatever a later edit may have hidden.

// lastGood is a folder's last build that succeeded.
type lastGood struct {
	entry  entry
	dir    string // absolute, without symbolic links
	inputs []string
	// stamps has the files as they were built. A file that has changed since is dropped for good.
	stamps map[string]site.Stamp
}

// remember notes the build that the entry holds, unless the folder has already moved on from it.
func (s *folderSource) remember(e entry, dir string) {
	s.lastGood = &lastGood{e, dir, s.notes.Inputs, maps.Collect(site.Stamps(s.notes.Inputs))}
	if !s.isCurrent(s.notes) {
		s.lastGood = nil
	}
}

// fallBack returns what may still be served after a failed build, with the failure.
func (s *folderSource) fallBack(failure error) (*mapping, error) {
	if s.lastGood == nil || site.IsEmpty(failure) || !s.lastGood.dropEdited(brokenFiles(failure)) {
		s.lastGood = nil
		return nil, withdrawnError{failure}
	}
	m, err := s.lastGood.remainder(s.cache, s.dir)
	if err != nil {
		return nil, withdrawnError{errors.Join(failure, err)}
	}
	return m, failure
}

// brokenFiles returns the files that stopped a build, as [site.Stamps] spells them.
func brokenFiles(failure error) map[string]bool {
	findings, _ := errors.AsType[diag.List](failure)
	broken := map[string]bool{}
	for _, f := range findings {
		if path, err := filepath.Abs(f.File); err == nil && f.Severity == diag.Error {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
			broken[filepath.Join(dir, filepath.Base(path))] = true
		}
	}
	return broken
}

// dropEdited forgets the files that have changed, apart from the broken ones. It reports whether
// those changes can only have hidden their own pages.
func (g *lastGood) dropEdited(broken map[string]bool) bool {
	now := maps.Collect(site.Stamps(g.inputs))
	for _, files := range []map[string]site.Stamp{g.stamps, now} {
		for path := range files {
			before, existed := g.stamps[path]
			if after, exists := now[path]; existed == exists && before == after || broken[path] {
				continue
			}
			if g.governsOthers(path) {
				return false
			}
			delete(g.stamps, path)
		}
	}
	return true
}

// governsOthers reports whether a file is a config, an include, or the page of a folder, whose
// front matter some generators pass down.
func (g *lastGood) governsOthers(path string) bool {
	_, isNamedInput := slices.BinarySearch(g.inputs, path)
	stem, _, _ := strings.Cut(strings.ToLower(filepath.Base(path)), ".")
	return isNamedInput || site.IsSettingsFile(filepath.Base(path)) || stem == "index" || stem == "_index"
}

// remainder maps the build without the pages whose files were dropped. Errors call it name.
func (g *lastGood) remainder(c *cache, name string) (*mapping, error) {
	whole, err := mapPath(g.entry.path(index.FileName), name)
	if err != nil {
		return nil, err
	}
	places, kept, err := g.renumber(whole.index)
	if err == nil && kept == whole.index.Len() {
		return whole, nil
	}
	defer whole.release()
	if err != nil {
		return nil, err
	}
	file, discard, err := c.scratch()
	if err != nil {
		return nil, err
	}
	defer discard()
	if err := copyPages(file, whole.index, places); err != nil {
		return nil, err
	}
	return mapFile(file, name)
}

// renumber gives each page its position among those that are kept, or -1.
func (g *lastGood) renumber(x *index.Index) (places []int, kept int, err error) {
	metas, err := x.Metas()
	places = slices.Repeat([]int{-1}, len(metas))
	for i, meta := range metas {
		if _, unchanged := g.stamps[filepath.Join(g.dir, meta.Source)]; unchanged {
			places[i] = kept
			kept++
		}
	}
	if err == nil && kept == 0 {
		err = errors.New("every page has changed since the last good build")
	}
	return places, kept, err
}

func copyPages(to io.Writer, from *index.Index, places []int) error {
	writer, n := index.NewWriter(to, from.Info(), from.Flat()), -1
	err := from.Pages(func(page *site.Page) error {
		if n++; places[n] < 0 {
			return nil
		}
		for i, link := range page.Links {
			if link.To >= 0 {
				page.Links[i].To = places[link.To]
			}
		}
		return writer.Add(page)
	})
	return errors.Join(err, writer.Close())
}
