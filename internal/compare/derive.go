package compare

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docgen/internal/analysis"
	"docgen/internal/passage"
)

const (
	maxDerived     = 100
	derivedPerPage = 4
	// Lengths in characters, or in words.
	maxTitle, minTypoWord          = 100, 5
	minPhraseWords, maxPhraseWords = 6, 12
	minUnspaced, unspacedKeyword   = 16, 8
	keywords                       = 3
	maxPhrase                      = 200
)

// derive makes queries from pages spread evenly over the default language and version of the docs:
// a quarter are titles, a quarter titles with a typo, and half a title with words of one sentence.
func (c *comparison) derive() ([]question, error) {
	var pages []place
	titled := map[string][]place{}
	latest := slices.CompactFunc(slices.Clone(c.sets), func(a, b *docSet) bool { return a.Name == b.Name })
	for _, set := range latest {
		for n, meta := range set.metas {
			if meta.Variant == "" {
				pages = append(pages, place{set, n})
				titled[fold(meta.Title)] = append(titled[fold(meta.Title)], place{set, n})
			}
		}
	}

	var questions []question
	asked := map[string]bool{"": true}
	slots := min(maxDerived, derivedPerPage*len(pages))
	for slot := range slots {
		source := pages[slot*len(pages)/slots]
		title := source.meta().Title
		query, right := Query{Text: clip(title, maxTitle), Kind: "name"}, titled[fold(title)]
		switch slot % derivedPerPage {
		case 1, 3:
			page, err := source.set.Index.Page(source.n)
			if err != nil {
				return nil, err
			}
			query, right = keywordQuery(query.Text, phrasesOf(page.Text), slot), []place{source}
		case 2:
			query.Text, query.Kind = mistype(query.Text), "typo"
		}
		if asked[query.Text] {
			continue
		}
		asked[query.Text] = true
		for _, p := range right {
			query.Pages = append(query.Pages, p.meta().Source)
		}
		questions = append(questions, question{query, right})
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

// keywordQuery asks for one of a page's phrases by the page's title and the phrase's longest words.
func keywordQuery(title string, phrases []string, slot int) Query {
	if len(phrases) == 0 {
		return Query{}
	}
	const stride = 37 // reaches all parts of long pages
	phrase := phrases[slot*stride%len(phrases)]
	words := wordsOf(phrase)
	if isUnspaced(phrase) {
		words = []string{clip(longestFirst(words)[0], unspacedKeyword)}
	}
	longest := longestFirst(words)[:min(keywords, len(words))]
	words = slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(longest, word) })
	return Query{Text: title + " " + strings.Join(words, " "), Kind: "keywords", Answer: phrase}
}

// phrasesOf returns the stretches of a page's prose that hold no markup and are long enough to be an answer.
func phrasesOf(text []byte) []string {
	var phrases []string
	for lines := passage.NewLines(text, ""); lines.Next(); {
		if lines.Kind != passage.Prose && lines.Kind != passage.Item && lines.Kind != passage.Row {
			continue
		}
		for stretch := range strings.FieldsFuncSeq(string(lines.Text()), endsPhrase) {
			words := strings.Fields(stretch)
			phrase := clip(strings.Join(words[:min(len(words), maxPhraseWords)], " "), maxPhrase)
			if len(wordsOf(phrase)) >= minPhraseWords && len(words) >= minPhraseWords || isUnspaced(phrase) {
				phrases = append(phrases, phrase)
			}
		}
	}
	return phrases
}

func endsPhrase(r rune) bool {
	return !isWordPart(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" ,'’-、", r)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func isUnspaced(phrase string) bool {
	count := 0
	for _, r := range phrase {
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

func clip(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit])
}
