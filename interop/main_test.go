//go:build interop

// Package interop tests the built docgen against other people's programs. The script "run" installs them.
package interop

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const kilnDocs = "testdata/kiln"

// docgen is the path of the binary under test.
var docgen string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "docgen-interop")
	if err != nil {
		log.Fatal(err)
	}
	docgen = filepath.Join(dir, "docgen")
	build := exec.Command("go", "build", "-o", docgen, "../cmd/docgen")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

// run returns the standard output of a program that must succeed.
func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	return output(t, exec.CommandContext(t.Context(), name, args...))
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// buildKiln returns the output folder of a build of the sample docs.
func buildKiln(t *testing.T, flags ...string) string {
	t.Helper()
	out := t.TempDir()
	run(t, docgen, append([]string{"build", kilnDocs, "--out", out}, flags...)...)
	return out
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// daemon is a server that runs until stop is called or the test ends.
type daemon struct {
	url  string
	stop func() error
}

// start runs cmd, and waits until it answers path at address with 200.
func start(t *testing.T, cmd *exec.Cmd, address, path string) daemon {
	t.Helper()
	var logs strings.Builder
	cmd.Stderr = &logs
	must(t, cmd.Start())
	d := daemon{url: "http://" + address, stop: sync.OnceValue(func() error {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		return cmd.Wait()
	})}
	t.Cleanup(func() {
		if _ = d.stop(); t.Failed() {
			t.Logf("%s\n%s", cmd, logs.String()[max(0, logs.Len()-2000):])
		}
	})
	eventually(t, cmd.String()+" answers", func() bool {
		response, err := http.Get(d.url + path)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return d
}

func startDocgen(t *testing.T, args ...string) daemon {
	t.Helper()
	address := freeAddress(t)
	return start(t, exec.Command(docgen, append([]string{"serve", "--http", address}, args...)...), address, "/healthz")
}

// startNginx serves one virtual host with these directives, after those for the http block.
func startNginx(t *testing.T, httpBlock, serverBlock string) daemon {
	t.Helper()
	dir, address := t.TempDir(), freeAddress(t)
	config := fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  %s
  server { listen %s; location = /ready { return 200; } %s }
}`, httpBlock, address, serverBlock)
	must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o644))
	return start(t, exec.Command("nginx", "-p", dir, "-c", "nginx.conf", "-e", "stderr"), address, "/ready")
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("no %q in:\n%s", want, got)
	}
}
