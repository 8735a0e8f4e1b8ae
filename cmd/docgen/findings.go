package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"docgen/internal/diag"
	"docgen/internal/terminal"
)

// printFindings writes one line for each finding and, under GitHub Actions, an annotation.
// failing says that the command fails because of them, warnings included.
func printFindings(w io.Writer, findings diag.List, failing bool) {
	inActions := os.Getenv("GITHUB_ACTIONS") == "true"
	for _, f := range findings {
		line := terminal.Line(f.String())
		if !inActions {
			fmt.Fprintln(w, line)
			continue
		}
		fmt.Fprintln(w, withoutCommands(line))
		fmt.Fprintln(w, annotation(f, failing))
	}
}

// withoutCommands keeps the runner from obeying a file name or a link that looks like a workflow
// command: "::name::" at the start of a line, or the older "##[name]" anywhere in it.
func withoutCommands(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = "./" + line
	}
	return strings.ReplaceAll(line, "##[", `##\[`)
}

func annotation(f diag.Finding, failing bool) string {
	data := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	property := append([]string{":", "%3A", ",", "%2C"}, data...)
	command := "::warning "
	if failing {
		command = "::error "
	}
	if f.File != "" {
		command += "file=" + strings.NewReplacer(property...).Replace(workspacePath(f.File)) + ","
	}
	if f.Line > 0 {
		command += "line=" + strconv.Itoa(f.Line) + ","
	}
	return command + "title=docgen::" + strings.NewReplacer(data...).Replace(f.Message())
}

// workspacePath names a file from the top of the checkout, where GitHub looks for it, whichever
// folder the step runs in.
func workspacePath(file string) string {
	if absolute, err := filepath.Abs(file); err == nil {
		if rel, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(rel) {
			file = rel
		}
	}
	return filepath.ToSlash(file)
}
