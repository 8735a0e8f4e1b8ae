package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// wide is a run of the cases below. They share one build of the corpus.
type wide struct {
	*bench
	report *report
	out    string
	sample *sampler
}

type wideCase struct {
	name    string
	measure func(*wide, context.Context) error
}

var wideCases = []wideCase{
	{"tiny", (*wide).tinyFiles},
	{"dialects", (*wide).dialects},
	{"page", (*wide).largePage},
	{"rebuild", (*wide).rebuild},
	{"check", (*wide).check},
	{"compare", (*wide).compare},
	{"cli", (*wide).commands},
	{"get", (*wide).getLargePage},
	{"questions", searches("long questions", func(s *sampler) string { return s.run(30) })},
	{"common", (*wide).commonWords},
	{"typos", searches("typos", withTypo)},
	{"fragments", searches("fragments", fragment)},
	{"phrases", searches("phrases", func(s *sampler) string { return `"` + s.run(4) + `"` })},
	{"japanese", (*wide).japaneseText},
	{"filters", (*wide).filters},
	{"sets", (*wide).manySets},
	{"http", (*wide).httpLoad},
	{"growth", (*wide).growth},
}

func caseNames() []string {
	var names []string
	for _, c := range wideCases {
		names = append(names, c.name)
	}
	return names
}

func (b *bench) wideFlags(flags *flag.FlagSet) {
	flags.StringVar(&b.cases, "cases", strings.Join(caseNames(), ","), "what to measure")
	flags.StringVar(&b.sites, "sites", "", "for dialects: folders of real sites, separated by commas")
	flags.StringVar(&b.japanese, "japanese", "", "for japanese: a folder of Japanese docs")
	flags.DurationVar(&b.load, "load", 2*time.Second, "for http: how long each load lasts")
}

func (b *bench) measureWide(ctx context.Context, r *report) (err error) {
	chosen := splitList(b.cases)
	for _, name := range chosen {
		if !slices.Contains(caseNames(), name) {
			return fmt.Errorf("unknown case %q; choose from %s", name, strings.Join(caseNames(), ", "))
		}
	}
	w := &wide{bench: b, report: r}
	if w.sample, err = sampleOf(b.corpus, sampledFiles); err != nil {
		return err
	}
	if w.out, _, err = w.reportBuild(ctx, "build", b.corpus); err != nil {
		return err
	}
	if err := w.reportCalls("search: the queries", b.server(ctx, w.out), searchCalls(b.queryTexts())); err != nil {
		return err
	}
	for _, c := range wideCases {
		if !slices.Contains(chosen, c.name) {
			continue
		}
		log.Printf("measuring %s", c.name)
		if err := c.measure(w, ctx); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			r.Skipped = append(r.Skipped, fmt.Sprintf("%s: %v", c.name, err))
		}
	}
	return nil
}

func (w *wide) reportBuild(ctx context.Context, name, dir string) (out string, c cost, err error) {
	if out, c, err = w.build(ctx, dir); err != nil {
		return "", c, err
	}
	return out, c, w.reportCost(name, out, c)
}

// reportCost sizes the work by the pages published in out, since a site may draw them from anywhere.
func (w *wide) reportCost(name, out string, c cost) error {
	pages, bytes, err := corpusSize(out)
	w.report.Runs = append(w.report.Runs, runRow{name, pages, float64(bytes) / megabyte, c.seconds, c.cpuSeconds, c.peakMB})
	return err
}

func (w *wide) reportCalls(name string, start server, calls []request) error {
	l, err := w.timeCalls(start, calls)
	if err != nil {
		return err
	}
	spawn, err := w.timeSpawn(start, calls)
	if err != nil {
		return err
	}
	w.report.Calls = append(w.report.Calls, callRow{name, l.p50, l.p99, l.cpu, spawn, l.residentMB})
	return nil
}

func (w *wide) judge(name string, value float64, b bound) {
	w.report.Targets = append(w.report.Targets, b.judge(name, value))
}

// copyOfCorpus makes a folder that holds the corpus's pages some number of times.
func (w *wide) copyOfCorpus(times int) (string, error) {
	files, err := markdownFiles(w.corpus)
	if err != nil {
		return "", err
	}
	dir, err := w.scratch()
	if err != nil {
		return "", err
	}
	for _, name := range files {
		text, err := os.ReadFile(filepath.Join(w.corpus, name))
		for i := 0; i < times && err == nil; i++ {
			err = writeFile(filepath.Join(dir, fmt.Sprint("copy", i), name), string(text))
		}
		if err != nil {
			return "", err
		}
	}
	return dir, nil
}

func writeFile(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(text), 0o600)
}
