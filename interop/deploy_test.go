//go:build interop && linux

package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestWorkflow(t *testing.T) {
	run(t, "actionlint", "../examples/pages.yml")
}

// TestEmptyRoot stands in for the image of the Dockerfile: the binary, /tmp and the docs, and no more.
func TestEmptyRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("chroot needs root")
	}
	root := t.TempDir()
	run(t, "install", "-d", "-m", "755", root)
	run(t, "install", "-d", "-m", "1777", filepath.Join(root, "tmp"))
	run(t, "install", docgen, root)
	run(t, "install", "-D", "-m", "644", filepath.Join(buildKiln(t), "llms.idx"), filepath.Join(root, "docs", "llms.idx"))
	contained := func(args ...string) *exec.Cmd {
		cmd := exec.Command("/docgen", args...)
		cmd.Dir, cmd.Env = "/", []string{"XDG_CACHE_HOME=/tmp"}
		cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: root, Credential: &syscall.Credential{Uid: 65532, Gid: 65532}}
		return cmd
	}

	stdio := contained("serve", "/docs")
	stdio.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":{"query":"thermocouple"}}}`)
	wantText(t, output(t, stdio), "guides/firing")

	address := freeAddress(t)
	server := start(t, contained("serve", "/docs", "--http", address), address, "/guides/firing.md")
	wantText(t, output(t, contained("search", "--index", server.url, "thermocouple")), "guides/firing")
	must(t, server.stop())
}

// TestOtherModule builds the example outside this module, where it can use only what is public.
func TestOtherModule(t *testing.T) {
	project, err := filepath.Abs("..")
	must(t, err)
	dir, dist := t.TempDir(), buildKiln(t)
	run(t, "cp", "../examples/dice/main.go", "../go.sum", dir)
	run(t, "go", "-C", dir, "mod", "init", "example.com/dice")
	run(t, "go", "-C", dir, "mod", "edit", "-require=docgen@v0.0.0", "-replace=docgen="+project)
	run(t, "go", "-C", dir, "build", "-mod=mod", "-o", "dice")

	target := []string{filepath.Join(dir, "dice"), dist, "--"}
	wantText(t, inspectCall(t, target, "dice-roll", "sides=1"), "[1]")
	wantText(t, inspectCall(t, target, "search", "query=thermocouple"), "guides/firing")
}
