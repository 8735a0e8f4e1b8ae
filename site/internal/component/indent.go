package component

import (
	"bytes"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

// columnsOf returns the width of text, in which a tab runs to the next multiple of four.
func columnsOf(text []byte) int {
	columns := 0
	for _, c := range text {
		if columns++; c == '\t' {
			columns = (columns + 3) &^ 3
		}
	}
	return columns
}

func indentOf(line []byte) int {
	return columnsOf(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// listColumns holds, for each open list item, the column of its content and the one it moves to.
type listColumns []struct{ from, to int }

// enter closes the items that a line is not part of, and returns the content column of the rest.
func (l *listColumns) enter(line []byte) int {
	indent := indentOf(line)
	for ; len(*l) > 0; *l = (*l)[:len(*l)-1] {
		if column := (*l)[len(*l)-1].from; column <= indent {
			return column
		}
	}
	return 0
}

// open records the item or footnote that a line starts, if any. The line moves to column to.
func (l *listColumns) open(line []byte, to int) {
	lead := line[:source.LeadWidth(line)]
	lead, _, _ = bytes.Cut(lead, []byte(">"))
	marker := bytes.TrimLeft(lead, " \t")
	if len(marker) > 0 {
		*l = append(*l, struct{ from, to int }{columnsOf(lead), to + len(marker)})
	} else if bytes.HasPrefix(line, []byte("[^")) {
		*l = append(*l, struct{ from, to int }{4, 4})
	}
}

func (l listColumns) target() int {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1].to
}

// reindent takes away the indentation that only lays out the source, and would make code of prose.
// What lists need stays, and the lines of a fence move together.
func reindent(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("\n ")) && !bytes.Contains(text.Bytes, []byte("\n\t")) && indentOf(text.Bytes) == 0 {
		return text
	}
	out := text.Edit()
	var lists listColumns
	code := source.FindCode(text.Bytes)
	from, to := 0, 0
	for at, line := range markup.Lines(text.Bytes) {
		if r, ok := code.At(at); !isBlank(line) && (!ok || !r.Fence || r.Start == at) {
			lists.enter(line)
			from, to = indentOf(line), lists.target()
			lists.open(line, to)
		}
		cut := 0
		for columns := 0; cut < len(line) && (line[cut] == ' ' || line[cut] == '\t') && columns < from; cut++ {
			if columns++; line[cut] == '\t' {
				columns = (columns + 3) &^ 3
			}
		}
		if line[0] != '\n' && (cut != to || bytes.IndexByte(line[:cut], '\t') >= 0) {
			out.Replace(at, at+cut, strings.Repeat(" ", min(to, maxPrefix)))
		}
	}
	return out.Text()
}
