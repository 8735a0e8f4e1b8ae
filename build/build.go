// Package build turns a folder of documentation into a published folder, quickly and safely.
//
// Every file is first written to a stage inside the output folder, and moved into place only when
// all is known to be well. A build that fails leaves the folder as it was. One that is killed leaves
// whole files, old or new, and the next build completes the work. Files prove by their seal that
// docgen wrote them; no other file is ever replaced or removed.
package build

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"docgen/internal/diag"
	"docgen/site"
)

// DefaultOut is the output folder when none is named.
const DefaultOut = "dist"

// Options says what to build. BaseURL, Name and Version override the site's own settings.
type Options struct {
	Dir     string // the sources; "." if empty
	Out     string // DefaultOut if empty
	BaseURL string
	Name    string
	Version string

	Flat      bool // make llms.txt the whole dump
	Strict    bool // fail on warnings too
	IndexOnly bool // write nothing but llms.idx, to a folder that is the caller's own

	Progress func(done, total int) // if not nil, called after each page
	Waiting  func()                // if not nil, called once if another build has the output folder
}

// Report tells what a build did.
type Report struct {
	Info     site.Info
	Inputs   []string // what the site was read from, for [site.FingerprintOf]
	Pages    int
	LeftOut  map[string]int // pages, by the reason that they were not published
	Warnings diag.List

	Sizes       Sizes
	NestedLists int

	// Files in the output folder.
	Written, Unchanged, Removed int
}

// Sizes are those of the outputs, in bytes.
type Sizes struct {
	List, NestedLists, Dump, Pages, Index int64
}

// Run builds the site. If faults in the user's files stop it, the error is a [diag.List].
func Run(ctx context.Context, o Options) (*Report, error) {
	return run(ctx, o, realDisk{})
}

func run(ctx context.Context, o Options, d disk) (*Report, error) {
	o.Dir, o.Out = cmp.Or(o.Dir, "."), filepath.Clean(cmp.Or(o.Out, DefaultOut))
	if err := refuseAround(o.Out, o.Dir); err != nil {
		return nil, err
	}
	// The lock comes before the sources are read, so that of two builds the later one wins.
	out, err := openFolder(ctx, o, d)
	if err != nil {
		return nil, err
	}
	defer out.close()

	s, err := site.Load(o.Dir, site.Options{Out: o.Out, BaseURL: o.BaseURL, Name: o.Name, Version: o.Version})
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(refuseAround(o.Out, s.Roots()...), refuseAmong(out, s.Roots())); err != nil {
		return nil, err
	}
	report := &Report{Info: s.Info(), Pages: s.Len()}
	if err := stageSite(ctx, s, out, o, report); err != nil {
		return nil, err
	}
	report.Inputs, report.LeftOut, report.Warnings = s.Inputs(), s.LeftOut(), s.Findings().Sorted()
	if fatal := fatalOf(report.Warnings, o.Strict); len(fatal) > 0 {
		return nil, fatal
	}
	if err := out.publish(ctx, report); err != nil {
		return nil, err
	}
	return report, nil
}

func fatalOf(findings diag.List, strict bool) diag.List {
	return slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool {
		return !strict && f.Severity != diag.Error
	})
}
