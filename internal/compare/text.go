package compare

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"docgen/internal/terminal"
)

// Widths in columns.
const (
	textWidth = 80
	barWidth  = 36
	kindWidth = 20
)

// String is the report for a terminal.
func (r *Report) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n\n", terminal.Line(r.Docs), r.scope())

	axis := r.axis()
	fmt.Fprintln(&b, "Tokens per answer (median, log scale)")
	for i, s := range r.Strategies {
		bar := strings.Repeat("░", max(1, int(math.Round(axis.share(s.Median)*barWidth))))
		if i == searchThenPassage {
			bar = strings.ReplaceAll(bar, "░", "█")
		}
		fmt.Fprintf(&b, "  %-20s  %-*s %10s %8s\n", s.Name, barWidth, bar, commas(s.Median), r.ratio(i))
	}

	const costs = "  %-20s %10s %10s %10s %5s %8s %9s\n"
	fmt.Fprintf(&b, "\n"+costs, "", "median", "p90", "mean", "calls", "answered", "fits 200k")
	for _, s := range r.Strategies {
		fmt.Fprintf(&b, costs, s.Name, commas(s.Median), commas(s.P90), commas(s.Mean),
			fmt.Sprintf("%.1f", s.Calls), percent(s.Answered), yesOrNo(s.Fits))
	}

	fmt.Fprintf(&b, "\n%-22s %7s %6s %6s %7s %8s %8s %8s\n", "Search", "queries", "hit@1", "hit@5", "MRR@10", "answered", "p50 ms", "p90 ms")
	for _, k := range r.rankings() {
		fmt.Fprintf(&b, "  %-*s %7s %6.3f %6.3f %7.3f %8s %8.2f %8.2f\n", kindWidth, clip(terminal.Line(k.Kind), kindWidth),
			commas(k.Queries), k.Hit1, k.Hit5, k.MRR, percent(k.Answered), k.LatencyP50, k.LatencyP90)
	}

	fmt.Fprintln(&b, "\n"+simulated)
	for _, s := range r.Strategies {
		writeItem(&b, s.Name+": "+s.Method)
	}
	for _, note := range r.Notes {
		writeItem(&b, note)
	}
	return b.String()
}

const simulated = "No model ran: the readers are simulated, on the real files and replies."

// writeItem writes a list item, wrapped to the width of the tables.
func writeItem(b *strings.Builder, text string) {
	line := "-"
	for word := range strings.FieldsSeq(text) {
		if utf8.RuneCountInString(line+" "+word) > textWidth {
			b.WriteString(line + "\n")
			line = " "
		}
		line += " " + word
	}
	b.WriteString(line + "\n")
}

// scope says how much was compared.
func (r *Report) scope() string {
	queries := english.Plural(len(r.Queries), "query", "queries")
	if r.Derived {
		queries += " derived from the docs (an easier test)"
	}
	return english.Plural(r.Pages, "page", "pages") + ", " + queries
}

// rankings lists the figures for all queries, then those for each kind.
func (r *Report) rankings() []Ranking {
	all := r.Search
	all.Kind = "all"
	return append([]Ranking{all}, r.Kinds...)
}

// ratio is a strategy's median as a multiple of docgen's.
func (r *Report) ratio(strategy int) string {
	times := float64(r.Strategies[strategy].Median) / float64(r.Ours().Median)
	switch {
	case strategy == searchThenPassage:
		return "docgen"
	case times < 1:
		return fmt.Sprintf("%.2f×", times)
	case times < 10:
		return fmt.Sprintf("%.1f×", times)
	}
	return commas(int(math.Round(times))) + "×"
}

func percent(share float64) string {
	return strings.TrimSuffix(fmt.Sprintf("%.1f", share*100), ".0") + "%"
}

func yesOrNo(share float64) string {
	switch share {
	case 1:
		return "yes"
	case 0:
		return "no"
	}
	return percent(share)
}

func commas(n int) string { return humanize.Comma(int64(n)) }
