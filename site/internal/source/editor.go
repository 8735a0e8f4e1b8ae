package source

// Editor makes a Text out of another by changing parts of it, from left to right. Write to it
// only after a Cut or a Keep.
type Editor struct {
	Builder
	original *Text
	done     int // in the original
}

// Edit starts a changed copy of t.
func (t *Text) Edit() *Editor { return &Editor{original: t} }

// Cut leaves out the original from start to end, as far as no earlier cut has. What is written next
// takes its place.
func (e *Editor) Cut(start, end int) {
	if !e.isEdited() {
		size := len(e.original.Bytes)
		e.text.Bytes = make([]byte, 0, size+size/16+64) // seldom too little
	}
	e.Copy(e.original, e.done, max(e.done, start))
	e.done = max(e.done, end)
}

// Keep takes the original as it is up to end.
func (e *Editor) Keep(end int) { e.Cut(end, end) }

// Replace puts s in the place of the original from start to end.
func (e *Editor) Replace(start, end int, s string) {
	e.Cut(start, end)
	e.WriteString(s)
}

func (e *Editor) isEdited() bool { return e.text.Bytes != nil }

// Text ends the editing and returns the result, which is the original itself if nothing was cut.
func (e *Editor) Text() *Text {
	if !e.isEdited() {
		return e.original
	}
	e.Copy(e.original, e.done, len(e.original.Bytes))
	return e.Builder.Text()
}
