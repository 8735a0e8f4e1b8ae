package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK spends several goroutines and about 200 KB of garbage on a call, which is a good part of
// what a search costs. So the common message, a well-formed call of search or get on docs that have
// loaded, is answered here. Every other message, and every protocol error, is left to the SDK.

// handshakeVersions are the protocols whose calls and results carry nothing about the protocol.
var handshakeVersions = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}

type plainCall struct {
	JSONRPC string `json:"jsonrpc"`
	ID      any    `json:"id"`
	Method  string `json:"method"`
	Params  struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
		Meta      map[string]any  `json:"_meta"`
	} `json:"params"`
}

type plainReply struct {
	JSONRPC string `json:"jsonrpc"`
	ID      any    `json:"id"`
	Result  struct {
		Content [1]plainContent `json:"content"`
		IsError bool            `json:"isError,omitempty"`
	} `json:"result"`
}

type plainContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func (c *plainCall) parse(message []byte) bool {
	if json.Unmarshal(message, c) != nil {
		return false
	}
	switch c.ID.(type) {
	case string, float64:
		return c.JSONRPC == "2.0" && c.Method == "tools/call" && c.Params.Meta[mcp.MetaKeyProtocolVersion] == nil
	}
	return false
}

// shortcut returns the SDK's reply to a message, or nil if the SDK must see it.
func (t *toolset) shortcut(ctx context.Context, message []byte) []byte {
	var call plainCall
	if !call.parse(message) {
		return nil
	}
	defer func() { _ = recover() }() // the call then goes the long way, where its panic is reported
	result, err := t.run(noWait(ctx), &mcp.CallToolRequest{
		Params: &mcp.CallToolParamsRaw{Name: call.Params.Name, Arguments: call.Params.Arguments},
	})
	if err != nil {
		return nil
	}
	reply := plainReply{JSONRPC: call.JSONRPC, ID: call.ID}
	reply.Result.Content[0] = plainContent{"text", result.Content[0].(*mcp.TextContent).Text}
	reply.Result.IsError = result.IsError
	encoded, _ := json.Marshal(reply) // it holds only what was JSON or text
	return encoded
}

// shortcutHTTP answers a request and returns true, or leaves it as it was.
func (t *toolset) shortcutHTTP(w http.ResponseWriter, r *http.Request) bool {
	version := r.Header.Get("Mcp-Protocol-Version")
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if r.Method != http.MethodPost || mediaType != "application/json" || version != "" && !slices.Contains(handshakeVersions, version) {
		return false
	}
	var reply []byte
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes))
	if err == nil && len(body) < maxRequestBytes {
		reply = t.shortcut(r.Context(), body)
	}
	if reply == nil {
		r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), r.Body))
		return false
	}
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(reply)))
	_, _ = w.Write(reply)
	return true
}
