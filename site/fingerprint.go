package site

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"docgen/site/internal/project"
)

// Inputs returns what the site was made from, for Fingerprint: the folders of its pages, each with a
// final separator, and the configs and included files, present or not. It is complete after Pages.
func (s *Site) Inputs() []string {
	inputs := s.project.Inputs()
	for _, dir := range append(foldersAbove(s.dir), s.top) {
		for _, name := range settingsFiles {
			inputs = append(inputs, filepath.Join(dir, name))
		}
	}
	for _, root := range s.Roots() {
		inputs = append(inputs, root+string(filepath.Separator))
	}
	for _, e := range slices.Concat(s.pages, s.others) {
		if e.Path != "" && !hasExtension(e.Path, nil) {
			inputs = append(inputs, e.Path)
		}
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

// Fingerprint returns a value that changes when any of the inputs does. It reads no file.
func Fingerprint(inputs []string) string {
	sum := sha256.New()
	for _, input := range inputs {
		dir, isRoot := strings.CutSuffix(input, string(filepath.Separator))
		if !isRoot {
			stamp(sum, input)
			continue
		}
		files, _ := project.New(dir).Walk(dir, func(project.Entry) bool { return true })
		for _, f := range files {
			if hasExtension(f.Rel, nil) {
				stamp(sum, f.Path)
			} else {
				_, _ = fmt.Fprintln(sum, f.Path) // a link may need it, but not what it holds
			}
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func stamp(w io.Writer, path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		_, _ = fmt.Fprintln(w, path, fs.ModeDir)
	} else if err == nil {
		_, _ = fmt.Fprintln(w, path, info.Size(), info.ModTime().UnixNano())
	}
}
