package compare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"docgen/internal/diag"
	"docgen/site"
)

// contextWindow is the number of tokens that an answer must fit in.
const contextWindow = 200_000

// Report is the result of a comparison. Shares run from 0 to 1.
type Report struct {
	Docs      string `json:"docs"`
	Pages     int    `json:"pages"`
	Tokenizer string `json:"tokenizer"`
	Context   int    `json:"context_tokens"`
	// Derived tells that the queries were made from the docs' own words.
	Derived          bool                    `json:"derived"`
	DefinitionTokens int                     `json:"tool_definition_tokens"`
	Strategies       [strategyCount]Strategy `json:"strategies"`
	Search           Ranking                 `json:"search"`
	Kinds            []Ranking               `json:"kinds"`
	Notes            []string                `json:"notes"`
	Queries          []Row                   `json:"queries"`
}

// Strategy sums up one way of reading over all queries, misses included.
type Strategy struct {
	ID       string  `json:"id"`
	Name     string  `json:"name"`
	Method   string  `json:"method"`
	Median   int     `json:"median_tokens"`
	P90      int     `json:"p90_tokens"`
	Mean     int     `json:"mean_tokens"`
	Calls    float64 `json:"mean_calls"`
	Answered float64 `json:"answered"`
	Fits     float64 `json:"fits_context"`
}

var strategies = [strategyCount]Strategy{
	wholeDump: {ID: "dump", Name: "The whole dump",
		Method: "assumed to find the answer in llms-full.txt, however long."},
	listThenPage: {ID: "llms_txt", Name: "llms.txt, then page",
		Method: "granted the cheapest way to a right page."},
	searchThenPage: {ID: "search_page", Name: "Search, then page",
		Method: "gets docgen's five best pages as bare titles, and is granted the smallest right one."},
	searchThenPassage: {ID: "search_passage", Name: "Search, then passage",
		Method: "docgen's own, granted nothing. It reads the search reply, then gets hits in order, right or wrong, until it has seen the answer."},
}

// Ranking is how well search did on all queries, or on those of one kind.
type Ranking struct {
	Kind       string  `json:"kind,omitempty"`
	Queries    int     `json:"queries"`
	Hit1       float64 `json:"hit1"`
	Hit5       float64 `json:"hit5"`
	MRR        float64 `json:"mrr10"`
	Answered   float64 `json:"answered"`
	LatencyP50 float64 `json:"latency_p50_ms"`
	LatencyP90 float64 `json:"latency_p90_ms"`
}

// Row is one query and what it cost.
type Row struct {
	Query
	// Rank is the place of the first right page among the first ten pages, or 0.
	Rank int `json:"rank"`
	// Unanswerable tells that no right page holds the answer.
	Unanswerable bool                   `json:"unanswerable,omitempty"`
	LatencyMS    float64                `json:"latency_ms"`
	Outcomes     [strategyCount]Outcome `json:"outcomes"`
	Reply        string                 `json:"-"`
}

// Ours is the outcome of docgen's own strategy.
func (r Row) Ours() Outcome { return r.Outcomes[searchThenPassage] }

// Ours is docgen's own strategy.
func (r *Report) Ours() Strategy { return r.Strategies[searchThenPassage] }

