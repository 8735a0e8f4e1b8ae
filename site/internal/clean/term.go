package clean

import (
	"bytes"
	"strconv"

	"github.com/yuin/goldmark/v2/ast"
)

// term is the code span that opens a list item, and the anchor of the heading above it.
type term struct{ name, heading string }

func (w *walker) term(n *ast.Paragraph) {
	if !w.options.TermAnchors || n.Parent().Kind() != ast.KindListItem || n.PreviousSibling() != nil {
		return
	}
	if code, ok := bytes.CutPrefix(n.Source()[0].Bytes(w.src), []byte("`")); ok {
		name, _, _ := bytes.Cut(code, []byte("`"))
		w.terms = append(w.terms, term{string(name), w.latestAnchor()})
	}
}

// settleTerms comes last, so that no term takes the anchor of a heading.
func (w *walker) settleTerms() {
	repeats := map[string]int{}
	for _, t := range w.terms {
		repeats[t.name]++
		w.names.add(t.name, t.heading)
		w.names.add(t.name+"-"+strconv.Itoa(repeats[t.name]), t.heading)
	}
}
