package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
func (d *Docs) AddTools(server *mcp.Server) { d.addTools(server) }

func (d *Docs) addTools(server *mcp.Server) *toolset {
	t := &toolset{docs: d, server: server}
	ctx, cancel := context.WithTimeout(context.Background(), startWait)
	defer cancel()
	if !t.refresh(ctx) {
		t.advertise(doctools.WhileLoading(d.sources))
		go t.refresh(context.Background()) // ends with the first load or with Close
	}
	if d.plantUML != nil {
		d.plantUMLTool().AddTo(server)
	}
	server.AddReceivingMiddleware(d.recoverPanics, t.keepCurrent)
	return t
}

// toolset is search and get in one server. It keeps their definitions in step with the docs.
type toolset struct {
	docs   *Docs
	server *mcp.Server

	mu    sync.Mutex
	offer *doctools.Offer
}

// refresh advertises the current docs, and reports whether they had loaded before ctx ended.
func (t *toolset) refresh(ctx context.Context) bool {
	return t.docs.catalog.Use(ctx, func(library *reply.Library) error {
		t.advertise(t.docs.editionOf(library).offer)
		return nil
	}) == nil
}

func (t *toolset) advertise(offer *doctools.Offer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// Adding a tool again makes the server notify its clients, which is for real changes only.
	if t.offer == nil || t.offer != offer && t.offer.Advertised() != offer.Advertised() {
		for _, offered := range offer.Tools {
			t.server.AddTool(offered.Definition(), t.handle)
		}
	}
	t.offer = offer
}

func (t *toolset) keepCurrent(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		t.refresh(noWait(ctx))
		result, err := next(ctx, method, request)
		if err != nil {
			return nil, err
		}
		switch result := result.(type) {
		case *mcp.InitializeResult:
			result.Instructions = t.instructions(result.Instructions)
		case *mcp.DiscoverResult:
			result.Instructions = t.instructions(result.Instructions)
		}
		return result, nil
	}
}

func (t *toolset) instructions(own string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(own + "\n" + t.offer.Instructions)
}

// noWait makes the catalog answer at once: with the docs, or that they are still loading.
func noWait(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	return ctx
}

// handle is the [mcp.ToolHandler] of both tools.
func (t *toolset) handle(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, loadWait)
	defer cancel()
	result, err := t.run(ctx, request)
	if err != nil {
		result = &mcp.CallToolResult{}
		result.SetError(err)
	}
	return result, nil
}

var errOtherTool = errors.New("not a tool of the docs")

// run checks and runs a call against the docs as they are now, which may be later than the
// definition that the client saw. ctx bounds only the wait for them to load.
func (t *toolset) run(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	err = t.docs.catalog.Use(ctx, func(library *reply.Library) (err error) {
		offer := t.docs.editionOf(library).offer
		t.advertise(offer)
		i := slices.IndexFunc(offer.Tools, func(offered tool.Tool) bool { return offered.Name == request.Params.Name })
		if i < 0 {
			return errOtherTool
		}
		t.docs.cores <- struct{}{}
		defer func() { <-t.docs.cores }()
		result, err = offer.Tools[i].Handle(context.WithoutCancel(ctx), request)
		return err
	})
	return result, err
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
