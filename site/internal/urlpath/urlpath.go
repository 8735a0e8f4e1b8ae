// Package urlpath spells the addresses of pages below a site's root.
package urlpath

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/util"
	"golang.org/x/text/unicode/norm"

	"docgen/site/internal/project"
)

// Clean drops empty and dot segments and the first slash, but keeps a final one.
func Clean(route string) string {
	clean := path.Clean("/" + route)[1:]
	if clean != "" && strings.HasSuffix(route, "/") {
		clean += "/"
	}
	return clean
}

// Key returns the same for all the ways to write one address.
func Key(route string) string {
	if key := FileKey(strings.Trim(route, "/")); key != "index" {
		return strings.TrimSuffix(key, "/index")
	}
	return ""
}

// FileKey returns a path without the endings that links put on it or leave off.
func FileKey(name string) string {
	if project.IsMarkdown(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return norm.NFC.String(strings.TrimSuffix(name, ".html"))
}

// Escape percent-encodes all but the characters that are safe anywhere in a markdown link.
func Escape(p string) string {
	var out []byte
	plain := 0
	for i := range len(p) {
		if !isSafe[p[i]] {
			out, plain = fmt.Appendf(append(out, p[plain:i]...), "%%%02X", p[i]), i+1
		}
	}
	if out == nil {
		return p
	}
	return string(out) + p[plain:]
}

var isSafe = func() (safe [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		safe[c] = util.IsAlphaNumeric(c) || strings.IndexByte("/-._~@+,=", c) >= 0
	}
	return safe
}()
