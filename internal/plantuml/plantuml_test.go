package plantuml

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Both the mock and a real server must give these results, which keeps the mock honest.
var verdicts = []struct {
	name, source string
	line         int // 0 for a valid diagram
	text         string
}{
	{"valid", "@startuml\nA -> B: hé\n@enduml\n", 0, ""},
	{"valid without markers", "A -> B\n", 0, ""},
	{"valid JSON", "@startjson\n{\"a\": 1}\n@endjson", 0, ""},
	{"broken", "@startuml\nA -> B\nnot a statement\n@enduml", 3, "Syntax Error"},
	{"text before the start", "title\n\n@startuml\nA -> B\nnot a statement\n@enduml", 5, "Syntax Error"},
	{"blank lines after the start", "@startuml\n\n \nA -> B\n\n' note\nnot a statement\n@enduml", 7, "Syntax Error"},
	{"broken without markers", "\nA -> B\nnot a statement\n", 3, "Syntax Error"},
	{"BOM and CRLF", "\ufeff@startuml\r\n\r\nA -> B\r\nnot a statement\r\n@enduml\r\n", 4, "Syntax Error"},
	{"second diagram", "@startuml\nA -> B\n@enduml\n@startuml\n\nnot a statement\n@enduml", 6, "Syntax Error"},
	{"empty", "\n@startuml\n\n@enduml", 2, "empty"},
	{"nothing", "", 1, "empty"},
	{"not closed", "@startmindmap name\n* a\n", 1, "not closed with @endmindmap"},
	{"first not closed", "@startuml\nA -> B\n@startuml\nA -> B\n@enduml", 1, "not closed"},
	{"broken JSON", "\n@startjson\n{\"a\":\n@endjson", 2, "not valid JSON"},
	{"unknown kind", "@startpot\nA\n@endpot", 1, "kind of diagram"},
	{"too long", strings.Repeat("A -> B\n", maxSource), 1, "longer than 256 KiB"},
}

func TestMockServer(t *testing.T) { checkServer(t, serve(t, mock)) }

// `make interop` starts a PlantUML server on loopback for this test.
func TestRealServer(t *testing.T) {
	serverURL := os.Getenv("DOCGEN_TEST_PLANTUML_URL")
	if serverURL == "" {
		t.Skip("DOCGEN_TEST_PLANTUML_URL is not set")
	}
	checkServer(t, serverURL)
}

func checkServer(t *testing.T, serverURL string) {
	t.Helper()
	for _, want := range verdicts {
		got, err := connect(t, serverURL).Validate(t.Context(), want.source)
		if got == nil {
			got = &Problem{}
		}
		if err != nil || got.Line != want.line || !strings.Contains(got.Text, want.text) {
			t.Errorf("%s: got %+v, %v; want line %d, %q", want.name, got, err, want.line, want.text)
		}
	}
	if _, err := connect(t, serverURL+"/check").Validate(t.Context(), "not a statement"); err == nil {
		t.Error("a wrong path, which redirects to a sample diagram, gave a verdict")
	}
}

func TestOtherServersGiveNoVerdict(t *testing.T) {
	stopped := httptest.NewServer(http.NotFoundHandler())
	stopped.Close()
	for name, serverURL := range map[string]string{
		"web page":  serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") }),
		"not found": serve(t, http.NotFound),
		"stopped":   stopped.URL,
	} {
		withSecrets := strings.Replace(serverURL, "//", "//hunter2:hunter2@", 1) + "?token=hunter2"
		_, err := connect(t, withSecrets).Validate(t.Context(), "A -> B")
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want an error without the credentials", name, err)
		}
	}
}

func TestNewWantsAWebURL(t *testing.T) {
	for _, serverURL := range []string{"", "localhost:8080", "ftp://localhost", "http://"} {
		if _, err := New(serverURL); err == nil {
			t.Errorf("%q was accepted", serverURL)
		}
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func connect(t *testing.T, serverURL string) *Client {
	t.Helper()
	client, err := New(serverURL)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// mock has the habits of a real server that a client can trip over.
func mock(w http.ResponseWriter, r *http.Request) {
	if path.Dir(r.URL.Path) != "/svg" {
		http.Redirect(w, r, "/svg/"+encode("@startuml\nA -> B\n@enduml"), http.StatusFound)
		return
	}
	packed, _ := base64.NewEncoding(alphabet).WithPadding(base64.NoPadding).DecodeString(path.Base(r.URL.Path))
	source, _ := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
	lines := strings.Split(string(source), "\n")
	for len(lines) > 1 && strings.TrimSpace(lines[1]) == "" {
		lines = slices.Delete(lines, 1, 2)
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	switch broken := slices.Index(lines, "not a statement"); {
	case broken >= 0:
		w.Header().Set("X-PlantUML-Diagram-Error", "Syntax Error?")
		w.Header().Set("X-PlantUML-Diagram-Error-Line", strconv.Itoa(broken+1))
		w.WriteHeader(http.StatusBadRequest)
	case lines[0] == "@startpot":
		w.Header().Set("X-PlantUML-Diagram-Description", "(Unsupported)")
		w.WriteHeader(http.StatusBadRequest)
	case slices.Contains(lines, `{"a":`):
		_, _ = io.WriteString(w, strings.ReplaceAll("Your data does not sound like JSON data", " ", "&#160;"))
	}
}
