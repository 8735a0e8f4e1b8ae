package project

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/adrg/frontmatter"

	"docgen/internal/diag"
	"docgen/site/internal/source"
)

const maxFrontSize = 1 << 20

// keyLine matches a line that sets a key, or is plainly meant to.
var keyLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*["']?[\w.-]+["']?[ \t]*([=：]|:($|[^/]|/[^/]))`)
})

// SplitFront separates a page's YAML, TOML or JSON front matter from its body. The front matter is
// a Map, or Null if the block is empty, or Absent if there is none. The error is a diag.List.
func SplitFront(page *source.Text) (front Value, body *source.Text, err error) {
	data := page.Bytes
	start := len(data) - len(bytes.TrimLeft(data, " \t\n"))
	if start == len(data) {
		return Value{}, page, nil
	}
	var end int
	var fault *syntaxFault
	above := lineOf(data, start) - 1
	switch data[start] {
	case '{':
		if bytes.HasPrefix(bytes.TrimSpace(data[start+1:]), []byte(`"`)) {
			front, end, fault = decodeLeadingJSON(data[start:], above)
		}
	case '-', '+', ';':
		front, end, fault = decodeDelimited(data[start:], above)
	}
	if fault != nil {
		pos := diag.Pos{File: page.Pos(0).File, Line: fault.line}
		return Value{}, page, diag.List{{Pos: pos, Severity: diag.Error, Text: "broken front matter: " + fault.text, Fix: fault.fix()}}
	}
	if end == 0 {
		return Value{}, page, nil
	}
	return front, page.Slice(start+end, len(data)), nil
}

// decodeDelimited decodes the block that data starts with and returns its length: 0 if what looks
// like a delimiter is a rule in the page.
func decodeDelimited(data []byte, above int) (Value, int, *syntaxFault) {
	opener, rest, _ := bytes.Cut(data, []byte("\n"))
	opener = bytes.TrimSpace(opener)
	closer, format := "---", yamlFormat
	switch string(opener) {
	case "---", "---yaml":
	case "---toml":
		format = tomlFormat
	case "---json":
		format = jsonFormat
	case "+++":
		closer, format = "+++", tomlFormat
	case ";;;":
		closer, format = ";;;", jsonFormat
	default:
		return Value{}, 0, nil
	}
	block, end := findBlock(data, string(opener), closer)
	switch {
	case end == 0 && !opensWithKey(rest):
		return Value{}, 0, nil
	case end == 0:
		return Value{}, 0, &syntaxFault{above + 1, fmt.Sprintf("no %q line closes it", closer)}
	case len(block) > maxFrontSize:
		return Value{}, 0, &syntaxFault{above + 1, fmt.Sprintf("it is larger than %d MB", maxFrontSize>>20)}
	}
	front, fault := format.decode(block, above+1)
	if fault != nil && bytes.Contains(block, []byte("\n<!--")) {
		// Tools that stamp a notice on a page sometimes put it here.
		front, fault = format.decode(bytes.ReplaceAll(block, []byte("\n<!--"), []byte("\n#")), above+1)
	}
	switch {
	case fault == nil && (front.Kind == Map || front.Kind == Null):
		return front, end, nil
	case !keyLine().Match(block), rest[0] == '\n' && !opensWithKey(rest) && isMostlyProse(block):
		return Value{}, 0, nil
	case fault == nil:
		fault = &syntaxFault{above + 2, `expected "key: value" lines, with a space after each colon`}
	}
	return Value{}, 0, fault
}

func isMostlyProse(block []byte) bool {
	prose := 0
	for line := range bytes.Lines(block) {
		if keyLine().Match(line) {
			prose--
		} else if len(bytes.TrimSpace(line)) > 0 {
			prose++
		}
	}
	return prose > 0
}

// findBlock returns what lies between the delimiters and the offset after them, or 0 without a closer.
func findBlock(data []byte, opener, closer string) (block []byte, end int) {
	lines := &frontLines{data: data}
	found := func(inner []byte, _ any) error {
		start := bytes.IndexByte(data, '\n') + 1
		block, end = data[start:start+len(inner)], lines.offset
		lines.data = data[:end]
		return nil
	}
	buffered, _ := frontBuffers.Get().(*bufio.Reader)
	defer frontBuffers.Put(buffered)
	buffered.Reset(lines)
	// Neither the reader nor the callback fails.
	_, _ = frontmatter.Parse(buffered, nil, frontmatter.NewFormat(opener, closer, found))
	return block, end
}

// frontBuffers spare the parser making a buffer for each page.
var frontBuffers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

// frontLines feeds the front matter parser one line at a time, so that it never copies the body.
// It corrects two of the parser's readings of YAML: an indented "---" belongs to a block scalar,
// and "..." ends the document.
type frontLines struct {
	data   []byte
	offset int
}

func (r *frontLines) Read(p []byte) (int, error) {
	if r.offset == len(r.data) {
		return 0, io.EOF
	}
	line := r.data[r.offset:min(r.offset+len(p), len(r.data))]
	if i := bytes.IndexByte(line, '\n'); i >= 0 {
		line = line[:i+1]
	}
	switch copy(p, line); {
	case line[0] == ' ' || line[0] == '\t':
		p[0] = '_'
	case string(bytes.TrimSpace(line)) == "...":
		copy(p, "---")
	}
	r.offset += len(line)
	return len(line), nil
}
