package serve

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docgen/build"
)

var (
	loadTime   = flag.Duration("load.time", 2*time.Second, "how long TestLoad lasts")
	loadBinary = flag.String("load.binary", "", "the absolute path of the docgen that TestLoad runs, instead of building one")
)

// userEnvironment is taken before TestMain moves the home folder, and Go's caches with it.
var userEnvironment = os.Environ()

// TestLoad has 64 clients call a docgen process over /mcp and /sse while its index is replaced again and again.
func TestLoad(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the server is measured through /proc")
	}
	file, install := twoEditions(t)
	binary := docgenBinary(t)
	idleGoroutines := startServer(t, binary, file).quit()
	server := startServer(t, binary, file)
	answering := func(edition int) bool {
		return strings.Contains(ask(t, http.MethodPost, server.url+"/mcp", toolCall(1, "get", `{"id":"index"}`)).body, editionURL(edition))
	}
	eventually(t, "the first index answers", func() bool { return answering(0) })
	before := server.usage()

	load := startLoad(t, server.url, 64)
	swaps, noticed := 0, 0 // noticed counts the swaps that were in effect by the next second
	var memory []int
	for second, end := time.Tick(time.Second), time.Now().Add(*loadTime); !t.Failed() && time.Now().Before(end); {
		swaps++
		install(swaps)
		<-second
		if answering(swaps) {
			noticed++
		}
		memory = append(memory, server.usage().memoryKiB)
		if swaps%60 == 0 {
			t.Logf("after %d swaps: %+v", swaps, server.usage())
		}
	}
	eventually(t, "the last index answers", func() bool { return answering(swaps) })
	install(swaps + 1)
	eventually(t, "a further index answers", func() bool { return answering(swaps + 1) })
	calls, failures := load()
	t.Logf("%d calls, %d failed; %d swaps, %d in effect within a second", calls, failures, swaps, noticed)
	wantFlat(t, memory)

	eventually(t, "the load's mappings and open files are gone", func() bool {
		http.DefaultClient.CloseIdleConnections()
		now := server.usage()
		return now.mappings == 1 && now.files <= before.files
	})
	t.Logf("before the load %+v, after it %+v", before, server.usage())
	goroutines := server.quit()
	t.Logf("%d goroutines after the load, %d in an unused server", goroutines, idleGoroutines)
	if goroutines > idleGoroutines {
		t.Errorf("goroutines are left over:\n%.20000s", &server.stderr)
	}
}

func editionURL(edition int) string { return fmt.Sprintf("https://edition%d.example/", edition%2) }

// twoEditions returns an index file, and a function that replaces it with an even or an odd edition.
func twoEditions(t *testing.T) (file string, install func(edition int)) {
	var indexes [2][]byte
	for i := range indexes {
		var err error
		indexes[i], err = os.ReadFile(filepath.Join(buildSite(t, largeKiln(), build.Options{BaseURL: editionURL(i)}), "llms.idx"))
		must(t, err)
	}
	file = filepath.Join(t.TempDir(), "llms.idx")
	install = func(edition int) {
		must(t, os.WriteFile(file+".new", indexes[edition%2], 0o644))
		must(t, os.Rename(file+".new", file))
	}
	install(0)
	return file, install
}

// wantFlat compares the medians of each third of the samples, since single ones swing with the collector.
func wantFlat(t *testing.T, memoryKiB []int) {
	third := len(memoryKiB) / 3
	if third < 5 {
		return // the heap is still growing to its working size
	}
	median := func(i int) int { return slices.Sorted(slices.Values(memoryKiB[i*third:][:third]))[third/2] }
	start, middle, end := median(0), median(1), median(2)
	t.Logf("memory under load: %d KiB at the start, %d in the middle, %d at the end", start, middle, end)
	if end > start+start/4 {
		t.Error("memory grew by over a quarter")
	}
}

