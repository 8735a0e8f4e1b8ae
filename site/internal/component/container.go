package component

import (
	"bytes"
	"slices"
	"strings"

	"docgen/site/internal/markup"
)

// container reads the lines that open and close ":::" blocks, and those that only mark a place.
func (s *scanner) container(at int, line []byte) *node {
	n := &node{kind: labelNode, start: at, end: at + len(line)}
	rest, tab := bytes.TrimLeft(line, ":"), bytes.TrimLeft(line, "=")
	inTabs := len(s.containers) > 0 && s.containers[len(s.containers)-1] == "tabs"
	switch {
	case s.Syntax == Vue && bytes.EqualFold(bytes.TrimSpace(line), []byte("[[toc]]")):
	case inTabs && len(line)-len(tab) >= 2 && !isBlank(tab):
		n.inner = span{n.end - len(bytes.TrimLeft(tab, " \t")), n.end}
	case len(line)-len(rest) < 3:
		return nil
	case isBlank(rest):
		s.containers = s.containers[:max(len(s.containers)-1, 0)]
	default:
		rest = bytes.TrimLeft(rest, " \t")
		name := rest[:nameLength(rest, "-_")]
		n.name = strings.ToLower(string(name))
		n.inner = containerTitle(s.text, span{n.end - len(rest) + len(name), n.end})
		s.containers = append(s.containers, n.name)
	}
	return n
}

// containerTitle narrows what follows a container's name: ` Title {open}`, `[Title]{icon="x"}`.
func containerTitle(text []byte, after span) span {
	title := bytes.TrimRight(text[after.start:after.end], " \t")
	if bytes.HasSuffix(title, []byte(":::")) {
		title = bytes.TrimRight(title, ": ")
	}
	if i := bytes.LastIndexByte(title, '{'); i >= 0 && bytes.HasSuffix(title, []byte("}")) {
		inside := title[i+1 : len(title)-1]
		if value, ok := bytes.CutPrefix(inside, []byte(`title="`)); ok && i == 0 {
			start := after.start + len(`{title="`)
			return span{start, start + max(bytes.IndexByte(value, '"'), 0)}
		}
		if i == 0 || title[i-1] == ']' || string(inside) == "open" || string(inside) == "no-title" || isAttributeList(inside) {
			title = title[:i]
		}
	}
	if bytes.HasPrefix(title, []byte("[")) && bytes.HasSuffix(title, []byte("]")) {
		return span{after.start + 1, after.start + len(title) - 1}
	}
	return span{after.start, after.start + len(title)}
}

// isAttributeList recognises the inside of {.wide #top target="_blank"}.
func isAttributeList(inside []byte) bool {
	inside = bytes.TrimSpace(inside)
	if len(inside) > 1 && (inside[0] == '.' || inside[0] == '#') {
		return isLetter(inside[1])
	}
	n := nameLength(inside, "-")
	return n > 0 && n+1 < len(inside) && inside[n] == '=' && inside[n+1] != '>' && inside[n+1] != '='
}

func (s *scanner) inContainer(name string) bool {
	const deepest = 8
	return slices.Contains(s.containers[max(len(s.containers)-deepest, 0):], name)
}

// label is what stands for a container's first line.
func (c *converter) label(n *node) string {
	title := ""
	if n.inner.end > n.inner.start {
		title = oneLine(c.nested(c.source.Slice(n.inner.start, n.inner.end), c.Syntax))
	}
	switch n.name {
	case "code-group", "tabs", "raw", "v-pre":
		return ""
	case "details":
		if title != "" {
			return markup.Label(title)
		}
	case "div", "section":
		return markup.Label(title)
	}
	return markup.Callout(n.name, title)
}
