// Package urlpath spells the addresses of pages below a site's root.
package urlpath

import (
	"path"
	"strings"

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
	var room [128]byte
	if escaped := inPaths.Append(room[:0], p); len(escaped) > len(p) {
		return string(escaped)
	}
	return p
}

var inPaths = NewEscaper(func(c byte) bool { return !util.IsAlphaNumeric(c) && strings.IndexByte("/-._~@+,=", c) < 0 })

// Escaper percent-encodes some bytes.
type Escaper [256]bool

// NewEscaper returns the escaper of the bytes that are unsafe.
func NewEscaper(unsafe func(byte) bool) *Escaper {
	var e Escaper
	for c := range e {
		e[c] = unsafe(byte(c))
	}
	return &e
}

// Append appends text, escaped.
func (e *Escaper) Append(out []byte, text string) []byte {
	const hex = "0123456789ABCDEF"
	plain := 0
	for i := range len(text) {
		if c := text[i]; e[c] {
			out, plain = append(append(out, text[plain:i]...), '%', hex[c>>4], hex[c&15]), i+1
		}
	}
	return append(out, text[plain:]...)
}
