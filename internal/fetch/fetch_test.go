package fetch

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func mustParse(t *testing.T, address string) *url.URL {
	t.Helper()
	u, err := Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func read(t *testing.T, address string, patience time.Duration) (string, error) {
	t.Helper()
	u := mustParse(t, address)
	response, err := New(u).Get(t.Context(), Request{URL: u, MaxBytes: 1 << 20, Patience: patience})
	if err != nil {
		return "", err
	}
	defer response.Close()
	body, err := io.ReadAll(response)
	return string(body), err
}

func TestOtherOriginsAreNeverAsked(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("another origin was asked") })
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/hop":
			http.Redirect(w, r, "/away", http.StatusFound)
		case "/away":
			http.Redirect(w, r, other, http.StatusFound)
		default:
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		}
	})
	if _, err := read(t, home+"/hop", 0); !errors.Is(err, ErrForeign) || !strings.Contains(err.Error(), other) {
		t.Errorf("redirect: %v", err)
	}
	if _, err := New(mustParse(t, home)).Get(t.Context(), Request{URL: mustParse(t, other)}); !errors.Is(err, ErrForeign) {
		t.Errorf("link: %v", err)
	}
	if _, err := read(t, home+"/loop", 0); !errors.Is(err, errRedirectLoop) {
		t.Errorf("loop: %v", err)
	}
}

func TestSameOrigin(t *testing.T) {
	for address, want := range map[string]bool{
		"https://DOCS.example:443/x":        true,
		"http://docs.example/":              false,
		"https://docs.example:8443/":        false,
		"https://docs.example.other.test/":  false,
		"https://docs.example@other.test/x": false,
	} {
		if got := SameOrigin(mustParse(t, "https://docs.example"), mustParse(t, address)); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}

func TestCredentialsAreSentButNeverShown(t *testing.T) {
	var home string
	home = serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, home+"/here", http.StatusFound)
		case "/here":
			fmt.Fprint(w, password)
		case "/broken":
			panic(http.ErrAbortHandler)
		default:
			http.NotFound(w, r)
		}
	})
	private := strings.Replace(home, "://", "://secret-user:secret-word@", 1)
	if got, err := read(t, private+"/moved", 0); got != "secret-word" {
		t.Errorf("after a redirect the server got %q, %v", got, err)
	}
	for _, path := range []string{"/broken", "/missing"} {
		if _, err := read(t, private+path+"?token=secret", 0); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, bad := range []string{"https://me:secret/word@docs.example", "https://me:secret#word@docs.example", "ftp://me:secret@docs.example"} {
		if _, err := Parse(bad); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", bad, err)
		}
	}
}

func TestSizeIsBoundedAfterDecompression(t *testing.T) {
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		out := io.Writer(w)
		switch r.URL.Path {
		case "/declared":
			w.Header().Set("Content-Length", "99999999999")
		case "/packed":
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			defer packer.Close()
			out = packer
		}
		for range 32 {
			if _, err := out.Write(make([]byte, 1<<16)); err != nil {
				return
			}
		}
	})
	for _, path := range []string{"/declared", "/endless", "/packed"} {
		if body, err := read(t, home+path, 0); !errors.Is(err, ErrTooLarge) || len(body) > 1<<20 {
			t.Errorf("%s: %d bytes, %v", path, len(body), err)
		}
	}
}

func TestAStallEnds(t *testing.T) {
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/body" {
			fmt.Fprint(w, strings.Repeat("x", 5000))
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	for _, path := range []string{"/headers", "/body"} {
		if _, err := read(t, home+path, 50*time.Millisecond); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "no answer") {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	var first atomic.Pointer[time.Time]
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		now := time.Now()
		if first.CompareAndSwap(nil, &now) || r.URL.Query().Has("wait") {
			w.Header().Set("Retry-After", strings.TrimPrefix(r.URL.Path, "/"))
			w.WriteHeader(http.StatusTooManyRequests)
		} else if waited := now.Sub(*first.Load()); waited < time.Second {
			t.Errorf("asked again after %s", waited)
		}
	})
	if _, err := read(t, home+"/1", 0); err != nil {
		t.Error(err)
	}
	date := url.PathEscape(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
	for path, want := range map[string]string{"/3600": "asks for a pause", "/" + date: "asks for a pause", "/0": "429"} {
		if _, err := read(t, home+path+"?wait", 0); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestIsHTML(t *testing.T) {
	for _, c := range []struct {
		mediaType, start string
		want             bool
	}{
		{"text/html", "\n<div id=app>", true},
		{"text/markdown", "\ufeff<!DOCTYPE html>", true},
		{"text/plain", "<!-- built -->\n<html lang=en>", true},
		{"text/html", "# Title", false},
		{"text/markdown", "<!-- note -->\n# Title", false},
		{"text/plain", "<div align=center>", false},
	} {
		if got := isHTML(c.mediaType, []byte(c.start)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
