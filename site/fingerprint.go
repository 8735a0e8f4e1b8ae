package site

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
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
		if e.Path != "" && !project.IsMarkdown(e.Path) {
			inputs = append(inputs, e.Path)
		}
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

// Fingerprint returns a value that changes when any of the inputs does. It reads no file.
func Fingerprint(inputs []string) string {
	sum := sha256.New()
	for path, stamp := range Stamps(inputs) {
		_, _ = fmt.Fprintln(sum, path, stamp)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Stamp changes when a file does. It is zero for a folder, and for a file whose content is not read.
type Stamp struct{ size, modified int64 }

// Stamps yields the path and stamp of each file among the inputs, and of each below their folders.
func Stamps(inputs []string) iter.Seq2[string, Stamp] {
	return func(yield func(string, Stamp) bool) {
		for _, input := range inputs {
			dir, isRoot := strings.CutSuffix(input, string(filepath.Separator))
			if !isRoot {
				if stamp, exists := stampOf(input); exists && !yield(input, stamp) {
					return
				}
				continue
			}
			files, _ := project.New(dir).Walk(dir, func(project.Entry) bool { return true })
			for _, f := range files {
				var stamp Stamp // a link may need the file, but not what it holds
				if project.IsMarkdown(f.Rel) {
					stamp, _ = stampOf(f.Path)
				}
				if !yield(f.Path, stamp) {
					return
				}
			}
		}
	}
}

func stampOf(path string) (stamp Stamp, exists bool) {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return Stamp{}, err == nil
	}
	return Stamp{info.Size(), info.ModTime().UnixNano()}, true
}
