package markup

import (
	"bytes"
	"iter"

	"docgen/site/internal/source"
)

// Lines yields the offset of each line of text and the line, with its newline.
func Lines(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		at := 0
		for line := range bytes.Lines(text) {
			if !yield(at, line) {
				return
			}
			at += len(line)
		}
	}
}

// LineRange returns the lines from first to last, counted from 1. A last of 0 means the end.
// It returns nil if there is no such line.
func LineRange(text *source.Text, first, last int) *source.Text {
	start, end, number := -1, 0, 0
	for at, line := range Lines(text.Bytes) {
		if number++; last > 0 && number > last {
			break
		}
		if start < 0 && number >= first {
			start = at
		}
		end = at + len(line)
	}
	if start < 0 {
		return nil
	}
	return text.Slice(start, end)
}

// RegionMark reads a line such as "// #region name". It returns false for any other line.
// An end mark without a name closes the innermost region.
type RegionMark func(line []byte) (name string, start, ok bool)

// Region returns the lines of the named region without any marks, or nil if there is none.
// A region that is never closed runs to the end.
func Region(text *source.Text, name string, mark RegionMark) *source.Text {
	return regions(text, name, mark, false)
}

// Regions is Region for a name that may mark several regions, which it joins.
func Regions(text *source.Text, name string, mark RegionMark) *source.Text {
	return regions(text, name, mark, true)
}

func regions(text *source.Text, name string, mark RegionMark, all bool) *source.Text {
	var out source.Builder
	depth, seen := 0, false
	for at, line := range Lines(text.Bytes) {
		switch found, start, ok := mark(line); {
		case depth == 0:
			if ok && start && found == name {
				depth, seen = 1, true
			}
		case !ok:
			out.Copy(text, at, at+len(line))
		case start:
			depth++
		case found == name, found == "" && depth == 1:
			if depth = 0; !all {
				return out.Text()
			}
		default:
			depth = max(depth-1, 1)
		}
	}
	if !seen {
		return nil
	}
	return out.Text()
}

// Dedent removes the indentation that all lines with content share. text may be nil.
func Dedent(text *source.Text) *source.Text {
	if text == nil {
		return nil
	}
	var shared []byte
	for line := range bytes.Lines(text.Bytes) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if shared == nil {
			shared = line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
		}
		for !bytes.HasPrefix(line, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	if len(shared) == 0 {
		return text
	}
	var out source.Builder
	for at, line := range Lines(text.Bytes) {
		end := at + len(line)
		out.Copy(text, end-len(bytes.TrimPrefix(line, shared)), end)
	}
	return out.Text()
}

// Prefix returns what further lines need before them to stay in the list item or quote of the last
// line of text: its leading spaces and quote marks, with list markers as spaces.
func Prefix(text []byte) string {
	const longestLine = 4096 // looking further back would be quadratic on one huge line
	line := text[max(len(text)-longestLine, 0):]
	newline := bytes.LastIndexByte(line, '\n')
	if newline < 0 && len(line) < len(text) {
		return ""
	}
	line = line[newline+1:]
	prefix := bytes.Clone(line[:source.LeadWidth(line)])
	for i, c := range prefix {
		if c != '>' && c != '\t' {
			prefix[i] = ' '
		}
	}
	return string(prefix)
}

// WriteIndented writes text with prefix before each line but the first.
func WriteIndented(out *source.Builder, text *source.Text, prefix string) {
	if prefix == "" {
		out.Append(text)
		return
	}
	for at, line := range Lines(text.Bytes) {
		if at > 0 && line[0] == '\n' {
			out.WriteString(blankPrefix(prefix))
		} else if at > 0 {
			out.WriteString(prefix)
		}
		out.Copy(text, at, at+len(line))
	}
}

// Unindent takes text out of a list item or quote: it removes from each line as much of prefix as
// the line starts with.
func Unindent(text *source.Text, prefix string) *source.Text {
	if prefix == "" {
		return text
	}
	var out source.Builder
	for at, line := range Lines(text.Bytes) {
		n := 0
		for n < len(prefix) && n < len(line) && line[n] == prefix[n] {
			n++
		}
		out.Copy(text, at+n, at+len(line))
	}
	return out.Text()
}
