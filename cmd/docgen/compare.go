package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"docgen/internal/compare"
	"docgen/internal/reply"
)

type compareOptions struct {
	sources            []string
	queries, html, svg string
	asJSON             bool
	thresholds         compare.Thresholds
}

func newCompareCommand() *cobra.Command {
	var o compareOptions
	cmd := &cobra.Command{
		Use:   "compare",
		Short: "Measure what an answer costs with docgen and without it",
		Long: `Compare counts the tokens that an agent reads for one answer in four ways: the whole dump,
llms.txt and then a page, search and then a page, and search and then a passage, which is docgen's.
It also scores the search. No model runs: the readers are simulated.

A query file has one JSON object a line. "answer" and "kind" are optional:

  {"query": "retry limit", "pages": ["guide/retries.md"], "answer": "at most five", "kind": "keywords"}

Without --queries, they are derived from the docs' own words, which is an easier test.`,
		Example: `  docgen compare
  docgen compare --queries queries.jsonl --html report.html
  docgen compare --queries queries.jsonl --min-mrr 0.85    fail when retrieval gets worse`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := o.check(cmd); err != nil {
				return err
			}
			return runCompare(cmd, o)
		},
	}
	addIndexFlag(cmd, &o.sources)
	flags := cmd.Flags()
	flags.StringVar(&o.queries, "queries", "", "JSON Lines `FILE` of queries, or - for standard input")
	flags.BoolVar(&o.asJSON, "json", false, "print the report as JSON, with every query")
	flags.StringVar(&o.html, "html", "", "also write the report to `FILE` as one web page")
	flags.StringVar(&o.svg, "svg", "", "also write the chart to `FILE`")
	flags.Float64Var(&o.thresholds.MinMRR, "min-mrr", 0, "exit 1 if MRR@10 is below this `number` (0 to 1)")
	flags.Float64Var(&o.thresholds.MinHit5, "min-hit5", 0, "exit 1 if hit@5 is below this `share` (0 to 1)")
	flags.Float64Var(&o.thresholds.MinAnswered, "min-answered", 0, "exit 1 if docgen answers less than this `share` (0 to 1)")
	flags.IntVar(&o.thresholds.MaxMedianTokens, "max-median-tokens", 0, "exit 1 if docgen's median answer costs more than this `number`")
	return cmd
}

func (o compareOptions) check(cmd *cobra.Command) error {
	flags := cmd.Flags()
	for _, name := range []string{"min-mrr", "min-hit5", "min-answered"} {
		if share, _ := flags.GetFloat64(name); !(0 <= share && share <= 1) { // NaN fails too
			return usageErrorf("--%s must be from 0 to 1, such as 0.85", name)
		}
	}
	if flags.Changed("max-median-tokens") && o.thresholds.MaxMedianTokens < 1 {
		return usageErrorf("--max-median-tokens must be at least 1")
	}
	// An unset shell variable must not turn a test into an easier one.
	for _, name := range []string{"queries", "html", "svg"} {
		if file, _ := flags.GetString(name); flags.Changed(name) && file == "" {
			return usageErrorf("--%s needs a file name", name)
		}
	}
	if o.html != "" && filepath.Clean(o.html) == filepath.Clean(o.svg) {
		return usageErrorf("--html and --svg name the same file")
	}
	if err := checkReplaceable(o.html, ".html"); err != nil {
		return err
	}
	return checkReplaceable(o.svg, ".svg")
}

// checkReplaceable keeps a slip such as "--html queries.jsonl" from destroying a file of another kind.
func checkReplaceable(name, extension string) error {
	own := strings.ToLower(filepath.Ext(name))
	if own == extension || own+"l" == extension {
		return nil
	}
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return fmt.Errorf("%s exists and is not named like a report; remove it, or give a name that ends in %s", name, extension)
	}
	return nil
}

func runCompare(cmd *cobra.Command, o compareOptions) error {
	queries, err := readQueries(cmd, o.queries)
	if err != nil {
		return err
	}
	var report *compare.Report
	err = withLibrary(cmd, o.sources, func(library *reply.Library) (err error) {
		report, err = compare.Run(cmd.Context(), library, queries)
		return err
	})
	if err != nil {
		return err
	}
	printFindings(cmd.ErrOrStderr(), report.Warnings(), false)
	if err := printReport(cmd.OutOrStdout(), report, o.asJSON); err != nil {
		return err
	}
	if err := save(o.html, report.WriteHTML); err != nil {
		return err
	}
	if err := save(o.svg, report.WriteSVG); err != nil {
		return err
	}
	return report.Check(o.thresholds)
}

func printReport(w io.Writer, report *compare.Report, asJSON bool) error {
	if asJSON {
		return printJSON(w, report)
	}
	for line := range strings.Lines(report.String()) {
		fmt.Fprint(w, withoutCommands(line)) // the tables end up in CI logs, with the docs' name
	}
	return nil
}

func readQueries(cmd *cobra.Command, name string) ([]compare.Query, error) {
	switch name {
	case "":
		return nil, nil
	case "-":
		return compare.ReadQueries(cmd.InOrStdin(), "stdin")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return compare.ReadQueries(file, name)
}

// save writes a report's file, if one was asked for.
func save(name string, write func(io.Writer) error) error {
	if name == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, content.Bytes(), 0o666)
}
