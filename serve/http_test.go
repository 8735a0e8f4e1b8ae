package serve

import (
	"errors"
	"net/http"
	"strings"
	"testing"
)

var everyRoute = []string{"/", "/_docgen/page.js", "/_docgen/about", "/healthz", "/mcp", "/sse", "/llms.txt", "/llms.idx", "/guides/firing.md", "/none"}

func TestListenAddress(t *testing.T) {
	for _, c := range []struct {
		options HTTPOptions
		want    string // empty if it is refused
	}{
		{HTTPOptions{Addr: "8080"}, "127.0.0.1:8080"},
		{HTTPOptions{Addr: ":8080", Public: true}, "127.0.0.1:8080"},
		{HTTPOptions{Addr: "[::1]:8080"}, "[::1]:8080"},
		{HTTPOptions{Addr: "0.0.0.0:8080"}, ""},
		{HTTPOptions{Addr: "[::]:8080"}, ""},
		{HTTPOptions{Addr: "0.0.0.0:8080", Token: "key"}, "0.0.0.0:8080"},
		{HTTPOptions{Addr: "0.0.0.0:8080", Public: true}, "0.0.0.0:8080"},
	} {
		got, err := listenAddress(c.options)
		if c.want == "" && !errors.Is(err, ErrUnprotected) || c.want != "" && got.String() != c.want {
			t.Errorf("%+v gives %v, %v; want %q", c.options, got, err, c.want)
		}
	}
}

func TestHostAndOriginOnEveryRoute(t *testing.T) {
	url, _ := listen(t, open(t, buildKiln(t)), HTTPOptions{Hosts: []string{"https://Docs.example:8443/"}})
	for header, allowed := range map[string]bool{
		"Host: localhost:1":                true,
		"Host: [::1]":                      true,
		"Host: docs.example":               true,
		"Host: other.example":              false,
		"Host: localhost.other.example":    false,
		"Host: 192.0.2.1":                  false,
		"Origin: " + url:                   true,
		"Origin: https://docs.example":     true,
		"Origin: https://other.example":    false,
		"Origin: http://127.0.0.1:1":       false,
		"Origin: null":                     false,
		"Sec-Fetch-Site: same-origin":      true,
		"Sec-Fetch-Site: cross-site":       false,
		"X-Forwarded-Host: other.example ": true,
	} {
		for _, route := range everyRoute {
			for _, method := range []string{http.MethodGet, http.MethodPost} {
				if got := ask(t, method, url+route, "", header); (got.status != http.StatusForbidden) != allowed {
					t.Errorf("%s %s with %s: status %d", method, route, header, got.status)
				}
			}
		}
	}
	if got := get(t, url, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"); got.status != http.StatusOK {
		t.Errorf("a link from another site: status %d", got.status)
	}
}

func TestHostBeyondLoopback(t *testing.T) {
	guard := newSiteGuard(nil, false)
	if !guard.knowsHost("192.0.2.1") || guard.knowsHost("other.example") {
		t.Error("want any IP address, and no unlisted name")
	}
}

func TestToken(t *testing.T) {
	url, _ := listen(t, open(t, buildKiln(t)), HTTPOptions{Token: "key"})
	for _, route := range everyRoute {
		holdsNoDocs := route == "/" || route == "/_docgen/page.js" || route == "/healthz"
		for header, right := range map[string]bool{
			"Authorization: Bearer key": true, "Authorization: bearer key": true,
			"Authorization: Bearer ke": false, "Authorization: Bearer": false, "Authorization: Basic key": false, "Accept: */*": false,
		} {
			got := get(t, url+route, header)
			if (got.status != http.StatusUnauthorized) != (right || holdsNoDocs) || !right && strings.Contains(got.body, "Kiln") {
				t.Errorf("%s with %s: status %d", route, header, got.status)
			}
		}
	}
	if got := get(t, url, "Accept: text/markdown"); got.status != http.StatusUnauthorized {
		t.Errorf("the first page as markdown: status %d", got.status)
	}
	wantText(t, get(t, url+"/llms.txt", "Authorization: Bearer key").header.Get("Cache-Control"), "private")
}

func TestStreamableTakesEveryProtocolWithoutASession(t *testing.T) {
	url, _ := listen(t, open(t, buildKiln(t)), HTTPOptions{})
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
		handshake := ask(t, http.MethodPost, url+"/mcp", initialize(version), "Accept: application/json")
		wantText(t, handshake.body, `"protocolVersion":"`+version)
		wantText(t, handshake.body, "Docs of Kiln")
		if id := handshake.header.Get("Mcp-Session-Id"); id != "" {
			t.Errorf("session %s", id)
		}
		got := ask(t, http.MethodPost, url+"/mcp", toolCall(1, "search", `{"query":"thermocouple"}`), "Mcp-Protocol-Version: "+version)
		wantText(t, got.body, "guides/firing")
	}
	wantText(t, ask(t, http.MethodPost, url+"/mcp", toolCall(1, "search", "null")).body, "query is missing")
}

func TestRequestLimits(t *testing.T) {
	url, _ := listen(t, open(t, buildKiln(t)), HTTPOptions{})
	large := toolCall(1, "search", `{"query":"`+strings.Repeat("a", maxRequestBytes)+`"}`)
	for _, endpoint := range []string{url + "/mcp", openStream(t, url).endpoint} {
		if got := ask(t, http.MethodPost, endpoint, large); got.status != http.StatusRequestEntityTooLarge {
			t.Errorf("a large body to %s: status %d", endpoint, got.status)
		}
	}
	if got := get(t, url, "X-Padding: "+strings.Repeat("a", 2*maxHeaderBytes)); got.status != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("a large header: status %d", got.status)
	}
}

func TestHealthTellsWhetherDocsAreLoaded(t *testing.T) {
	source, release := slowHost(t, buildKiln(t))
	url, _ := listen(t, open(t, source), HTTPOptions{})
	if got := get(t, url+"/healthz"); got.status != http.StatusServiceUnavailable {
		t.Errorf("while loading: status %d", got.status)
	}
	release()
	eventually(t, "it is healthy", func() bool { return get(t, url+"/healthz").body == "ok\n" })
}

func TestOnlyTheSearchPageMayRunScripts(t *testing.T) {
	url, _ := listen(t, open(t, buildKiln(t)), HTTPOptions{})
	for _, route := range everyRoute {
		header := get(t, url+route).header
		policy := header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "script-src") != (route == "/") ||
			header.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s: %v", route, header)
		}
	}
}
