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

// Inputs returns what the site was made from, for FingerprintOf: the folders of its pages, each with a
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

// Fingerprint changes when any of a site's inputs does.
type Fingerprint struct {
	Sources string // of markdown files, settings, and every file that the build asked for by name
	Others  string // of the names of all other files in the pages' folders
}

// FingerprintOf reads no file.
func FingerprintOf(inputs []string) Fingerprint {
	sources, others := sha256.New(), sha256.New()
	for path, stamp := range Stamps(inputs) {
		if stamp == nameOnly {
			_, _ = fmt.Fprintln(others, path)
		} else {
			_, _ = fmt.Fprintln(sources, path, stamp)
		}
	}
	return Fingerprint{hex.EncodeToString(sources.Sum(nil)), hex.EncodeToString(others.Sum(nil))}
}

// Stamp changes when a file does. It is zero for a folder.
type Stamp struct{ size, modified int64 }

// nameOnly is the stamp of a file that a link may need, whatever it holds.
var nameOnly = Stamp{size: -1}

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
				stamp := nameOnly
				if project.IsMarkdown(f.Rel) || IsSettingsFile(filepath.Base(f.Path)) {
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
