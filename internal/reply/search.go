package reply

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"docgen/internal/index"
	"docgen/internal/rank"
)

// The limits of a search.
const (
	DefaultLimit = 5
	MaxLimit     = 20
	maxQuery     = 2000 // characters
)

// SearchRequest holds the arguments of search. Only Query is needed.
type SearchRequest struct {
	Query                   string
	Limit                   int
	Category, Docs, Version string
	Explain                 bool
	Memory                  *rank.Memory // may be nil
}

// Hit is one entry of a search's reply.
type Hit struct {
	ID      string `json:"id"`
	Source  string `json:"source"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`

	PageID string       `json:"-"`
	Index  *index.Index `json:"-"`
	Page   int          `json:"-"` // position in Index

	trail []string
	cost  int // bytes that get returns
	score rank.Score
}

// Results is a search's reply.
type Results struct {
	Hits []Hit `json:"hits"`

	notes   []string
	explain bool
}

// Search finds the passages that answer a query.
func (l *Library) Search(request SearchRequest) (*Results, error) {
	request.Limit = cmp.Or(request.Limit, DefaultLimit)
	if err := request.check(); err != nil {
		return nil, err
	}
	sets, err := l.choose(request.Docs, request.Version)
	if err != nil {
		return nil, err
	}
	if request.Category != "" {
		if request.Category, err = chooseCategory(request.Category, categoriesOf(sets)); err != nil {
			return nil, err
		}
	}
	found, err := search(sets, request)
	if err != nil {
		return nil, err
	}
	filtered := request.Category != "" || len(sets) < len(l.sets)
	results := &Results{Hits: make([]Hit, len(found.Hits)), notes: notesOn(found, filtered), explain: request.Explain}
	for i, hit := range found.Hits {
		results.Hits[i] = l.hit(sets[hit.Index], hit)
	}
	if request.Explain {
		results.notes = append(results.notes, explainQuery(found)...)
	}
	if len(found.Hits) == 0 {
		advice, err := l.advice(request, filtered)
		if err != nil {
			return nil, err
		}
		results.notes = append(results.notes, advice)
	}
	return results, nil
}

func (r SearchRequest) check() error {
	switch {
	case strings.TrimSpace(r.Query) == "":
		return errors.New("the query is empty; give a name, some keywords or a question")
	case utf8.RuneCountInString(r.Query) > maxQuery:
		return fmt.Errorf("the query is over %d characters; keep its telling words", maxQuery)
	case r.Limit < 1 || r.Limit > MaxLimit:
		return fmt.Errorf("limit must be from 1 to %d", MaxLimit)
	}
	return nil
}

// chooseCategory forgives letter case, separators and a missing plural: "Data source".
func chooseCategory(wanted string, categories []string) (string, error) {
	if slices.Contains(categories, wanted) {
		return wanted, nil
	}
	joined := strings.NewReplacer("-", "", "_", "", " ", "", "/", "")
	loose := func(name string) string { return strings.TrimSuffix(joined.Replace(strings.ToLower(name)), "s") }
	looseWanted := loose(wanted)
	for _, category := range categories {
		if loose(category) == looseWanted {
			return category, nil
		}
	}
	return "", notAmong("category", wanted, categories)
}

func search(sets []Set, request SearchRequest) (*rank.Result, error) {
	return rank.Search(indexesOf(sets), rank.Request{Query: request.Query, Limit: request.Limit, Category: request.Category, Memory: request.Memory})
}

func indexesOf(sets []Set) []*index.Index {
	indexes := make([]*index.Index, len(sets))
	for i, s := range sets {
		indexes[i] = s.Index
	}
	return indexes
}

func (l *Library) hit(set Set, found rank.Hit) Hit {
	page := found.Page
	at := spanOfHit(page, found.Passage, found.Named)
	at.in = l.idSpaceOf(set)
	opening := page.Passages[passageAt(page, at.start)]
	hit := Hit{
		ID: at.id(), Source: page.Source, Title: page.Title, URL: at.url(), Snippet: found.Excerpt,
		PageID: at.in.prefix + shownID(page.ID), Index: set.Index, Page: found.Number,
		cost: min(len(opening.Lead)+len(opening.Opener)+at.end-at.start+len(at.url())+frameSize, defaultBytes), score: found.Score,
	}
	if !found.Named {
		hit.trail = page.Trail(page.Passages[found.Passage].Start)
	}
	return hit
}

