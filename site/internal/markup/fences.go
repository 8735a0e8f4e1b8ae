package markup

import (
	"bytes"

	"docgen/site/internal/source"
)

// FenceEdit says how a generator changes one fence.
type FenceEdit struct {
	Info string
	// Line, if not nil, returns a line of code as it is shown: nothing, or the line with its newline.
	Line func(line []byte) []byte
}

// EditFences changes the fences of text as edit says for each info string.
func EditFences(text *source.Text, edit func(info string) FenceEdit) *source.Text {
	out := text.Edit()
	replace := func(start, end int, with []byte) {
		if !bytes.Equal(text.Bytes[start:end], with) {
			out.Replace(start, end, string(with))
		}
	}
	for _, fence := range source.FindFences(text.Bytes) {
		info := bytes.TrimRight(text.Bytes[fence.InfoStart:fence.BodyStart], "\n")
		change := edit(string(info))
		replace(fence.InfoStart, fence.InfoStart+len(info), []byte(change.Info))
		if change.Line != nil {
			for at, line := range Lines(text.Bytes[fence.BodyStart:fence.BodyEnd]) {
				replace(fence.BodyStart+at, fence.BodyStart+at+len(line), change.Line(line))
			}
		}
	}
	return out.Text()
}

// MendFences moves an anchor that directly follows the closing marks of a fence to a line of its
// own. CommonMark would read on as code, and take the next block of code for prose.
func MendFences(text *source.Text) *source.Text {
	has := func(s string) bool { return bytes.Contains(text.Bytes, []byte(s)) }
	if !has("<a ") || !has("``<a ") && !has("~~<a ") { // the first is far quicker to rule out
		return text
	}
	out := text.Edit()
	for _, fence := range source.FindFences(text.Bytes) {
		closer := text.Bytes[fence.BodyEnd:fence.End]
		if anchor := bytes.IndexByte(closer, '<'); anchor >= 0 {
			at := fence.BodyEnd + anchor
			out.Replace(at, at, "\n"+Prefix(closer[:anchor]))
		}
	}
	return out.Text()
}
