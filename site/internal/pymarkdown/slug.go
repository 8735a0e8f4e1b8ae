package pymarkdown

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"docgen/site/internal/markup"
	"docgen/site/internal/project"
)

var emoji = markup.Pattern(`(?:^|\s):[a-z][\w+-]*:`)

// Slug returns the anchor that the toc extension gives to a heading.
func (s *Site) Slug(heading string) string {
	if strings.Contains(heading, ":") && s.on("pymdownx.emoji") {
		heading = emoji().ReplaceAllString(heading, " ") // a picture on the site
	}
	toc := s.Extensions["toc"]
	return Slugifier(toc.Get("slugify"), toc.Get("separator").String())(heading)
}

// Slugifier returns the Python function that a tagged YAML value names: one of pymdownx.slugs, or
// one of Python-Markdown's own two.
func Slugifier(function project.Value, separator string) func(string) string {
	separator = cmp.Or(separator, "-")
	switch name := function.Tag[strings.LastIndexByte(function.Tag, '.')+1:]; {
	case !strings.Contains(function.Tag, "pymdownx.slugs"):
		return func(text string) string { return markdownSlug(text, separator, name == "slugify_unicode") }
	case name == "slugify":
		return PymdownSlugifier(function.Get("kwds", "case").String(), separator)
	case strings.Contains(name, "cased"):
		return PymdownSlugifier("none", separator)
	case strings.HasPrefix(name, "gfm"):
		return PymdownSlugifier("lower-ascii", separator)
	}
	return PymdownSlugifier("lower", separator)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func isWord(r rune) bool { return r == '_' || isAlphanumeric(r) }

func markdownSlug(text, separator string, keepUnicode bool) string {
	if !keepUnicode {
		text = norm.NFKD.String(text)
	}
	text = strings.Map(func(r rune) rune {
		if (keepUnicode || r <= unicode.MaxASCII) && (isWord(r) || unicode.IsSpace(r) || r == '-') {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	var slug strings.Builder
	parted := false
	for _, r := range strings.TrimSpace(text) {
		parts := unicode.IsSpace(r) || strings.ContainsRune(separator, r)
		if !parts {
			slug.WriteRune(r)
		} else if !parted {
			slug.WriteString(separator)
		}
		parted = parts
	}
	return slug.String()
}

// PymdownSlugifier returns pymdownx.slugs.slugify for a value of its argument "case".
func PymdownSlugifier(letterCase, separator string) func(string) string {
	return func(text string) string {
		text = strings.TrimSpace(norm.NFC.String(text))
		if letterCase == "fold" {
			text = cases.Fold().String(text)
		}
		return strings.ReplaceAll(strings.Map(func(r rune) rune {
			switch {
			case !isWord(r) && r != '-' && r != ' ':
				return -1
			case letterCase == "lower", letterCase == "lower-ascii" && r <= unicode.MaxASCII:
				return unicode.ToLower(r)
			}
			return r
		}, text), " ", separator)
	}
}
