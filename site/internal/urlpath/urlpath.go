// Package urlpath spells the addresses of pages below a site's root.
package urlpath

import (
	"fmt"
	"path"
	"strings"
	"unicode"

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
	unsafe := func(r rune) bool {
		return r > unicode.MaxASCII || !util.IsAlphaNumeric(byte(r)) && strings.IndexByte("/-._~@+,=", byte(r)) < 0
	}
	if !strings.ContainsFunc(p, unsafe) {
		return p
	}
	var out []byte
	for _, c := range []byte(p) {
		if unsafe(rune(c)) {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
