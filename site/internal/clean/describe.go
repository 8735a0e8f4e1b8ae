package clean

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
)

const (
	maxDescription = 200 // characters
	describeWithin = 12  // paragraphs
)

// describe returns the page's first real sentence, or "". Badges, navigation lines, lists, notes and
// banners do not count; a quote does, if it opens the page.
func describe(page []byte, root ast.Node, math bool) string {
	fragment := "" // words that are no sentence, which serve if no sentence follows at once
	paragraphs, inNote := 0, false
	for n := afterTitle(root); n != nil && paragraphs < describeWithin; n = n.NextSibling() {
		src, paragraph := page, n
		if n.Kind() == ast.KindBlockquote && paragraphs == 0 {
			paragraph = n.FirstChild()
		}
		if !ast.IsParagraph(paragraph) || isBanner(n) {
			if inNote = false; fragment != "" {
				break
			}
			continue
		}
		if !paragraph.HasChildren() {
			src, paragraph = parseAlone(page, paragraph)
		}
		p := flattener{src: src, end: len(src), keepUnknownTags: true, keepEscapes: holdsFormula(sourceOf(src, paragraph), math)}
		p.flatten(paragraph, 0)
		text := strings.TrimSpace(p.text.String())
		if text == "" {
			continue
		}
		paragraphs++
		note, labelOnly := isNote(src, paragraph, text)
		if sentence := firstSentence(text, p.inCode); !note && !inNote && isProse(sentence, text, p.linked) {
			if endsSentence(sentence) {
				return shorten(sentence)
			}
			// A tagline has neither a stop nor a link.
			if fragment = cmp.Or(fragment, sentence); p.linked == 0 {
				break
			}
		}
		inNote = labelOnly
	}
	return shorten(fragment)
}

// afterTitle returns the first block, or the one after the title if only a few stand above that.
func afterTitle(root ast.Node) ast.Node {
	const above = 5
	for i, n := 0, root.FirstChild(); n != nil && i <= above; i, n = i+1, n.NextSibling() {
		if h, ok := n.(*ast.Heading); ok {
			if h.Level == 1 && n.NextSibling() != nil {
				return n.NextSibling()
			}
			break
		}
	}
	return root.FirstChild()
}

// isBanner reports whether a block stands between two rules.
func isBanner(n ast.Node) bool {
	isRule := func(n ast.Node) bool { return n != nil && n.Kind() == ast.KindThematicBreak }
	return isRule(n.PreviousSibling()) && isRule(n.NextSibling())
}

// parseAlone gives a paragraph the inline nodes that it was spared.
func parseAlone(page []byte, paragraph ast.Node) ([]byte, ast.Node) {
	var src []byte
	for _, line := range paragraph.(ast.BlockNode).Source() {
		src = append(src, page[line.Start:line.Stop]...)
	}
	root, _ := parse(src)
	if !ast.IsParagraph(root.FirstChild()) {
		return page, paragraph
	}
	return src, root.FirstChild()
}

// isNote reports whether a paragraph opens with a label, as "**Warning:** hot" does, and whether
// that is all of it, so that the note is what follows.
func isNote(src []byte, paragraph ast.Node, text string) (note, labelOnly bool) {
	if strings.HasPrefix(text, "[!") || strings.HasPrefix(text, "©") || strings.HasPrefix(strings.TrimLeft(text, "*"), "Copyright") {
		return true, false
	}
	word, _, _ := strings.Cut(text[:min(len(text), 12)], ":")
	word, _, _ = strings.Cut(strings.ToLower(word), "\n")
	named := slices.Contains([]string{"note", "tip", "info", "warning", "caution", "danger", "important", "deprecated"}, word)
	first := paragraph.FirstChild()
	if first.Kind() != ast.KindStrong {
		return named, false
	}
	label, _ := plainText(src, first, len(src))
	rest := strings.TrimLeft(strings.TrimPrefix(text, label), " ")
	if rest == "" {
		return named || !endsSentence(label), named
	}
	return named || strings.HasSuffix(label, ":") || rest[0] == ':' || rest[0] == '\n', false
}

// isProse tells a sentence from a row of links, a date or a stray word. Of the paragraph's text,
// linked bytes lie in links.
func isProse(sentence, paragraph string, linked int) bool {
	letters, wide := 0, 0
	for _, r := range sentence {
		if unicode.IsLetter(r) {
			letters++
			if r >= '\u0E00' { // scripts from Thai on mostly do without spaces
				wide++
			}
		}
	}
	if endsSentence(sentence) {
		return letters >= 2 && len(paragraph)-linked > 8*min(linked, 1)
	}
	return (strings.Count(sentence, " ") >= 2 || wide >= 5) && letters*2 > utf8.RuneCountInString(sentence) &&
		linked*2 < len(paragraph) && strings.IndexAny(sentence, "{|") != 0
}

func endsSentence(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, `"')”`))
	return unicode.Is(unicode.Sentence_Terminal, r)
}

// firstSentence returns text up to the end of its first sentence, as one line.
func firstSentence(text string, inCode func(offset int) bool) string {
	for i, r := range text {
		if r < utf8.RuneSelf && r != '.' && r != '!' && r != '?' || !unicode.Is(unicode.Sentence_Terminal, r) || inCode(i) {
			continue
		}
		end := i + utf8.RuneLen(r)
		if r == '!' && strings.Count(text[:i], " ") < 2 && end < len(text) {
			continue // a greeting
		}
		if strings.HasPrefix(text[end:], `"`) {
			end++
		}
		if r >= utf8.RuneSelf || breaksAt(text[:i], text[end:]) {
			return OneLine(text[:end])
		}
	}
	return OneLine(text)
}

// breaksAt reports whether a stop between before and after ends a sentence.
func breaksAt(before, after string) bool {
	rest := strings.TrimLeft(after, " \n")
	if len(rest) == len(after) {
		return false
	}
	word := before[strings.LastIndexAny(before, " \n(")+1:]
	initials := len(word) == 1 && unicode.IsUpper(rune(word[0])) && after[0] != '\n' || len(word) == 3 && word[1] == '.' && unicode.IsLetter(rune(word[2]))
	if word == "" || initials || slices.Contains([]string{"vs", "cf", "Dr", "Mr", "Ms", "No", "approx", "a.k.a", "w.r.t"}, word) {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return after[0] == '\n' || !unicode.IsLower(next) || len(word) > 4
}

func shorten(sentence string) string {
	sentence = strings.TrimRight(sentence, ":： ")
	if len(sentence) <= maxDescription || utf8.RuneCountInString(sentence) <= maxDescription {
		return strings.Clone(sentence) // it is kept for long, and its paragraph need not be
	}
	cut := string([]rune(sentence)[:maxDescription])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)*3/4 {
		cut = cut[:space]
	}
	return strings.TrimRight(cut, ",; ") + "…"
}