// docgenBinary builds the command, with the race detector if this test has it.
func docgenBinary(t *testing.T) string {
	if *loadBinary != "" {
		return *loadBinary
	}
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	binary := filepath.Join(t.TempDir(), "docgen")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-pgo=off", fmt.Sprint("-race=", race), "-o", binary, "docgen/cmd/docgen")
	cmd.Env = userEnvironment
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// serverProcess is a running "docgen serve --http".
type serverProcess struct {
	t      *testing.T
	cmd    *exec.Cmd
	url    string
	stderr strings.Builder // all but the routine log; complete once ended is closed
	ended  chan struct{}
}

func startServer(t *testing.T, binary, index string) *serverProcess {
	s := &serverProcess{t: t, cmd: exec.Command(binary, "serve", index, "--http", "0"), ended: make(chan struct{})}
	s.cmd.Env = append(os.Environ(), "DOCGEN_TOKEN=", "GOTRACEBACK=all")
	log, err := s.cmd.StderrPipe()
	must(t, err)
	must(t, s.cmd.Start())
	t.Cleanup(func() {
		_ = s.cmd.Process.Kill()
		<-s.ended
		if before, _, _ := strings.Cut(s.stderr.String(), "SIGQUIT"); before != "" {
			t.Errorf("the server reported:\n%.20000s", before) // a warning, a panic or a data race
		}
	})
	urls := make(chan string, 1)
	go func() {
		defer close(s.ended)
		for lines := bufio.NewScanner(log); lines.Scan(); {
			var entry struct{ Level, Msg, URL string }
			if json.Unmarshal(lines.Bytes(), &entry) != nil || entry.Level != "INFO" {
				fmt.Fprintln(&s.stderr, lines.Text())
			} else if entry.Msg == "listening" {
				urls <- entry.URL
			}
		}
		_ = s.cmd.Wait()
	}()
	select {
	case s.url = <-urls:
	case <-s.ended:
		t.Fatal("the server did not start")
	}
	return s
}

type usage struct{ memoryKiB, mappings, files int }

var (
	anonymousMemory = regexp.MustCompile(`RssAnon:\s*(\d+)`)
	// A server's private copy of an index has no name.
	indexMapping = regexp.MustCompile(`(?m)(\.idx|\(deleted\))$`)
)

func (s *serverProcess) usage() usage {
	proc := fmt.Sprintf("/proc/%d/", s.cmd.Process.Pid)
	status, err := os.ReadFile(proc + "status")
	must(s.t, err)
	maps, err := os.ReadFile(proc + "maps")
	must(s.t, err)
	files, err := os.ReadDir(proc + "fd")
	must(s.t, err)
	found := anonymousMemory.FindSubmatch(status)
	if found == nil {
		s.t.Fatal("the server has ended")
	}
	memory, _ := strconv.Atoi(string(found[1]))
	return usage{memory, len(indexMapping.FindAll(maps, -1)), len(files)}
}

// quit ends the server, and counts the goroutines in its last dump that are not the runtime's own.
func (s *serverProcess) quit() (goroutines int) {
	time.Sleep(time.Second) // a connection's goroutines end just after its socket closes
	must(s.t, s.cmd.Process.Signal(syscall.SIGQUIT))
	<-s.ended
	dump := s.stderr.String()
	wantText(s.t, dump, "\ncreated by docgen/")
	return strings.Count(dump, "\ncreated by ") - strings.Count(dump, "\ncreated by runtime.")
}

// startLoad keeps clients calling until the function that it returns is called, which counts the calls.
func startLoad(t *testing.T, url string, clients int) (stop func() (calls, failures int64)) {
	web := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * clients}}
	running, cancel := context.WithCancel(context.Background())
	var calls, failures atomic.Int64
	var group sync.WaitGroup
	for i := range clients {
		group.Go(func() {
			for running.Err() == nil {
				var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: url + "/mcp", HTTPClient: web}
				if i%2 == 1 {
					transport = &mcp.SSEClientTransport{Endpoint: url + "/sse", HTTPClient: web}
				}
				if err := converse(running, transport, &calls); err != nil {
					failures.Add(1)
					t.Errorf("client %d: %v", i, err)
					return
				}
			}
		})
	}
	stop = sync.OnceValues(func() (int64, int64) {
		cancel()
		group.Wait()
		web.CloseIdleConnections()
		return calls.Load(), failures.Load()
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
