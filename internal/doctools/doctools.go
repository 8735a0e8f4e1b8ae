// Package doctools defines what an MCP client is offered for a library: the search and get tools and
// the instructions that introduce them. An agent pays for all of it in every conversation.
package doctools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docgen/internal/rank"
	"docgen/internal/reply"
	"docgen/serve/tool"
)

// The docs' own words get this many tokens, which keeps the offer for one index within 300.
const (
	nameTokens     = 28
	categoryTokens = 64
	// setListTokens is for each list that only several sets have.
	setListTokens = 200
)

const howToUse = "Call search first. If a hit's lines do not answer, call get with its [id]."

// Offer is the tools and instructions for one library. The tools run only while it is mapped.
type Offer struct {
	Instructions string
	Tools        []tool.Tool // by name, as tools/list has them
}

// For returns the offer for a library. Its searches share memory, which may be nil.
func For(library *reply.Library, memory *rank.Memory) *Offer {
	choices := library.Choices()
	var filters []tool.Param
	if len(choices.Categories) > 0 {
		filters = append(filters, tool.Param{Name: "category", Description: list(choices.Categories, categoryTokens)})
	}
	if len(choices.Docs) > 0 {
		filters = append(filters, tool.Param{Name: "docs", Description: list(choices.Docs, setListTokens)})
	}
	if len(choices.Versions) > 0 {
		filters = append(filters, tool.Param{Name: "version", Description: "Default latest. " + list(choices.Versions, setListTokens)})
	}
	return offer(library, memory, subject(library.Sets()), filters)
}

// WhileLoading returns the offer to advertise, but not to run, until the sources have loaded.
func WhileLoading(sources []string) *Offer {
	var filters []tool.Param
	if len(sources) > 1 {
		filters = []tool.Param{{Name: "docs"}, {Name: "version"}}
	}
	return offer(nil, nil, "", filters)
}

func subject(sets []reply.Set) string {
	if len(sets) == 1 {
		return shorten(strings.TrimSpace(Name(sets[0])+" "+sets[0].Version), nameTokens)
	}
	names := make([]string, len(sets))
	for i, set := range sets {
		names[i] = shorten(Name(set), nameTokens)
	}
	return list(slices.Compact(names), setListTokens)
}

// Name is what to call a set: the site's name in its own spelling, unless the user chose another.
func Name(set reply.Set) string {
	letters := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	if own := set.Index.Info().Name; slices.Equal(letters(own), letters(set.Name)) {
		return own
	}
	return set.Name
}

func offer(library *reply.Library, memory *rank.Memory, subject string, filters []tool.Param) *Offer {
	instructions := howToUse
	if subject != "" {
		instructions = "Docs of " + subject + ". " + howToUse
	}
	return &Offer{Instructions: instructions, Tools: []tool.Tool{get(library), search(library, memory, filters)}}
}

func search(library *reply.Library, memory *rank.Memory, filters []tool.Param) tool.Tool {
	return tool.Tool{
		Name:        "search",
		Description: "Search the docs by name, keywords or question.",
		ReadOnly:    true,
		Params: append([]tool.Param{
			{Name: "query", Required: true},
			{Name: "limit", Range: &tool.Range{Min: 1, Max: reply.MaxLimit, Default: reply.DefaultLimit}},
		}, filters...),
		Run: func(_ context.Context, args tool.Args) (string, error) {
			results, err := library.Search(reply.SearchRequest{
				Query: args.String("query"), Limit: args.Int("limit"), Memory: memory,
				Category: args.String("category"), Docs: args.String("docs"), Version: args.String("version"),
			})
			if err != nil {
				return "", err
			}
			return results.String(), nil
		},
	}
}

func get(library *reply.Library) tool.Tool {
	return tool.Tool{
		Name:        "get",
		Description: "Read docs by id or link. No id: contents.",
		ReadOnly:    true,
		Params: []tool.Param{
			{Name: "id"},
			{Name: "max_tokens", Range: &tool.Range{Min: reply.MinTokens, Max: reply.MaxTokens}},
		},
		Run: func(_ context.Context, args tool.Args) (string, error) {
			return library.Get(args.String("id"), args.Int("max_tokens"))
		},
	}
}

// Advertised returns what a client receives before its first call: the result of tools/list as it
// is on the wire, and on the next line the instructions.
func (o *Offer) Advertised() string {
	listing := &mcp.ListToolsResult{Cacheable: mcp.Cacheable{CacheScope: "public"}}
	for _, offered := range o.Tools {
		listing.Tools = append(listing.Tools, offered.Definition())
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(listing) // it holds only strings and numbers
	return text.String() + o.Instructions
}
