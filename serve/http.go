package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docgen/internal/reply"
)

const (
	maxHeaderBytes = 32 << 10
	headerTimeout  = 10 * time.Second
	// transferTimeout is for a request's whole body, and for each write of a response.
	transferTimeout = 30 * time.Second
	// idleTimeout outlasts the 60 s of most proxies, so that it is they who close a spare connection.
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 10 * time.Second
)

// HTTPOptions configure [Docs.ListenAndServe].
type HTTPOptions struct {
	// Addr is HOST:PORT. A bare PORT or :PORT is on loopback; any other needs a Token or Public.
	Addr string
	// Token, if not empty, must come as a bearer token with every request for the docs.
	Token string
	// Public allows an address that other machines can reach although there is no Token.
	Public bool
	// Hosts are the names by which clients reach the server, beside localhost and its IP address.
	Hosts []string
}

// ListenAndServe serves MCP at /mcp and /sse, the text files and a search page. When ctx ends it
// finishes the requests in flight and returns nil. It logs the address on which it listens.
func (d *Docs) ListenAndServe(ctx context.Context, o HTTPOptions) error {
	address, err := listenAddress(o)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	calls, endCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer endCalls()
	routes := d.routes(ctx, d.newServer(calls, &mcp.ToolCapabilities{}), o.Token)
	server := &http.Server{
		Handler:           d.watch(newSiteGuard(o.Hosts, address.IP.IsLoopback()).wrap(routes)),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       transferTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(d.log.Handler(), slog.LevelWarn),
	}
	d.log.Info("listening", "url", "http://"+listener.Addr().String(), "token", o.Token != "")

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return d.shutDown(server)
	}
}

func (d *Docs) shutDown(server *http.Server) error {
	d.log.Info("stopping")
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	err := server.Shutdown(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		d.log.Warn("cutting off unfinished requests", "after", shutdownTimeout.String())
		return server.Close()
	}
	return err
}

// routes asks for the token wherever the docs show. The search page's own files hold none of them.
func (d *Docs) routes(stopping context.Context, tools *toolset, token string) http.Handler {
	mux := http.NewServeMux()
	files := requireToken(token, d.files())
	mux.HandleFunc("GET /healthz", d.health)
	d.addSearchPage(mux, files, token)
	mux.Handle("/mcp", requireToken(token, streamable(tools)))
	mux.Handle("/sse", requireToken(token, newSSEHandler(stopping, tools.server)))
	mux.Handle("/", files)
	return mux
}

// streamable serves Streamable HTTP without sessions, so that any replica can answer any request.
func streamable(tools *toolset) http.Handler {
	sdk := sdkHandler(tools.server)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !tools.shortcutHTTP(w, r) {
			// The SDK insists that clients accept a stream, although this server answers calls in JSON.
			r.Header.Add("Accept", "application/json, text/event-stream")
			sdk.ServeHTTP(w, r)
		}
	})
}

func sdkHandler(server *mcp.Server) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless:                    true,
		JSONResponse:                 true,
		MaxRequestBodyBytes:          maxRequestBytes,
		PropagateRequestCancellation: true,
		DisableLocalhostProtection:   true, // siteGuard does this, and knows the names of a proxy
	})
}

// health tells a load balancer whether calls would be answered now.
func (d *Docs) health(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if d.catalog.Use(noWait(r.Context()), func(*reply.Library) error { return nil }) != nil {
		unavailable(w, "no docs are loaded") // the cause may name a private source, and is in the log
		return
	}
	w.Header().Set("Content-Type", plainText)
	_, _ = io.WriteString(w, "ok\n")
}

func unavailable(w http.ResponseWriter, why string) {
	w.Header().Set("Retry-After", "1")
	http.Error(w, why, http.StatusServiceUnavailable)
}

func methodNotAllowed(w http.ResponseWriter, allowed string) {
	w.Header().Set("Allow", allowed)
	http.Error(w, fmt.Sprintf("this address takes %s; MCP is at /mcp", allowed), http.StatusMethodNotAllowed)
}
