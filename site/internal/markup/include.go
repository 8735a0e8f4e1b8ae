// Package markup holds what dialects share in turning their own syntax into plain markdown:
// includes, attribute lists, and the one look of callouts, tab labels and fences.
package markup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"docgen/internal/diag"
	"docgen/internal/suggest"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// What one page may include.
const (
	maxIncludeDepth = 32
	maxIncludes     = 10_000
	maxIncludeBytes = 32 << 20 // whole files count, each time that they are named
)

// Includes reads included files for the pages of a site.
type Includes struct {
	project  *project.Project
	report   func(diag.Finding)
	secrecy  func(front project.Value) string
	withheld map[string]bool
	files    *suggest.Speller[string] // by folder
}

// NewIncludes returns the includes of a site, whose faults go to report. secrecy tells from a
// file's front matter why its text must stay unseen, or "" if it need not.
func NewIncludes(p *project.Project, report func(diag.Finding), secrecy func(project.Value) string) *Includes {
	return &Includes{project: p, report: report, secrecy: secrecy, withheld: map[string]bool{}, files: suggest.NewSpeller(p.List)}
}

// Withhold bars a page that is a draft or private by the site's config. Call it before any page is expanded.
func (in *Includes) Withhold(path string) { in.withheld[project.Resolve(path)] = true }

// Page starts the expansion of the page in the file at path.
func (in *Includes) Page(path string) *Includer {
	return &Includer{site: in, open: []includedPart{{path: path}}}
}

// Includer expands the includes of one page. It is not safe for concurrent use.
type Includer struct {
	site         *Includes
	open         []includedPart // the page, and the includes under way
	count, bytes int
	marks        int
	exhausted    bool
}

type includedPart struct{ path, part string }

// Include is one request for a file.
type Include struct {
	At   diag.Pos // of the directive
	Name string   // the file as the directive spells it
	Path string   // absolute
	// Part is the range or region as the directive spells it. A file may include another part of
	// itself, but not the same one.
	Part string
	// Select, if not nil, picks Part from the whole file, and returns nil if there is none such.
	Select func(file *source.Text) *source.Text
	// Verbatim keeps the front matter of a page, for an include that is shown as code.
	Verbatim bool
	// Expand, if not nil, handles the directives in the included text.
	Expand func(text *source.Text) *source.Text
}

// Read returns the text of an include. If there is none to give, it reports why and returns nil.
func (x *Includer) Read(inc Include) *source.Text {
	this := includedPart{filepath.Clean(inc.Path), inc.Part}
	switch x.count++; {
	case x.exhausted:
		return nil
	case slices.Contains(x.open, this):
		return x.Refuse(inc, "it includes itself", "break the cycle")
	case len(x.open) > maxIncludeDepth:
		return x.Refuse(inc, fmt.Sprintf("includes are nested more than %d deep", maxIncludeDepth), "")
	case x.count > maxIncludes:
		x.exhaust(inc.At, fmt.Sprintf("more than %d files", maxIncludes))
		return nil
	}
	text := x.choose(inc)
	if text == nil || inc.Expand == nil {
		return text
	}
	x.open = append(x.open, this)
	defer func() { x.open = x.open[:len(x.open)-1] }()
	return inc.Expand(text)
}

func (x *Includer) choose(inc Include) *source.Text {
	file, err := x.site.project.Read(inc.Path)
	switch {
	case errors.Is(err, project.ErrOutside):
		return x.Refuse(inc, "it is outside the project", "move it into the project")
	case errors.Is(err, fs.ErrNotExist):
		x.site.reportMissing(inc.At, inc.Name, inc.Path)
		return nil
	case err != nil:
		return x.Refuse(inc, err.Error(), "")
	case !x.Spend(inc.At, len(file.Bytes)):
		return nil
	}
	if x.marks += source.CountMarks(file.Bytes); x.marks > source.MaxMarks {
		x.exhaust(inc.At, source.ErrTooDense.Error())
		return nil
	}
	body, barred := x.site.body(inc.Path, file)
	switch {
	case barred != "":
		return x.Refuse(inc, barred, "move the shared text to a file of its own")
	case inc.Select != nil:
		if part := inc.Select(file); part != nil {
			return part
		}
		return x.Refuse(inc, fmt.Sprintf("it has no part %q", inc.Part), "")
	case inc.Verbatim:
		return file
	}
	return body
}

// body returns a file without its front matter, or why its text must stay unseen.
func (in *Includes) body(path string, file *source.Text) (body *source.Text, barred string) {
	resolved := project.Resolve(path)
	var front project.Value
	var err error
	if body = file; hasFrontMatter(path) || hasFrontMatter(resolved) {
		if front, body, err = project.SplitFront(file); front.Kind == project.Absent {
			front = project.StrayFront(file.Bytes)
		}
	}
	switch reason := in.secrecy(front); {
	case err != nil:
		return nil, "its front matter is broken, and may hide it"
	case reason != "":
		return nil, "it is not published (" + reason + ")"
	case in.withheld[resolved]:
		return nil, "the site holds it back"
	}
	return body, ""
}

func hasFrontMatter(path string) bool {
	return project.IsMarkdown(path) || project.HasExtension(path, ".html")
}

// Insert writes included text in place of its directive: without the final newline, and with prefix
// before each line but the first. text may be nil.
func (x *Includer) Insert(out *source.Builder, text *source.Text, prefix string) {
	if text == nil {
		return
	}
	text = text.Slice(0, len(bytes.TrimSuffix(text.Bytes, []byte("\n"))))
	if x.Spend(text.Pos(0), len(prefix)*bytes.Count(text.Bytes, []byte("\n"))) {
		WriteIndented(out, text, prefix)
	}
}

// InsertHere is Insert with the indentation of the line that out has come to. text may be nil.
func (x *Includer) InsertHere(out *source.Builder, text *source.Text) {
	if text != nil {
		x.Insert(out, text, Prefix(out.Bytes()))
	}
}

// Refuse reports why an include is left out, and returns nil.
func (x *Includer) Refuse(inc Include, why, fix string) *source.Text {
	x.site.report(diag.Finding{Pos: inc.At, Text: refusal(inc.Name, why), Fix: fix})
	return nil
}

func refusal(name, why string) string { return fmt.Sprintf("cannot include %q: %s", name, why) }

func (in *Includes) reportMissing(at diag.Pos, name, path string) {
	in.report(diag.Finding{Pos: at, Text: refusal(name, "there is no such file"), Hint: func() string {
		wrong := filepath.Base(path)
		if right := in.files.Correct(filepath.Dir(path), wrong); right != "" {
			return suggest.Question(strings.TrimSuffix(name, wrong) + right)
		}
		return ""
	}})
}

// Spend counts text that expansion adds to the page, and reports whether it is within the limit.
func (x *Includer) Spend(at diag.Pos, size int) bool {
	if x.bytes += size; x.bytes > maxIncludeBytes {
		x.exhaust(at, fmt.Sprintf("more than %d MB", maxIncludeBytes>>20))
	}
	return x.bytes <= maxIncludeBytes
}

func (x *Includer) exhaust(at diag.Pos, limit string) {
	if !x.exhausted {
		x.exhausted = true
		page := x.site.project.Name(x.open[0].path)
		x.site.report(diag.Finding{Pos: at, Text: fmt.Sprintf("%s includes %s, so the rest is left out", page, limit)})
	}
}

// Exists reports whether the project has a file at path.
func (x *Includer) Exists(path string) bool { return x.site.project.IsFile(path) }
