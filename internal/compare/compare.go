// Package compare measures what one answer costs an agent under four ways of reading the same docs.
//
// No model runs. Each way is a scripted reader whose calls are made against the real files and
// tools, and counted in o200k tokens. Wherever a real agent would have to choose, the other readers
// are granted the cheapest right choice, and docgen's own is not.
package compare

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"docgen/internal/diag"
	"docgen/internal/doctools"
	"docgen/internal/reply"
)

// comparison is one run over one library.
type comparison struct {
	library     *reply.Library
	sets        []*docSet
	tokenizer   *tokenizer
	definitions int // tokens of the tool definitions and instructions
}

// question is a query whose pages have been found.
type question struct {
	Query
	right []place
}

// Run compares the strategies on the queries, or on queries derived from the docs if there are none.
// Queries that do not fit the docs come back as a [diag.List].
func Run(ctx context.Context, library *reply.Library, queries []Query) (*Report, error) {
	c, err := newComparison(ctx, library)
	if err != nil {
		return nil, err
	}
	var questions []question
	if len(queries) == 0 {
		questions, err = c.derive()
	} else {
		questions, err = c.resolve(queries)
	}
	if err != nil {
		return nil, err
	}
	if len(questions) == 0 {
		return nil, errors.New("no query can be derived from these docs; give some with --queries")
	}
	searches, err := c.searchAll(ctx, questions)
	if err != nil {
		return nil, err
	}

	rows := make([]Row, len(questions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, q := range questions {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				rows[i], err = c.play(q, searches[i])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return c.report(rows, len(queries) == 0), nil
}

func newComparison(ctx context.Context, library *reply.Library) (*comparison, error) {
	c := &comparison{library: library, tokenizer: newTokenizer()}
	c.definitions = c.tokenizer.count(doctools.For(library, nil).Advertised())
	for _, set := range library.Sets() {
		metas, err := set.Index.Metas()
		if err != nil {
			return nil, err
		}
		d := &docSet{Set: set, metas: metas, tokenizer: c.tokenizer}
		d.names = sync.OnceValue(d.indexNames)
		d.lists = sync.OnceValue(d.countLists)
		d.dumps = sync.OnceValues(func() (map[string]int, error) { return d.countDumps(ctx) })
		c.sets = append(c.sets, d)
	}
	return c, nil
}

// search is a search as an agent makes it, with the default limit.
type search struct {
	hits    []reply.Hit
	text    string
	latency time.Duration
}

// searchAll makes the searches one at a time, before any counting, so that each is timed alone.
func (c *comparison) searchAll(ctx context.Context, questions []question) ([]search, error) {
	searches := make([]search, len(questions))
	var refused diag.List
	for i, q := range questions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		start := time.Now()
		results, err := c.library.Search(q.request(0))
		switch {
		case err == nil:
			searches[i] = search{hits: results.Hits, text: results.String(), latency: time.Since(start)}
		case q.at.File == "":
			return nil, err
		default:
			refused = append(refused, diag.Finding{Pos: q.at, Severity: diag.Error, Text: err.Error()})
		}
	}
	if refused != nil {
		return nil, refused[:min(len(refused), maxFaults)]
	}
	return searches, nil
}

func (q Query) request(limit int) reply.SearchRequest {
	return reply.SearchRequest{Query: q.Text, Limit: limit, Category: q.Category, Docs: q.Docs, Version: q.Version}
}