func notesOn(found *rank.Result, filtered bool) []string {
	var notes, corrections []string
	for _, c := range found.Corrections {
		corrections = append(corrections, c.Typed+" -> "+c.Used)
	}
	if len(corrections) > 0 && len(found.Hits) > 0 {
		notes = append(notes, "Corrected: "+strings.Join(corrections, ", "))
	}
	if len(found.Unknown) > 0 {
		notes = append(notes, "Not in the docs: "+shorten(strings.Join(found.Unknown, ", "), 2*longestQuote))
	}
	if found.PhraseMissing && len(found.Hits) > 0 {
		scope := "No page"
		if filtered {
			scope += " within these filters"
		}
		if found.PhraseUnsure {
			scope = fmt.Sprintf("None of the %d likeliest pages", rank.MostPhrasePages)
		}
		notes = append(notes, scope+" has the quoted phrase; these have its words.")
	}
	return notes
}

// advice says what to do about a search without hits, and where they are if a filter hid them.
func (l *Library) advice(request SearchRequest, filtered bool) (string, error) {
	if filtered {
		found, err := search(l.sets, SearchRequest{Query: request.Query, Limit: MaxLimit, Memory: request.Memory})
		if err != nil {
			return "", err
		}
		var places []string
		for _, hit := range found.Hits {
			if place := l.placeOf(hit, request.Category != ""); !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
		if len(places) > 0 {
			return "No hits with these filters. There are hits in: " + strings.Join(places[:min(len(places), DefaultLimit)], "; "), nil
		}
	}
	return "No hits. Try other or fewer words, or get with no id for the table of contents.", nil
}

// placeOf gives the arguments that would find a hit among all the sets.
func (l *Library) placeOf(hit rank.Hit, withCategory bool) string {
	var place []string
	if set := l.sets[hit.Index]; len(l.sets) > 1 {
		place = append(place, "docs "+set.Name)
		if set.Version != "" {
			place = append(place, "version "+set.Version)
		}
	}
	if withCategory && hit.Page.Category == "" {
		place = append(place, "pages without a category")
	} else if withCategory {
		place = append(place, "category "+hit.Page.Category)
	}
	return strings.Join(place, ", ")
}

func explainQuery(found *rank.Result) []string {
	lines := []string{"Share of the query, and the terms searched for:"}
	for _, c := range found.Concepts {
		lines = append(lines, fmt.Sprintf("  %.2f %s", c.Weight, strings.Join(c.Terms, " ")))
	}
	return lines
}

// String is the reply as an agent reads it.
func (r *Results) String() string {
	const usualHit = 360
	var out strings.Builder
	out.Grow(usualHit * len(r.Hits))
	for _, note := range r.notes {
		out.WriteString(note + "\n")
	}
	for _, hit := range r.Hits {
		if out.Len() > 0 {
			out.WriteByte('\n')
		}
		names := append([]string{hit.Title}, hit.trail[max(0, len(hit.trail)-2):]...)
		out.WriteString(entry(hit.ID, strings.Join(names, trailMark), hit.cost))
		if hit.Snippet != "" {
			out.WriteString(hit.Snippet)
			out.WriteByte('\n')
		}
		if s := hit.score; r.explain {
			fmt.Fprintf(&out, "Score %.3f = page %.3f + passage %.3f + names %.3f + exact name %.3f + closeness %.3f + standing %.3f + repeat %.3f\n",
				s.Total(), s.Page, s.Passage, s.Names, s.Exact, s.Close, s.Standing, s.Repeat)
		}
	}
	return out.String()
}

// entry is the line that offers an ID: what it names, and what getting it costs.
func entry(id, name string, size int) string {
	if name != "" {
		name = " " + shorten(name, 2*longestQuote)
	}
	return "[" + id + "]" + name + " (" + tokens(size) + ")\n"
}
