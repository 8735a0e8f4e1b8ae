package serve

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxStreams = 256
	streamIdle = time.Hour
	// streamHeartbeat stays under the 60 s after which nginx and most load balancers drop a quiet stream.
	streamHeartbeat = 25 * time.Second
)

// sseHandler serves the HTTP+SSE transport of protocol 2024-11-05. It takes the place of the SDK's
// handler, which has no cap on streams, no heartbeat, no idle limit and no way to end a stream.
type sseHandler struct {
	server   *mcp.Server
	stopping context.Context

	mu      sync.Mutex
	streams map[string]*sseStream
}

func newSSEHandler(stopping context.Context, server *mcp.Server) *sseHandler {
	return &sseHandler{server: server, stopping: stopping, streams: map[string]*sseStream{}}
}

func (h *sseHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.Method {
	case http.MethodGet:
		h.open(w, r)
	case http.MethodPost:
		h.post(w, r)
	default:
		methodNotAllowed(w, "GET, POST")
	}
}

func (h *sseHandler) post(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	stream := h.streams[r.URL.Query().Get("sessionid")]
	h.mu.Unlock()
	if stream == nil {
		http.Error(w, "no such session; open one with GET /sse, or use /mcp", http.StatusNotFound)
		return
	}
	stream.ServeHTTP(w, r)
}

func (h *sseHandler) open(w http.ResponseWriter, r *http.Request) {
	ctx, end := context.WithCancel(r.Context())
	defer end()
	defer context.AfterFunc(h.stopping, end)()

	id := rand.Text()
	events := &eventWriter{ResponseWriter: w}
	stream := &sseStream{
		SSEServerTransport: &mcp.SSEServerTransport{Endpoint: "/sse?sessionid=" + id, Response: events, MaxRequestBodyBytes: maxRequestBytes},
		reading:            ctx,
		idle:               time.AfterFunc(streamIdle, end),
	}
	defer stream.idle.Stop()
	if !h.add(id, stream) {
		unavailable(w, "too many open streams; try again, or use /mcp")
		return
	}
	defer h.remove(id)

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	session, err := h.server.Connect(ctx, stream, nil)
	if err != nil {
		return // the client left before the first event
	}
	var heartbeat sync.WaitGroup
	heartbeat.Go(func() { events.keepAlive(ctx) })
	_ = session.Wait() // however it ended, the client has nothing more to learn
	end()
	heartbeat.Wait()
}

func (h *sseHandler) add(id string, stream *sseStream) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.streams) >= maxStreams {
		return false
	}
	h.streams[id] = stream
	return true
}

func (h *sseHandler) remove(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.streams, id)
}

// sseStream is a session that takes messages until reading ends, and then sends the replies still due.
type sseStream struct {
	*mcp.SSEServerTransport
	reading context.Context
	idle    *time.Timer
}

func (s *sseStream) Connect(ctx context.Context) (mcp.Connection, error) {
	conn, err := s.SSEServerTransport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return pace(sseConn{conn, s}), nil
}

type sseConn struct {
	mcp.Connection
	stream *sseStream
}

func (c sseConn) Read(context.Context) (jsonrpc.Message, error) {
	c.stream.idle.Reset(streamIdle)
	return c.Connection.Read(c.stream.reading)
}

// eventWriter lets the session and the heartbeat share a response. Each Write is one whole event.
type eventWriter struct {
	http.ResponseWriter
	mu sync.Mutex
}

func (e *eventWriter) Write(event []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	n, err := e.ResponseWriter.Write(event)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(e.ResponseWriter).Flush()
}

func (e *eventWriter) keepAlive(ctx context.Context) {
	for ticks := time.Tick(streamHeartbeat); ; {
		select {
		case <-ticks:
			_, _ = io.WriteString(e, ": alive\n\n") // a failed write ends the request, and so ctx
		case <-ctx.Done():
			return
		}
	}
}
