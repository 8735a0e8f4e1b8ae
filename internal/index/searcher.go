package index

import (
	"bytes"
	"encoding/json"
	"sync/atomic"

	"docgen/site"
)

// Searcher reads the search half of an index. Use its methods inside [Guard].
type Searcher struct {
	file    *container
	pages   int
	totals  totals
	domains domains
	leads   []atomic.Uint64        // by block of terms: the [leadingBytes] of its first, once a search has met it
	layout  atomic.Pointer[Layout] // once it has been checked
}

type totals struct {
	Categories []string `json:"categories"`
	TextBytes  int64    `json:"text_bytes"`
	IDBytes    int      `json:"id_bytes"`
	Words      int      `json:"words"`
	Terms      int      `json:"terms"`
	Trigrams   int      `json:"trigrams"`
	Entries    int      `json:"entries"` // of the dictionary: terms, trigrams and stems
}

// Searcher returns the search half, which it first derives from the store if the file's own is of
// another version.
func (x *Index) Searcher() (*Searcher, error) { return x.searcher() }

func (x *Index) openSearcher() (*Searcher, error) {
	s := &Searcher{file: x.file, pages: x.pages}
	if x.file.searchVersion != searchVersion {
		derived, err := x.derive()
		if err != nil {
			return nil, err
		}
		if s.file, err = openContainer(derived); err != nil {
			return nil, err
		}
	}
	return s, x.guard(func() {
		require(len(s.file.bounds) == int(partCount)+1, "parts are missing")
		require(json.Unmarshal(s.file.whole(totalsPart), &s.totals) == nil, "its totals are unreadable")
		t := &s.totals
		require(0 <= t.Terms && t.Terms <= t.Entries && t.Entries <= s.blocks()*termsPerBlock && t.Words >= 0 && t.IDBytes <= longestPage, "its totals are out of range")
		s.leads = make([]atomic.Uint64, s.blocks())
		s.domains = domainsFor(passagesIn(s.file.size(passageTablePart)), s.pages, t.Terms)
		require(s.file.size(pageTablePart) == s.pages*pageRow, "pages are missing")
	})
}

// derive builds a file that has an empty store and the search half for this one's pages.
func (x *Index) derive() ([]byte, error) {
	builder := newSearchBuilder()
	analyser := builder.newAnalyser()
	if err := x.eachPage(func(page *site.Page, record *Record) error {
		var found analysed
		analyser.page(&found, page, record.Passages)
		builder.add(&found)
		return nil
	}); err != nil {
		return nil, err
	}
	var derived bytes.Buffer
	file := newContainerWriter(&derived)
	err := builder.finish(file, func() {
		for range storeParts {
			file.endPart(nil)
		}
	})
	return derived.Bytes(), err
}

// Categories lists the categories of the pages, in the site's order.
func (s *Searcher) Categories() []string { return s.totals.Categories }

// Pages is the number of pages.
func (s *Searcher) Pages() int { return s.pages }

// Passages is the number of passages.
func (s *Searcher) Passages() int { return s.domains.mentions.limit }

// Words is the length of all passages together.
func (s *Searcher) Words() int { return s.totals.Words }

// MentionPostings opens a list from [Searcher.Mentions]. Each number is a passage and each value a [Mention].
func (s *Searcher) MentionPostings(list List) PostingReader {
	return s.postings(list, s.domains.mentions)
}

// NamePostings opens a list from [Searcher.Names]; see [Posting.Name].
func (s *Searcher) NamePostings(list List) PostingReader { return s.postings(list, s.domains.names) }

func (s *Searcher) postings(list List, d domain) PostingReader {
	if list.Count == 0 {
		return PostingReader{}
	}
	return newPostingReader(s.file.read(postingPart, list.start, list.end), list.Count, d)
}
