package compare

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"docgen/generate"
	"docgen/internal/reply"
)

// The strategies, in the order of every list of them.
const (
	wholeDump = iota
	listThenPage
	searchThenPage
	searchThenPassage
	strategyCount
)

// rankDepth is how many distinct pages a rank and the MRR look at.
const rankDepth = 10

// Outcome is how one strategy fared on one query.
type Outcome struct {
	Strategy string `json:"strategy"`
	// Tokens is the tool definitions, if the strategy needs any, and all of its calls.
	Tokens   int    `json:"tokens"`
	Answered bool   `json:"answered"`
	Calls    []Call `json:"calls"`
}

// Call is one call of a tool. Its tokens are those of the request and of the reply.
type Call struct {
	Tool     string `json:"tool"`
	Argument string `json:"argument"`
	Tokens   int    `json:"tokens"`
	// Fallback marks the calls that follow a miss.
	Fallback bool `json:"fallback,omitempty"`
}

func (o *Outcome) add(call Call) {
	o.Tokens += call.Tokens
	o.Calls = append(o.Calls, call)
}

// fallBack charges a miss for finding the page another way, so that giving up never looks cheap.
func (o *Outcome) fallBack(other Outcome) {
	if o.Answered {
		return
	}
	for _, call := range other.Calls {
		call.Fallback = true
		o.add(call)
	}
}

// trial is one question put to the readers.
type trial struct {
	*comparison
	question
	answer string
	// targets are the right pages that hold the answer. If none does, no reader can succeed, and
	// they are all the right pages.
	targets    []pageFile
	answerable bool
}

// play puts one question to all four readers.
func (c *comparison) play(q question, s search) (Row, error) {
	t := trial{comparison: c, question: q, answer: plain(q.Answer)}
	if err := t.findTargets(); err != nil {
		return Row{}, err
	}
	ranked, err := t.rankedPages()
	if err != nil {
		return Row{}, err
	}
	row := Row{
		Query: q.Query, Rank: slices.IndexFunc(ranked, t.isRight) + 1, Unanswerable: !t.answerable,
		LatencyMS: round(s.latency.Seconds() * 1000), Reply: s.text,
	}
	if row.Outcomes[wholeDump], err = t.readDump(); err != nil {
		return Row{}, err
	}
	if row.Outcomes[searchThenPassage], err = t.readPassages(s); err != nil {
		return Row{}, err
	}
	row.Outcomes[listThenPage] = t.followLists()
	row.Outcomes[searchThenPage] = t.readListedPage(ranked[:min(len(ranked), reply.DefaultLimit)])
	row.Outcomes[searchThenPage].fallBack(row.Outcomes[listThenPage])
	row.Outcomes[searchThenPassage].fallBack(row.Outcomes[listThenPage])
	for i := range row.Outcomes {
		row.Outcomes[i].Strategy = strategies[i].ID
	}
	return row, nil
}

func (t *trial) findTargets() error {
	var all []pageFile
	for _, p := range t.right {
		file, err := p.file()
		if err != nil {
			return err
		}
		if all = append(all, file); strings.Contains(file.text, t.answer) {
			t.targets = append(t.targets, file)
		}
	}
	if t.answerable = t.targets != nil; !t.answerable {
		t.targets = all
	}
	return nil
}

// rankedPages returns the best hit of each of the first pages that the longest search gives.
func (t *trial) rankedPages() ([]reply.Hit, error) {
	results, err := t.library.Search(t.request(reply.MaxLimit))
	if err != nil {
		return nil, err
	}
	var pages []reply.Hit
	for _, hit := range results.Hits {
		if !slices.ContainsFunc(pages, func(seen reply.Hit) bool { return seen.PageID == hit.PageID }) {
			pages = append(pages, hit)
		}
	}
	return pages[:min(len(pages), rankDepth)], nil
}

func (p place) holds(hit reply.Hit) bool { return hit.Index == p.set.Index && hit.Page == p.n }

func (t *trial) isRight(hit reply.Hit) bool {
	return slices.ContainsFunc(t.right, func(p place) bool { return p.holds(hit) })
}

