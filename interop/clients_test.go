//go:build interop

package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// inspect runs the Inspector's command line against a target: a URL, or a command followed by "--".
func inspect(t *testing.T, target []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node_modules/.bin/mcp-inspector", slices.Concat([]string{"--cli"}, target, args)...)
	cmd.Env = append(os.Environ(), "MCP_INSPECTOR_SECRET_STORE=memory", "HOME="+t.TempDir())
	return output(t, cmd)
}

func inspectCall(t *testing.T, target []string, tool, argument string) string {
	t.Helper()
	return inspect(t, target, "--method", "tools/call", "--tool-name", tool, "--tool-arg", argument)
}

func TestInspector(t *testing.T) {
	dist := buildKiln(t)
	server := startDocgen(t, dist)
	for name, target := range map[string][]string{
		"stdio":      {docgen, "serve", dist, "--"},
		"mcp":        {server.url + "/mcp"},
		"mcp modern": {server.url + "/mcp", "--protocol-era", "modern"},
		"sse":        {server.url + "/sse"},
	} {
		t.Run(name, func(t *testing.T) {
			wantText(t, inspect(t, target, "--method", "tools/list", "--strict"), `"search"`)
			wantText(t, inspectCall(t, target, "search", "query=thermocuple"), "guides/firing")
			wantText(t, inspectCall(t, target, "get", "id=guides/firing"), "Keep the lid shut")
		})
	}
}

func TestTypeScriptClient(t *testing.T) {
	t.Setenv("DOCGEN_TOKEN", "kiln-key")
	dist := buildKiln(t)
	server := startDocgen(t, dist)
	for _, c := range []struct {
		name, mode string
		target     []string
		protocol   string
	}{
		{"stdio", "legacy", []string{docgen, "serve", dist}, "2025-11-25"},
		{"stdio", "auto", []string{docgen, "serve", dist}, "2026-07-28"},
		{"mcp", "legacy", []string{server.url + "/mcp"}, "2025-11-25"},
		{"mcp", "auto", []string{server.url + "/mcp"}, "2026-07-28"},
		{"sse", "legacy", []string{server.url + "/sse"}, "2025-11-25"},
		{"sse", "auto", []string{server.url + "/sse"}, "2025-11-25"},
	} {
		t.Run(c.name+" "+c.mode, func(t *testing.T) {
			wantText(t, run(t, "node", append([]string{"client.ts", c.mode}, c.target...)...), c.protocol)
		})
	}
}

// TestConformance runs the official scenarios that need no tools made for them.
func TestConformance(t *testing.T) {
	server := startDocgen(t, buildKiln(t))
	for _, suite := range []struct {
		module    string
		flags     []string
		scenarios []string
	}{
		{"@modelcontextprotocol/conformance", nil, []string{"server-initialize", "ping", "tools-list", "dns-rebinding-protection"}},
		{"conformance-next", []string{"--spec-version", "2026-07-28"}, []string{"tools-list", "http-header-validation", "caching", "dns-rebinding-protection"}},
	} {
		script := filepath.Join("node_modules", suite.module, "dist", "index.js")
		for _, scenario := range suite.scenarios {
			t.Run(filepath.Base(suite.module)+" "+scenario, func(t *testing.T) {
				args := append([]string{script, "server", "--url", server.url + "/mcp", "--scenario", scenario}, suite.flags...)
				wantText(t, run(t, "node", args...), ", 0 failed")
			})
		}
	}
}

func TestBrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	must(t, err)
	for name, token := range map[string]string{"open": "", "with a token": "kiln-key"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("DOCGEN_TOKEN", token)
			run(t, "node", "browser.ts", chromium, startDocgen(t, buildKiln(t)).url)
		})
	}
}

func TestPlantUML(t *testing.T) {
	home, address := os.Getenv("PLANTUML_HOME"), freeAddress(t)
	host, port, _ := strings.Cut(address, ":")
	java := exec.Command(filepath.Join(home, "bin", "java"), "-Djava.awt.headless=true", "-DPLANTUML_SECURITY_PROFILE=SANDBOX",
		"-jar", filepath.Join(home, "lib", "plantuml.jar"), "-picoweb:"+port+":"+host)
	java.Env = append(os.Environ(), "GRAPHVIZ_DOT="+filepath.Join(home, "bin", "dot"))
	plantUML := start(t, java, address, "/svg/SoWkIImgAStDuN9KqBLJSB9IoCZaSaZDIm4A0G0")

	target := []string{docgen, "serve", buildKiln(t), "--plantuml-url", plantUML.url, "--"}
	wantText(t, inspectCall(t, target, "validate_plantuml", "code=@startuml\nA -> B: hi\n@enduml"), `"Ok"`)
	wantText(t, inspectCall(t, target, "validate_plantuml", "code=@startuml\n\nA -> B: hi\nA -> -> ?\n@enduml"), `"FAIL line 4: Syntax Error`)

	// "docgen check" and the client have tests of their own that need a real server.
	t.Setenv("DOCGEN_TEST_PLANTUML_URL", plantUML.url)
	run(t, "go", "test", "-count=1", "-run", "TestRealServer|TestScript/check-plantuml", "../internal/plantuml", "../cmd/docgen")
}
