package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// emptyServerMode is how this program starts itself as the server that does no work.
const emptyServerMode = "empty-server"

// serveEmpty is the go-sdk at its fastest: a raw tool with a fixed 2 KB reply, and a lazy collector.
func serveEmpty(address string) error {
	debug.SetGCPercent(400)
	reply := strings.Repeat("text ", 400)
	s := mcp.NewServer(&mcp.Implementation{Name: "empty", Version: "1"}, nil)
	s.AddTool(&mcp.Tool{Name: "search", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: reply}}}, nil
		})
	options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}
	return http.ListenAndServe(address, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, options))
}

func (w *wide) httpLoad(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	ours, err := listen(func(address string) *exec.Cmd { return w.command(ctx, "serve", w.out, "--http", address) })
	if err != nil {
		return err
	}
	defer ours.stop()
	empty, err := listen(func(address string) *exec.Cmd { return exec.CommandContext(ctx, self, emptyServerMode, address) })
	if err != nil {
		return err
	}
	defer empty.stop()

	// The server keeps what it has read, so a few queries over and over are its best case.
	broad, err := sampleOf(w.corpus, variedFiles)
	if err != nil {
		return err
	}
	varied := make([]string, variedQueries)
	for i := range varied {
		varied[i] = broad.run(4)
	}
	for _, kind := range []struct {
		name  string
		texts []string
	}{{"the queries", w.queryTexts()}, {"varied queries", varied}} {
		calls := &rotation{calls: toolCalls("search", kind.texts, func(text string) object { return object{"query": text} })}
		for _, clients := range []int{1, 8, 64} {
			load := loadRow{Queries: kind.name, Clients: clients}
			if load.Docgen, load.Empty, err = w.ratesInTurn(ours.address, empty.address, calls, clients); err != nil {
				return err
			}
			load.ServerMB, _ = memory(ours.pid, w.work)
			w.report.Loads = append(w.report.Loads, load)
			w.judge(fmt.Sprintf("Calls per second with %d on /mcp, %s, docgen / empty server", clients, kind.name), load.Docgen/load.Empty, atLeast(0.6))
		}
	}
	return nil
}

const variedFiles, variedQueries = 2000, 400_000

// rotation hands out calls in turn, to any number of clients.
type rotation struct {
	calls []request
	taken atomic.Int64
}

func (r *rotation) next() request { return r.calls[int(r.taken.Add(1))%len(r.calls)] }

// ratesInTurn alternates between the servers, so that both meet the same machine.
func (w *wide) ratesInTurn(ours, empty string, calls *rotation, clients int) (ourRate, emptyRate float64, err error) {
	rates, turns := map[string][]float64{}, map[string]*rotation{ours: calls, empty: {calls: calls.calls}}
	for range w.repeats {
		for _, address := range []string{ours, empty} {
			rate, err := callsPerSecond(address, turns[address], clients, w.load)
			if err != nil {
				return 0, 0, err
			}
			rates[address] = append(rates[address], rate)
		}
	}
	return percentile(rates[ours], 50), percentile(rates[empty], 50), nil
}

// listener is a server that is running.
type listener struct {
	address string
	pid     int
	stop    func()
}

// listen starts a server on a free loopback port and waits until it accepts connections.
func listen(command func(address string) *exec.Cmd) (*listener, error) {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := probe.Addr().String()
	cmd := command(address)
	if err := errors.Join(probe.Close(), cmd.Start()); err != nil {
		return nil, err
	}
	stop := func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	for start := time.Now(); time.Since(start) < 10*time.Second; time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			return &listener{address, cmd.Process.Pid, stop}, conn.Close()
		}
	}
	stop()
	return nil, fmt.Errorf("%s did not start to listen", cmd)
}

func callsPerSecond(address string, calls *rotation, clients int, duration time.Duration) (float64, error) {
	counts, failures := make([]int, clients), make([]error, clients)
	start := time.Now()
	var all sync.WaitGroup
	for i := range clients {
		all.Go(func() { counts[i], failures[i] = postUntil(address, calls, start.Add(duration)) })
	}
	all.Wait()
	total := 0
	for i, count := range counts {
		if total += count; failures[i] != nil {
			return 0, failures[i]
		}
	}
	return float64(total) / time.Since(start).Seconds(), nil
}

// postUntil is one client. It keeps clear of net/http's client, which would take a good share of
// the cores from the server and so flatter the slower one.
func postUntil(address string, calls *rotation, end time.Time) (count int, err error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	if err := conn.SetDeadline(end.Add(30 * time.Second)); err != nil {
		return 0, err
	}
	head := "POST /mcp HTTP/1.1\r\nHost: " + address + "\r\nContent-Type: application/json\r\n" +
		"Accept: application/json, text/event-stream\r\nMcp-Protocol-Version: " + protocolVersion + "\r\nContent-Length: "
	in := bufio.NewReader(conn)
	var body bytes.Buffer
	for ; time.Now().Before(end); count++ {
		call := calls.next()
		if _, err := fmt.Fprintf(conn, "%s%d\r\n\r\n%s", head, len(call), []byte(call)); err != nil {
			return 0, err
		}
		response, err := http.ReadResponse(in, nil)
		if err != nil {
			return 0, err
		}
		body.Reset()
		_, err = body.ReadFrom(response.Body)
		if err := errors.Join(err, response.Body.Close()); err != nil {
			return 0, err
		}
		if !bytes.Contains(body.Bytes(), []byte(`"result":`)) || bytes.Contains(body.Bytes(), []byte(`"isError":true`)) {
			return 0, fmt.Errorf("the call failed with %s: %.300s", response.Status, body.Bytes())
		}
	}
	return count, nil
}
