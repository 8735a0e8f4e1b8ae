package main

import (
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"docgen/build"
	"docgen/internal/catalog"
	"docgen/internal/reply"
)

// defaultSource is where the commands look for an index: where build writes one.
const defaultSource = build.DefaultOut

func addIndexFlag(cmd *cobra.Command, sources *[]string) {
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVar(sources, "index", nil,
		"`SOURCE` to read: an index, its folder, a markdown folder or a URL; may be repeated (default \""+defaultSource+"\")")
}

// withLibrary opens the sources for one use.
func withLibrary(cmd *cobra.Command, sources []string, use func(*reply.Library) error) error {
	collectLater()
	docs, err := catalog.Open(cmd.Context(), sources, catalog.Options{Log: warningsTo(cmd.ErrOrStderr())})
	if err != nil {
		return err
	}
	defer docs.Close()
	return docs.Use(cmd.Context(), use)
}

// warningsTo logs for a person at a terminal: warnings only, without times.
func warningsTo(w io.Writer) *slog.Logger {
	return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{
		Level: slog.LevelWarn,
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if a.Key == slog.TimeKey {
				return slog.Attr{}
			}
			return a
		},
	}))
}

// printText prints a tool's reply, which need not end its last line.
func printText(w io.Writer, text string) {
	fmt.Fprintln(w, strings.TrimSuffix(text, "\n"))
}
