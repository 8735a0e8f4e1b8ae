package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"docgen/internal/fetch"
)

// Tests shorten this.
var minRevalidation = 2 * time.Second

const (
	maxRevalidation = time.Minute
	// slowRevalidation is for a file that has to be downloaded to tell whether it changed.
	slowRevalidation = 10 * time.Minute
	// cachedPatience is how long a command waits for a server when the cache could answer.
	cachedPatience = 3 * time.Second
)

// remoteSource is a published site, kept in the cache.
type remoteSource struct {
	url    *url.URL
	client *fetch.Client
	cache  *cache
	watch  bool
	log    *slog.Logger

	notes    remoteNotes
	served   string // the stamp of the index last returned
	unasked  bool   // a server starts on the cache, and asks the site next
	failures int
}

// remoteNotes say where a cached index came from. They hold no credentials.
type remoteNotes struct {
	Path string // of the file on the site
	fetch.Validators
	Fetched time.Time
	Digest  string    // of a text file
	Expires time.Time // when the pages that it links to are due to be fetched again
	Pages   int
}

func (s *remoteSource) load(ctx context.Context) (*mapping, error) {
	e, err := s.cache.entry(s.url.String())
	if err != nil {
		return nil, err
	}
	name := fetch.Display(s.url)
	var cached bool
	s.notes, cached = readNotes[remoteNotes](e)
	s.unasked = false
	if s.watch && cached && s.served == "" {
		if m, err := e.openChanged(&s.served, name); err == nil {
			s.unasked = true
			return m, nil
		}
	}
	failure := s.refresh(ctx, e)
	if failure == nil {
		return e.openChanged(&s.served, name)
	}
	if s.served != "" || ctx.Err() != nil {
		return nil, failure
	}
	m, err := e.openChanged(&s.served, name)
	if !cached { // as when the cache was copied from another machine
		m, err = verified(m, err)
	}
	if err != nil {
		s.served = ""
		return nil, failure
	}
	s.log.Warn("cannot update; using the cached copy", "error", failure)
	return m, nil
}

// patience is how long to wait for the site or for another process. Zero sets no special bound.
func (s *remoteSource) patience() time.Duration {
	if !s.watch && s.notes.Path != "" {
		return cachedPatience
	}
	return 0
}

// pause follows the rule of thumb of HTTP caches: a file that has long been the same will stay so.
func (s *remoteSource) pause(failed bool) time.Duration {
	if failed {
		s.failures = min(s.failures+1, 6)
		return min(time.Second<<(s.failures-1), maxRevalidation)
	}
	s.failures = 0
	if s.unasked {
		return 0
	}
	if s.notes.Validators == (fetch.Validators{}) {
		return slowRevalidation
	}
	changed, err := http.ParseTime(s.notes.LastModified)
	if err != nil {
		changed = s.notes.Fetched
	}
	return min(max(time.Since(changed)/10, minRevalidation), maxRevalidation)
}

// refresh brings the entry up to date from the first file of the site that is usable.
func (s *remoteSource) refresh(ctx context.Context, e entry) error {
	wait, cancel := context.WithTimeout(ctx, cmp.Or(s.patience(), maxDownloadTime))
	defer cancel()
	unlock, err := e.lock(wait)
	if err != nil {
		return err
	}
	defer unlock()
	s.notes, _ = readNotes[remoteNotes](e)
	var missing []error
	for _, u := range candidates(s.url, s.notes.Path) {
		err := s.refreshFrom(ctx, e, u)
		absent, ok := errors.AsType[*absentError](err)
		if !ok {
			return err
		}
		missing = append(missing, absent.error)
	}
	if len(missing) == 1 {
		return missing[0]
	}
	return fmt.Errorf("%s: found no llms.idx, llms.txt or llms-full.txt to read:\n%w", fetch.Display(s.url), errors.Join(missing...))
}

// validatorsAt returns the validators to send. Servers make them from a file's time in whole
// seconds, so a copy fetched in the second of its change may have missed another. It is fetched
// whole once more when that second is over.
func (n remoteNotes) validatorsAt(now time.Time) fetch.Validators {
	changed, err := http.ParseTime(n.LastModified)
	over := changed.Add(time.Second)
	if err == nil && !n.Fetched.Before(changed) && n.Fetched.Before(over) && now.After(over) {
		return fetch.Validators{}
	}
	return n.Validators
}
