// Package vitepress holds the syntax of VitePress: rewrites, anchors, includes, snippets and fences.
package vitepress

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"docgen/site/internal/markup"
	"docgen/site/internal/prefix"
	"docgen/site/internal/project"
)

// Slug makes the anchor of a heading.
func Slug(heading string) string {
	unaccented := strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36F || r < ' ' {
			return -1
		}
		return r
	}, norm.NFKD.String(heading))
	slug := strings.Join(strings.FieldsFunc(unaccented, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("~`!@#$%^&*()-_+=[]{}|\\;:\"'“”‘’<>,.?/", r)
	}), "-")
	if slug != "" && '0' <= slug[0] && slug[0] <= '9' {
		slug = "_" + slug
	}
	return strings.ToLower(slug)
}

const group = `\(((?:[^()\\]|\\.|\([^()]*\))+)\)`

var (
	routeParameter = markup.Pattern(`\[\w+\]`)
	// rewriteParameter matches ":name", ":name(pattern)" or "(pattern)", with its prefix and its modifier.
	rewriteParameter = markup.Pattern(`([/.]?)(?::(\w+)(?:` + group + `)?|` + group + `)([*+?]?)`)
)

// IsDynamic reports whether a file is a template for pages, such as "packages/[name].md".
func IsDynamic(file string) bool {
	return strings.Contains(file, "[") && routeParameter().MatchString(file)
}

// Rewrites holds the rules of the rewrites setting, in the syntax of path-to-regexp 6.
type Rewrites struct{ index prefix.Index[rewrite] }

type rewrite struct {
	from *regexp.Regexp
	to   string
}

// parameter is one match of rewriteParameter.
type parameter struct{ prefix, name, pattern, modifier string }

// substitute rewrites the text of a rule and its parameters. Those without a name are numbered.
func substitute(rule string, literal func(string) string, replace func(parameter) string) string {
	var b strings.Builder
	end, unnamed := 0, 0
	for _, at := range rewriteParameter().FindAllStringSubmatchIndex(rule, -1) {
		part := func(i int) string { return rule[max(at[2*i], 0):max(at[2*i+1], 0)] }
		p := parameter{part(1), part(2), part(3) + part(4), part(5)}
		if p.name == "" {
			p.name = strconv.Itoa(unnamed)
			unnamed++
		}
		b.WriteString(literal(rule[end:at[0]]) + replace(p))
		end = at[1]
	}
	return b.String() + literal(rule[end:])
}

// Add reads a rule, and reports whether it is understood.
func (r *Rewrites) Add(from, to string) bool {
	pattern, start := from, ""
	if !strings.HasPrefix(from, "^") {
		pattern = "(?i)^" + substitute(from, regexp.QuoteMeta, parameter.regexp) + "$"
		start = rewriteParameter().Split(from, 2)[0]
	}
	compiled, err := regexp.Compile(pattern)
	if grouped := strings.Contains(pattern, `\{`) || strings.Contains(to, "{"); err != nil || to == "" || grouped {
		return false
	}
	r.index.Add(project.FoldCase(start), rewrite{compiled, to})
	return true
}

func (p parameter) regexp() string {
	lead, one := regexp.QuoteMeta(p.prefix), "(?:"+p.pattern+")"
	if p.pattern == "" {
		one = "[^/]+?"
	}
	switch {
	case p.modifier != "*" && p.modifier != "+":
		return "(?:" + lead + "(?P<" + p.name + ">" + one + "))" + p.modifier
	case p.modifier == "*":
		return "(?:" + lead + "(?P<" + p.name + ">" + one + "(?:" + lead + one + ")*))?"
	}
	return lead + "(?P<" + p.name + ">" + one + "(?:" + lead + one + ")*)"
}

// Apply returns where the first rule that matches a file moves it to, or else the file itself.
func (r *Rewrites) Apply(file string) string {
	for _, rule := range r.index.Find(project.FoldCase(file)) {
		if match := rule.from.FindStringSubmatch(file); match != nil {
			return rule.destination(match)
		}
	}
	return file
}

func (r rewrite) destination(match []string) string {
	return substitute(r.to, func(text string) string { return text }, func(p parameter) string {
		i := r.from.SubexpIndex(p.name)
		if number, err := strconv.Atoi(p.name); i < 0 && err == nil && number+1 < len(match) {
			i = number + 1
		}
		if i < 0 || match[i] == "" {
			return ""
		}
		return p.prefix + match[i]
	})
}
