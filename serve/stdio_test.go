package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func initialize(version string) string {
	return `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"` + version +
		`","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
}

func toolCall(id int, name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, name, arguments)
}

// pipe sends the lines and ends the input at once, as "printf ... | docgen serve" does.
func pipe(t testing.TB, docs *Docs, lines ...string) []string {
	t.Helper()
	var out strings.Builder
	must(t, docs.ServeStdio(t.Context(), strings.NewReader(strings.Join(lines, "\n")), &out))
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
}

func TestStdioAnswersBadLinesAndGoesOn(t *testing.T) {
	docs := open(t, buildKiln(t))
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	for name, c := range map[string]struct{ line, want string }{
		"not JSON":         {`hello`, `{"code":-32700,`},
		"cut off":          {ping[:20], `"id":null`},
		"two on a line":    {ping + ping, `{"code":-32700,`},
		"not a message":    {`42`, `{"code":-32600,`},
		"no version":       {`{"id":7,"method":"ping"}`, `"id":7`},
		"no method":        {`{"jsonrpc":"2.0","id":"x"}`, `"id":"x"`},
		"object as id":     {`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"id":null`},
		"nested deeply":    {toolCall(1, "get", strings.Repeat("[", 50_000)+strings.Repeat("]", 50_000)), `{"code":-32700,`},
		"too long":         {toolCall(1, "search", `{"query":"`+strings.Repeat("a", 3*maxRequestBytes)+`"}`), "at most 1048576 bytes"},
		"batch":            {"[" + ping + "]", `{"code":-32600,`},
		"space around":     {" " + ping + " \r", `"id":1,"result":{}`},
		"byte order mark":  {"\uFEFF" + ping, `"id":1,"result":{}`},
		"null arguments":   {toolCall(1, "search", "null"), "query is missing"},
		"null params":      {`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":null}`, `{"code":-32600,`},
		"unknown tool":     {toolCall(1, "find", "{}"), `{"code":-32602,`},
		"unknown method":   {`{"jsonrpc":"2.0","id":1,"method":"pots/list"}`, `{"code":-32601,`},
		"blank, then ping": {"\n" + ping, `"id":1,"result":{}`},
	} {
		t.Run(name, func(t *testing.T) {
			replies := pipe(t, docs, initialize("2025-11-25"), c.line, toolCall(2, "search", `{"query":"thermocouple"}`))
			if len(replies) != 3 {
				t.Errorf("%d replies, want 3", len(replies))
			}
			wantText(t, strings.Join(replies, "\n"), c.want)
			wantText(t, strings.Join(replies, "\n"), "guides/firing")
		})
	}
}

func TestStdioAnswersEveryCallBeforeItEnds(t *testing.T) {
	lines := []string{initialize("2025-11-25")}
	for i := range 10 * maxCallsInFlight {
		lines = append(lines, toolCall(i/2, "get", `{"id":"guides/firing"}`)) // each ID twice
	}
	replies := pipe(t, open(t, buildKiln(t)), lines...)
	if got := strings.Count(strings.Join(replies, ""), "Keep the lid shut"); got != len(lines)-1 {
		t.Errorf("%d answers to %d calls", got, len(lines)-1)
	}
}

func TestStdioEndsWithAListenCallOpen(t *testing.T) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	replies := pipe(t, open(t, buildKiln(t)),
		`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},`+meta+`}}`,
		`{"jsonrpc":"2.0","id":2,"method":"server/discover","params":{`+meta+`}}`)
	wantText(t, strings.Join(replies, "\n"), "Docs of Kiln")
}

func TestStdioBatchOfAnOlderProtocol(t *testing.T) {
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	search := toolCall(1, "search", `{"query":"thermocouple"}`)
	replies := pipe(t, open(t, buildKiln(t)), initialize("2025-03-26"),
		"["+notification+"]", "["+strings.Join([]string{search, notification, "7", search, toolCall(2, "get", "{}")}, ",")+"]")
	var batch []struct{ Result, Error json.RawMessage }
	must(t, json.Unmarshal([]byte(replies[len(replies)-1]), &batch))
	if len(replies) != 2 || len(batch) != 4 || batch[0].Error == nil || batch[1].Error == nil || batch[2].Result == nil || batch[3].Result == nil {
		t.Errorf("want the handshake, then two refusals and two results in one array:\n%s", strings.Join(replies, "\n"))
	}
}

func TestStdioEndsWhenNobodyReads(t *testing.T) {
	reader, out := io.Pipe()
	must(t, reader.Close())
	in := strings.NewReader(initialize("2025-11-25") + strings.Repeat("\n"+toolCall(1, "get", "{}"), 100))
	ctx, cancel := context.WithTimeout(t.Context(), lastReplyWait/2)
	defer cancel()
	_ = open(t, buildKiln(t)).ServeStdio(ctx, in, out)
	must(t, ctx.Err())
}

func TestPanicInAToolOfOnesOwn(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "own"}, &mcp.ServerOptions{Instructions: "Mind the heat."})
	open(t, buildKiln(t)).AddTools(server)
	mcp.AddTool(server, &mcp.Tool{Name: "crack"}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
		panic("too hot")
	})
	in := strings.Join([]string{initialize("2025-11-25"), toolCall(1, "crack", "{}"), toolCall(2, "get", `{"id":"guides/firing"}`)}, "\n")
	var out strings.Builder
	must(t, server.Run(t.Context(), StdioTransport{In: strings.NewReader(in), Out: &out}))
	for _, want := range []string{`Mind the heat.\nDocs of Kiln.`, `"id":1,"error":{"code":-32603`, "Keep the lid shut"} {
		wantText(t, out.String(), want)
	}
}

func FuzzStdio(f *testing.F) {
	f.Add(toolCall(1, "search", `{"query":"lid","limit":"2"}`))
	f.Add("[" + toolCall(1, "get", "null") + `,{"jsonrpc":"2.0","id":1,"result":{}},[]]`)
	f.Add(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	docs := open(f, buildKiln(f))
	f.Fuzz(func(t *testing.T, line string) {
		replies := pipe(t, docs, initialize("2025-03-26"), line, `{"jsonrpc":"2.0","id":"last","method":"ping"}`)
		for _, reply := range replies {
			if !json.Valid([]byte(reply)) {
				t.Errorf("not JSON: %s", reply)
			}
		}
		wantText(t, strings.Join(replies, "\n"), `"id":"last"`)
	})
}
