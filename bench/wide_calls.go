package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

const setCount = 20

// searches makes a case that times one kind of query, drawn from the corpus.
func searches(kind string, one func(*sampler) string) func(*wide, context.Context) error {
	return func(w *wide, ctx context.Context) error {
		return w.reportCalls("search: "+kind, w.server(ctx, w.out), searchCalls(w.sample.draw(one)))
	}
}

func withTypo(s *sampler) string {
	word := s.longWord()
	return s.run(1) + " " + string(slices.Delete(word, len(word)/2, len(word)/2+1))
}

func fragment(s *sampler) string {
	word := s.longWord()
	return string(word[len(word)/5 : len(word)-len(word)/5])
}

func (w *wide) commonWords(ctx context.Context) error {
	counts := map[string]int{}
	for _, word := range w.sample.words {
		counts[strings.ToLower(word)]++
	}
	common := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	common = common[:min(len(common), 15)]
	return searches("only common words", func(s *sampler) string {
		s.random.Shuffle(len(common), func(i, j int) { common[i], common[j] = common[j], common[i] })
		return strings.Join(common[:min(len(common), 5)], " ")
	})(w, ctx)
}

func (w *wide) japaneseText(ctx context.Context) error {
	if w.japanese == "" {
		return errors.New("give Japanese docs with -japanese")
	}
	sample, err := sampleOf(w.japanese, sampledFiles)
	if err != nil {
		return err
	}
	// Without spaces, what the sampler takes for a word is a clause.
	sample.words = slices.DeleteFunc(sample.words, func(word string) bool {
		return !strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) })
	})
	if len(sample.words) == 0 {
		return fmt.Errorf("%s holds no Japanese", w.japanese)
	}
	out, _, err := w.reportBuild(ctx, "build: Japanese", w.japanese)
	if err != nil {
		return err
	}
	pairs := sample.draw(func(s *sampler) string { word := s.longWord(); return string(word[:min(len(word), 2)]) })
	sentences := sample.draw(func(s *sampler) string { return string(s.longWord()) })
	pairsErr := w.reportCalls("search: Japanese, two characters", w.server(ctx, out), searchCalls(pairs))
	err = w.reportCalls("search: Japanese, sentences", w.server(ctx, out), searchCalls(sentences))
	return errors.Join(pairsErr, err)
}

// filters searches within the category of some page, which is the first folder of its ID.
func (w *wide) filters(ctx context.Context) error {
	found, err := w.search(ctx, w.out, w.queries[0].Text)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(found, func(h hit) bool { return strings.Contains(h.ID, "/") })
	if at < 0 {
		return errors.New("the corpus has no categories")
	}
	category, _, _ := strings.Cut(found[at].ID, "/")
	calls := toolCalls("search", w.queryTexts(), func(text string) object {
		return object{"query": text, "limit": hits, "category": category}
	})
	return w.reportCalls("search: in the category "+category, w.server(ctx, w.out), calls)
}

func (w *wide) manySets(ctx context.Context) error {
	var sources []string
	for i := range setCount {
		sources = append(sources, fmt.Sprintf("set%d=%s", i, w.out))
	}
	allErr := w.reportCalls("search: twenty indexes", w.server(ctx, sources...), searchCalls(w.queryTexts()))
	calls := toolCalls("search", w.queryTexts(), func(text string) object {
		return object{"query": text, "limit": hits, "docs": "set0"}
	})
	err := w.reportCalls("search: one of twenty indexes", w.server(ctx, sources...), calls)
	return errors.Join(allErr, err)
}

func (w *wide) getLargePage(ctx context.Context) error {
	dir, sections, err := w.writeLargePage()
	if err != nil {
		return err
	}
	out := dir + "-out"
	if _, err := w.buildInto(ctx, dir, out); err != nil {
		return err
	}
	byID := func(id string) object { return object{"id": id} }
	page := w.sample.draw(func(*sampler) string { return "large" })
	parts := w.sample.draw(func(s *sampler) string { return fmt.Sprint("large#part-", s.random.IntN(sections)) })
	pageErr := w.reportCalls("get: a large page", w.server(ctx, out), toolCalls("get", page, byID))
	err = w.reportCalls("get: sections of a large page", w.server(ctx, out), toolCalls("get", parts, byID))
	return errors.Join(pageErr, err)
}
