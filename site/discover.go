package site

import (
	"bytes"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"docgen/internal/seal"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

const (
	// keptBytes is how much text Load keeps for Pages, which reads the rest a second time.
	keptBytes = 20 << 20

	reasonIgnored = "ignored by git"
)

// discover finds the files below the roots and reads their front matter, on all cores.
func (s *Site) discover(out string) ([]*plan.Doc, map[string]*file) {
	if abs, err := filepath.Abs(out); out != "" && err == nil {
		out = project.Resolve(abs)
	}
	var docs []*plan.Doc
	apart := map[string]bool{out: true}
	for _, root := range s.rules.Roots {
		apart[root.Dir] = true
	}
	for i := range s.rules.Roots {
		docs = append(docs, s.walk(i, apart)...)
	}
	s.reportMistypedExcludes(docs)
	files := make([]file, len(docs))
	var next, kept atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			buf := make([]byte, 256<<10)
			for i := next.Add(1) - 1; i < int64(len(docs)); i = next.Add(1) - 1 {
				if !s.readFront(docs[i], &files[i], buf, &kept) {
					docs[i] = nil
				}
			}
		})
	}
	workers.Wait()
	byPath := make(map[string]*file, len(docs))
	for i, doc := range docs {
		if doc != nil {
			byPath[doc.Path] = &files[i]
		}
	}
	return slices.DeleteFunc(docs, func(doc *plan.Doc) bool { return doc == nil }), byPath
}

// walk lists the pages of one root, without those in the folders below it that are kept apart.
func (s *Site) walk(index int, apart map[string]bool) []*plan.Doc {
	root := s.rules.Roots[index]
	if root.Extensions == nil {
		root.Extensions = project.PageExtensions
	}
	isSettings := func(e project.Entry) bool { return !e.Dir && IsSettingsFile(filepath.Base(e.Path)) }
	found, findings := s.project.Walk(root.Dir, func(e project.Entry) bool {
		if isSettings(e) {
			return e.Path != s.settings.path
		}
		if !e.Dir && !project.HasExtension(e.Rel, root.Extensions...) || root.Skip != nil && root.Skip(e.Rel, e.Dir) {
			return false
		}
		return !e.Dir || !apart[e.Path]
	})
	s.fail(findings)
	ignores := func(string) bool { return false }
	if s.rules.Unrendered {
		ignores = s.project.GitIgnore(root.Dir).Ignores
	}
	docs := make([]*plan.Doc, 0, len(found))
	var nested []string
	for _, f := range found {
		if isSettings(f) {
			nested = append(nested, f.Path)
			continue
		}
		doc := &plan.Doc{Path: f.Path, Root: index, Rel: f.Rel, Variant: root.Variant}
		if s.settings.excludes(f.Path, f.Rel) {
			doc.Hide(plan.Excluded)
		} else if ignores(f.Path) {
			doc.Hide(reasonIgnored)
		}
		docs = append(docs, doc)
	}
	s.excludeBelow(nested, docs)
	return docs
}

// readFront fills in what a file says of itself, and reports false if docgen wrote it.
func (s *Site) readFront(doc *plan.Doc, f *file, buf []byte, kept *atomic.Int64) bool {
	if doc.Hidden != "" && s.rules.Unrendered {
		return true // with a generator, even a hidden page can move or hide others
	}
	f.walked = true
	text, err := s.project.ReadPage(doc.Path, buf)
	if err != nil {
		f.err = err
		return true
	}
	if seal.IsPage(text.Bytes) {
		return false
	}
	keep := doc.Hidden == "" && kept.Add(int64(len(text.Bytes))) <= keptBytes
	if keep {
		text = source.New(doc.Path, s.project.Name(doc.Path), bytes.Clone(text.Bytes))
	}
	var body *source.Text
	doc.Front, body, f.err = s.splitFront(text)
	f.size, f.flagged = len(text.Bytes), plan.Flagged(doc.Front)
	doc.Hide(f.flagged)
	doc.Title = doc.Front.Get("title").String()
	doc.Description = doc.Front.First("description", "summary").String()
	if keep {
		f.body.Store(body)
	}
	return true
}

// splitFront is lenient where no generator says what front matter is, and wherever a flag is at stake.
func (s *Site) splitFront(text *source.Text) (project.Value, *source.Text, error) {
	front, body, err := project.SplitFront(text)
	if err == nil && front.Kind == project.Absent {
		if stray := project.StrayFront(text.Bytes); plan.Flagged(stray) != "" {
			return stray, body, nil
		}
	}
	switch {
	case !s.rules.Unrendered:
	case front.Kind == project.Null:
		// Between two rules, one "# ..." line is a heading more often than a YAML comment.
		block := bytes.Trim(text.Bytes[:len(text.Bytes)-len(body.Bytes)], "-\n ")
		if bytes.HasPrefix(block, []byte("# ")) && !bytes.ContainsAny(block, "\n:") {
			return project.Value{}, text, nil
		}
	case bytes.HasPrefix(text.Bytes, []byte("<!--")):
		// Tools put licence comments above the front matter.
		_, rest, _ := bytes.Cut(text.Bytes, []byte("-->"))
		if below, body, _ := project.SplitFront(text.Slice(len(text.Bytes)-len(rest), len(text.Bytes))); below.Kind == project.Map {
			return below, body, nil
		}
	}
	return front, body, err
}
