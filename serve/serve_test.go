package serve

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docgen/build"
)

// kiln is a small site with two categories.
var kiln = map[string]string{
	"index.md":              "# Kiln\n\nHow to run a pottery kiln.\n",
	"guides/index.md":       "# Guides\n\nStart with [firing](firing.md).\n",
	"guides/firing.md":      "# Firing\n\nPick a [schedule](../reference/schedule.md).\n\n## Cooling\n\nKeep the lid shut until the thermocouple reads 100.\n",
	"guides/wet clay.md":    "# Wet clay\n\nDry it for a week.\n",
	"reference/schedule.md": "# Schedule\n\n- `ramp_rate`: degrees an hour, from 10 to 300.\n",
}

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "docgen-serve")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, cacheVariable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		_ = os.Setenv(cacheVariable, home)
	}
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("no %q in:\n%.2000s", want, got)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// buildSite builds these markdown files and returns the output folder.
func buildSite(t testing.TB, pages map[string]string, o build.Options) string {
	t.Helper()
	o.Dir, o.Out = t.TempDir(), t.TempDir()
	for name, text := range pages {
		file := filepath.Join(o.Dir, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		must(t, os.WriteFile(file, []byte(text), 0o644))
	}
	_, err := build.Run(t.Context(), o)
	must(t, err)
	return o.Out
}

func buildKiln(t testing.TB) string {
	t.Helper()
	return buildSite(t, kiln, build.Options{Name: "Kiln"})
}

func open(t testing.TB, sources ...string) *Docs {
	t.Helper()
	docs, err := Open(sources, Options{SearchMemory: SharedSearchMemory})
	must(t, err)
	t.Cleanup(func() { must(t, docs.Close()) })
	return docs
}

func connect(t testing.TB, transport mcp.Transport, o *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, o).Connect(t.Context(), transport, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// overStdio starts a server, and returns the client's end of its input and output.
func overStdio(t testing.TB, docs *Docs) mcp.Transport {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(docs.ServeStdio(t.Context(), serverIn, serverOut)) }()
	return &mcp.IOTransport{Reader: clientIn, Writer: clientOut}
}

// call returns a tool's text, with "error: " before that of a tool error.
func call(t testing.TB, session *mcp.ClientSession, name, arguments string) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	must(t, err)
	if result.IsError {
		return "error: " + textOf(result)
	}
	return textOf(result)
}

func textOf(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

// listen serves the docs on a free loopback port until stop is called or the test ends.
func listen(t testing.TB, docs *Docs, o HTTPOptions) (url string, stop func()) {
	t.Helper()
	urls := make(chan string, 1)
	docs.log = slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == "url" {
			urls <- a.Value.String()
		}
		return a
	}}))
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	o.Addr = "0"
	go func() { stopped <- docs.ListenAndServe(ctx, o) }()
	stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		must(t, <-stopped)
	})
	select {
	case url = <-urls:
		t.Cleanup(stop)
	case err := <-stopped:
		t.Fatal(err)
	}
	return url, stop
}

type answer struct {
	status int
	header http.Header
	body   string
}

// ask makes one request, with headers of the form "Name: value", and does not follow redirects.
func ask(t testing.TB, method, url, body string, headers ...string) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	request.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	a := answer{status: response.StatusCode, header: response.Header}
	if response.Header.Get("Content-Type") != "text/event-stream" {
		text, err := io.ReadAll(response.Body)
		must(t, err)
		a.body = string(text)
	}
	return a
}

func get(t testing.TB, url string, headers ...string) answer {
	t.Helper()
	return ask(t, http.MethodGet, url, "", headers...)
}
