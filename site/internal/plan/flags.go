package plan

import (
	"cmp"
	"slices"
	"strings"

	"docgen/site/internal/project"
)

// Reasons for leaving a page out that more than one dialect gives.
const (
	Draft    = "draft"
	Private  = "private"
	Unlisted = "unlisted"
	NoIndex  = "noindex"
	OptedOut = "llms: false"
	Excluded = "excluded"

	Unpublished = "unpublished"
	Future      = "future"
	Expired     = "expired"
)

// Flagged returns why front matter keeps its page from being published, or "". A flag counts in any
// letter case and in every place where it is repeated, and one such as "draft: until May" is set.
// Of several reasons, the one that hides most comes first.
func Flagged(front project.Value) string {
	reason := ""
	for key, value := range front.Entries() {
		switch flag := flagOf(strings.ToLower(strings.TrimSpace(key)), value); flag {
		case "":
		case Unlisted, NoIndex, OptedOut:
			reason = cmp.Or(Secrecy(reason), flag)
		default:
			return flag
		}
	}
	return reason
}

func flagOf(key string, value project.Value) string {
	set := value.String() != "" && !value.False()
	word := strings.ToLower(strings.TrimSpace(value.String()))
	switch strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", "") {
	case "draft", "isdraft":
		return when(set, Draft)
	case "published", "publish":
		return when(value.False(), Draft)
	case "private":
		return when(set, Private)
	case "public":
		return when(value.False(), Private)
	case "llms", "llmstxt":
		return when(value.False(), OptedOut)
	case "unlisted":
		return when(set, Unlisted)
	case "noindex", "robotsnoindex":
		return when(set, NoIndex)
	case "status", "visibility":
		return when(word == Draft || word == Private || word == Unlisted, word)
	case "robots":
		return when(saysNoIndex(value), NoIndex)
	case "head", "meta", "metadata", "seo", "params":
		return when(holdsNoIndex(value), NoIndex)
	}
	return ""
}

func when(condition bool, reason string) string {
	if condition {
		return reason
	}
	return ""
}

// saysNoIndex reads the value of a robots rule: "noindex, follow", a list, or {index: false}.
func saysNoIndex(rule project.Value) bool {
	words := strings.ToLower(strings.Join(rule.Strings(), " "))
	return strings.Contains(words, "noindex") || words == "none" || rule.False() ||
		rule.Get("index").False() || rule.Get("noindex").True()
}

// holdsNoIndex looks for a robots rule in a list of head tags, however a generator nests them.
func holdsNoIndex(v project.Value) bool {
	if strings.EqualFold(v.Get("name").String(), "robots") && saysNoIndex(v.Get("content")) ||
		saysNoIndex(v.Get("robots")) || v.Get("noindex").True() {
		return true
	}
	for _, inner := range v.Entries() {
		if holdsNoIndex(inner) {
			return true
		}
	}
	return v.Kind == project.List && slices.ContainsFunc(v.List(), holdsNoIndex)
}

// IsWithheld reports whether a reason keeps a page from people too, and not only from agents and lists.
func IsWithheld(reason string) bool {
	return reason == Draft || reason == Private || reason == Unpublished || reason == Future || reason == Expired
}

// Secrecy returns reason if it keeps a page's text out of includes too. Unlisted and excluded files
// can be included: that is how sites keep partials from being pages.
func Secrecy(reason string) string {
	return when(reason == Draft || reason == Private || reason == OptedOut, reason)
}
