package rank

import (
	"cmp"
	"slices"

	"docgen/internal/index"
)

// candidate is a page that scored, with the passages of it that are worth reading.
type candidate struct {
	index, page int
	score       Score
	total       float32
	named       bool
	passages    []scoredPassage // the best first
}

type scoredPassage struct {
	number int     // within its page
	behind float32 // how much less it scores than the page's best
}

const (
	// Enough pages to fill the longest reply after repeats have been held back.
	mostCandidates = 60
	mostPassages   = 4
	// MostPhrasePages is how many pages are read for a phrase. Only one of very common words has more to offer.
	MostPhrasePages = 2000
)

func bestFirst(a, b candidate) int {
	if a.total != b.total {
		return cmp.Compare(b.total, a.total)
	}
	return cmp.Or(a.index-b.index, a.page-b.page)
}

// Fewer postings than this are scored in about the time that it takes to wake a second core.
var worthSharing = 20_000

func (q *query) postings() (n int) {
	for _, c := range q.concepts {
		for _, v := range c.variants {
			if n += v.allNames.Count; !c.namesOnly {
				n += v.allMentions.Count
			}
		}
	}
	return n
}

// candidates scores every index and returns the best pages. With a phrase it returns all that have
// its words, since only reading them tells which have it.
func candidates(indexes []*index.Index, lex lexicon, q *query, category string) []candidate {
	s, helped := newScales(q.size), hasIdleCore() && q.postings() > worthSharing
	var ranges []pageRange
	for i, searcher := range lex.searchers {
		half, end := 0, searcher.Pages()
		if helped && len(lex.searchers) == 1 {
			half = end / 2
			ranges = append(ranges, pageRange{i, 0, half})
		}
		ranges = append(ranges, pageRange{i, half, end})
	}
	best := func(job int) []candidate {
		searcher := lex.searchers[ranges[job].index]
		wanted := slices.Index(searcher.Categories(), category)
		if category != "" && wanted < 0 || ranges[job].first == ranges[job].end {
			return nil
		}
		b := newBoard(searcher, ranges[job])
		b.score(q, s)
		found := b.candidates(q, s, wanted)
		b.release()
		return found
	}
	var scoring shared[[]candidate]
	if helped {
		scoring.help(indexes, len(ranges), best)
		defer scoring.wait()
	}
	var all []candidate
	for job := range ranges {
		all = append(all, scoring.result(job, func() []candidate { return best(job) })...)
	}
	slices.SortFunc(all, bestFirst)
	if len(q.phrases) > 0 {
		q.phraseUnsure = len(all) > MostPhrasePages
		return first(MostPhrasePages, all)
	}
	return first(mostCandidates, all)
}

// candidates returns the board's best pages in a category, or in any if that is -1.
func (b *board) candidates(q *query, s *scales, category int) []candidate {
	best := make([]candidate, 0, 2*mostCandidates)
	var least float32
	allowed := b.withPhraseTerms(q.phrases)
	for _, number := range b.touched {
		page := int(number)
		if category >= 0 && b.layout.Category(page) != category || !b.mayQualify(page, q, allowed) {
			continue
		}
		score := b.pages[page].score(&b.layout, page, s)
		if total := score.Total(); total >= least {
			best = append(best, candidate{index: b.index, page: page, score: score, total: total})
		}
		if len(best) == 2*mostCandidates && allowed == nil {
			slices.SortFunc(best, bestFirst)
			best, least = best[:mostCandidates], best[mostCandidates-1].total
		}
	}
	if slices.SortFunc(best, bestFirst); allowed == nil {
		best = first(mostCandidates, best)
	}
	for i := range best {
		tally := &b.pages[best[i].page]
		best[i].named = tally.isAskedFor() && allowed == nil
		best[i].passages = b.bestPassages(best[i].page, allowed)
	}
	return slices.DeleteFunc(best, func(c candidate) bool { return len(c.passages) == 0 })
}

// mayQualify reports whether a page holds enough of the query, or else all the words of its phrases.
func (b *board) mayQualify(page int, q *query, allowed []uint32) bool {
	if allowed == nil {
		return b.pages[page].cover >= q.leastCover
	}
	first, end := b.layout.Passages(page)
	at, _ := slices.BinarySearch(allowed, uint32(first))
	return at < len(allowed) && int(allowed[at]) < end
}

// bestPassages returns a page's few best passages, or all that are allowed if that is not nil.
func (b *board) bestPassages(page int, allowed []uint32) []scoredPassage {
	first, end := b.layout.Passages(page)
	var best []scoredPassage
	behind := func(number int) float32 { return b.pages[page].best - b.passages[number] }
	if allowed != nil {
		from, _ := slices.BinarySearch(allowed, uint32(first))
		for ; from < len(allowed) && int(allowed[from]) < end; from++ {
			best = append(best, scoredPassage{int(allowed[from]) - first, behind(int(allowed[from]))})
		}
		slices.SortStableFunc(best, func(x, y scoredPassage) int { return cmp.Compare(x.behind, y.behind) })
		return best
	}
	best = make([]scoredPassage, 0, mostPassages+1)
	for number := first; number < end; number++ {
		at := len(best)
		for at > 0 && behind(number) < best[at-1].behind {
			at--
		}
		if at < mostPassages && (b.passages[number] > 0 || number == first && b.pages[page].best == 0) {
			best = slices.Insert(best, at, scoredPassage{number - first, behind(number)})
			best = best[:min(len(best), mostPassages)]
		}
	}
	return best
}

// withPhraseTerms returns the passages that have every term of every phrase; nil if there is none.
func (b *board) withPhraseTerms(phrases []phrase) []uint32 {
	var passages []uint32
	for _, p := range phrases {
		for _, term := range p.terms {
			b.postings = b.searcher.MentionPostings(b.postings, b.searcher.Mentions(term))
			passages = intersect(passages, b.postings)
		}
	}
	return passages
}

// intersect keeps the numbers that are also in postings. Nil numbers stand for all of them.
func intersect(numbers []uint32, postings []index.Posting) []uint32 {
	both, all := []uint32{}, numbers == nil
	for _, p := range postings {
		for len(numbers) > 0 && numbers[0] < p.Number {
			numbers = numbers[1:]
		}
		if all || len(numbers) > 0 && numbers[0] == p.Number {
			both = append(both, p.Number)
		}
	}
	return both
}
