package serve

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type stream struct {
	endpoint string
	events   *bufio.Reader
	io.Closer
}

func openStream(t *testing.T, url string) stream {
	t.Helper()
	response, err := http.Get(url + "/sse")
	must(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	s := stream{events: bufio.NewReader(response.Body), Closer: response.Body}
	s.endpoint = url + s.next(t)
	return s
}

// next returns the data of the next event.
func (s stream) next(t *testing.T) string {
	t.Helper()
	for {
		line, err := s.events.ReadString('\n')
		must(t, err)
		if data, ok := strings.CutPrefix(line, "data: "); ok {
			return strings.TrimSpace(data)
		}
	}
}

func TestStreamsAreCapped(t *testing.T) {
	url, _ := listen(t, open(t, buildKiln(t)), HTTPOptions{})
	var last stream
	for range maxStreams {
		last = openStream(t, url)
	}
	if got := get(t, url+"/sse"); got.status != http.StatusServiceUnavailable {
		t.Errorf("one stream too many: status %d", got.status)
	}
	must(t, last.Close())
	eventually(t, "there is room again", func() bool { return get(t, url+"/sse").status == http.StatusOK })
	if got := ask(t, http.MethodPost, last.endpoint, initialize("2024-11-05")); got.status != http.StatusNotFound {
		t.Errorf("a message for a closed stream: status %d", got.status)
	}
}

func TestQuietStreamGetsHeartbeatsAndThenEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		response, start := httptest.NewRecorder(), time.Now()
		handler := newSSEHandler(context.Background(), mcp.NewServer(&mcp.Implementation{Name: "test"}, nil))
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/sse", nil))
		beats := strings.Count(response.Body.String(), ": alive\n\n")
		if time.Since(start) != streamIdle || beats < int(streamIdle/streamHeartbeat)-1 {
			t.Errorf("ended after %v and %d heartbeats", time.Since(start), beats)
		}
	})
}

func TestShutdownAnswersCallsInFlight(t *testing.T) {
	source, release := slowHost(t, buildKiln(t))
	url, stop := listen(t, open(t, source), HTTPOptions{})
	s := openStream(t, url)
	for _, message := range []string{initialize("2024-11-05"), toolCall(1, "get", `{"id":"guides/firing"}`), `{"jsonrpc":"2.0","id":2,"method":"ping"}`} {
		ask(t, http.MethodPost, s.endpoint, message)
	}
	wantText(t, s.next(t), "protocolVersion")
	wantText(t, s.next(t), `"id":2`) // so the call before it has begun

	go stop()
	eventually(t, "new connections are refused", func() bool {
		response, err := http.Get(url + "/healthz")
		return err != nil || response.Body.Close() != nil
	})
	release()
	wantText(t, s.next(t), "Keep the lid shut")
	_, err := io.ReadAll(s.events)
	must(t, err)
}
