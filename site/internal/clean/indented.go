package clean

import (
	"github.com/yuin/goldmark/v2/ast"

	"docgen/site/internal/source"
)

// IndentedCode finds CommonMark's indented code, which source.FindCode passes over.
// It costs a parse.
func IndentedCode(src []byte) source.Code {
	saver := newSaver()
	defer saver.release()
	root, _ := saver.parse(src) // Parse reports a limit
	return appendIndented(nil, root)
}

func appendIndented(code source.Code, parent ast.Node) source.Code {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Blockquote, *ast.List, *ast.ListItem:
			code = appendIndented(code, n)
		case *ast.CodeBlock:
			if lines := n.Value.Segments(); n.CodeBlockKind != ast.CodeBlockKindFenced && len(lines) > 0 {
				code = append(code, source.Range{Start: lines[0].Start, End: lines[len(lines)-1].Stop})
			}
		}
	}
	return code
}