func (c *comparison) report(rows []Row, derived bool) *Report {
	r := &Report{
		Tokenizer: c.tokenizer.codec.GetName(), Context: contextWindow, Derived: derived,
		DefinitionTokens: c.definitions, Search: rankingOf("", rows), Kinds: []Ranking{}, Queries: rows,
	}
	var names []string
	for _, set := range c.sets {
		name := set.Name
		if len(c.sets) == 1 {
			name = cmp.Or(set.Index.Info().Name, name) // as its authors spell it
		}
		names = append(names, strings.TrimSpace(name+" "+set.Version))
		r.Pages += len(set.metas)
	}
	r.Docs = strings.Join(names, ", ")
	for i := range strategies {
		r.Strategies[i] = summarize(i, rows)
	}
	kinds := map[string][]Row{}
	for _, row := range rows {
		if row.Kind != "" {
			kinds[fold(row.Kind)] = append(kinds[fold(row.Kind)], row)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		r.Kinds = append(r.Kinds, rankingOf(kinds[kind][0].Kind, kinds[kind]))
	}
	r.Notes = r.notes(c.hasSeveralDumps())
	return r
}

func (c *comparison) hasSeveralDumps() bool {
	return len(c.sets) > 1 || slices.ContainsFunc(c.sets[0].metas, func(m site.Meta) bool { return m.Variant != "" })
}

func summarize(strategy int, rows []Row) Strategy {
	tokens := column(rows, func(r Row) float64 { return float64(r.Outcomes[strategy].Tokens) })
	s := strategies[strategy]
	s.Median = int(math.Round(quantile(tokens, 0.5)))
	s.P90 = int(math.Round(quantile(tokens, 0.9)))
	s.Mean = int(math.Round(mean(tokens)))
	s.Calls = mean(column(rows, func(r Row) float64 { return float64(len(r.Outcomes[strategy].Calls)) }))
	s.Answered = share(rows, func(r Row) bool { return r.Outcomes[strategy].Answered })
	s.Fits = share(rows, func(r Row) bool { return r.Outcomes[strategy].Tokens <= contextWindow })
	return s
}

func rankingOf(kind string, rows []Row) Ranking {
	latencies := column(rows, func(r Row) float64 { return r.LatencyMS })
	return Ranking{
		Kind: kind, Queries: len(rows),
		Hit1: share(rows, func(r Row) bool { return r.Rank == 1 }),
		Hit5: share(rows, func(r Row) bool { return 1 <= r.Rank && r.Rank <= 5 }),
		MRR: mean(column(rows, func(r Row) float64 {
			if r.Rank == 0 {
				return 0
			}
			return 1 / float64(r.Rank)
		})),
		Answered:   share(rows, func(r Row) bool { return r.Ours().Answered }),
		LatencyP50: quantile(latencies, 0.5), LatencyP90: quantile(latencies, 0.9),
	}
}

// notes says what the figures rest on, beyond the method of each strategy.
func (r *Report) notes(severalDumps bool) []string {
	var notes []string
	if r.Derived {
		notes = append(notes, "The queries are derived from the docs' own titles and sentences, which is an easier test than real questions. Give your own with --queries.")
	}
	notes = append(notes,
		fmt.Sprintf("Tokens are %s, counted in full, for one question in a new conversation. Both search strategies include %d for tool definitions; the others use a fetch tool that is counted as free.", r.Tokenizer, r.DefinitionTokens),
		"A miss stays unanswered, and pays for all that it read and then for the way through llms.txt.")
	if n := count(r.Queries, func(row Row) bool { return row.Answer == "" }); n > 0 {
		notes = append(notes, fmt.Sprintf("Queries that give no answer text (%s of %s) are answered by reading a right page; for docgen, by one get on it.", commas(n), commas(len(r.Queries))))
	}
	if severalDumps {
		notes = append(notes, "The dump and llms.txt are those of the docs that hold the answer, and the dump is cut down to its language and version.")
	}
	if slices.ContainsFunc(r.Strategies[:], func(s Strategy) bool { return s.Median < r.Ours().Median }) {
		notes = append(notes, "docgen's strategy is not the cheapest here. Passages save most on long pages, and nothing when a query asks for a whole page.")
	}
	if dump := r.Strategies[wholeDump]; dump.Fits == 1 && dump.Median > r.Ours().Mean {
		questions := (dump.Median-r.DefinitionTokens)/(r.Ours().Mean-r.DefinitionTokens) + 1
		notes = append(notes, fmt.Sprintf("The dump fits the context. Read once, it costs less than searching from about %s questions in one conversation.", commas(questions)))
	}
	return notes
}

// Warnings names the queries whose answer is on none of their pages.
func (r *Report) Warnings() diag.List {
	var warnings diag.List
	for _, row := range r.Queries {
		if row.Unanswerable {
			warnings = append(warnings, diag.Finding{Pos: row.at,
				Text: fmt.Sprintf("no listed page holds the answer %q, so every strategy misses", row.Answer),
				Fix:  `copy it from what "docgen get" shows`})
		}
	}
	return warnings
}

func column(rows []Row, value func(Row) float64) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}

func count(rows []Row, holds func(Row) bool) (n int) {
	for _, row := range rows {
		if holds(row) {
			n++
		}
	}
	return n
}

func share(rows []Row, holds func(Row) bool) float64 {
	return round(float64(count(rows, holds)) / float64(len(rows)))
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return round(sum / float64(len(values)))
}

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	whole, part := math.Modf(q * float64(len(sorted)-1))
	low, high := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return round(low + part*(high-low))
}

// round keeps the three decimals that are printed, so that a threshold copied from a report passes.
func round(value float64) float64 { return math.Round(value*1000) / 1000 }
