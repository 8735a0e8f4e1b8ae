package clean

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/util"
)

// textRun is a stretch of plain text within one line.
type textRun struct {
	start, end int
	inLink     bool
}

// escapes decides which backslashes of one block can go without changing how the page parses.
// Where that would take a second parse to tell, the backslash stays.
type escapes struct {
	src   []byte
	block ast.Node
	whole []byte // the block's source
	// Learnt on first need: whether only one such mark could open or close anything, and whether the
	// block has a line that could make it a table.
	loneStar, loneUnderscore, loneTilde, ruleLine answer
}

type answer struct{ known, yes bool }

func (a *answer) get(find func() bool) bool {
	if !a.known {
		*a = answer{true, find()}
	}
	return a.yes
}

func (w *walker) dropEscapes(block ast.Node) {
	if len(w.texts) == 0 {
		return
	}
	lines := block.(ast.BlockNode).Source()
	whole := sourceOf(w.src, block)
	if bytes.IndexByte(whole, '\\') < 0 || w.nearlyLinks() || holdsFormula(whole, w.options.Math) {
		return
	}
	e := escapes{src: w.src, block: block, whole: whole}
	tagEnd := 0 // up to here, one escape less might complete a tag or an autolink
	for _, t := range w.texts {
		text := w.src[:t.end]
		angle := indexFrom(text, t.start, '<')
		for at := t.start; ; at++ {
			at = indexFrom(text, min(at, t.end), '\\')
			for ; angle < at; angle = indexFrom(text, angle+1, '<') {
				if angle >= tagEnd && !util.IsSpace(w.src[angle+1]) {
					tagEnd = possibleTagEnd(w.src[:lines[len(lines)-1].Stop], angle)
				}
			}
			if at == t.end {
				break
			}
			if util.IsPunct(w.src[at+1]) {
				if at >= tagEnd && e.needless(at, t.inLink) {
					w.replace(at, at+1, "")
				}
				at++
			}
		}
	}
}

// sourceOf returns the text of a paragraph, heading or table cell as it was written.
func sourceOf(src []byte, block ast.Node) []byte {
	lines := block.(ast.BlockNode).Source()
	if len(lines) == 0 {
		return nil
	}
	return src[lines[0].Start:lines[len(lines)-1].Stop]
}

// indexFrom returns the offset of the first c in s at or after from, or len(s).
func indexFrom(s []byte, from int, c byte) int {
	if i := bytes.IndexByte(s[from:], c); i >= 0 {
		return from + i
	}
	return len(s)
}

// possibleTagEnd returns how far a tag that starts at offset could reach.
func possibleTagEnd(src []byte, offset int) int {
	end := bytes.IndexByte(src[offset:], '>')
	if end < 0 || bytes.ContainsAny(src[offset:offset+end], "\"'!?\n") {
		return len(src)
	}
	// Neither a tag's name nor a scheme can hold an underscore, but a mail address can.
	name := skipWhile(src, offset+1, func(c byte) bool { return util.IsAlphaNumeric(c) || c == '-' || c == '\\' })
	if src[name] == '_' && !bytes.ContainsAny(src[name:offset+end], "@<") {
		return offset
	}
	return offset + end + 1
}

// nearlyLinks reports whether the block's text holds brackets that one escape less could turn into
// a link or a definition.
func (w *walker) nearlyLinks() bool {
	first := w.src[w.texts[0].start:]
	opensWithBracket := first[0] == '[' || bytes.HasPrefix(first, []byte(`\[`))
	for _, t := range w.texts {
		for at := t.start; ; {
			i := bytes.IndexByte(w.src[at:t.end], ']')
			if i < 0 {
				break
			}
			at += i + 1
			if w.src[at] == '(' || w.src[at] == ':' && opensWithBracket {
				return true
			}
		}
	}
	return false
}

