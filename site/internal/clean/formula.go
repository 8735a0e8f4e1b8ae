package clean

import (
	"bytes"

	"github.com/yuin/goldmark/v2/util"
)

// holdsFormula reports whether a block has TeX in it, where "\," and "\{" are commands, not escapes.
func holdsFormula(block []byte, math bool) bool {
	return hasDollarFormula(block) || hasBracketFormula(block, math)
}

// hasDollarFormula looks for "$$", or for "$…$" as prices and shell variables are not written.
func hasDollarFormula(block []byte) bool {
	opener := -1
	for at := indexFrom(block, 0, '$'); at < len(block); at = indexFrom(block, at+1, '$') {
		before, after := block[:at], block[at+1:]
		switch {
		case bytes.HasSuffix(before, []byte(`\`)):
		case opener < 0:
			opener = at
		case opener == at-1:
			return true
		case util.IsSpace(block[opener+1]) || util.IsSpace(block[at-1]) || bytes.ContainsRune(block[opener:at], '`'):
			opener = at
		case len(after) > 0 && (util.IsAlphaNumeric(after[0]) || after[0] == '{'):
			opener = at
		default:
			return true
		}
	}
	return false
}

// hasBracketFormula looks for "\(…\)" or "\[…\]". Exporters escape ordinary brackets in the same
// way, so on a site without math it takes a command, a power or an opener alone on its line.
func hasBracketFormula(block []byte, math bool) bool {
	opener := -1
	for at := indexFrom(block, 0, '\\'); at+1 < len(block); at = indexFrom(block, at+2, '\\') {
		switch c := block[at+1]; {
		case c == '[' && at == 0 && bytes.HasPrefix(block[2:], []byte("\n")):
			return true
		case c == '(' || c == '[':
			opener = at
		case opener < 0:
		case c == ')' || c == ']' || c == ',' || c == ';' || util.IsAlphaNumeric(c):
			inside, closes := block[opener:at], c == ')' || c == ']'
			if !bytes.ContainsRune(inside, '`') && (math || !closes || bytes.ContainsRune(inside, '^')) {
				return true
			}
			opener = -1
		}
	}
	return false
}
