// Package diag holds findings about a user's files as data: where, what, and how to fix it.
package diag

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Severity says what a finding does to a build.
type Severity int

const (
	// Warning lets a build finish; it fails `docgen check` and `docgen build --strict`.
	Warning Severity = iota
	// Error stops a build.
	Error
)

// Pos is a place in a file. Line counts from 1; 0 means the file as a whole.
type Pos struct {
	File string // as the user would open it from the working directory
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Finding is one thing wrong with a file.
type Finding struct {
	Pos
	Severity Severity
	Text     string
	Fix      string
	// Hint stands in for a Fix that is costly to work out, such as "did you mean". It is asked only
	// when the finding is shown, and may answer "".
	Hint func() string
}

// Message is the finding without its place.
func (f Finding) Message() string {
	if f.Hint != nil {
		f.Fix = f.Hint()
	}
	if f.Fix == "" {
		return f.Text
	}
	return f.Text + "; " + f.Fix
}

func (f Finding) String() string {
	if f.File == "" {
		return f.Message()
	}
	return f.Pos.String() + ": " + f.Message()
}

// List is a set of findings. As an error it means that they stopped the work.
type List []Finding

// Sorted orders the findings by place and drops repeats, which shared includes cause.
func (l List) Sorted() List {
	sorted := slices.SortedFunc(slices.Values(l), func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Text, b.Text))
	})
	return slices.CompactFunc(sorted, func(a, b Finding) bool { return a.Pos == b.Pos && a.Text == b.Text })
}

// HasErrors reports whether any finding stops a build.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Severity == Error })
}

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, f := range l {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}
