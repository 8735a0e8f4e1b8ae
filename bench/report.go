package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

type report struct {
	Corpus   string  `json:"corpus"`
	Pages    int     `json:"pages"`
	CorpusMB float64 `json:"corpus_mb"`
	Queries  int     `json:"queries"`
	Repeats  int     `json:"repeats"`
	Rounds   int     `json:"rounds"`
	Machine  string  `json:"machine"`

	Engines []figures `json:"engines,omitempty"`
	Runs    []runRow  `json:"runs,omitempty"`
	Calls   []callRow `json:"calls,omitempty"`
	Loads   []loadRow `json:"loads,omitempty"`
	Targets []target  `json:"targets"`
	Skipped []string  `json:"skipped,omitempty"`
}

// runRow is a command that ran to its end.
type runRow struct {
	Name       string  `json:"name"`
	Pages      int     `json:"pages"`
	PagesMB    float64 `json:"pages_mb"`
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_s"`
	PeakMB     float64 `json:"peak_mb"`
}

// callRow is a kind of tool call over stdio.
type callRow struct {
	Name     string  `json:"name"`
	P50      float64 `json:"p50_ms"`
	P99      float64 `json:"p99_ms"`
	CPU      float64 `json:"cpu_ms_per_call"`
	Spawn    float64 `json:"spawn_ms"`
	ServerMB float64 `json:"server_mb"`
}

// loadRow is the calls per second of some clients over HTTP.
type loadRow struct {
	Queries  string  `json:"queries"`
	Clients  int     `json:"clients"`
	Docgen   float64 `json:"docgen_per_s"`
	Empty    float64 `json:"empty_server_per_s"`
	ServerMB float64 `json:"server_mb"`
}

// target is a figure, mostly a ratio, beside what it should be.
type target struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Bound string  `json:"bound"`
	Met   bool    `json:"met"`
}

type bound struct {
	limit float64
	lower bool
}

func atMost(limit float64) bound  { return bound{limit, false} }
func atLeast(limit float64) bound { return bound{limit, true} }

func (b bound) worse(value, than float64) bool {
	if b.lower {
		return value < than
	}
	return value > than
}

func (b bound) judge(name string, value float64) target {
	words := "at most "
	if b.lower {
		words = "at least "
	}
	return target{name, value, words + strconv.FormatFloat(b.limit, 'g', 3, 64), !b.worse(value, b.limit)}
}

func newReport(b *bench, pages int, bytes int64) *report {
	return &report{
		Corpus: shortName(b.corpus), Pages: pages, CorpusMB: float64(bytes) / megabyte,
		Queries: len(b.queries), Repeats: b.repeats, Rounds: b.rounds,
		Machine: fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU()),
	}
}

// shortName is the end of a path, back to the first step that says whose docs they are.
func shortName(dir string) string {
	parent, name := filepath.Split(filepath.Clean(dir))
	if len(parent) > 1 && slices.Contains([]string{"docs", "doc", "documents", "content", "src", "website"}, name) {
		return shortName(parent) + "/" + name
	}
	return name
}

func (r *report) deliver(w io.Writer, jsonFile string, strict bool) error {
	if _, err := io.WriteString(w, r.markdown()); err != nil {
		return err
	}
	if jsonFile != "" {
		data, err := json.MarshalIndent(r, "", "  ")
		if err == nil {
			err = os.WriteFile(jsonFile, append(data, '\n'), 0o644)
		}
		if err != nil {
			return err
		}
	}
	if strict && (len(r.Skipped) > 0 || slices.ContainsFunc(r.Targets, func(t target) bool { return !t.Met })) {
		return errors.New("not every target was measured and met")
	}
	return nil
}

func (r *report) markdown() string {
	text := fmt.Sprintf("%s: %d pages, %s MB, %d queries; %d repeats, %d rounds; %s\n",
		r.Corpus, r.Pages, number(r.CorpusMB), r.Queries, r.Repeats, r.Rounds, r.Machine)
	text += table(r.Engines, "Engine | Build s | Build CPU s | Build peak MB | Index MB | Search p50 ms | Search p99 ms | Spawn ms | Server MB | Of it anonymous | MRR@10",
		func(f figures) []string {
			return row(f.Engine, f.BuildSeconds, f.BuildCPU, f.BuildPeakMB, f.IndexMB, f.SearchP50, f.SearchP99, f.Spawn, f.ServerMB, f.AnonymousMB, f.MRR)
		})
	text += table(r.Runs, "Command | Pages | Page MB | Wall s | CPU s | Peak MB", func(c runRow) []string {
		return slices.Insert(row(c.Name, c.PagesMB, c.Seconds, c.CPUSeconds, c.PeakMB), 1, strconv.Itoa(c.Pages))
	})
	text += table(r.Calls, "Calls over stdio | p50 ms | p99 ms | CPU ms a call | Spawn ms | Server MB", func(c callRow) []string {
		return row(c.Name, c.P50, c.P99, c.CPU, c.Spawn, c.ServerMB)
	})
	text += table(r.Loads, "On /mcp | Clients | docgen calls/s | Empty server calls/s | Server MB", func(l loadRow) []string {
		return slices.Insert(row(l.Queries, l.Docgen, l.Empty, l.ServerMB), 1, strconv.Itoa(l.Clients))
	})
	text += table(r.Targets, "Measure | Value | Target | Met", func(t target) []string {
		return []string{t.Name, digits(t.Value), t.Bound, map[bool]string{true: "yes", false: "**no**"}[t.Met]}
	})
	if len(r.Skipped) > 0 {
		text += "\nNot measured:\n\n- " + strings.Join(r.Skipped, "\n- ") + "\n"
	}
	return text
}

func table[T any](items []T, header string, cells func(T) []string) string {
	if len(items) == 0 {
		return ""
	}
	rows := []string{header, "---" + strings.Repeat(" | --:", strings.Count(header, "|"))}
	for _, item := range items {
		rows = append(rows, strings.Join(cells(item), " | "))
	}
	return "\n| " + strings.Join(rows, " |\n| ") + " |\n"
}

func row(name string, values ...float64) []string {
	cells := []string{name}
	for _, value := range values {
		cells = append(cells, number(value))
	}
	return cells
}

// number leaves the cell of a figure that does not apply empty.
func number(value float64) string {
	if value == 0 {
		return ""
	}
	return digits(value)
}

// digits shows three significant digits, or all of a whole number.
func digits(value float64) string {
	decimals := 0
	if value != 0 {
		decimals = max(0, 2-int(math.Floor(math.Log10(value))))
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}
