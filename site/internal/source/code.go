package source

import (
	"bytes"
	"sort"
	"strings"
	"sync"
)

// Code lists the fences and code spans of a text, in order.
//
// It serves markup that is not CommonMark yet, where indentation belongs to admonitions and
// components: a fence counts at any indent, and indentation alone never makes code.
type Code []Range

// Range is one fence or code span.
type Range struct {
	// Start and End take in the backticks. For a fence they cover whole lines, the last newline too.
	Start, End int
	// BodyStart and BodyEnd bound what lies between the backticks, or between the fence's lines.
	BodyStart, BodyEnd int
	Fence              bool
	// InfoStart is where a fence's info string begins; it runs to the end of that line.
	InfoStart int
}

// At returns the range that holds the byte at offset.
func (c Code) At(offset int) (Range, bool) {
	i := sort.Search(len(c), func(i int) bool { return c[i].End > offset })
	if i < len(c) && c[i].Start <= offset {
		return c[i], true
	}
	return Range{}, false
}

// Contains reports whether the byte at offset is code.
func (c Code) Contains(offset int) bool {
	_, ok := c.At(offset)
	return ok
}

// FindCode finds the code in text.
func FindCode(text []byte) Code { return (&codeScanner{text: text}).scan() }

// FindFences is FindCode without the code spans.
func FindFences(text []byte) Code { return (&codeScanner{text: text, onlyFences: true}).scan() }

// LazyCode is FindCode on first need.
func LazyCode(text []byte) func() Code {
	return sync.OnceValue(func() Code { return FindCode(text) })
}

type codeScanner struct {
	text       []byte
	onlyFences bool
	code       Code
	unclosed   bool // a fence ran to the end; looking that far again and again would be quadratic
}

func (s *codeScanner) scan() Code {
	text := s.text
	block := 0 // a code span cannot reach beyond its block
	for at := 0; at < len(text); {
		line := lineAt(text, at)
		lead := readLead(line)
		rest := line[lead.width:]
		if marks := openingFence(rest); marks != nil {
			s.spans(block, at)
			at = s.fence(at, lead, marks)
			block = at
			continue
		}
		if lead.item || startsBlock(rest) {
			s.spans(block, at)
			block = at
		}
		at += len(line)
	}
	s.spans(block, len(text))
	return s.code
}

// lead is what stands before a line's content: spaces, quote marks and list markers.
type lead struct {
	width, columns, quotes int
	item                   bool
}

func readLead(line []byte) lead {
	var l lead
	for l.width < len(line) {
		step := 1
		switch line[l.width] {
		case ' ':
		case '\t':
			l.columns += 3 - l.columns%4
		case '>':
			l.quotes++
		default:
			if step = listMarker(line[l.width:]); step == 0 {
				return l
			}
			l.item = true
		}
		l.width += step
		l.columns += step
	}
	return l
}

// listMarker returns the length of the list or definition marker that s starts with, or 0.
func listMarker(s []byte) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	marks := "-+*:"
	if n > 0 {
		marks = ".)"
	}
	if n+1 < len(s) && (s[n+1] == ' ' || s[n+1] == '\t') && strings.IndexByte(marks, s[n]) >= 0 {
		return n + 1
	}
	return 0
}

func startsBlock(s []byte) bool {
	return len(s) == 0 || s[0] == '\n' || s[0] == '#' || s[0] == '|' ||
		bytes.HasPrefix(s, []byte(":::")) || bytes.HasPrefix(s, []byte("!!!"))
}

// openingFence returns the run of backticks or tildes with which s opens a fence, or nil.
func openingFence(s []byte) []byte {
	if len(s) < 3 || s[0] != '`' && s[0] != '~' {
		return nil
	}
	n := runLength(s, s[0])
	if n < 3 || s[0] == '`' && endsCode(s[n:]) {
		return nil
	}
	return s[:n]
}

