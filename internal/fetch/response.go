package fetch

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"time"
)

// Response is a file being downloaded.
type Response struct {
	io.Reader
	io.Closer
	URL       *url.URL // after redirects, without a user and password
	MediaType string
	Validators
}

// accept turns anything but the wanted file into an error.
func accept(response *http.Response, r Request) (*Response, error) {
	if err := statusError(response.StatusCode); err != nil {
		return nil, err
	}
	if response.ContentLength > r.MaxBytes {
		return nil, tooLarge(r.MaxBytes)
	}
	body := bufio.NewReader(response.Body)
	start, err := body.Peek(1024)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if isHTML(mediaType, start) {
		return nil, ErrHTML
	}
	final := *response.Request.URL
	final.User = nil
	return &Response{
		Reader: body, Closer: response.Body, URL: &final, MediaType: mediaType,
		Validators: Validators{response.Header.Get("ETag"), response.Header.Get("Last-Modified")},
	}, nil
}

func statusError(code int) error {
	if code == http.StatusOK {
		return nil
	}
	// The server's own wording of the status is not shown: it could hold anything.
	status := fmt.Errorf("%d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusNotModified:
		return ErrNotModified
	case code >= http.StatusInternalServerError, code == http.StatusTooManyRequests, code == http.StatusRequestTimeout:
		return fmt.Errorf("%w: %w", ErrUnavailable, status)
	}
	return status
}

// isHTML needs both clues: hosts label markdown as HTML, and label their fallback page by the
// extension that was asked for. Markdown may open with a comment or a tag, but not as a document.
func isHTML(mediaType string, start []byte) bool {
	start = bytes.ToLower(bytes.TrimLeft(start, "\ufeff \t\r\n"))
	if mediaType == "text/html" || mediaType == "application/xhtml+xml" {
		return bytes.HasPrefix(start, []byte("<"))
	}
	for bytes.HasPrefix(start, []byte("<!--")) {
		_, start, _ = bytes.Cut(start, []byte("-->"))
		start = bytes.TrimSpace(start)
	}
	return bytes.HasPrefix(start, []byte("<!doctype html")) || bytes.HasPrefix(start, []byte("<html"))
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
}

// guardedBody ends a download that stalls or outgrows its limit.
type guardedBody struct {
	source  io.ReadCloser
	request Request
	read    int64
	stall   *time.Timer
	cancel  context.CancelCauseFunc
}

func newGuardedBody(ctx context.Context, r Request) (context.Context, *guardedBody) {
	ctx, cancel := context.WithCancelCause(ctx)
	stall := time.AfterFunc(r.Patience, func() { cancel(fmt.Errorf("no answer for %s", r.Patience)) })
	return ctx, &guardedBody{request: r, stall: stall, cancel: cancel}
}

func (b *guardedBody) Read(p []byte) (int, error) {
	b.stall.Reset(b.request.Patience)
	n, err := b.source.Read(p)
	if b.read += int64(n); b.read > b.request.MaxBytes {
		return 0, tooLarge(b.request.MaxBytes)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = transportError(err)
	}
	return n, err
}

func (b *guardedBody) Close() error {
	defer b.stop()
	return b.source.Close()
}

func (b *guardedBody) stop() {
	b.stall.Stop()
	b.cancel(nil)
}
