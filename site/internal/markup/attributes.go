package markup

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"docgen/site/internal/source"
)

// Attributes is the content of an attribute list, such as `.note #first title="Read me"`.
type Attributes struct {
	ID, Title string
	Classes   []string
}

var attributeItem = Pattern(`([^\s=,]+)(?:=(?:"([^"]*)"|'([^']*)'|([^\s,]*)))?`)

// ParseAttributes reads what stands between the braces of an attribute list.
func ParseAttributes(list string) Attributes {
	var a Attributes
	for _, m := range attributeItem().FindAllStringSubmatch(list, -1) {
		switch name, value := m[1], m[2]+m[3]+m[4]; {
		case name == "id":
			a.ID = value
		case name == "class":
			a.Classes = append(a.Classes, strings.Fields(value)...)
		case name == "title", name == "file", name == "filename":
			a.Title = value
		case name[0] == '#':
			a.ID = name[1:]
		case name[0] == '.':
			a.Classes = append(a.Classes, strings.Split(name[1:], ".")...)
		}
	}
	return a
}

// IsCalloutKind reports whether a word is one of the usual kinds of callout.
func IsCalloutKind(word string) bool {
	return slices.Contains([]string{
		"note", "info", "tip", "important", "warning", "warn", "caution", "danger", "error", "success", "question",
	}, strings.ToLower(word))
}

// CalloutOf returns the label for a block with the given classes, such as "note" or "alert-warning".
// The last kind counts.
func CalloutOf(classes []string) string {
	for _, class := range slices.Backward(classes) {
		kind := class[strings.LastIndexByte(class, '-')+1:]
		family, _, _ := strings.Cut(class, "-")
		if IsCalloutKind(kind) && slices.Contains([]string{kind, "alert", "callout", "notice", "prompt", "admonition"}, family) {
			return Callout(kind, "")
		}
	}
	return ""
}

// DropBlockAttributes removes the attribute lists that have a line of their own, which pattern
// matches with the list's content as its first group. A list belongs to the block right above it,
// or else to the one below. Its id stays as an anchor, and label may name the block by its classes.
func DropBlockAttributes(text *source.Text, pattern func() *regexp.Regexp, label func(classes []string) string) *source.Text {
	var (
		edits    []splice
		code     = source.LazyCode(text.Bytes)
		block    = -1 // where the block that is still open starts
		previous []byte
	)
	for at, line := range Lines(text.Bytes) {
		content := bytes.Trim(line, " \t\n>")
		var m [][]byte
		if len(content) > 0 && content[0] == '{' {
			m = pattern().FindSubmatch(content)
		}
		switch {
		case m != nil && !code().Contains(at):
			if span, ok := code().At(at - 1); ok && span.Fence {
				block = span.Start
			}
			attributes := ParseAttributes(string(m[1]))
			edits = append(edits, describeBlock(text.Bytes, block, at, previous, attributes.ID, label(attributes.Classes)))
			edits = append(edits, removeLine(text.Bytes, at, line, block >= 0))
			block = -1
		case len(bytes.TrimSpace(line)) == 0:
			block = -1
		case block < 0 || isHeading(line) || isHeading(previous):
			block = at
		}
		previous = line
	}
	return apply(text, edits)
}

func isHeading(line []byte) bool {
	rest := bytes.TrimLeft(line, "#")
	return len(rest) < len(line) && bytes.HasPrefix(rest, []byte(" "))
}

// describeBlock gives the id and the label to the block that starts at offset block, or, if that is
// negative, to the one after the list at offset at.
func describeBlock(text []byte, block, at int, previous []byte, id, label string) splice {
	if block >= 0 && id != "" && isHeading(previous) {
		return splice{at - 1, at - 1, " {#" + id + "}"}
	}
	if block < 0 {
		block = at
	}
	lead := Anchor(id) + label
	if lead != "" {
		rest := text[block:]
		lead = string(rest[:len(rest)-len(bytes.TrimLeft(rest, " \t"))]) + lead + "\n\n"
	}
	return splice{block, block, lead}
}

// removeLine drops a line, or blanks it if it parts the block above from another.
func removeLine(text []byte, at int, line []byte, belowBlock bool) splice {
	end := at + len(line)
	if belowBlock && end < len(text) && text[end] != '\n' {
		return splice{at, end, blankPrefix(Prefix(line[:len(line)-1])) + "\n"}
	}
	return splice{at, end, ""}
}
