package rank

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"docgen/internal/index"
)

// holdBack lowers an option's score as far as it repeats a hit that has been chosen.
func (o *option) holdBack(chosen *option) {
	var share float32
	switch {
	case o.Page == chosen.Page:
		share = tuned.samePage
	case o.Page.Variant != "" && o.Page.Variant != chosen.Page.Variant && sameAddress(o.Page, chosen.Page):
		o.copies = mostCopies
	case !o.Named && len(o.reading.bestText()) >= shortestSentence && bytes.Equal(o.reading.bestText(), chosen.reading.bestText()):
		share = tuned.sameText
		o.copies++
	case o.Page.Title == chosen.Page.Title && path.Base(o.Page.ID) == path.Base(chosen.Page.ID):
		share = tuned.sameName
		if o.Page.Description == chosen.Page.Description {
			o.copies++
		}
	}
	// Each further repeat weighs double, so that a twin may follow but a crowd may not.
	if share > 0 {
		o.Score.Repeat = max(2*o.Score.Repeat-share*(o.Score.Total()-o.Score.Repeat), -0.9*(o.Score.Total()-o.Score.Repeat))
	}
}

// after returns the option as it stands once some hits have been chosen.
func (o option) after(chosen []option) option {
	for i := range chosen {
		o.holdBack(&chosen[i])
	}
	return o
}

// A reply shows no more than this many hits that say the same.
const mostCopies = 3

func (o option) isCrowdedOut() bool { return o.copies >= mostCopies }

// sameAddress reports whether two pages are at one address but for a step that names their variant.
func sameAddress(a, b *index.Record) bool {
	x, y := strings.Split(a.ID, "/"), strings.Split(b.ID, "/")
	for len(x) > 1 && len(y) > 1 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	return slices.Equal(x[1:], y) || slices.Equal(x, y[1:]) || len(x) > 1 && slices.Equal(x[1:], y[1:])
}

func (r *reading) bestText() []byte {
	if len(r.units) == 0 {
		return nil
	}
	return r.textOf(&r.units[r.best])
}
