package main

import (
	"github.com/spf13/cobra"

	"docgen/internal/reply"
)

func newGetCommand() *cobra.Command {
	var (
		sources   []string
		maxTokens int
	)
	cmd := &cobra.Command{
		Use:   "get [ID]",
		Short: "Print a page, a section or the table of contents",
		Long: `Get prints what an ID from "docgen search" names. It also takes a page's URL, its source path,
a link as it appears in a page, or a folder. With no ID it prints the table of contents.
A long page comes in parts, each of which ends with the ID of the next.`,
		Example: `  docgen get
  docgen get resources/storage_account
  docgen get 'resources/storage_account#import'`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("max-tokens") && (maxTokens < reply.MinTokens || maxTokens > reply.MaxTokens) {
				return usageErrorf("--max-tokens must be from %d to %d", reply.MinTokens, reply.MaxTokens)
			}
			return withLibrary(cmd, sources, func(library *reply.Library) error {
				text, err := library.Get(cmd.Flags().Arg(0), maxTokens)
				if err == nil {
					printText(cmd.OutOrStdout(), text)
				}
				return err
			})
		},
	}
	addIndexFlag(cmd, &sources)
	cmd.Flags().IntVar(&maxTokens, "max-tokens", 0, "the most `tokens` to print (default: what fits 8,000 bytes)")
	return cmd
}