// endsCode reports whether what follows a run of backticks shows it to be no fence: the end of a code
// span, or of an HTML element that quotes markdown. A quoted option, such as a title, may hold backticks.
func endsCode(info []byte) bool {
	before, _, found := bytes.Cut(info, []byte("`"))
	if !found {
		return bytes.HasPrefix(info, []byte("</"))
	}
	return bytes.Contains(info, []byte("```")) || !bytes.Contains(before, []byte(`="`)) && !bytes.Contains(before, []byte("='"))
}

// fence records the fence that opens on the line at start, and returns its end.
func (s *codeScanner) fence(start int, open lead, marks []byte) int {
	r := Range{Start: start, Fence: true, InfoStart: start + open.width + len(marks)}
	r.BodyStart = start + len(lineAt(s.text, start))
	r.BodyEnd, r.End = s.fenceEnd(r.BodyStart, open, marks)
	s.code = append(s.code, r)
	return r.End
}

func (s *codeScanner) fenceEnd(at int, open lead, marks []byte) (bodyEnd, end int) {
	outdent := len(s.text) // where the fence ends if nothing closes it
	for at < len(s.text) {
		line := lineAt(s.text, at)
		l := readLead(line)
		rest := bytes.TrimSpace(line[l.width:])
		switch {
		case l.quotes < open.quotes:
			return at, at
		case !l.item && l.quotes == open.quotes && l.columns <= open.columns+3 && closesFence(rest, marks):
			return at, at + len(line)
		case len(rest) > 0 && len(line)-len(bytes.TrimLeft(line, " \t>")) == 0 && open.columns > 1:
			if s.unclosed {
				return at, at
			}
			outdent = min(outdent, at)
		}
		at += len(line)
	}
	s.unclosed = true
	return outdent, outdent
}

// closesFence also allows an anchor right after the marks, where converters from other formats put one.
func closesFence(s, marks []byte) bool {
	n := runLength(s, marks[0])
	return n >= len(marks) && (n == len(s) || bytes.HasPrefix(s[n:], []byte("<a name=")) || bytes.HasPrefix(s[n:], []byte("<a id=")))
}

// spans records the code spans between start and end.
func (s *codeScanner) spans(start, end int) {
	text := s.text[:end]
	var unmatched map[int]bool // lengths of runs that nothing later closes
	for at := start; !s.onlyFences; {
		i := bytes.IndexByte(text[at:], '`')
		if i < 0 {
			return
		}
		at += i
		if escaped(text[start:at]) {
			at++
			continue
		}
		n := runLength(text[at:], '`')
		closer := -1
		if !unmatched[n] {
			closer = findRun(text, at+n, n)
		}
		if closer < 0 {
			if unmatched == nil {
				unmatched = map[int]bool{}
			}
			unmatched[n] = true
			at += n
			continue
		}
		s.code = append(s.code, Range{Start: at, BodyStart: at + n, BodyEnd: closer, End: closer + n})
		at = closer + n
	}
}

// findRun returns the offset of the next run of exactly n backticks, or -1.
func findRun(text []byte, at, n int) int {
	for {
		i := bytes.IndexByte(text[at:], '`')
		if i < 0 {
			return -1
		}
		at += i
		length := runLength(text[at:], '`')
		if length == n {
			return at
		}
		at += length
	}
}

// escaped reports whether before ends in a backslash that escapes what follows it.
func escaped(before []byte) bool {
	return (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 1
}

func runLength(s []byte, c byte) int {
	n := 0
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

// lineAt returns the line that starts at offset, with its newline.
func lineAt(text []byte, offset int) []byte {
	if i := bytes.IndexByte(text[offset:], '\n'); i >= 0 {
		return text[offset : offset+i+1]
	}
	return text[offset:]
}

// LeadWidth returns the length of the spaces, quote marks and list markers that line starts with.
func LeadWidth(line []byte) int { return readLead(line).width }
