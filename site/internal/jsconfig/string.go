package jsconfig

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// pattern is a regular expression that Go's engine understands.
type pattern struct {
	*regexp.Regexp
	global bool
}

var unicodeEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\u([0-9A-Fa-f]{4})`) })

func newPattern(source, flags string) any {
	const maxPatternSize = 1_000
	for _, flag := range "ims" {
		if strings.ContainsRune(flags, flag) {
			source = "(?" + string(flag) + ")" + source
		}
	}
	if len(source) > maxPatternSize {
		return unknown{}
	}
	re, err := regexp.Compile(unicodeEscape().ReplaceAllString(source, `\x{$1}`))
	if err != nil {
		return unknown{}
	}
	return &pattern{re, strings.Contains(flags, "g")}
}

func (in *interpreter) patternMember(p *pattern, name string) any {
	return onText(func(s string) any {
		switch {
		case !in.spend(len(s)):
		case name == "test":
			return p.MatchString(s)
		case name == "exec" && !p.global:
			if at := p.FindStringSubmatchIndex(s); at != nil {
				return &array{items: groups(s, at)}
			}
			return nil
		}
		return unknown{}
	})
}

func groups(s string, at []int) []any {
	list := make([]any, len(at)/2)
	for i := range list {
		if at[2*i] >= 0 {
			list[i] = s[at[2*i]:at[2*i+1]]
		}
	}
	return list
}

func (in *interpreter) stringMember(s, name string) any {
	if !in.spendBytes(len(s)) {
		return unknown{}
	}
	if name == "length" {
		return float64(len([]rune(s)))
	}
	if i, err := strconv.Atoi(name); err == nil {
		return stringMethod(s, "charAt", []any{float64(i)})
	}
	return function(func(args []any) any {
		p, isPattern := arg(args, 0).(*pattern)
		switch {
		case !in.spend(len(s)):
			return unknown{}
		case name == "replace" || name == "replaceAll":
			return in.replace(s, arg(args, 0), arg(args, 1), name == "replaceAll")
		case name == "match" && isPattern:
			return in.call(in.patternMember(p, "exec"), []any{s})
		}
		return stringMethod(s, name, args)
	})
}

func stringMethod(s, name string, args []any) any {
	if other, ok := arg(args, 0).(string); ok && len(args) == 1 {
		return withOtherString(s, name, other)
	}
	runes := []rune(s)
	from, to, inBounds := bounds(args, len(runes))
	switch {
	case name == "toString":
		return s
	case name == "toLowerCase":
		return strings.ToLower(s)
	case name == "toUpperCase":
		return strings.ToUpper(s)
	case name == "trim":
		return strings.TrimSpace(s)
	case inBounds && (name == "slice" || name == "substring"):
		return string(runes[from:to])
	case inBounds && (name == "charAt" || name == "at"):
		return string(runes[from:min(from+1, len(runes))])
	}
	return unknown{}
}

func withOtherString(s, name, other string) any {
	switch name {
	case "includes":
		return strings.Contains(s, other)
	case "startsWith":
		return strings.HasPrefix(s, other)
	case "endsWith":
		return strings.HasSuffix(s, other)
	case "normalize":
		if form, ok := map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}[other]; ok {
			return form.String(s)
		}
	case "split":
		parts := &array{}
		for part := range strings.SplitSeq(s, other) {
			parts.items = append(parts.items, part)
		}
		return parts
	}
	return unknown{}
}

func (in *interpreter) replace(s string, what, with any, all bool) any {
	if literal, ok := what.(string); ok {
		what = newPattern(regexp.QuoteMeta(literal), "")
	}
	p, ok := what.(*pattern)
	if !ok {
		return unknown{}
	}
	count := 1
	if all || p.global {
		count = -1
	}
	var parts []any
	end := 0
	for _, at := range p.FindAllStringSubmatchIndex(s, count) {
		if template, isText := with.(string); isText {
			parts = append(parts, s[end:at[0]], in.expand(template, groups(s, at)))
		} else {
			parts = append(parts, s[end:at[0]], in.call(with, groups(s, at)))
		}
		end = at[1]
	}
	return onTexts(func(parts []string) any { return in.join(parts, "") })(append(parts, s[end:]))
}

// expand fills in the $1, $& and $$ of a replacement.
func (in *interpreter) expand(template string, groups []any) any {
	var b strings.Builder
	for i := 0; i < len(template) && in.spend(1); i++ {
		piece := template[i : i+1]
		if piece == "$" && i+1 < len(template) {
			switch n := strings.IndexByte("&123456789", template[i+1]); {
			case template[i+1] == '<':
				return unknown{}
			case template[i+1] == '$':
				i++
			case n >= 0 && n < len(groups):
				piece, _ = groups[n].(string)
				i++
			}
		}
		in.spendBytes(len(piece))
		b.WriteString(piece)
	}
	return b.String()
}
