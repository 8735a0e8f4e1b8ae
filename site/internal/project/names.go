package project

import (
	"regexp"
	"slices"
	"strings"
)

// PageExtensions are the usual endings of markdown files.
var PageExtensions = []string{".md", ".mdx", ".markdown", ".mdown", ".mkd", ".mkdn"}

// HasExtension reports whether a name has one of the endings, in any letter case.
func HasExtension(name string, extensions ...string) bool {
	return slices.ContainsFunc(extensions, func(ext string) bool {
		return len(name) > len(ext) && strings.EqualFold(name[len(name)-len(ext):], ext)
	})
}

// IsMarkdown reports whether a file is named as markdown of any kind.
func IsMarkdown(name string) bool {
	return HasExtension(name, PageExtensions...) || HasExtension(name, ".mdoc")
}

// WildcardRegexp translates a pattern of fnmatch, in which "*" crosses folders.
func WildcardRegexp(glob string) string {
	return strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[!`, "[^", `\[\^`, "[^", `\[`, "[", `\]`, "]").Replace(regexp.QuoteMeta(glob))
}
