// Bench measures the docgen binary from outside, as its users meet it.
//
//	bench peers -corpus DIR -queries FILE    beside Lucene, SQLite FTS5 and qmd, in one run
//	bench wide  -corpus DIR                  every feature, on small and large inputs
//
// It prints markdown tables with each ratio beside its target, and writes JSON on request.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"
)

// bench is one run: its settings and its scratch folder.
type bench struct {
	docgen, corpus, queryFile string
	repeats, rounds           int
	work                      string

	peers, node, tools, jars string // for "peers"
	cases, sites, japanese   string // for "wide"
	load                     time.Duration

	queries []query
}

const usage = "usage: bench peers|wide -docgen BINARY -corpus DIR [-queries FILE] [flags]; -h lists the flags"

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal(usage)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1], os.Args[2:])
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(ctx context.Context, mode string, args []string) error {
	var b bench
	flags := flag.NewFlagSet("bench "+mode, flag.ExitOnError)
	flags.StringVar(&b.docgen, "docgen", "bin/docgen", "the binary to measure")
	flags.StringVar(&b.corpus, "corpus", "docs", "a folder of markdown")
	flags.StringVar(&b.queryFile, "queries", "", "a query file, as for `docgen compare`; without one, words are drawn from the corpus and ranking is not scored")
	flags.IntVar(&b.repeats, "repeats", 3, "how often to build and to start each engine; the median counts")
	flags.IntVar(&b.rounds, "rounds", 10, "how often to time each query, after a round to warm up")
	jsonFile := flags.String("json", "", "also write the report to this file")
	strict := flags.Bool("strict", false, "exit 1 if a target is missed or something could not be measured")

	var measure func(context.Context, *report) error
	switch mode {
	case "peers":
		b.peerFlags(flags)
		measure = b.measurePeers
	case "wide":
		b.wideFlags(flags)
		measure = b.measureWide
	case emptyServerMode:
		return serveEmpty(args[0])
	default:
		return errors.New(usage)
	}
	_ = flags.Parse(args) // exits on error
	if flags.NArg() > 0 || b.repeats < 1 || b.rounds < 1 {
		return errors.New(usage)
	}

	r, err := b.prepare()
	defer os.RemoveAll(b.work)
	if err != nil {
		return err
	}
	if err := measure(ctx, r); err != nil {
		return err
	}
	return r.deliver(os.Stdout, *jsonFile, *strict)
}

func (b *bench) prepare() (r *report, err error) {
	if b.docgen, err = filepath.Abs(b.docgen); err != nil {
		return nil, err
	}
	if _, err := os.Stat(b.docgen); err != nil {
		return nil, fmt.Errorf("%w; run make first, or give -docgen", err)
	}
	if b.corpus, err = filepath.Abs(b.corpus); err != nil {
		return nil, err
	}
	pages, bytes, err := corpusSize(b.corpus)
	if err != nil {
		return nil, err
	}
	if b.queries, err = loadQueries(b.queryFile, b.corpus); err != nil {
		return nil, err
	}
	if b.work, err = os.MkdirTemp("", "docgen-bench-"); err != nil {
		return nil, err
	}
	return newReport(b, pages, bytes), nil
}

// scratch returns a new empty folder that lasts until the run ends.
func (b *bench) scratch() (string, error) { return os.MkdirTemp(b.work, "") }

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}
