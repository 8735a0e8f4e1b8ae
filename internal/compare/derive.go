package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docgen/internal/analysis"
	"docgen/internal/passage"
	"docgen/site"
)

// derivedOfEachSort is how many queries are derived from titles, and how many from phrases.
const derivedOfEachSort = 50

// Lengths in characters.
const (
	maxTitle, minTypoWord        = 100, 5
	maxPhrase                    = 200
	minUnspaced, unspacedKeyword = 16, 8
)

// Lengths in words.
const minPhraseWords, maxPhraseWords, keywords = 6, 12, 3

// derive makes queries from the default language and version of the docs: half from titles, spread
// evenly over the pages, and half from phrases, spread evenly over the text.
func (c *comparison) derive() ([]question, error) {
	var pages []place
	var ends []int // of each page, in all of their text
	size := 0
	for _, set := range slices.CompactFunc(slices.Clone(c.sets), func(a, b *docSet) bool { return a.Name == b.Name }) {
		n := -1
		err := set.Index.Pages(func(page *site.Page) error {
			if n++; page.Variant == "" {
				size += len(page.Text)
				pages, ends = append(pages, place{set, n}), append(ends, size)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if size == 0 {
		return nil, nil
	}
	fromPhrases, err := phraseQuestions(pages, ends)
	if err != nil {
		return nil, err
	}

	var questions []question
	asked := map[string]bool{"": true}
	for _, q := range append(titleQuestions(pages), fromPhrases...) {
		if !asked[q.Text] {
			asked[q.Text] = true
			for _, p := range q.right {
				q.Pages = append(q.Pages, p.meta().Source)
			}
			questions = append(questions, q)
		}
	}
	return questions, nil
}

// titleQuestions asks for pages by their titles, every other one with a typo.
func titleQuestions(pages []place) []question {
	titled := map[string][]place{}
	for _, p := range pages {
		titled[fold(p.meta().Title)] = append(titled[fold(p.meta().Title)], p)
	}
	questions := make([]question, min(derivedOfEachSort, 2*len(pages)))
	for i := range questions {
		title := pages[i*len(pages)/len(questions)].meta().Title
		questions[i] = question{Query{Text: clip(title, maxTitle), Kind: "name"}, titled[fold(title)]}
		if i%2 == 1 {
			questions[i].Text, questions[i].Kind = mistype(questions[i].Text), "typo"
		}
	}
	return questions
}

// phraseQuestions asks for the first phrase after each of some evenly spaced marks. It passes over
// phrases that the marked pages repeat, since nobody asks for boilerplate.
func phraseQuestions(pages []place, ends []int) ([]question, error) {
	type mark struct{ page, offset int }
	var marks []mark
	phrases, uses := map[int][]phrase{}, map[string]int{}
	for i := range derivedOfEachSort {
		offset := ends[len(ends)-1] * (2*i + 1) / (2 * derivedOfEachSort)
		n, _ := slices.BinarySearch(ends, offset+1)
		marks = append(marks, mark{n, offset})
		if _, read := phrases[n]; read {
			continue
		}
		page, err := pages[n].set.Index.Page(pages[n].n)
		if err != nil {
			return nil, err
		}
		phrases[n] = phrasesOf(page.Text, ends[n]-len(page.Text))
		for _, p := range phrases[n] {
			uses[p.text]++
		}
	}
	var questions []question
	for _, m := range marks {
		if i := slices.IndexFunc(phrases[m.page], func(p phrase) bool { return p.lineEnd > m.offset && uses[p.text] == 1 }); i >= 0 {
			source := pages[m.page]
			questions = append(questions, question{keywordQuery(source.meta().Title, phrases[m.page][i].text), []place{source}})
		}
	}
	return questions, nil
}

// mistype swaps two letters in the longest word, or returns "" if no word is long enough.
func mistype(title string) string {
	for _, word := range longestFirst(wordsOf(title)) {
		letters := []rune(word)
		if mid := len(letters) / 2; len(letters) >= minTypoWord && letters[mid-1] != letters[mid] {
			letters[mid-1], letters[mid] = letters[mid], letters[mid-1]
			return strings.Replace(title, word, string(letters), 1)
		}
	}
	return ""
}

// keywordQuery asks for a phrase by its page's title and its longest words.
func keywordQuery(title, answer string) Query {
	words := wordsOf(answer)
	if isUnspaced(answer) && len(words) < minPhraseWords {
		words = []string{clip(longestFirst(words)[0], unspacedKeyword)}
	}
	longest := longestFirst(words)[:min(keywords, len(words))]
	words = slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(longest, word) })
	return Query{Text: clip(title, maxTitle) + " " + strings.Join(words, " "), Kind: "keywords", Answer: answer}
}

// phrase is a stretch of prose that holds no markup and is long enough to be an answer.
type phrase struct {
	text    string
	lineEnd int
}

// phrasesOf returns the phrases of a page whose text starts at an offset.
func phrasesOf(text []byte, offset int) []phrase {
	var phrases []phrase
	for lines := passage.NewLines(text, ""); lines.Next(); {
		if lines.Kind != passage.Prose && lines.Kind != passage.Item && lines.Kind != passage.Row {
			continue
		}
		for stretch := range strings.FieldsFuncSeq(string(lines.Text()), endsPhrase) {
			words := strings.Fields(strings.Trim(stretch, " "+punctuationInPhrases))
			text := clip(strings.Join(words[:min(len(words), maxPhraseWords)], " "), maxPhrase)
			if min(len(words), len(wordsOf(text))) >= minPhraseWords || isUnspaced(text) {
				phrases = append(phrases, phrase{text, offset + lines.End})
			}
		}
	}
	return phrases
}

const punctuationInPhrases = ",'’-、"

func endsPhrase(r rune) bool {
	return !isWordPart(r) && !unicode.IsDigit(r) && r != ' ' && !strings.ContainsRune(punctuationInPhrases, r)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func isUnspaced(text string) bool {
	count := 0
	for _, r := range text {
		if analysis.Unspaced(r) && isWordPart(r) {
			count++
		}
	}
	return count >= minUnspaced
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isWordPart(r) })
}

func longestFirst(words []string) []string {
	return slices.SortedStableFunc(slices.Values(words), func(a, b string) int {
		return cmp.Compare(utf8.RuneCountInString(b), utf8.RuneCountInString(a))
	})
}

func clip(text string, limit int) string { return fmt.Sprintf("%.*s", limit, text) }
