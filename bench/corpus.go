package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// hits is how many results every engine is asked for.
const hits = 10

type query struct {
	Text  string   `json:"query"`
	Pages []string `json:"pages"` // the right answers, relative to the corpus
}

func loadQueries(file, corpus string) ([]query, error) {
	var queries []query
	if file == "" {
		sample, err := sampleOf(corpus, sampledFiles)
		for _, text := range sample.draw(func(s *sampler) string { return s.run(3) }) {
			queries = append(queries, query{Text: text})
		}
		return queries, err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var q query
		if err := json.Unmarshal([]byte(line), &q); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		queries = append(queries, q)
	}
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s holds no queries", file)
	}
	return queries, nil
}

var stopWords = strings.Fields(`a an and are as at be but by can could do does for from had has have how i if in
	into is it its me my of on or should so such that the their then there these they this to was we were what
	when where which who why will with would you your`)

// keywords is a query as the peers get it. They have no query parser fit for questions, and
// dropping stop words makes them both faster and better.
func keywords(text string) []string {
	var all, telling []string
	for _, word := range words(strings.ToLower(text)) {
		if slices.Contains(all, word) {
			continue
		}
		if all = append(all, word); !slices.Contains(stopWords, word) {
			telling = append(telling, word)
		}
	}
	if len(telling) == 0 {
		return append([]string{}, all...)
	}
	return telling
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// meanReciprocalRank scores, for each query, the place of the first right page among ten different ones.
func meanReciprocalRank(queries []query, found [][]string) float64 {
	sum := 0.0
	for i, q := range queries {
		var seen []string
		for _, page := range found[i] {
			if len(seen) == hits || slices.Contains(seen, page) {
				continue
			}
			if seen = append(seen, page); slices.Contains(q.Pages, page) {
				sum += 1 / float64(len(seen))
				break
			}
		}
	}
	return sum / float64(len(queries))
}

// markdownFiles lists the pages below dir, relative to it.
func markdownFiles(dir string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && slices.Contains([]string{".md", ".markdown", ".mdx"}, filepath.Ext(name)) {
			files = append(files, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no markdown", dir)
	}
	return files, nil
}

func corpusSize(dir string) (pages int, bytes int64, err error) {
	files, err := markdownFiles(dir)
	for _, name := range files {
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			return 0, 0, err
		}
		bytes += info.Size()
	}
	return len(files), bytes, err
}

// sampler draws text from a corpus, the same in every run.
type sampler struct {
	lines  []string // of prose
	words  []string // of those lines, in order
	random *rand.Rand
}

const (
	sampledFiles   = 100
	sampledLines   = 50 // of each file
	sampledQueries = 50
)

func sampleOf(dir string, mostFiles int) (*sampler, error) {
	files, err := markdownFiles(dir)
	if err != nil {
		return nil, err
	}
	s := &sampler{random: rand.New(rand.NewPCG(1, 2))}
	s.random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	for _, name := range files[:min(len(files), mostFiles)] {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		prose := slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool {
			return len(line) < 60 || strings.ContainsAny(line, "<>{}[]|") || line[0] == ' '
		})
		for _, line := range prose[:min(len(prose), sampledLines)] {
			line = strings.Clone(line)
			s.lines, s.words = append(s.lines, line), append(s.words, words(line)...)
		}
	}
	if len(s.words) == 0 {
		return nil, fmt.Errorf("%s holds no prose to draw queries from", dir)
	}
	return s, nil
}

// draw makes a set of queries. It does nothing on nil.
func (s *sampler) draw(one func(*sampler) string) []string {
	var texts []string
	for s != nil && len(texts) < sampledQueries {
		texts = append(texts, one(s))
	}
	return texts
}

func (s *sampler) line() string { return s.lines[s.random.IntN(len(s.lines))] }

// run returns up to n words as they follow each other.
func (s *sampler) run(n int) string {
	start := s.random.IntN(max(1, len(s.words)-n))
	return strings.Join(s.words[start:min(start+n, len(s.words))], " ")
}

// longWord returns the longest of some words.
func (s *sampler) longWord() []rune {
	return []rune(slices.MaxFunc(strings.Fields(s.run(12)), func(a, b string) int { return len(a) - len(b) }))
}
