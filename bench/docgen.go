package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
)

// command runs docgen with a cache of its own.
func (b *bench) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.docgen, args...)
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(b.work, "cache"))
	return cmd
}

func (b *bench) server(ctx context.Context, sources ...string) server {
	return func() *exec.Cmd { return b.command(ctx, append([]string{"serve"}, sources...)...) }
}

func (b *bench) buildInto(ctx context.Context, dir, out string) (cost, error) {
	c, _, err := timed(b.command(ctx, "build", dir, "--out", out))
	return c, err
}

// build writes every output of dir into an empty folder, repeatedly, and returns the last folder.
func (b *bench) build(ctx context.Context, dir string) (out string, c cost, err error) {
	c, err = medianCost(b.repeats, dir, func() (cost, error) { return b.buildAfresh(ctx, dir, &out) })
	return out, c, err
}

// Earlier outputs stay until the run ends: deleting many files slows the making of new ones.
func (b *bench) buildAfresh(ctx context.Context, dir string, out *string) (c cost, err error) {
	if *out, err = b.scratch(); err != nil {
		return cost{}, err
	}
	return b.buildInto(ctx, dir, *out)
}

func indexFile(out string) string { return filepath.Join(out, "llms.idx") }

func searchCalls(texts []string) []request {
	return toolCalls("search", texts, func(text string) object { return object{"query": text, "limit": hits} })
}

func (b *bench) queryTexts() []string {
	var texts []string
	for _, q := range b.queries {
		texts = append(texts, q.Text)
	}
	return texts
}

func (b *bench) docgenEngine(ctx context.Context) engine {
	var out string
	return engine{
		build:   func() (cost, error) { return b.buildAfresh(ctx, b.corpus, &out) },
		measure: func(built cost) (figures, error) { return b.measureDocgen(ctx, out, built) },
	}
}

func (b *bench) measureDocgen(ctx context.Context, out string, built cost) (figures, error) {
	f, err := builtFigures(built, indexFile(out))
	if err != nil {
		return figures{}, err
	}
	if err := b.measureServer(&f, b.server(ctx, out), searchCalls(b.queryTexts())); err != nil {
		return figures{}, err
	}
	found := make([][]string, len(b.queries))
	for i, q := range b.queries {
		hits, err := b.search(ctx, out, q.Text)
		if err != nil {
			return figures{}, err
		}
		for _, hit := range hits {
			found[i] = append(found[i], hit.Source)
		}
	}
	f.MRR = meanReciprocalRank(b.queries, found)
	return f, nil
}

type hit struct{ ID, Source string }

// search asks for more than ten hits because two may be on one page.
func (b *bench) search(ctx context.Context, out, text string) ([]hit, error) {
	_, stdout, err := timed(b.command(ctx, "search", "--index", out, "--json", "--limit", "20", "--", text))
	if err != nil {
		return nil, err
	}
	var results struct{ Hits []hit }
	err = json.Unmarshal(stdout, &results)
	return results.Hits, err
}
