package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// releaseVersion is set by the linker when make builds the binary.
var releaseVersion string

func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

func newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "docgen",
		Short: "Make documentation cheap for coding agents to read",
		Long: `docgen makes documentation cheap for coding agents to read. It turns markdown into
llms.txt, clean page files and one search index, and serves that index over MCP.`,
		Example: `  docgen build docs              write llms.txt, the pages and the index to dist
  docgen search retry timeout    see what an agent would find
  docgen serve                   offer search and get to an MCP client`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("docgen {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		newBuildCommand(),
		newServeCommand(),
		newSearchCommand(),
		newGetCommand(),
		newCompareCommand(),
		newCheckCommand(),
		newInfoCommand(),
		newVersionCommand(),
	)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		// Cobra checks the arguments only of a command that can run.
		completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	return root
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print docgen's version",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintln(cmd.OutOrStdout(), "docgen", version())
		},
	}
}