func (t *trial) shows(hit reply.Hit, text string) bool {
	return t.answerable && t.isRight(hit) && strings.Contains(plain(text), t.answer)
}

// readDump reads the smallest dump that holds a target.
func (t *trial) readDump() (Outcome, error) {
	options := make([]Outcome, len(t.targets))
	for i, target := range t.targets {
		dumps, err := target.set.dumps()
		if err != nil {
			return Outcome{}, err
		}
		options[i].Answered = t.answerable
		options[i].add(t.fetch(target.set, generate.DumpName, dumps[target.meta().Variant]))
	}
	return cheapest(options), nil
}

// followLists goes from llms.txt to a target by the cheapest way, with no wrong turn.
func (t *trial) followLists() Outcome {
	options := make([]Outcome, len(t.targets))
	for i, target := range t.targets {
		name, linking := generate.PageName(target.meta().ID), target.set.lists()
		options[i].Answered = t.answerable
		options[i].add(t.fetch(target.set, name, target.tokens))
		for l := linking[name]; l != nil; l = linking[l.name] {
			options[i].add(t.fetch(target.set, l.name, l.tokens()))
		}
		slices.Reverse(options[i].Calls)
	}
	return cheapest(options)
}

// readListedPage gets a bare list of pages from search, and reads the smallest target on it whole.
func (t *trial) readListedPage(listed []reply.Hit) Outcome {
	var listing strings.Builder
	var options []Outcome
	for _, hit := range listed {
		listing.WriteString(hit.PageID + " " + hit.Title + "\n")
		if i := slices.IndexFunc(t.targets, func(f pageFile) bool { return f.holds(hit) }); i >= 0 {
			var option Outcome
			option.add(t.call("get", "id", hit.PageID, t.targets[i].tokens))
			options = append(options, option)
		}
	}
	outcome := t.searched(listing.String())
	if options != nil {
		outcome.add(cheapest(options).Calls[0])
		outcome.Answered = t.answerable
	}
	return outcome
}

// readPassages reads the real search reply, then gets its hits in order, right or wrong, until it has
// seen the answer on a right page. A query without an answer needs one get on a right page.
func (t *trial) readPassages(s search) (Outcome, error) {
	outcome := t.searched(s.text)
	outcome.Answered = t.answer != "" && strings.Contains(plain(s.text), t.answer) &&
		slices.ContainsFunc(s.hits, func(hit reply.Hit) bool { return t.shows(hit, hit.Snippet) })
	for _, hit := range s.hits {
		if outcome.Answered {
			break
		}
		text, err := t.library.Get(hit.ID, 0)
		if err != nil {
			return Outcome{}, err
		}
		outcome.add(t.call("get", "id", hit.ID, t.tokenizer.count(text)))
		outcome.Answered = t.shows(hit, text)
	}
	return outcome, nil
}

// searched is the outcome so far of a reader that has the tools and has had this reply from search.
func (t *trial) searched(text string) Outcome {
	outcome := Outcome{Tokens: t.definitions}
	call := t.call("search", "query", t.Text, t.tokenizer.count(text))
	for key, value := range map[string]string{"category": t.Category, "docs": t.Docs, "version": t.Version} {
		if value != "" {
			call.Tokens += t.argumentTokens(key, value)
		}
	}
	outcome.add(call)
	return outcome
}

// fetch is a call of the tool that an agent already has for reading a file or a URL.
func (t *trial) fetch(set *docSet, name string, replyTokens int) Call {
	return t.call("fetch", "url", set.Index.Info().BaseURL+name, replyTokens)
}

func (t *trial) call(tool, key, value string, replyTokens int) Call {
	return Call{Tool: tool, Argument: value, Tokens: t.tokenizer.count(tool) + t.argumentTokens(key, value) + replyTokens}
}

func (t *trial) argumentTokens(key, value string) int {
	text, _ := json.Marshal(map[string]string{key: value}) // strings always encode
	return t.tokenizer.count(string(text))
}

func cheapest(options []Outcome) Outcome {
	return slices.MinFunc(options, func(a, b Outcome) int { return cmp.Compare(a.Tokens, b.Tokens) })
}