// needless reports whether the backslash at offset can go.
func (e *escapes) needless(offset int, inLink bool) bool {
	before, after := e.src[:offset], e.src[offset+2:]
	switch c := e.src[offset+1]; c {
	case '.', '-', '+', ')':
		return !e.leads(before) || !util.IsSpace(after[0]) && hasWordAhead(after)
	case '(', ':':
		return !bytes.HasSuffix(before, []byte("]")) && (c == '(' || !e.leads(before))
	case '_':
		return insideWord(before, after) || e.standsAlone(before, after, c, &e.loneUnderscore)
	case '*':
		return e.standsAlone(before, after, c, &e.loneStar)
	case '~':
		return e.standsAlone(before, after, c, &e.loneTilde)
	case '[':
		isTask := len(after) > 2 && strings.IndexByte(" xX", after[0]) >= 0 && (after[1] == ']' || after[2] == ']')
		return !inLink && after[0] != '^' && after[0] != '!' && !isTask
	case ']':
		return !inLink
	case '#':
		return !e.leads(before) && !inEntity(before) && (e.block.Kind() != ast.KindHeading || endsInWord(before))
	case ';':
		return !inEntity(before)
	case '>', '=':
		return !e.leads(before)
	case '<', '&':
		return after[0] == ' ' && !e.leads(before)
	case '!':
		return after[0] != '['
	case '{', '}':
		return e.block.Kind() != ast.KindHeading
	case '|':
		return e.block.Kind() == ast.KindParagraph && !e.leads(before) && !e.ruleLine.get(e.hasRuleLine)
	case '\\':
		return startsWord(after) && endsInWord(bytes.TrimSuffix(before, []byte(":")))
	default:
		return c != '`'
	}
}

// leads reports whether a mark after before could be part of what opens a block: a list item, a
// heading, a rule.
func (e *escapes) leads(before []byte) bool {
	const far = 40
	for i := len(before) - 1; i >= max(0, len(before)-far); i-- {
		switch c := before[i]; {
		case c == '\n' || c == '>': // a tag that ends here may be about to go
			return true
		case c == '|' && e.block.Kind() == tables.KindTableCell:
			return false
		case (c < '0' || c > '9') && strings.IndexByte(" \t-+*_=.)#:|~\\", c) < 0:
			return false
		}
	}
	return true
}

// hasWordAhead reports whether a letter or digit follows soon on the same line.
func hasWordAhead(after []byte) bool {
	return startsWord(bytes.TrimLeft(after[:min(len(after), 16)], `\-+./(`))
}

// standsAlone reports whether an emphasis mark has spaces on both sides, or nothing to pair with.
func (e *escapes) standsAlone(before, after []byte, mark byte, lone *answer) bool {
	if e.leads(before) {
		return false
	}
	if bytes.HasSuffix(before, []byte(" ")) && after[0] == ' ' {
		return true
	}
	return lone.get(func() bool {
		count := 0
		for i, c := range e.whole {
			if c == mark && (mark != '_' || !insideWord(e.whole[:i], e.whole[i+1:])) {
				count++
			}
		}
		return count == 1
	})
}

func (e *escapes) hasRuleLine() bool {
	for _, line := range e.block.(ast.BlockNode).Source() {
		if isRule(e.src[line.Start:line.Stop]) {
			return true
		}
	}
	return e.block.NextSibling() != nil && e.block.NextSibling().Kind() == tables.KindTable
}

// insideWord reports whether an underscore, with any escaped ones beside it, has a letter or digit
// on both sides, where it never marks emphasis.
func insideWord(before, after []byte) bool {
	before = bytes.TrimSuffix(before, []byte(`\`))
	for range 3 {
		before, after = bytes.TrimSuffix(before, []byte(`\_`)), bytes.TrimPrefix(after, []byte(`\_`))
	}
	return endsInWord(before) && startsWord(after)
}

// inEntity reports whether before ends in what could be the start of "&amp;" or "&#38;".
func inEntity(before []byte) bool {
	const longest = 34
	word := bytes.TrimRightFunc(before[max(0, len(before)-longest):], func(r rune) bool {
		return isWordRune(r) || r == '#' || r == '\\'
	})
	return bytes.HasSuffix(word, []byte("&"))
}

func endsInWord(s []byte) bool {
	r, _ := utf8.DecodeLastRune(s)
	return isWordRune(r)
}

func startsWord(s []byte) bool {
	r, _ := utf8.DecodeRune(s)
	return isWordRune(r)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// escapeText returns one line of plain text as markdown that shows exactly that text.
func escapeText(s string) string {
	var b []byte
	for i, c := range []byte(s) {
		inWord := c == '_' && i > 0 && i+1 < len(s) && util.IsAlphaNumeric(s[i-1]) && util.IsAlphaNumeric(s[i+1])
		beforeSpace := (c == '&' || c == '<') && i+1 < len(s) && s[i+1] == ' '
		closesHeading := c == '#' && i > 0 && s[i-1] == ' '
		if closesHeading || strings.IndexByte("\\`*_[]<&{", c) >= 0 && !inWord && !beforeSpace {
			b = append(b, '\\')
		}
		b = append(b, c)
	}
	return string(b)
}
