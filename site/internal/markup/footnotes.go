package markup

import (
	"bytes"

	"docgen/site/internal/source"
)

// FootnoteLine matches the start of a footnote's definition, and captures its label.
var FootnoteLine = Pattern(`^\[\^([^\]]+)\]:`)

// OutdentFootnotes moves the further blocks of footnotes to the margin. CommonMark would take them
// for code, and so their links would not be followed.
func OutdentFootnotes(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("\n[^")) {
		return text
	}
	out, code := text.Edit(), source.LazyCode(text.Bytes)
	inNote, afterBlank := false, false
	for at, line := range Lines(text.Bytes) {
		blank := len(bytes.TrimSpace(line)) == 0
		switch {
		case inNote && line[0] == '\t':
			out.Cut(at, at+1)
		case inNote && bytes.HasPrefix(line, []byte("    ")):
			out.Cut(at, at+len("    "))
		case line[0] == '[' && FootnoteLine().Match(line):
			inNote = !code().Contains(at)
		case inNote && !blank && (afterBlank || line[0] == '#' || source.LeadWidth(line) > 0 && line[0] != ' ' || code().Contains(at)):
			inNote = false
		}
		afterBlank = blank
	}
	return out.Text()
}
