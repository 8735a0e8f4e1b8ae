package serve

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docgen/build"
)

var loadTime = flag.Duration("load.time", 2*time.Second, "how long TestLoad lasts")

// TestLoad has 64 clients call over /mcp and /sse while the index is replaced again and again.
func TestLoad(t *testing.T) {
	var indexes [2][]byte
	for i := range indexes {
		var err error
		indexes[i], err = os.ReadFile(filepath.Join(buildSite(t, largeKiln(), build.Options{BaseURL: editionURL(i)}), "llms.idx"))
		must(t, err)
	}
	file := filepath.Join(t.TempDir(), "llms.idx")
	install := func(edition int) {
		must(t, os.WriteFile(file+".new", indexes[edition%2], 0o644))
		must(t, os.Rename(file+".new", file))
	}
	install(0)
	url, _ := listen(t, open(t, file), HTTPOptions{})
	before := measure()

	load := startLoad(t, url, 64)
	answering := func(edition int) bool {
		return strings.Contains(ask(t, http.MethodPost, url+"/mcp", toolCall(1, "get", `{"id":"index"}`)).body, editionURL(edition))
	}
	swaps, noticed := 0, 0 // noticed counts the swaps that were in effect by the next second
	for second, end := time.Tick(time.Second), time.Now().Add(*loadTime); !t.Failed() && time.Now().Before(end); {
		swaps++
		install(swaps)
		<-second
		if answering(swaps) {
			noticed++
		}
		if swaps%60 == 0 {
			t.Logf("server and clients after %d swaps: %+v", swaps, measure())
		}
	}
	eventually(t, "the last index answers", func() bool { return answering(swaps) })
	install(swaps + 1)
	eventually(t, "a further index answers", func() bool { return answering(swaps + 1) })
	calls := load()

	eventually(t, "the load's goroutines and mappings are gone", func() bool {
		http.DefaultClient.CloseIdleConnections()
		now := measure()
		return now.goroutines <= before.goroutines && now.mappings <= before.mappings
	})
	after := measure()
	if after.heap > before.heap+4<<20 {
		t.Errorf("the heap grew from %d to %d bytes", before.heap, after.heap)
	}
	t.Logf("%d calls; %d swaps, %d in effect within a second; before %+v, after %+v", calls, swaps, noticed, before, after)
}

func editionURL(edition int) string { return fmt.Sprintf("https://edition%d.example/", edition%2) }

type usage struct {
	heap                 uint64
	goroutines, mappings int
}

func measure() usage {
	runtime.GC()
	runtime.GC() // empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	// Only Linux has this list; an index is in the temporary folder or, as a private copy, deleted.
	maps, _ := os.ReadFile("/proc/self/maps")
	return usage{memory.HeapAlloc, runtime.NumGoroutine(), strings.Count(string(maps), ".idx\n") + strings.Count(string(maps), "(deleted)")}
}

// startLoad keeps clients calling until the function that it returns is called, which counts the calls.
func startLoad(t *testing.T, url string, clients int) (stop func() int64) {
	web := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * clients}}
	running, cancel := context.WithCancel(context.Background())
	var calls atomic.Int64
	var group sync.WaitGroup
	for i := range clients {
		group.Go(func() {
			for running.Err() == nil {
				var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: url + "/mcp", HTTPClient: web}
				if i%2 == 1 {
					transport = &mcp.SSEClientTransport{Endpoint: url + "/sse", HTTPClient: web}
				}
				if err := converse(running, transport, &calls); err != nil {
					t.Errorf("client %d: %v", i, err)
					return
				}
			}
		})
	}
	stop = sync.OnceValue(func() int64 {
		cancel()
		group.Wait()
		web.CloseIdleConnections()
		return calls.Load()
	})
	t.Cleanup(func() { stop() })
	return stop
}

// converse opens a session and makes up to 200 calls, checking each reply.
func converse(running context.Context, transport mcp.Transport, calls *atomic.Int64) error {
	ctx := context.WithoutCancel(running)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "load"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	for i := 0; i < 200 && running.Err() == nil; i++ {
		params, want := &mcp.CallToolParams{Name: "search", Arguments: map[string]any{"query": "thermocouple"}}, "Keep the lid shut"
		if i%2 == 1 {
			params = &mcp.CallToolParams{Name: "get", Arguments: map[string]any{"id": fmt.Sprintf("glazes/%d/recipe %d", i%3, i)}}
			want = fmt.Sprintf("# Glaze %d\n", i)
		}
		result, err := session.CallTool(ctx, params)
		if err != nil {
			return err
		}
		if !strings.Contains(textOf(result), want) {
			return fmt.Errorf("%s gave %s", params.Name, textOf(result))
		}
		calls.Add(1)
	}
	return nil
}
