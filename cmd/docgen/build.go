package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"docgen/build"
	"docgen/generate"
	"docgen/internal/diag"
	"docgen/internal/index"
	"docgen/internal/terminal"
)

// shownWarnings is how many warnings a build prints before it points to "docgen check".
const shownWarnings = 5

func newBuildCommand() *cobra.Command {
	var o build.Options
	cmd := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Turn a folder of markdown into llms.txt, page files and an index",
		Long: `Build reads the documentation in DIR (default: the current folder) and writes:

  llms.txt        a list of the pages, nested when it is long
  llms-full.txt   all pages in one file
  PAGE.md         each page as clean markdown, at its public address
  llms.idx        the index that search, get and serve read

The site's generator is recognised from its config file, and flags override docgen.yaml.
The output folder may hold other files: docgen replaces and removes only its own.`,
		Example: `  docgen build docs
  docgen build docs --out public --base-url https://example.com/docs/`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.Out == "" {
				return usageErrorf("--out needs a folder")
			}
			if len(args) == 1 {
				o.Dir = args[0]
			}
			return runBuild(cmd, o)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&o.Out, "out", "o", build.DefaultOut, "`folder` to write to")
	flags.StringVar(&o.BaseURL, "base-url", "", "`URL` where the output will be published; makes links absolute")
	flags.StringVar(&o.Name, "name", "", "`name` of the documentation")
	flags.StringVar(&o.Version, "docs-version", "", "`version` of the documentation")
	flags.BoolVar(&o.Flat, "flat", false, "make llms.txt the whole text instead of a list of links")
	flags.BoolVar(&o.Strict, "strict", false, "fail on any warning, such as a broken link")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func completeFolders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func runBuild(cmd *cobra.Command, o build.Options) error {
	start, stderr := time.Now(), cmd.ErrOrStderr()
	bar := terminal.NewProgress("pages")
	o.Progress = bar.Show
	o.Waiting = func() { fmt.Fprintf(stderr, "Waiting for another build of %s to finish\n", o.Out) }
	defer collectForBuild()()
	report, err := build.Run(cmd.Context(), o)
	bar.Clear()

	if findings, ok := errors.AsType[diag.List](err); ok {
		printFindings(stderr, findings, true)
		if findings.HasErrors() {
			return fmt.Errorf("nothing was written, because of %s", counted(len(findings), "problem"))
		}
		return fmt.Errorf("nothing was written, because of --strict and %s", counted(len(findings), "warning"))
	}
	if err != nil {
		return err
	}
	printFindings(stderr, report.Warnings[:min(shownWarnings, len(report.Warnings))], false)
	if more := len(report.Warnings) - shownWarnings; more > 0 {
		fmt.Fprintf(stderr, "... and %s; to see all, run: docgen check %s\n", counted(more, "more warning"), cmp.Or(o.Dir, "."))
	}
	return printSummary(cmd.OutOrStdout(), o, report, time.Since(start))
}

func printSummary(w io.Writer, o build.Options, r *build.Report, took time.Duration) error {
	fmt.Fprintf(w, "Built %s of %s (%s) in %.2f s\n", counted(r.Pages, "page"), r.Info.Name, r.Info.Dialect, took.Seconds())
	if len(r.LeftOut) > 0 {
		var reasons []string
		for _, reason := range slices.Sorted(maps.Keys(r.LeftOut)) {
			reasons = append(reasons, fmt.Sprintf("%s (%s)", reason, counted(r.LeftOut[reason], "page")))
		}
		fmt.Fprintln(w, "Left out:", strings.Join(reasons, ", "))
	}

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, size int64, what string) {
		fmt.Fprintf(table, "  %s\t%7s\t%s\n", terminal.Line(filepath.Join(o.Out, name)), byteSize(size), what)
	}
	if o.Flat {
		row(generate.ListName, r.Sizes.List, "all pages in one file")
	} else {
		row(generate.ListName, r.Sizes.List, "list of pages")
	}
	if r.NestedLists > 0 {
		row(generate.NestedFolder+"/*.txt", r.Sizes.NestedLists, counted(r.NestedLists, "nested list"))
	}
	row(generate.DumpName, r.Sizes.Dump, "all pages in one file")
	row(generate.PageName("**/*"), r.Sizes.Pages, counted(r.Pages, "page file"))
	row(index.FileName, r.Sizes.Index, "search index")
	if r.Unchanged+r.Removed > 0 {
		fmt.Fprintf(table, "%s written, %s unchanged, %s removed\n",
			counted(r.Written, "file"), humanize.Comma(int64(r.Unchanged)), humanize.Comma(int64(r.Removed)))
	}
	return table.Flush()
}

// counted is a number with its noun: "1 page", "1,610 pages".
func counted(n int, noun string) string { return english.Plural(n, noun, "") }

func byteSize(n int64) string {
	return humanize.Bytes(uint64(n))
}
