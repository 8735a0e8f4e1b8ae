package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"docgen/internal/reply"
	"docgen/internal/terminal"
)

func newInfoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "info [SOURCE...]",
		Short: "Describe an index and verify all of it",
		Long: `Info checks every byte of an index, then says what it holds. It exits with 1 if the index is damaged.
SOURCE is an index, its folder, a markdown folder or a URL (default: ` + defaultSource + `).`,
		Example: `  docgen info
  docgen info https://example.com/docs/`,
		RunE: func(cmd *cobra.Command, sources []string) error {
			return withLibrary(cmd, sources, func(library *reply.Library) error {
				for i, set := range library.Sets() {
					if i > 0 {
						fmt.Fprintln(cmd.OutOrStdout())
					}
					if err := describe(cmd.OutOrStdout(), set); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
}

func describe(w io.Writer, set reply.Set) error {
	x := set.Index
	if err := x.Verify(); err != nil {
		return err
	}
	alone, err := reply.NewLibrary(set)
	if err != nil {
		return err
	}
	info, stats := x.Info(), x.Stats()
	format := fmt.Sprintf("store %d, search %d", stats.StoreVersion, stats.SearchVersion)
	if stats.Derived {
		format += " (from another docgen, so the search part is derived anew at each start)"
	}

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range [][2]string{
		{"Name", info.Name},
		{"Version", set.Version},
		{"Summary", info.Summary},
		{"Base URL", info.BaseURL},
		{"Dialect", info.Dialect},
		{"Categories", shortList(alone.Choices().Categories)},
		{"Content", fmt.Sprintf("%s, %s, %s of markdown", counted(stats.Pages, "page"), counted(stats.Passages, "passage"), byteSize(stats.Text))},
		{"Vocabulary", counted(stats.Terms, "term") + ", " + counted(stats.Trigrams, "trigram")},
		{"Size", fmt.Sprintf("%s (store %s, search %s)", byteSize(x.Size()), byteSize(stats.Store), byteSize(stats.Search))},
		{"Format", format},
		{"Integrity", "ok, every byte verified"},
	} {
		if row[1] != "" {
			fmt.Fprintf(table, "%s\t%s\n", row[0], terminal.Line(row[1]))
		}
	}
	return table.Flush()
}

func shortList(names []string) string {
	const shown = 12
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
