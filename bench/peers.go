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
	"syscall"
)

const (
	docgen = "docgen"
	lucene = "lucene"
	fts5   = "fts5"
	qmd    = "qmd"
	// With this suffix a library indexes sections instead of pages, which ranks better on some corpora.
	sectionsSuffix = "-sections"
)

var libraries = []string{lucene, fts5, lucene + sectionsSuffix, fts5 + sectionsSuffix}

func (b *bench) peerFlags(flags *flag.FlagSet) {
	cache, _ := os.UserCacheDir() // without one, tools go into the working folder
	flags.StringVar(&b.peers, "peers", "lucene,fts5,qmd", "any of "+strings.Join(libraries, ", ")+", qmd; empty for docgen alone")
	flags.StringVar(&b.node, "node", "node", "the Node.js that runs qmd")
	flags.StringVar(&b.tools, "tools", filepath.Join(cache, "docgen-bench"), "where qmd is installed")
	flags.StringVar(&b.jars, "jars", "/usr/share/java", "the folder of Lucene 8's jars")
}

// figures are one engine's measurements. Zero means that one does not apply.
type figures struct {
	Engine       string  `json:"engine"`
	BuildSeconds float64 `json:"build_s"`
	BuildCPU     float64 `json:"build_cpu_s"`
	BuildPeakMB  float64 `json:"build_peak_mb"`
	IndexMB      float64 `json:"index_mb"`
	SearchP50    float64 `json:"search_p50_ms"`
	SearchP99    float64 `json:"search_p99_ms"`
	Spawn        float64 `json:"spawn_ms,omitempty"`
	ServerMB     float64 `json:"server_mb,omitempty"`
	AnonymousMB  float64 `json:"server_anonymous_mb,omitempty"`
	MRR          float64 `json:"mrr10,omitempty"`
}

func builtFigures(built cost, index string) (figures, error) {
	size, err := diskMB(index)
	return figures{BuildSeconds: built.seconds, BuildCPU: built.cpuSeconds, BuildPeakMB: built.peakMB, IndexMB: size}, err
}

func (b *bench) measureServer(f *figures, start server, calls []request) error {
	l, err := b.timeCalls(start, calls)
	if err != nil {
		return err
	}
	f.SearchP50, f.SearchP99, f.ServerMB, f.AnonymousMB = l.p50, l.p99, l.residentMB, l.anonymousMB
	f.Spawn, err = b.timeSpawn(start, calls)
	return err
}

func (b *bench) measurePeers(ctx context.Context, r *report) error {
	peers := splitList(b.peers)
	for _, name := range peers {
		if name != qmd && !slices.Contains(libraries, name) {
			return fmt.Errorf("unknown peer %q; choose from %s, qmd", name, strings.Join(libraries, ", "))
		}
	}
	engines := make([]engine, 1+len(peers))
	for i, name := range append([]string{docgen}, peers...) {
		e, err := b.engine(ctx, name)
		e.name, e.err = name, err
		engines[i] = e
	}
	b.buildInTurn(engines)
	for _, e := range engines {
		var f figures
		if e.err == nil {
			log.Printf("searching with %s", e.name)
			syscall.Sync() // or the searches share the machine with the last build's writes
			f, e.err = e.measure(medianOf(e.builds))
		}
		switch {
		case e.err == nil:
			f.Engine = e.name
			r.Engines = append(r.Engines, f)
		case e.name == docgen || ctx.Err() != nil:
			return e.err
		default:
			r.Skipped = append(r.Skipped, fmt.Sprintf("%s: %v", e.name, e.err))
		}
	}
	r.Targets = peerTargets(r.Engines[0], r.Engines[1:])
	return nil
}

// engine is docgen or a peer, as it is being measured.
type engine struct {
	build   func() (cost, error)              // into an empty folder
	measure func(built cost) (figures, error) // the last build

	name   string
	builds []cost
	err    error // why it drops out
}

func (b *bench) engine(ctx context.Context, name string) (engine, error) {
	switch name {
	case docgen:
		return b.docgenEngine(ctx), nil
	case qmd:
		return b.qmdEngine(ctx)
	}
	return b.libraryEngine(ctx, name)
}

// buildInTurn lets every engine build once before any builds again, so that all meet the same
// machine although a shared one changes speed by the minute.
func (b *bench) buildInTurn(engines []engine) {
	for range b.repeats {
		for i := range engines {
			if e := &engines[i]; e.err == nil && engines[0].err == nil {
				log.Printf("building with %s", e.name)
				c, err := settled(b.corpus, e.build)
				e.builds, e.err = append(e.builds, c), err
			}
		}
	}
}

// goals are what docgen aims for, as ratios to the best of some peers.
var goals = []struct {
	name   string
	figure func(figures) float64
	peers  []string
	bound  bound
}{
	{"Build time", func(f figures) float64 { return f.BuildSeconds }, []string{lucene}, atMost(0.5)},
	{"Build time", func(f figures) float64 { return f.BuildSeconds }, []string{fts5}, atMost(1)},
	{"Build peak memory", func(f figures) float64 { return f.BuildPeakMB }, []string{lucene}, atMost(1)},
	{"Index size", func(f figures) float64 { return f.IndexMB }, []string{lucene}, atMost(0.6)},
	{"Search p50", func(f figures) float64 { return f.SearchP50 }, libraries, atMost(0.5)},
	{"Search p99", func(f figures) float64 { return f.SearchP99 }, libraries, atMost(0.5)},
	{"Spawn to first result", func(f figures) float64 { return f.Spawn }, []string{qmd}, atMost(1.0 / 30)},
	{"MRR@10", func(f figures) float64 { return f.MRR }, append([]string{qmd}, libraries...), atLeast(1)},
}

const maxServerMB = 25

func peerTargets(ours figures, peers []figures) []target {
	var targets []target
	for _, goal := range goals {
		var hardest *target
		for _, peer := range peers {
			if !slices.Contains(goal.peers, peer.Engine) || goal.figure(peer) == 0 {
				continue
			}
			t := goal.bound.judge(goal.name+", docgen / "+peer.Engine, goal.figure(ours)/goal.figure(peer))
			if hardest == nil || goal.bound.worse(t.Value, hardest.Value) {
				hardest = &t
			}
		}
		if hardest != nil {
			targets = append(targets, *hardest)
		}
	}
	if ours.ServerMB > 0 {
		targets = append(targets, atMost(maxServerMB).judge("Server memory apart from the mapped file, MB", ours.ServerMB))
	}
	return targets
}
