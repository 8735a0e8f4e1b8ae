//go:build interop

package interop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func search(t *testing.T, source string) string {
	t.Helper()
	return run(t, docgen, "search", "--index", source, "--json", "firing schedule")
}

func TestStaticHost(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dist := buildKiln(t)
	host := startNginx(t, "", "root "+dist+";")
	want := search(t, dist)
	wantText(t, want, "reference/schedule")
	if got := search(t, host.url); got != want {
		t.Errorf("from nginx:\n%s\nfrom the file:\n%s", got, want)
	}
	must(t, host.stop())
	if got := search(t, host.url); got != want {
		t.Errorf("with nginx stopped:\n%s\nfrom the file:\n%s", got, want)
	}
}

func TestStaticHostWithoutIndex(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dist := buildKiln(t)
	must(t, os.Remove(filepath.Join(dist, "llms.idx")))
	must(t, os.Remove(filepath.Join(dist, "llms-full.txt")))
	host := startNginx(t, "", "root "+dist+";")
	wantText(t, search(t, host.url), "reference/schedule")
	wantText(t, run(t, docgen, "get", "--index", host.url, "guides/firing"), "Keep the lid shut")
}

// TestReplicas is the deployment of docs/deployment.md: replicas behind nginx that read one index URL.
func TestReplicas(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dist := buildKiln(t, "--base-url", "https://old.example/")
	host := startNginx(t, "", "root "+dist+"; expires 1s;")
	first, second := startDocgen(t, host.url), startDocgen(t, host.url)
	balancer := startNginx(t,
		fmt.Sprintf("upstream docgen { server %s; server %s; keepalive 16; }", strings.TrimPrefix(first.url, "http://"), strings.TrimPrefix(second.url, "http://")),
		`location / {
		  proxy_pass http://docgen;
		  proxy_http_version 1.1;
		  proxy_set_header Connection "";
		  proxy_set_header Host $http_host;
		  proxy_next_upstream error timeout http_503 non_idempotent;
		}`)

	var calls, streak atomic.Int64 // streak counts the latest replies that came from the new index
	load, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			err := keepCalling(load, balancer.url+"/mcp", func(text string) {
				calls.Add(1)
				if streak.Add(1); !strings.Contains(text, "https://new.example/") {
					streak.Store(0)
				}
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	defer clients.Wait()
	defer stop()
	waitFor := func(what string, counter *atomic.Int64, n int64) {
		eventually(t, what, func() bool { return t.Failed() || counter.Load() >= n })
	}

	waitFor("the load has begun", &calls, 500)
	run(t, docgen, "build", kilnDocs, "--out", dist, "--base-url", "https://new.example/second/edition/")
	waitFor("both replicas serve the new index", &streak, 500)
	must(t, first.stop())
	waitFor("one replica has carried on", &calls, calls.Load()+500)
	t.Logf("%d calls", calls.Load())
}

// keepCalling gets one page again and again until ctx ends, and stops at the first failure.
func keepCalling(ctx context.Context, endpoint string, seen func(text string)) error {
	calls := context.WithoutCancel(ctx)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "load"}, nil).Connect(calls, &mcp.StreamableClientTransport{Endpoint: endpoint}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	for ctx.Err() == nil {
		result, err := session.CallTool(calls, &mcp.CallToolParams{Name: "get", Arguments: map[string]any{"id": "guides/firing"}})
		if err != nil {
			return err
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if !strings.Contains(text, "Keep the lid shut") {
			return fmt.Errorf("wrong reply: %s", text)
		}
		seen(text)
	}
	return nil
}
