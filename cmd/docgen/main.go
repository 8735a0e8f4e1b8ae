// Docgen makes documentation cheap for coding agents to read: it builds llms.txt and a search
// index from markdown, and serves the index over MCP. Run "docgen help" for the commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"docgen/internal/diag"
	"docgen/internal/terminal"
)

const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	stdout := &checkedWriter{w: terminal.NewWriter(os.Stdout)}
	stderr := terminal.NewWriter(os.Stderr)
	root := newRootCommand()
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := execute(ctx, root, args)
	if err == nil {
		err = stdout.err
	}

	var findings diag.List
	switch {
	case err == nil:
		return exitOK
	case errors.As(err, new(usageError)):
		fmt.Fprintf(stderr, "docgen: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	case errors.As(err, &findings):
		printFindings(stderr, findings, true)
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "docgen: interrupted")
	default:
		fmt.Fprintf(stderr, "docgen: %v\n", err)
	}
	return exitFailure
}

// checkedWriter remembers a failed write, so that results cut short never exit as a success.
type checkedWriter struct {
	w   io.Writer
	err error
}

func (c *checkedWriter) Write(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.w.Write(p)
	}
	return n, c.err
}
