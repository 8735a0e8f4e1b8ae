package serve

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestShortcutAnswersAsTheSDKDoes(t *testing.T) {
	tools := open(t, buildKiln(t)).newServer(t.Context(), &mcp.ToolCapabilities{})
	sdk := sdkHandler(tools.server)
	search := toolCall(1, "search", `{"query":"thermocouple"}`)
	with := func(old, changed string) string { return strings.Replace(search, old, changed, 1) }
	for _, c := range []struct {
		message, version string
		taken            bool
	}{
		{search, "", true},
		{search, "2024-11-05", true},
		{search, "2025-11-25", true},
		{toolCall(0, "get", `{"id":"guides/firing"}`), "", true},
		{toolCall(-7, "get", `{"id":"<none>"}`), "", true},
		{toolCall(1, "search", "null"), "", true},
		{with(`,"arguments":{"query":"thermocouple"}`, ""), "", true},
		{with(`"id":1`, `"id":"a\"é"`), "", true},
		{with(`"name"`, `"_meta":{"progressToken":3},"name"`), "", true},
		{search, "2026-07-28", false},
		{search, "2020-01-01", false},
		{toolCall(1, "find", "{}"), "", false},
		{with(`"name"`, `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"},"name"`), "", false},
		{with(`"id":1,`, ""), "", false},
		{with(`"id":1`, `"id":[1]`), "", false},
		{with("2.0", "1.0"), "", false},
		{with("tools/call", "prompts/get"), "", false},
		{"[" + search + "]", "", false},
	} {
		request := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(c.message))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}, "Mcp-Protocol-Version": {c.version}}
		plain := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(c.message))
		plain.Header = request.Header
		got, want := httptest.NewRecorder(), httptest.NewRecorder()
		sdk.ServeHTTP(want, plain)
		taken := tools.shortcutHTTP(got, request)
		if !taken {
			sdk.ServeHTTP(got, request)
		}
		if taken != c.taken || got.Code != want.Code || !reflect.DeepEqual(decoded(got), decoded(want)) {
			t.Errorf("%s in %q: taken: %t\n got %d %s\nwant %d %s", c.message, c.version, taken, got.Code, got.Body, want.Code, want.Body)
		}
	}
}

func decoded(response *httptest.ResponseRecorder) (value any) {
	if json.Unmarshal(response.Body.Bytes(), &value) != nil {
		return response.Body.String()
	}
	return value
}
