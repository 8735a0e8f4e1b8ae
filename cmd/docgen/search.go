package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"docgen/internal/reply"
)

func newSearchCommand() *cobra.Command {
	var (
		sources []string
		request reply.SearchRequest
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Search the docs, and print what an agent would see",
		Long: `Search prints the passages that match best, each with the ID to give to "docgen get".
A query may be names, words, a question or a "quoted phrase". Typos and fragments are repaired.`,
		Example: `  docgen search storage account
  docgen search --index https://example.com/docs/ --json how to retry
  docgen search -- --force`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Query = strings.Join(args, " ")
			if strings.TrimSpace(request.Query) == "" {
				return usageErrorf("say what to search for, as in: docgen search storage account")
			}
			if request.Limit < 1 || request.Limit > reply.MaxLimit {
				return usageErrorf("--limit must be from 1 to %d", reply.MaxLimit)
			}
			return withLibrary(cmd, sources, func(library *reply.Library) error {
				results, err := library.Search(request)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), results)
				}
				printText(cmd.OutOrStdout(), results.String())
				return nil
			})
		},
	}
	addIndexFlag(cmd, &sources)
	flags := cmd.Flags()
	flags.IntVar(&request.Limit, "limit", reply.DefaultLimit, fmt.Sprintf("`number` of hits, from 1 to %d", reply.MaxLimit))
	flags.StringVar(&request.Category, "category", "", "search only this `category`, such as resources")
	flags.StringVar(&request.Docs, "docs", "", "with several indexes, search only the docs of this `name`")
	flags.StringVar(&request.Version, "docs-version", "", "with several indexes, search this `version` instead of the latest")
	flags.BoolVar(&asJSON, "json", false, "print the hits as JSON")
	flags.BoolVar(&request.Explain, "explain", false, "show why each hit scored as it did")
	return cmd
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
