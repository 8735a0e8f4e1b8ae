package pymarkdown

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

// maxInline bounds the search for the end of inline syntax, which keeps long lines linear.
const maxInline = 512

const keyName = `(?:[\w-]+|"[^"]+"|'[^']+')`

var (
	attributeList = markup.Pattern(`^\{:? *([^{}]+)\}`)
	// Bare words alone, or "{i=1}", are more likely prose or a formula.
	someAttribute = markup.Pattern(`(?:^|\s)(?:[#.]\S|[\w-]{2,}=|download\b)`)
	icon          = markup.Pattern(`^:(?:material|octicons|simple|lucide|fontawesome-(?:brands|regular|solid))-([a-z0-9-]+?)(?:-\d\d)?:`)
	keys          = markup.Pattern(`^\+\+(` + keyName + `(?:\+` + keyName + `)*)\+\+`)
	oneKey        = markup.Pattern(keyName)
	highlighted   = markup.Pattern(`^(?:#!|:::)[\w#.+-]+ +`)
	spacedTarget  = markup.Pattern(`^\]\(([^\s()<>"']+(?: +[^\s()<>"']+)+)( +"[^"]*")?\)`)
	apiReference  = markup.Pattern("^\\[((?:[^\\[\\]`]|`[^`]*`)+)\\]\\[([A-Za-z_][\\w.]*)?\\]")
)

// inline copies prose from start to end, with its inline syntax rewritten.
func (c *converter) inline(start, end int) {
	text := c.text.Bytes[:end]
	copied := start
	for at := start; ; {
		i := bytes.IndexAny(text[at:], "\\`{:+=^[]")
		if i < 0 {
			break
		}
		at += i
		if span, ok := c.code.At(at); ok {
			if at == span.Start && c.on("pymdownx.inlinehilite") && span.BodyEnd <= end {
				c.out.Copy(c.text, copied, span.BodyStart)
				copied = span.BodyStart + len(highlighted().Find(text[span.BodyStart:span.BodyEnd]))
			}
			at = min(span.End, end)
			continue
		}
		if text[at] == '\\' {
			at = min(at+2, end)
			continue
		}
		replacement, length := c.rewrite(text[start:at], text[at:min(at+maxInline, end)])
		if length > 0 {
			before := text[copied:at]
			if replacement == "" && at+length < end && bytes.ContainsAny(text[at+length:][:1], "]*_") && text[at+length-1] != ' ' {
				before = bytes.TrimRight(before, " ") // or "**Text :icon:**" would not be bold
			}
			c.out.Copy(c.text, copied, copied+len(before))
			c.out.WriteString(replacement)
			copied = at + length
		}
		at += max(length, 1)
	}
	c.out.Copy(c.text, copied, end)
}

func (c *converter) inlineString(text string) string {
	data := []byte(text)
	nested := converter{page: c.page, text: source.New("", "", data), code: source.FindCode(data)}
	nested.inline(0, len(data))
	return string(nested.out.Bytes())
}

// rewrite returns what stands for the syntax that rest starts with, and that syntax's length or 0.
func (c *converter) rewrite(before, rest []byte) (string, int) {
	if len(rest) < 3 {
		return "", 0
	}
	switch string(rest[:2]) {
	case "++":
		return c.keys(rest)
	case "==":
		return c.emphasis("pymdownx.mark", before, rest)
	case "^^":
		return c.emphasis("pymdownx.caret", before, rest)
	case "](": // CommonMark allows no spaces in a destination
		if m := spacedTarget().FindSubmatch(rest); m != nil {
			return "](" + strings.ReplaceAll(string(m[1]), " ", "%20") + string(m[2]) + ")", len(m[0])
		}
	}
	switch rest[0] {
	case '{':
		return c.inlineAttributes(before, rest)
	case ':':
		return c.icon(before, rest)
	case '[':
		return c.apiReference(before, rest)
	}
	return "", 0
}

// inlineAttributes drops the attributes of a link, an image, a code span or a table cell.
func (c *converter) inlineAttributes(before, rest []byte) (string, int) {
	attrs, length := c.attributesAt(rest)
	followsElement := len(before) > 0 && bytes.ContainsAny(before[len(before)-1:], ")]`*_:>+=^~")
	if !followsElement && !bytes.HasPrefix(bytes.TrimSpace(rest[length:]), []byte("|")) {
		return "", 0
	}
	return markup.Anchor(attrs.ID), length
}

