package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"docgen/internal/fetch"
	"docgen/internal/index"
	"docgen/internal/reply"
)

// spec is "[NAME[@VERSION]=]SOURCE" taken apart.
type spec struct{ name, version, location string }

func parseSpec(arg string) (spec, error) {
	label, location, labelled := strings.Cut(arg, "=")
	// Paths and URLs may hold "=" too.
	if !labelled || strings.ContainsAny(label, `/\:`) || exists(arg) {
		return spec{location: arg}, nil
	}
	name, version, versioned := strings.Cut(label, "@")
	if name == "" || location == "" || versioned && version == "" {
		return spec{}, fmt.Errorf("incomplete source %q; write NAME=SOURCE or NAME@VERSION=SOURCE", label+"=")
	}
	return spec{name, version, location}, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// set names an index as the user asked, else as it names itself.
func (s spec) set(x *index.Index) reply.Set {
	info := x.Info()
	return reply.Set{Name: cmp.Or(s.name, info.Name), Version: cmp.Or(s.version, info.Version), Index: x}
}

func (c *Catalog) newSlot(arg string, log *slog.Logger) (*slot, error) {
	spec, err := parseSpec(arg)
	if err != nil {
		return nil, err
	}
	s := &slot{spec: spec}
	if !strings.Contains(spec.location, "://") {
		s.log = log.With("source", spec.location)
		s.source, err = c.newLocal(spec.location, s.log)
		return s, err
	}
	u, err := fetch.Parse(spec.location)
	if err != nil {
		return nil, err
	}
	s.log = log.With("source", fetch.Display(u))
	s.source = &remoteSource{url: u, client: fetch.New(u), cache: c.cache, watch: c.watch, log: s.log}
	return s, nil
}

// newLocal tells an index file from a folder that holds one and from a folder of markdown.
func (c *Catalog) newLocal(path string, log *slog.Logger) (source, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: not found; run `docgen build` first, or name an index, a markdown folder or a URL", path)
	} else if err != nil {
		return nil, err
	}
	if info.IsDir() {
		inside := filepath.Join(path, index.FileName)
		if !exists(inside) {
			return &folderSource{dir: path, cache: c.cache, watch: c.watch}, nil
		}
		path = inside
	}
	return &fileSource{path: path, cache: c.cache, log: log}, nil
}
