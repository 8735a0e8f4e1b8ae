package catalog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"docgen/build"
	"docgen/internal/diag"
	"docgen/internal/index"
	"docgen/site"
)

const (
	// scanShare keeps the watching of a large folder within this fraction of a core.
	scanShare = 40
	// needlessShare does the same for builds that change nothing, as a compiler's output would cause.
	needlessShare = 20
	// rebuildRetry is when a failed build is tried again unasked: it may have failed for a reason
	// that is not among the known inputs.
	rebuildRetry = 30 * time.Second
)

// folderSource is a folder of markdown, built into the cache whenever it changes.
type folderSource struct {
	dir   string
	cache *cache
	watch bool

	notes     folderNotes
	served    string    // the stamp of the index last returned
	lastGood  *lastGood // of a watched folder, unless nothing of it may be served
	failure   error
	failedAt  time.Time
	scanTime  time.Duration
	restUntil time.Time // only a change to the sources starts a build before this
}

// folderNotes say what an index was built from.
type folderNotes struct {
	Inputs      []string
	Fingerprint site.Fingerprint
}

func (s *folderSource) load(ctx context.Context) (*mapping, error) {
	if (s.failure == nil || time.Since(s.failedAt) < rebuildRetry) && s.mayWait() {
		return nil, s.failure
	}
	start := time.Now()
	m, err := s.update(ctx)
	s.restUntil = time.Time{}
	if m == nil && err == nil {
		s.restUntil = time.Now().Add(needlessShare * time.Since(start))
	}
	if err != nil && s.watch && ctx.Err() == nil {
		s.served = ""
		m, err = s.fallBack(err)
	}
	s.failure, s.failedAt = err, time.Now()
	return m, err
}

func (s *folderSource) pause(bool) time.Duration { return max(pollInterval, scanShare*s.scanTime) }

func (s *folderSource) mayWait() bool {
	if time.Now().Before(s.restUntil) {
		return s.notes.Fingerprint.Sources == s.fingerprint(s.notes.Inputs).Sources
	}
	return s.isCurrent(s.notes)
}

func (s *folderSource) isCurrent(notes folderNotes) bool {
	return notes.Fingerprint != site.Fingerprint{} && notes.Fingerprint == s.fingerprint(notes.Inputs)
}

func (s *folderSource) fingerprint(inputs []string) site.Fingerprint {
	start := time.Now()
	fingerprint := site.FingerprintOf(inputs)
	s.scanTime = time.Since(start)
	fingerprint.Sources += start.Format(time.DateOnly) // generators publish and withdraw pages by date, with no edit
	return fingerprint
}

func (s *folderSource) update(ctx context.Context) (m *mapping, err error) {
	dir, err := filepath.Abs(s.dir)
	if err != nil {
		return nil, err
	}
	if s.notes.Inputs == nil {
		s.notes.Inputs = []string{dir + string(filepath.Separator)}
	}
	// Another docgen may read the same folder differently, so each has an entry of its own.
	program, _ := os.Executable()
	target, _ := filepath.EvalSymlinks(dir)
	e, err := s.cache.entry(fmt.Sprintln(dir, target, fileStamp(program)))
	if err != nil {
		return nil, err
	}
	unlock, err := e.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	cached, ok := readNotes[folderNotes](e)
	if ok {
		s.notes = cached
	}
	if !ok || !s.isCurrent(cached) {
		if err := s.build(ctx, e); err != nil {
			return nil, err
		}
	}
	if s.watch {
		s.remember(e, target)
	}
	return e.openChanged(&s.served, s.dir)
}

func (s *folderSource) build(ctx context.Context, e entry) error {
	if s.watch {
		defer debug.FreeOSMemory() // a server is about to idle on a few megabytes
	}
	// The fingerprint is from before the build, so that an edit made during it causes another.
	s.notes.Fingerprint = s.fingerprint(s.notes.Inputs)
	report, err := build.Run(ctx, build.Options{Dir: s.dir, Out: e.dir, IndexOnly: true})
	if err != nil {
		return s.explain(err)
	}
	if !slices.Equal(report.Inputs, s.notes.Inputs) {
		after := s.fingerprint(report.Inputs)
		if !s.isCurrent(s.notes) {
			after = site.Fingerprint{}
		}
		s.notes = folderNotes{report.Inputs, after}
	}
	return writeNotes(e, s.notes)
}

// explain allows that a folder without pages was meant to hold an index.
func (s *folderSource) explain(err error) error {
	if !site.IsEmpty(err) {
		return err
	}
	findings, _ := errors.AsType[diag.List](err)
	return append(findings, diag.Finding{
		Severity: diag.Error,
		Text:     s.dir + " holds no " + index.FileName + " either",
		Fix:      "`docgen build` writes one",
	})
}
