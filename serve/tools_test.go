package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tiktoken-go/tokenizer/codec"

	"docgen/build"
)

// advertised returns the result of tools/list and the instructions, as they are on the wire.
func advertised(t *testing.T, docs *Docs) string {
	t.Helper()
	replies := pipe(t, docs, initialize("2025-11-25"), `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	var handshake struct{ Result struct{ Instructions string } }
	var listing struct{ Result json.RawMessage }
	must(t, json.Unmarshal([]byte(replies[0]), &handshake))
	must(t, json.Unmarshal([]byte(replies[1]), &listing))
	return string(listing.Result) + "\n" + handshake.Result.Instructions
}

func TestOneIndexCostsAtMost300Tokens(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string, length int) string {
		alphabet, word := []rune(letters), make([]rune, length)
		for i := range word {
			word[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(word)
	}
	tokenizer := codec.NewO200kBase()
	for _, letters := range []string{"abcdefghijklmnopqrstuvwxyz", "qxzjvk", "aZ9-_b.Q7", "窯釉轆轤鬱𠮷", "åäöжщ", "x🏺🧱", "a&'(+"} {
		for _, length := range []int{2, 9, 40} {
			pages := map[string]string{}
			for range 200 {
				pages["c"+word(letters, length)+"x/page.md"] = "# Page\n\nText.\n"
			}
			docs := open(t, buildSite(t, pages, build.Options{Name: word(letters+`"<\ `, 300), Version: word(letters, 40)}))
			text := advertised(t, docs)
			if want := docs.current.Load().offer.Advertised(); text != want {
				t.Fatalf("on the wire:\n%s\nbut counted as:\n%s", text, want)
			}
			wantText(t, text, `"category"`)
			if tokens, err := tokenizer.Count(text); err != nil || tokens > 300 {
				t.Errorf("%d tokens, %v:\n%s", tokens, err, text)
			}
		}
	}
}

func searchArguments(t *testing.T, session *mcp.ClientSession) string {
	t.Helper()
	listing, err := session.ListTools(t.Context(), nil)
	must(t, err)
	properties := listing.Tools[1].InputSchema.(map[string]any)["properties"].(map[string]any)
	return strings.Join(slices.Sorted(maps.Keys(properties)), " ")
}

func TestFiltersOnlyWhereThereIsAChoice(t *testing.T) {
	plain := buildSite(t, map[string]string{"a.md": "# A\n\nText.\n"}, build.Options{Name: "Plain"})
	for _, c := range []struct {
		sources            []string
		arguments, subject string
	}{
		{[]string{plain}, "limit query", "Plain"},
		{[]string{"glaze@2.1=" + plain}, "limit query", "glaze 2.1"},
		{[]string{buildKiln(t)}, "category limit query", "Kiln"},
		{[]string{"clay=" + plain, "glaze=" + plain}, "docs limit query", "clay, glaze"},
		{[]string{"clay@1=" + plain, "clay@2=" + plain}, "limit query version", "clay"},
	} {
		session := connect(t, overStdio(t, open(t, c.sources...)), nil)
		if got := searchArguments(t, session); got != c.arguments {
			t.Errorf("%v: search takes %s, want %s", c.sources, got, c.arguments)
		}
		wantText(t, session.InitializeResult().Instructions, "Docs of "+c.subject+". ")
	}
}

func TestToolErrorsSayWhatIsAllowed(t *testing.T) {
	session := connect(t, overStdio(t, open(t, buildKiln(t))), nil)
	for _, c := range []struct{ tool, arguments, want string }{
		{"search", `{"q":"lid"}`, "search takes query (required), limit (1-20), category"},
		{"search", `{"query":"lid","version":"1"}`, `unknown argument "version"`},
		{"search", `{"query":"lid","limit":21}`, "from 1 to 20"},
		{"search", `{"query":"lid","category":"recipes"}`, "guides, reference"},
		{"get", `{"id":"guides/firing","max_tokens":1}`, "max_tokens must be a whole number from"},
		{"get", `{"id":"guides/fireing"}`, "guides/firing"},
	} {
		got := call(t, session, c.tool, c.arguments)
		wantText(t, got, "error: ")
		wantText(t, got, c.want)
	}
}

// slowHost is a static host that answers nothing until release is called.
func slowHost(t *testing.T, dir string) (url string, release func()) {
	released := make(chan struct{})
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
			http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(host.Close)
	return host.URL, func() { close(released) }
}

func TestHandshakeDoesNotWaitForASlowSource(t *testing.T) {
	url, release := slowHost(t, buildKiln(t))
	changed := make(chan struct{}, 1)
	session := connect(t, overStdio(t, open(t, url)), &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	})
	if got := searchArguments(t, session); got != "limit query" {
		t.Errorf("while loading, search takes %s", got)
	}
	release()
	wantText(t, call(t, session, "search", `{"query":"thermocouple","category":"guides"}`), "guides/firing")
	<-changed
	if got := searchArguments(t, session); got != "category limit query" {
		t.Errorf("once loaded, search takes %s", got)
	}
}

func TestDefinitionsFollowTheDocs(t *testing.T) {
	dist := buildSite(t, map[string]string{"a.md": "# A\n\nText.\n"}, build.Options{})
	session := connect(t, overStdio(t, open(t, dist)), nil)
	must(t, os.Rename(filepath.Join(buildKiln(t), "llms.idx"), filepath.Join(dist, "llms.idx")))
	eventually(t, "search takes a category", func() bool { return searchArguments(t, session) == "category limit query" })
}

func TestPlantUMLTool(t *testing.T) {
	for _, c := range []struct {
		status int
		want   string
	}{
		{http.StatusOK, "Ok"},
		{http.StatusBadRequest, "FAIL line 2: Syntax Error?"},
		{http.StatusBadGateway, "error: PlantUML server"},
	} {
		plantUML := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "image/svg+xml")
			if c.status == http.StatusBadRequest {
				w.Header().Set("X-PlantUML-Diagram-Error", "Syntax Error?")
				w.Header().Set("X-PlantUML-Diagram-Error-Line", "2")
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, "<svg></svg>")
		}))
		defer plantUML.Close()
		docs, err := Open([]string{buildKiln(t)}, Options{PlantUMLURL: plantUML.URL})
		must(t, err)
		defer docs.Close()
		got := call(t, connect(t, overStdio(t, docs), nil), "validate_plantuml", `{"code":"@startuml\nA -> B\n@enduml"}`)
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("status %d gives %q, want %q", c.status, got, c.want)
		}
	}
}
