// Package site answers one question: what pages does this folder hold?
//
// Load finds the site's dialect, reads every file's front matter, and fixes each page's address and
// place in the order. Pages then turns the files into clean markdown, a few at a time.
package site

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"docgen/internal/diag"
	"docgen/site/dialect"
	"docgen/site/internal/clean"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// Options are the command line's flags, which override docgen.yaml.
type Options struct {
	Out     string // the output folder, which is never read as pages
	BaseURL string
	Name    string
	Version string
}

// Site is a loaded site. Its methods are safe for concurrent use.
type Site struct {
	opened
	dir      string // the folder that was asked for
	settings settings
	info     Info
	base     base

	pages   []*entry // what is published, in order
	others  []*entry // what links can still name: hidden pages, and those outside dir
	home    *entry   // nil if the site has no such page
	leftOut map[string]int
	targets func() *targets
	parked  atomic.Int64 // bytes of text that wait, parsed, for their turn

	mu       sync.Mutex
	findings diag.List
	diagrams []Diagram
}

// An entry is a page before it is rendered.
type entry struct {
	*plan.Doc
	file     *file
	position int // in the site's order; -1 if it is not published

	mu          sync.Mutex
	hasAnchors  bool // the page has been parsed
	anchors     clean.Anchors
	termAnchors *clean.Anchors // nil until a link needs them
	secretTitle *string        // likewise
	parked      *parsed
}

// A file is what Load learnt of a source file.
type file struct {
	walked  bool // false for a page that a dialect added
	size    int
	flagged string                      // why its front matter hides it
	body    atomic.Pointer[source.Text] // kept until first use, as far as memory allows
	err     error
}

// Diagram is a PlantUML fence of a published page.
type Diagram struct {
	Source string
	// Lines holds the place of each line of Source, which may have been included from elsewhere.
	Lines []diag.Pos
}

// Load reads the site in dir. If faults in the user's files stop it, the error is a diag.List.
func Load(dir string, o Options) (*Site, error) {
	s := &Site{leftOut: map[string]int{}}
	var err error
	if s.dir, err = resolveFolder(dir); err != nil {
		return nil, err
	}
	if err := s.open(o); err != nil {
		return nil, err
	}
	docs, files := s.discover(o.Out)
	if docs, err = s.dialect.Arrange(docs); err != nil {
		return nil, err
	}
	s.publish(docs, files)
	if err := s.failure(); err != nil {
		return nil, err
	}
	if len(s.pages) == 0 {
		return nil, s.noPages(dir)
	}
	s.targets = sync.OnceValue(s.listTargets)
	s.describe(o)
	return s, nil
}

func resolveFolder(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(abs)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s", dir)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file; name the folder that holds the docs", dir)
	}
	return project.Resolve(abs), nil
}

const noPagesIn = "no pages found in "

// IsEmpty reports whether err is that of a folder with no page to publish.
func IsEmpty(err error) bool {
	list, _ := errors.AsType[diag.List](err)
	return slices.ContainsFunc(list, func(f diag.Finding) bool { return strings.HasPrefix(f.Text, noPagesIn) })
}

func (s *Site) noPages(dir string) error {
	text := noPagesIn + dir
	if s.generator.Name != dialect.Plain().Name {
		text += fmt.Sprintf(", read as a %s site", s.generator.Name)
	}
	fix := "name a folder with .md, .mdx or .markdown files"
	if len(s.leftOut) > 0 {
		fix = "left out:"
		for _, reason := range slices.Sorted(maps.Keys(s.leftOut)) {
			fix += fmt.Sprintf(" %d %s,", s.leftOut[reason], reason)
		}
		fix = strings.TrimSuffix(fix, ",")
	}
	return append(s.Findings(), diag.Finding{Severity: diag.Error, Text: text, Fix: fix})
}

// describe fills in Info, from the home page where nothing else names the site.
func (s *Site) describe(o Options) {
	s.info = Info{
		Name:    clean.OneLine(cmp.Or(o.Name, s.settings.name, s.rules.Name)),
		Summary: clean.Unmarked(cmp.Or(s.settings.summary, s.rules.Summary)),
		Notes:   s.settings.notes,
		BaseURL: s.base.url,
		Version: clean.OneLine(cmp.Or(o.Version, s.settings.version)),
		Dialect: s.generator.Name,
	}
	if s.info.Name == "" && s.rules.OtherName != nil {
		s.info.Name = clean.OneLine(s.rules.OtherName())
	}
	s.home = s.findHome()
	if home := s.home; home != nil && (s.info.Name == "" || s.info.Summary == "") {
		if p := s.parseAhead(home); p != nil {
			meta := s.meta(home, p.doc)
			s.info.Summary = cmp.Or(s.info.Summary, meta.Description)
			if home.Title != "" || p.doc.Title != "" || p.doc.Banner != "" {
				s.info.Name = cmp.Or(s.info.Name, meta.Title)
			}
		}
	}
	// Not the folder's name: equal files give equal output wherever they lie.
	s.info.Name = cmp.Or(s.info.Name, "Documentation")
}

func (s *Site) findHome() *entry {
	if i := slices.IndexFunc(s.pages, func(e *entry) bool { return e.ID == "index" }); i >= 0 {
		return s.pages[i]
	}
	if first := s.pages[0]; first.IsIndex() && len(first.Group) == 0 {
		return first
	}
	return nil
}

// Info describes the site as a whole.
func (s *Site) Info() Info { return s.info }

// Len returns the number of published pages.
func (s *Site) Len() int { return len(s.pages) }

// LeftOut counts the pages that are not published, by reason.
func (s *Site) LeftOut() map[string]int { return s.leftOut }

// Roots returns the absolute folders that pages come from.
func (s *Site) Roots() []string {
	roots := make([]string, len(s.rules.Roots))
	for i, root := range s.rules.Roots {
		roots[i] = root.Dir
	}
	return roots
}

// Findings returns what is wrong with the site's files, sorted. It is complete after Pages.
func (s *Site) Findings() diag.List {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.findings.Sorted()
}

// Diagrams returns the PlantUML fences of the pages, by file and line. It is complete after Pages.
func (s *Site) Diagrams() []Diagram {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(slices.Values(s.diagrams), func(a, b Diagram) int {
		return cmp.Or(cmp.Compare(a.Lines[0].File, b.Lines[0].File), cmp.Compare(a.Lines[0].Line, b.Lines[0].Line))
	})
}

func (s *Site) report(f diag.Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.findings = append(s.findings, f)
}

// fail records an error that stops the build.
func (s *Site) fail(err error) {
	list, ok := errors.AsType[diag.List](err)
	if !ok {
		list = diag.List{{Severity: diag.Error, Text: err.Error()}}
	}
	for _, f := range list {
		s.report(f)
	}
}

// failure returns the findings that stop the build, or nil.
func (s *Site) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.findings.HasErrors() {
		return nil
	}
	return slices.DeleteFunc(s.findings.Sorted(), func(f diag.Finding) bool { return f.Severity != diag.Error })
}
