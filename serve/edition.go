package serve

import (
	"strings"
	"sync"

	"docgen/generate"
	"docgen/internal/doctools"
	"docgen/internal/rank"
	"docgen/internal/reply"
)

// edition is what is worked out once for a library. Like the library, it may be used only while the
// catalog lends it out.
type edition struct {
	library *reply.Library
	offer   *doctools.Offer
	folders []*folder
}

// folder is a set of docs as the files that build wrote for it.
type folder struct {
	reply.Set
	path  string // with a slash at each end
	lists func() ([]generate.File, error)
}

func (d *Docs) editionOf(library *reply.Library) *edition {
	if e := d.current.Load(); e != nil && e.library == library {
		return e
	}
	e := &edition{library: library, offer: doctools.For(library, rank.NewMemory(d.searchMemory))}
	for _, set := range library.Sets() {
		f := &folder{Set: set, path: "/"}
		// Going by the sources keeps addresses still while one of several fails to load.
		if len(d.sources) > 1 {
			f.path += set.Label() + "/"
		}
		f.lists = sync.OnceValues(func() ([]generate.File, error) {
			pages, err := set.Index.Metas()
			return generate.Lists(set.Index.Info(), pages), err
		})
		e.folders = append(e.folders, f)
	}
	d.current.Store(e)
	return e
}

// find returns the folder that a URL path is in, and the rest of the path.
func (e *edition) find(path string) (f *folder, name string) {
	for _, f := range e.folders {
		if name, ok := strings.CutPrefix(path, f.path); ok {
			return f, name
		}
		// A label loses its version while the set's other versions fail to load.
		if name, ok := strings.CutPrefix(path, "/"+f.Name+"@"+f.Version+"/"); ok {
			return f, name
		}
	}
	return nil, ""
}
