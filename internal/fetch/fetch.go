// Package fetch reads files from one web origin that is not trusted: it never leaves the origin,
// bounds bytes and waiting, slows down when asked to, and keeps credentials out of its errors.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
)

const (
	// Connections is how many requests a caller should have in flight at most.
	Connections = 6

	defaultPatience = time.Minute
	maxRedirects    = 10
	maxAttempts     = 5
)

var (
	// ErrNotModified answers a request whose validators are current.
	ErrNotModified = errors.New("not modified")
	// ErrUnavailable marks a failure that may pass: the network, a server error, a rate limit.
	ErrUnavailable = errors.New("unavailable")
	// ErrTooLarge marks a body past the request's limit.
	ErrTooLarge = errors.New("too large")
	// ErrHTML marks a web page where a file was wanted. Many hosts answer every path with one.
	ErrHTML = errors.New("is HTML")
	// ErrForeign marks an address or a redirect that leaves the origin.
	ErrForeign = errors.New("on another site")
)

// Client fetches from one origin. It is safe for concurrent use.
type Client struct {
	origin *url.URL // with the user's credentials, if any
	http   *http.Client

	mu       sync.Mutex
	resumeAt time.Time // a rate limit holds back every request, not just the one that met it
}

// New returns a client for the origin of u. A user and password in u go with every request.
func New(u *url.URL) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost = Connections, Connections
	transport.MaxResponseHeaderBytes = 256 << 10
	c := &Client{origin: u}
	c.http = &http.Client{Transport: transport, CheckRedirect: c.checkRedirect}
	return c
}

// Validators let a server say that a file has not changed.
type Validators struct{ ETag, LastModified string }

// Request asks for one file.
type Request struct {
	URL *url.URL
	// MaxBytes bounds the body, after any decompression.
	MaxBytes int64
	// Patience bounds each wait: for the response, for more of its body, and for a Retry-After.
	// Zero means a minute.
	Patience time.Duration
	Validators
}

// Get returns a file whose body the caller closes. Its errors start with the address.
func (c *Client) Get(ctx context.Context, r Request) (*Response, error) {
	r.Patience = cmp.Or(r.Patience, defaultPatience)
	response, err := c.get(ctx, r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Display(r.URL), err)
	}
	return response, nil
}

func (c *Client) get(ctx context.Context, r Request) (*Response, error) {
	if !SameOrigin(r.URL, c.origin) {
		return nil, ErrForeign
	}
	for attempt := 1; ; attempt++ {
		if err := c.awaitTurn(ctx, r.Patience); err != nil {
			return nil, err
		}
		response, err := c.send(ctx, r)
		if err != nil {
			return nil, err
		}
		if wait, asked := retryAfter(response, attempt); asked {
			c.holdBack(wait)
			if attempt < maxAttempts {
				_ = response.Body.Close()
				continue
			}
		}
		file, err := accept(response, r)
		if err != nil {
			_ = response.Body.Close()
		}
		return file, err
	}
}

func (c *Client) send(ctx context.Context, r Request) (*http.Response, error) {
	ctx, body := newGuardedBody(ctx, r)
	target := *r.URL
	target.User = c.origin.User
	request := (&http.Request{Method: http.MethodGet, URL: &target, Header: headers(r)}).WithContext(ctx)
	response, err := c.http.Do(request)
	if err != nil {
		body.stop()
		return nil, transportError(err)
	}
	body.source, response.Body = response.Body, body
	return response, nil
}

func headers(r Request) http.Header {
	h := http.Header{"User-Agent": {"docgen"}, "Accept": {"text/markdown, text/plain;q=0.9, */*;q=0.1"}}
	if r.ETag != "" {
		h.Set("If-None-Match", r.ETag)
	}
	if r.LastModified != "" {
		h.Set("If-Modified-Since", r.LastModified)
	}
	return h
}

// transportError drops net/http's wrapper, which spells out the address with its query.
func transportError(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if errors.Is(err, ErrForeign) || errors.Is(err, errRedirectLoop) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

var errRedirectLoop = errors.New("redirects without end")

func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	if !SameOrigin(next.URL, c.origin) {
		return fmt.Errorf("redirects to %s, %w", Display(next.URL), ErrForeign)
	}
	if len(via) > maxRedirects {
		return errRedirectLoop
	}
	next.URL.User = c.origin.User
	return nil
}

// retryAfter reports how long a server wants to be left alone.
func retryAfter(response *http.Response, attempt int) (time.Duration, bool) {
	limited := response.StatusCode == http.StatusTooManyRequests
	if !limited && response.StatusCode != http.StatusServiceUnavailable {
		return 0, false
	}
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at), true
	}
	return 250 * time.Millisecond << attempt, limited
}

func (c *Client) holdBack(wait time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := time.Now().Add(min(wait, time.Hour)); at.After(c.resumeAt) {
		c.resumeAt = at
	}
}

func (c *Client) awaitTurn(ctx context.Context, patience time.Duration) error {
	for {
		c.mu.Lock()
		wait := time.Until(c.resumeAt)
		c.mu.Unlock()
		if wait <= 0 {
			return nil
		}
		if wait > patience {
			return fmt.Errorf("%w: the server asks for a pause of %s", ErrUnavailable, wait.Round(time.Second))
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", ErrUnavailable, context.Cause(ctx))
		}
	}
}
