package site

import (
	"errors"

	"docgen/internal/diag"
	"docgen/site/internal/clean"
	"docgen/site/internal/markup"
	"docgen/site/internal/plan"
	"docgen/site/internal/source"
)

// parkedBytes is how much text may wait, parsed, for its turn.
const parkedBytes = 8 << 20

// parsed is a page between parsing and writing.
type parsed struct {
	text *source.Text
	doc  *clean.Document
}

// parseAhead parses a page before its turn, and lets it wait so that it is not parsed twice. It
// returns nil for a fault, which rendering the page reports. The caller holds e.mu.
func (s *Site) parseAhead(e *entry) *parsed {
	p, err := s.parse(e)
	if err == nil && s.parked.Load()+int64(len(p.text.Bytes)) <= parkedBytes {
		s.parked.Add(int64(len(p.text.Bytes)))
		e.parked = p
	}
	return p
}

func (s *Site) anchorsOf(e *entry) clean.Anchors {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.hasAnchors {
		s.parseAhead(e)
	}
	return e.anchors
}

// termAnchorsOf is anchorsOf with the anchors of terms. Pages have many and links name few, so they
// are worked out only for a fragment that is not found otherwise.
func (s *Site) termAnchorsOf(e *entry) clean.Anchors {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.termAnchors == nil {
		e.termAnchors = &clean.Anchors{}
		if p, err := s.parseWith(e, clean.Options{TermAnchors: true}); err == nil {
			*e.termAnchors = p.doc.Anchors
		}
	}
	return *e.termAnchors
}

// takeParsed returns the page for writing, and lets go of all that was kept for it.
func (s *Site) takeParsed(e *entry) (*parsed, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.file.body.Store(nil)
	p := e.parked
	if p == nil {
		return s.parse(e)
	}
	e.parked = nil
	s.parked.Add(-int64(len(p.text.Bytes)))
	return p, nil
}

// parse parses a page for writing, and notes its anchors. The caller holds e.mu.
func (s *Site) parse(e *entry) (*parsed, error) {
	e.hasAnchors = true
	p, err := s.parseWith(e, clean.Options{Describe: e.Description == ""})
	if err == nil {
		e.anchors = p.doc.Anchors
	}
	return p, err
}

// parseWith reads a page, expands its dialect's markup and parses the result.
func (s *Site) parseWith(e *entry, o clean.Options) (_ *parsed, err error) {
	defer s.guard(e, &err)
	body, err := s.body(e)
	if err != nil {
		return nil, err
	}
	text := markup.MendFences(s.dialect.Expand(e.Doc, body))
	o.Slug, o.RepeatMark, o.Math = s.rules.Slug, s.rules.RepeatMark, s.rules.Math
	doc, err := clean.Parse(text.Bytes, o)
	if limit, ok := errors.AsType[*clean.LimitError](err); ok {
		const fix = "simplify it, or exclude the page in docgen.yaml"
		return nil, diag.List{{Pos: text.Pos(limit.Offset), Severity: diag.Error, Text: limit.Text, Fix: fix}}
	}
	return &parsed{text, doc}, nil
}

func (s *Site) body(e *entry) (*source.Text, error) {
	if body := e.file.body.Load(); body != nil {
		return body, nil
	}
	if e.Path == "" {
		return source.New("", "", nil), nil
	}
	text, err := s.read(e)
	if err != nil {
		return nil, err
	}
	front, body, err := s.splitFront(text)
	if err == nil && e.file.walked && plan.Flagged(front) != e.file.flagged {
		err = s.project.Error(e.Path, 0, "the file changed during the build", "build again")
	}
	return body, err
}

func (s *Site) read(e *entry) (*source.Text, error) {
	if !e.file.walked {
		return s.project.Read(e.Path)
	}
	return s.project.ReadPage(e.Path, make([]byte, e.file.size+1))
}
