package compare

import (
	"context"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"docgen/generate"
	"docgen/internal/reply"
	"docgen/site"
)

// docSet is one index, and the static files that a build writes beside it. The files are made
// again from the index, and each is counted once, when a query first needs it.
type docSet struct {
	reply.Set
	metas     []site.Meta
	tokenizer *tokenizer

	names func() map[string][]int
	lists func() map[string]*list        // by the name of each file that the list links to
	dumps func() (map[string]int, error) // tokens by variant
	pages sync.Map                       // position -> func() (pageFile, error)
}

// place is a page of a set.
type place struct {
	set *docSet
	n   int
}

func (p place) meta() *site.Meta { return &p.set.metas[p.n] }

// pageFile is a page as it is published.
type pageFile struct {
	place
	tokens int
	text   string // see plain
}

func (p place) file() (pageFile, error) {
	load, _ := p.set.pages.LoadOrStore(p.n, sync.OnceValues(func() (pageFile, error) {
		page, err := p.set.Index.Page(p.n)
		if err != nil {
			return pageFile{}, err
		}
		text := string(generate.AppendPage(nil, p.set.Index.Info(), page))
		return pageFile{p, p.set.tokenizer.count(text), plain(string(page.Text))}, nil
	}))
	return load.(func() (pageFile, error))()
}

// plain is the form in which answers are looked for: line breaks, runs of spaces and the way that
// accents are composed do not count.
func plain(text string) string {
	return norm.NFC.String(strings.Join(strings.Fields(text), " "))
}

// list is llms.txt or one of its nested files.
type list struct {
	name   string
	tokens func() int
}

func (d *docSet) countLists() map[string]*list {
	linking := map[string]*list{}
	for _, file := range generate.Lists(d.Index.Info(), d.metas) {
		l := &list{file.Name, sync.OnceValue(func() int { return d.tokenizer.count(string(file.Text)) })}
		for _, name := range file.Links {
			linking[name] = l
		}
	}
	return linking
}

// countDumps counts a dump for each variant, since nobody needs every translation for one answer.
func (d *docSet) countDumps(ctx context.Context) (map[string]int, error) {
	dumps, tallies := map[string]*generate.Dump{}, map[string]*tally{}
	err := d.Index.Pages(func(page *site.Page) error {
		if dumps[page.Variant] == nil {
			tallies[page.Variant] = d.tokenizer.newTally()
			dumps[page.Variant] = generate.NewDump(tallies[page.Variant], generate.DumpName, d.Index.Info())
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return dumps[page.Variant].Add(page)
	})
	tokens := map[string]int{}
	for variant, dump := range dumps {
		_ = dump.Close() // a tally takes every write
		tokens[variant] = tallies[variant].finish()
	}
	return tokens, err
}
