package project

import (
	"bytes"
	"strings"
)

// StrayFront reads what was meant as front matter, but is none to a generator: a block below
// comments, or between lines of too many or too few dashes. It is Absent if the page opens otherwise.
func StrayFront(page []byte) Value {
	page = bytes.TrimLeft(page, " \t\n")
	for bytes.HasPrefix(page, []byte("<!--")) {
		_, page, _ = bytes.Cut(page, []byte("-->"))
		page = bytes.TrimLeft(page, " \t\n")
	}
	opener, rest, _ := bytes.Cut(page[:min(len(page), maxFrontSize)], []byte("\n"))
	if !isDelimiter(opener) {
		return Value{}
	}
	end := 0
	for line := range bytes.Lines(rest) {
		if isDelimiter(line) {
			return decodeStray(rest[:end], opener[0] == '+')
		}
		end += len(line)
	}
	return Value{}
}

func isDelimiter(line []byte) bool {
	line = bytes.TrimRight(line, " \t\n")
	return len(line) > 1 && len(bytes.TrimLeft(line, "-–—+.")) == 0
}

func decodeStray(block []byte, isTOML bool) Value {
	if !bytes.ContainsAny(block, ":=") || isMostlyProse(block) && !opensWithKey(block) {
		return Value{}
	}
	format, separator := yamlFormat, ":"
	if isTOML {
		format, separator = tomlFormat, "="
	}
	if front, fault := format.decode(block, 0); fault == nil {
		return front
	}
	// A fault on one line must not lose the flag on another.
	entries := map[string]any{}
	for line := range strings.Lines(string(block)) {
		if key, value, _ := strings.Cut(line, separator); len(strings.Fields(value)) == 1 {
			entries[key] = strings.TrimSpace(value)
		}
	}
	return ValueOf(entries)
}

func opensWithKey(block []byte) bool {
	firstLine, _, _ := bytes.Cut(bytes.TrimSpace(block), []byte("\n"))
	return keyLine().Match(firstLine)
}
