// Package passage cuts clean markdown into pieces that can be read alone.
//
// It looks at the starts of lines only. That is enough for text that package site has cleaned, and
// it keeps a markdown parser out of the search path.
package passage

import "bytes"

// Kind is the part that a line plays.
type Kind uint8

// The kinds of line.
const (
	Blank Kind = iota
	Prose
	Heading
	Item
	Row
	Rule // a thematic break, a setext underline, or the dashes under a table's header
	FenceOpen
	Code
	FenceClose
)

// Lines steps through the lines of a text.
type Lines struct {
	text    []byte
	fence   fence
	inTable bool // below the dashes under a header, where a row need not start with a pipe

	Kind       Kind
	Start, End int  // End is past the newline
	Body       int  // where the line's own text starts, after indentation and markers
	Nested     bool // indented or quoted
}

type fence struct {
	mark           byte
	length, column int
	quotes         int
}

// NewLines starts before the first line of text, which continues the block that opener began.
func NewLines(text []byte, opener string) Lines {
	if opener == "" {
		return Lines{text: text}
	}
	before := Lines{text: []byte(opener)}
	before.Next()
	before.Next() // a table's header has two lines
	return Lines{text: text, fence: before.fence, inTable: before.inTable}
}

// Text is the line from Body on, without trailing space.
func (l *Lines) Text() []byte {
	end := l.End
	for end > l.Body && l.text[end-1] <= ' ' {
		end--
	}
	return l.text[l.Body:end]
}

// InCode reports whether the line is part of a fenced block.
func (l *Lines) InCode() bool { return l.Kind >= FenceOpen }

// Next moves to the next line and reports whether there is one.
func (l *Lines) Next() bool {
	l.Start = l.End
	if l.Start >= len(l.text) {
		return false
	}
	l.End = len(l.text)
	if n := bytes.IndexByte(l.text[l.Start:], '\n'); n >= 0 {
		l.End = l.Start + n + 1
	}
	quotes := 0
	for l.Body = l.Start; l.Body < l.End; l.Body++ {
		if c := l.text[l.Body]; c == '>' && (l.fence.mark == 0 || quotes < l.fence.quotes) {
			quotes++
		} else if c != ' ' && c != '\t' {
			break
		}
	}
	l.Nested = l.Body > l.Start
	if l.fence.mark != 0 {
		l.Kind = l.codeKind()
	} else {
		l.Kind = l.proseKind(quotes)
		l.inTable = l.Kind == Row && l.inTable || l.Kind == Rule && bytes.IndexByte(l.Text(), '|') >= 0
	}
	return true
}

func (l *Lines) codeKind() Kind {
	text := l.Text()
	if n := leading(text, l.fence.mark); n == len(text) && n >= l.fence.length && l.Body-l.Start <= l.fence.column+3 {
		l.fence = fence{}
		return FenceClose
	}
	return Code
}

func (l *Lines) proseKind(quotes int) Kind {
	text := l.Text()
	if len(text) == 0 {
		return Blank
	}
	if isRule(text) {
		return Rule
	}
	kind := Prose
	if n := markerLength(text); n > 0 {
		kind, text = Item, text[n:]
		l.Body += n
	}
	switch mark := text[0]; mark {
	case '`', '~':
		if n := leading(text, mark); n >= 3 && (mark == '~' || bytes.IndexByte(text[n:], '`') < 0) {
			l.fence = fence{mark, n, l.Body - l.Start, quotes}
			return FenceOpen
		}
	case '#':
		if n := leading(text, '#'); n <= 6 && n < len(text) && text[n] == ' ' {
			l.Body += n + 1
			return Heading
		}
	case '|':
		return Row
	}
	if kind == Prose && l.inTable {
		return Row
	}
	return kind
}

func leading(text []byte, mark byte) int {
	n := 0
	for n < len(text) && text[n] == mark {
		n++
	}
	return n
}

func isRule(text []byte) bool {
	for _, c := range text {
		if c != '-' && c != '|' && c != '=' && c != '*' && c != '_' && c != ':' && c != ' ' {
			return false
		}
	}
	return len(text) >= 3
}

// markerLength measures a list marker with the spaces after it. Text has no trailing space.
func markerLength(text []byte) int {
	n := 0
	for n < len(text) && n < 9 && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	if n+1 >= len(text) || text[n+1] != ' ' {
		return 0
	}
	if c := text[n]; n == 0 && c != '-' && c != '*' && c != '+' || n > 0 && c != '.' && c != ')' {
		return 0
	}
	return n + 1 + leading(text[n+1:], ' ')
}

const longestLabel = 120

// Label returns the length of the start of Text that names what the line is about: a heading, a
// row's first cell, the code or bold text that an entry opens with, or a line of one word.
func (l *Lines) Label() int {
	text := l.Text()
	if l.Kind == Heading {
		return len(text)
	}
	if l.InCode() || len(text) < 2 {
		return 0
	}
	head := text[:min(len(text), longestLabel)]
	switch {
	case l.Kind == Row:
		return 1 + bytes.IndexByte(head[1:], '|')
	case text[0] == '`':
		return entryLabel(text, 2+bytes.IndexByte(head[1:], '`'))
	case text[0] == '*' && text[1] == '*':
		return entryLabel(text, 4+bytes.Index(head[2:], []byte("**")))
	case text[0] != '[' && len(text) < longestLabel && bytes.IndexByte(text, ' ') < 0 && text[len(text)-1] < 0x80:
		return len(text)
	}
	return 0
}

// entryLabel accepts text[:n] unless a sentence merely runs on from it.
func entryLabel(text []byte, n int) int {
	if rest := bytes.TrimLeft(text[min(n, len(text)):], " "); n <= 3 && text[0] == '*' || len(rest) > 0 && 'a' <= rest[0] && rest[0] <= 'z' {
		return 0
	}
	return n
}

// openFence returns the line that opened the fence that text ends in.
func openFence(text []byte) (opening Lines, found bool) {
	lines := NewLines(text, "")
	for lines.Next() {
		if lines.Kind == FenceOpen {
			opening = lines
		}
	}
	return opening, lines.fence.mark != 0
}

// OpenerAt returns what reopens the fence or the table that offset is inside, or "".
func OpenerAt(text []byte, offset int) string {
	if opening, found := openFence(text[:offset]); found {
		return string(shortOpener(text, &opening))
	}
	var header []byte
	var before Lines
	for lines := NewLines(text, ""); lines.Next() && lines.Start <= offset; before = lines {
		switch {
		case lines.Kind != Row && lines.Kind != Rule:
			header = nil
		case header == nil && lines.End <= offset:
			header = tableHeader(text, &before, &lines)
		}
	}
	return string(header)
}

// tableHeader returns two lines if they open a table and are short enough to repeat.
func tableHeader(text []byte, first, second *Lines) []byte {
	isHeader := first.Kind == Row || first.Kind == Prose && first.End == second.Start && second.inTable
	if !isHeader || second.Kind != Rule || second.End-first.Start > longestOpener {
		return nil
	}
	return text[first.Start:second.End]
}

// Closer returns the line that ends the fence left open by text, or "" if none is open.
func Closer(text []byte) string {
	opening, found := openFence(text)
	if !found {
		return ""
	}
	indent := bytes.Map(func(c rune) rune {
		if c == '>' || c == '\t' {
			return c
		}
		return ' '
	}, text[opening.Start:opening.Body])
	return string(indent) + string(bytes.Repeat([]byte{opening.fence.mark}, opening.fence.length)) + "\n"
}
