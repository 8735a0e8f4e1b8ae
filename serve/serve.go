// Package serve lets agents search and read docs over the Model Context Protocol.
//
// [Open] loads the docs and keeps them current. [Docs.ServeStdio] and [Docs.ListenAndServe] are the
// two forms of "docgen serve". To put the same tools in a server of your own, call [Docs.AddTools],
// and see package [docgen/serve/tool] for further tools with checked arguments.
package serve

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"runtime"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docgen/internal/catalog"
	"docgen/internal/plantuml"
)

// Options configure [Open]. The zero value is usable.
type Options struct {
	// PlantUMLURL adds the tool validate_plantuml, which sends diagrams to the server at this URL.
	PlantUMLURL string
	// Version is what the server gives as its own.
	Version string
	// SearchMemory is how many bytes of unpacked passages and word lists searches may keep, which makes
	// later ones quicker. A server for many clients does well with [SharedSearchMemory].
	SearchMemory int
	// Log hears of requests, reloads and failures. It may be nil.
	Log *slog.Logger
}

// SharedSearchMemory is the [Options.SearchMemory] of "docgen serve --http".
const SharedSearchMemory = 32 << 20

// Docs is one or more sets of documentation, ready to be served. It is safe for concurrent use.
type Docs struct {
	sources      []string
	catalog      *catalog.Catalog
	plantUML     *plantuml.Client
	version      string
	log          *slog.Logger
	current      atomic.Pointer[edition]
	searchMemory int
	// cores has a place for each call that is computing. More at once would only hold more memory.
	cores chan struct{}
}

// Open starts to load sources of the form "[NAME[@VERSION]=]SOURCE", where SOURCE is an index, a
// folder that holds one, a markdown folder or a URL. None means the folder "dist". It does not wait
// for a download or a build; the first call of a tool does.
func Open(sources []string, o Options) (*Docs, error) {
	d := &Docs{
		sources:      sources,
		version:      cmp.Or(o.Version, "dev"),
		log:          cmp.Or(o.Log, slog.New(slog.DiscardHandler)),
		searchMemory: o.SearchMemory,
		cores:        make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
	var err error
	if o.PlantUMLURL != "" {
		if d.plantUML, err = plantuml.New(o.PlantUMLURL); err != nil {
			return nil, err
		}
	}
	if d.catalog, err = catalog.Open(context.Background(), sources, catalog.Options{Watch: true, Log: d.log}); err != nil {
		return nil, err
	}
	return d, nil
}

// Close stops following the sources. Calls in flight finish on the index that they began with.
func (d *Docs) Close() error { return d.catalog.Close() }

// ServeStdio serves one client until its input ends and every call is answered, or until ctx ends.
func (d *Docs) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	tools := d.newServer(ctx, &mcp.ToolCapabilities{ListChanged: true})
	err := tools.server.Run(ctx, StdioTransport{In: in, Out: out, shortcut: tools.shortcut})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// newServer returns the tools in a server of their own, whose calls end when ctx does.
func (d *Docs) newServer(ctx context.Context, tools *mcp.ToolCapabilities) *toolset {
	server := mcp.NewServer(&mcp.Implementation{Name: "docgen", Version: d.version},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: tools}})
	server.AddReceivingMiddleware(cancelWith(ctx))
	return d.addTools(server)
}