// icon drops an icon. One that stands alone in a cell, a link or a line, or before a dash,
// says something, so it is named.
func (c *converter) icon(before, rest []byte) (string, int) {
	if rest[1] == ' ' || !c.on("pymdownx.emoji") {
		return "", 0
	}
	m := icon().FindSubmatch(rest)
	if m == nil {
		return "", 0
	}
	attrs, length := c.attributesAt(rest[len(m[0]):])
	length += len(m[0])
	after := bytes.TrimLeft(rest[length:], " ")
	lead := bytes.TrimRight(before, " ")
	isFirst := len(lead) == 0 || bytes.ContainsAny(lead[len(lead)-1:], "|[")
	if isFirst && (len(after) == 0 || bytes.ContainsAny(after[:1], "|]") || source.LeadWidth(after) > 0) {
		return cmp.Or(attrs.Title, strings.ReplaceAll(string(m[1]), "-", " ")), length
	}
	if last, _ := utf8.DecodeLastRune(before); len(before) == 0 || strings.ContainsRune(" [(*_", last) {
		length = len(rest) - len(after)
	}
	return markup.Anchor(attrs.ID), length
}

// keys spells "++ctrl+page-up++" as "Ctrl+Page Up".
func (c *converter) keys(rest []byte) (string, int) {
	m := keys().FindSubmatch(rest)
	if m == nil || !c.on("pymdownx.keys") {
		return "", 0
	}
	names := oneKey().FindAllString(string(m[1]), -1)
	for i, name := range names {
		if names[i] = unquote(name); names[i] == name {
			words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' })
			for j, word := range words {
				words[j] = strings.ToUpper(word[:1]) + word[1:]
			}
			names[i] = strings.Join(words, " ")
		}
	}
	return strings.Join(names, "+"), len(m[0])
}

// emphasis keeps the text of "==marked==" and "^^inserted^^".
func (c *converter) emphasis(extension string, before, rest []byte) (string, int) {
	if endsInWord(before) || !c.on(extension) {
		return "", 0
	}
	mark := rest[:2]
	inner, after, closed := bytes.Cut(rest[len(mark):], mark)
	next, _ := utf8.DecodeRune(after)
	if !closed || len(inner) == 0 || len(bytes.Trim(inner, " =^")) < len(inner) || isAlphanumeric(next) {
		return "", 0
	}
	return c.inlineString(string(inner)), len(rest) - len(after)
}

func endsInWord(text []byte) bool {
	last, _ := utf8.DecodeLastRune(text)
	return isAlphanumeric(last)
}

// apiReference keeps the text of "[text][package.Name]", a link into what mkdocstrings generates.
func (c *converter) apiReference(before, rest []byte) (string, int) {
	if !c.hasPlugin("mkdocstrings") && !c.hasPlugin("autorefs") {
		return "", 0
	}
	m := apiReference().FindSubmatch(rest)
	if m == nil {
		return "", 0
	}
	text := string(m[1])
	label := cmp.Or(string(m[2]), text)
	if endsInWord(before) || c.isReference(label) {
		return "", 0
	}
	return text, len(m[0])
}

func (c *converter) isReference(label string) bool {
	if c.references == nil {
		c.references = map[string]bool{}
		for line := range bytes.Lines(c.text.Bytes) {
			if defined, _, ok := bytes.Cut(bytes.TrimLeft(line, " \t>"), []byte("]:")); ok && bytes.HasPrefix(defined, []byte("[")) {
				c.references[strings.ToLower(string(defined[1:]))] = true
			}
		}
	}
	return c.references[strings.ToLower(label)]
}

// attributesAt reads the attribute list that text starts with, and returns its length or 0.
func (c *converter) attributesAt(text []byte) (attrs markup.Attributes, length int) {
	if !bytes.HasPrefix(text, []byte("{")) || !c.on("attr_list") {
		return attrs, 0
	}
	m := attributeList().FindSubmatch(text)
	if m == nil || !someAttribute().Match(m[1]) {
		return attrs, 0
	}
	return markup.ParseAttributes(string(m[1])), len(m[0])
}
