package build

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docgen/internal/seal"
)

// refuseAround refuses an output folder that is one of the source folders, or holds one.
func refuseAround(out string, sources ...string) error {
	for _, source := range sources {
		if contains(out, source) {
			return fmt.Errorf("--out %s holds the sources, and pages would be written among them; choose a folder of its own, such as %s",
				out, filepath.Join(out, DefaultOut))
		}
	}
	return nil
}

// refuseAmong refuses an output folder that is a part of the sources. Nothing in the output folder
// is read, so the pages there would drop out of the site unnoticed.
func refuseAmong(out *folder, roots []string) error {
	usualNames := []string{DefaultOut, "out", "build", "public", "static", "site", "_site"}
	inSources := slices.ContainsFunc(roots, func(root string) bool { return contains(root, out.dir) })
	if !inSources || out.built || slices.Contains(usualNames, filepath.Base(out.dir)) {
		return nil
	}
	var pages []string
	for name := range out.before {
		switch strings.ToLower(path.Ext(name)) {
		case ".html":
			return nil // a built site, whose markdown files are downloads
		case ".md", ".mdx", ".markdown":
			pages = append(pages, name)
		}
	}
	slices.Sort(pages)
	for _, name := range pages {
		if out.sealOf(name) == seal.None {
			return fmt.Errorf("--out %s is a part of the sources: it holds %s; choose a folder of its own, such as %s", out.dir, name, DefaultOut)
		}
	}
	return nil
}

// contains reports whether inner is the folder outer or lies in it, however either is spelled.
func contains(outer, inner string) bool {
	want, err := os.Stat(outer)
	if err != nil {
		return false
	}
	if inner, err = filepath.Abs(inner); err == nil {
		inner, err = filepath.EvalSymlinks(inner)
	}
	for ; err == nil; inner = filepath.Dir(inner) {
		if got, err := os.Stat(inner); err == nil && os.SameFile(got, want) {
			return true
		}
		if inner == filepath.Dir(inner) {
			break
		}
	}
	return false
}
