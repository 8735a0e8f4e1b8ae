package serve

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docgen/internal/doctools"
	"docgen/internal/reply"
	"docgen/serve/tool"
)

const (
	// startWait lets docs that load quickly, as from the cache, be described in the first handshake.
	startWait = 200 * time.Millisecond
	// loadWait ends a call with an explanation before clients give up on it, which most do after 60 s.
	loadWait = 45 * time.Second
)

// AddTools adds search and get to a server, and validate_plantuml if [Options] asked for it. It also
// appends a line about the docs to the server's instructions, and turns a panic in any of the
// server's handlers into an error reply.
func (d *Docs) AddTools(server *mcp.Server) {
	listing := &listing{docs: d, server: server}
	ctx, cancel := context.WithTimeout(context.Background(), startWait)
	defer cancel()
	if !listing.refresh(ctx) {
		listing.advertise(doctools.WhileLoading(d.sources))
		go listing.refresh(context.Background()) // ends with the first load or with Close
	}
	if d.plantUML != nil {
		d.plantUMLTool().AddTo(server)
	}
	server.AddReceivingMiddleware(d.recoverPanics, listing.keepCurrent)
}

// listing keeps one server's tool definitions and instructions in step with the docs.
type listing struct {
	docs   *Docs
	server *mcp.Server

	mu    sync.Mutex
	offer *doctools.Offer
}

// refresh advertises the current docs, and reports whether they had loaded before ctx ended.
func (l *listing) refresh(ctx context.Context) bool {
	return l.docs.catalog.Use(ctx, func(library *reply.Library) error {
		l.advertise(l.docs.editionOf(library).offer)
		return nil
	}) == nil
}

func (l *listing) advertise(offer *doctools.Offer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// Adding a tool again makes the server notify its clients, which is for real changes only.
	if l.offer == nil || l.offer != offer && l.offer.Advertised() != offer.Advertised() {
		l.server.AddTool(offer.Search.Definition(), l.docs.callTool)
		l.server.AddTool(offer.Get.Definition(), l.docs.callTool)
	}
	l.offer = offer
}

func (l *listing) keepCurrent(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		l.refresh(noWait(ctx))
		result, err := next(ctx, method, request)
		if err != nil {
			return nil, err
		}
		switch result := result.(type) {
		case *mcp.InitializeResult:
			result.Instructions = l.instructions(result.Instructions)
		case *mcp.DiscoverResult:
			result.Instructions = l.instructions(result.Instructions)
		}
		return result, nil
	}
}

func (l *listing) instructions(own string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.TrimSpace(own + "\n" + l.offer.Instructions)
}

// noWait makes the catalog answer at once: with the docs, or that they are still loading.
func noWait(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	return ctx
}

// callTool checks and runs a call against the docs as they are now, which may be later than the
// definition that the client saw.
func (d *Docs) callTool(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, loadWait)
	defer cancel()
	var result *mcp.CallToolResult
	err := d.catalog.Use(ctx, func(library *reply.Library) (err error) {
		offer := d.editionOf(library).offer
		called := offer.Search
		if request.Params.Name == offer.Get.Name {
			called = offer.Get
		}
		result, err = called.Handle(ctx, request)
		return err
	})
	if err != nil {
		result = &mcp.CallToolResult{}
		result.SetError(err)
	}
	return result, nil
}

func (d *Docs) plantUMLTool() tool.Tool {
	return tool.Tool{
		Name:        "validate_plantuml",
		Description: "Check PlantUML code. Answers Ok, or FAIL with the line and error.",
		ReadOnly:    true,
		Params:      []tool.Param{{Name: "code", Required: true}},
		Run: func(ctx context.Context, args tool.Args) (string, error) {
			problem, err := d.plantUML.Validate(ctx, args.String("code"))
			switch {
			case err != nil:
				return "", err
			case problem != nil:
				return fmt.Sprintf("FAIL line %d: %s", problem.Line, problem.Text), nil
			default:
				return "Ok", nil
			}
		},
	}
}
