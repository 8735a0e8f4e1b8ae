package catalog

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"runtime/debug"
	"strings"
	"time"

	"docgen/generate"
	"docgen/internal/fetch"
	"docgen/internal/index"
	"docgen/internal/llmstxt"
)

const (
	maxIndexBytes   = 1 << 30
	maxDownloadTime = 30 * time.Minute
	// A list can stay the same while its pages change, so a crawl is only good for so long.
	crawlLifetime           = time.Hour
	incompleteCrawlLifetime = 5 * time.Minute
)

// candidates lists the files that u may stand for, best first. A page or a subpath is covered by
// the deepest folder that has one. Once that folder is known, those above it hold other docs.
func candidates(u *url.URL, known string) []*url.URL {
	if isIndex(u) || strings.EqualFold(path.Ext(u.Path), ".txt") {
		return []*url.URL{u}
	}
	var found []*url.URL
	for folder := u.JoinPath("/"); ; folder = folder.JoinPath("../") {
		if known == "" || folder.JoinPath(path.Base(known)).Path == known {
			found = append(found, folder.JoinPath(index.FileName), folder.JoinPath(generate.ListName), folder.JoinPath(generate.DumpName))
		}
		if len(folder.Path) <= len("/") {
			return found
		}
	}
}

func isIndex(u *url.URL) bool { return strings.EqualFold(path.Ext(u.Path), path.Ext(index.FileName)) }

// absentError means that the site does not offer a file, so the next candidate should be tried.
type absentError struct{ error }

func (s *remoteSource) refreshFrom(ctx context.Context, e entry, u *url.URL) error {
	ctx, cancel := context.WithTimeoutCause(ctx, maxDownloadTime, fmt.Errorf("the download took over %s", maxDownloadTime))
	defer cancel()
	current := u.Path == s.notes.Path && (s.notes.Expires.IsZero() || time.Now().Before(s.notes.Expires))
	response, err := s.client.Get(ctx, s.request(u, current))
	switch {
	case errors.Is(err, fetch.ErrNotModified) && current:
		return nil
	case errors.Is(err, fetch.ErrUnavailable), errors.Is(err, fetch.ErrTooLarge):
		return err
	case err != nil:
		return &absentError{err}
	}
	notes := remoteNotes{Path: u.Path, Validators: response.Validators, Fetched: time.Now()}
	if isIndex(u) {
		err = s.storeIndex(e, response, &notes)
	} else {
		err = s.storeText(ctx, e, response, &notes, current)
	}
	if err != nil {
		return err
	}
	s.notes = notes
	return writeNotes(e, notes)
}

func (s *remoteSource) request(u *url.URL, current bool) fetch.Request {
	r := fetch.Request{URL: u, MaxBytes: llmstxt.MaxBytes, Patience: s.patience()}
	if isIndex(u) {
		r.MaxBytes = maxIndexBytes
	}
	if current {
		r.Validators = s.notes.validatorsAt(time.Now())
	}
	return r
}

func (s *remoteSource) storeIndex(e entry, response *fetch.Response, notes *remoteNotes) (err error) {
	defer response.Close()
	name := fetch.Display(response.URL)
	notes.Pages, err = e.replace(name, func(w io.Writer) error {
		if _, err := io.Copy(w, response); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
	// Where there was an index, something else in its place is a bad replacement.
	if errors.Is(err, index.ErrNewer) || errors.Is(err, index.ErrNotIndex) && notes.Path != s.notes.Path {
		return &absentError{err}
	}
	return err
}

func (s *remoteSource) storeText(ctx context.Context, e entry, response *fetch.Response, notes *remoteNotes, current bool) error {
	root, err := llmstxt.ReadFile(response)
	if err != nil {
		return err
	}
	notes.Digest = fmt.Sprintf("%x", sha256.Sum256(root.Text))
	if current && notes.Digest == s.notes.Digest {
		notes.Expires, notes.Pages = s.notes.Expires, s.notes.Pages
		return nil
	}
	if s.watch {
		defer debug.FreeOSMemory() // a server is about to idle on a few megabytes
	}
	fetched, err := s.crawl(ctx, root)
	if err != nil {
		return err
	}
	if notes.Expires = time.Now().Add(crawlLifetime); fetched.Incomplete() {
		notes.Expires = time.Now().Add(incompleteCrawlLifetime)
	}
	notes.Pages, err = e.replace(fetch.Display(root.URL), func(w io.Writer) error {
		writer := index.NewWriter(w, fetched.Info, false)
		for _, page := range fetched.Pages {
			if err := writer.Add(page); err != nil {
				return errors.Join(err, writer.Close())
			}
		}
		return writer.Close()
	})
	return err
}

func (s *remoteSource) crawl(ctx context.Context, root llmstxt.File) (*llmstxt.Site, error) {
	s.log.Info("fetching pages", "from", fetch.Display(root.URL))
	fetched, err := llmstxt.Read(ctx, s.client, root)
	switch {
	case errors.Is(err, llmstxt.ErrEmpty):
		return nil, &absentError{err}
	case err != nil:
		return nil, err
	case fetched.Incomplete() && len(fetched.Pages) < s.notes.Pages-s.notes.Pages/10:
		// An outage must not cost the pages that are in the cache.
		return nil, errors.New(fetched.Trouble())
	case len(fetched.Skipped) > 0:
		s.log.Warn("left out links that gave no markdown", "count", len(fetched.Skipped), "reasons", fetched.Trouble())
	}
	return fetched, nil
}
