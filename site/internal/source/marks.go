package source

import (
	"fmt"

	"github.com/yuin/goldmark/v2/util"
)

// MaxMarks is how many punctuation marks and line ends one text may hold. Any of them can become a
// node of some parser's tree, which takes hundreds of bytes; other text costs little more than its size.
const MaxMarks = 3_000_000

// ErrTooDense says that a text is past MaxMarks.
var ErrTooDense = fmt.Errorf("more than %d million punctuation marks and line ends", MaxMarks/1_000_000)

// CountMarks counts the ASCII punctuation marks and the line ends in text.
func CountMarks(text []byte) int {
	marks := 0
	for _, c := range text {
		if c == '\n' || util.IsPunct(c) {
			marks++
		}
	}
	return marks
}

// TooDense reports whether text is past MaxMarks.
func TooDense(text []byte) bool { return len(text) > MaxMarks && CountMarks(text) > MaxMarks }

// BadgeClass stands in a heading's attribute list once for each badge that the heading ends with,
// as in "Wedge (new)". Badges stay in the heading's line, but are no part of a title.
const BadgeClass = ".docgen-badge"
