package llmstxt

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"docgen/internal/fetch"
)

// listing is one parsed llms.txt.
type listing struct {
	name, summary string
	entries       []entry
}

// entry is one link of a listing or one page of a dump.
type entry struct {
	url                *url.URL // nil if a dump does not say
	title, description string
	group              []string
	file               File // once fetched
	dumped             bool // file is the page's part of a dump
}

// isMostOf reports whether the entries make up half the lines of the text that they came from.
func (l listing) isMostOf(text []byte) bool {
	others := 0
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' && line[0] != '>' {
			others++
		}
	}
	return len(l.entries) > 0 && 2*len(l.entries) >= others
}

// Bounds on what is kept of a list. A heading or a base URL is repeated for every link under it.
const (
	maxLineBytes    = 8 << 10
	maxAddressBytes = 2 << 10
	maxLabel        = 200 // characters
	maxDescription  = 2000
)

// parseListing reads an llms.txt that was fetched from at, up to one link past the limit. It takes
// what sites really write as well as the format: subheadings within sections, nested lists, and
// links without bullets. Each line is parsed alone, which bounds nesting and memory.
func parseListing(text []byte, at *url.URL) listing {
	p := listingParser{base: baseURL(text, at)}
	markdown := parser.New()
	for _, line := range proseLines(text) {
		if len(p.entries) > maxPages {
			break
		}
		p.line = bytes.TrimSpace(line[:min(len(line), maxLineBytes)])
		if len(p.line) == 0 || p.line[0] != '>' {
			p.summaryEnded = p.summary != ""
		}
		if bytes.ContainsAny(p.line, "#<>[") {
			p.block(markdown.Parse(p.line).FirstChild())
		}
	}
	return p.listing
}

// baseURL is what relative links start from: the "Base URL:" line of the top section, else at.
func baseURL(text []byte, at *url.URL) *url.URL {
	top, _, _ := bytes.Cut(text, []byte("\n## "))
	for line := range bytes.Lines(top) {
		value, ok := bytes.CutPrefix(line, []byte("Base URL:"))
		if !ok {
			continue
		}
		if base := resolve(at, strings.Trim(string(value), " \t\r\n<>")); base != nil {
			return base.JoinPath("/")
		}
	}
	return at
}

// resolve returns the web address that a link names, without credentials or fragment, or nil.
func resolve(base *url.URL, link string) *url.URL {
	u, err := base.Parse(link)
	if err != nil || !fetch.IsWeb(u) || link == "" || link[0] == '#' || len(u.String()) > maxAddressBytes {
		return nil
	}
	u.User, u.Fragment, u.RawFragment = nil, "", ""
	return u
}

type listingParser struct {
	listing
	line         []byte
	base         *url.URL
	summaryEnded bool
	trail        []string // the headings above, from level two down
	levels       []int
}

func (p *listingParser) block(block ast.Node) {
	switch block := block.(type) {
	case *ast.Heading:
		p.heading(block.Level, p.plain(maxLabel, block))
	case *ast.Blockquote:
		if !p.summaryEnded && len(p.trail) == 0 {
			p.summary = clip(strings.TrimSpace(p.summary+" "+p.plain(maxDescription, block)), maxDescription)
		}
	case *ast.List:
		if paragraph := block.FirstChild().FirstChild(); paragraph != nil {
			p.addLink(paragraph, len(p.trail) > 0)
		}
	case *ast.Paragraph:
		p.addLink(block, false)
	}
}

func (p *listingParser) heading(level int, text string) {
	if level == 1 && p.name == "" {
		p.name = text
		return
	}
	above, _ := slices.BinarySearch(p.levels, level)
	p.levels = append(p.levels[:above], level)
	p.trail = append(slices.Clone(p.trail[:above]), text)
}

// addLink makes an entry of a line's first link and the words after it. Except in the items of a
// section, a link that does not start its line is prose.
func (p *listingParser) addLink(paragraph ast.Node, inSectionItem bool) {
	inlines := slices.Collect(paragraph.Children())
	for i, node := range inlines {
		link, isLink := destination(node, p.line)
		if u := resolve(p.base, link); u != nil {
			notes := strings.TrimLeft(p.plain(maxDescription, inlines[i+1:]...), ":-–— ")
			p.entries = append(p.entries, entry{url: u, title: p.plain(maxLabel, node), description: notes, group: p.trail})
		}
		if isLink || !inSectionItem {
			return
		}
	}
}

// destination reports where node leads, if it is a link or a link in bold or italics.
func destination(node ast.Node, text []byte) (string, bool) {
	switch node := node.(type) {
	case *ast.Link:
		return node.Destination.Value(text), true
	case *ast.AutoLink:
		return node.Destination.Value(text), true
	case *ast.Strong, *ast.Emphasis:
		return destination(node.FirstChild(), text)
	}
	return "", false
}

// plain is the words of some nodes without their markup.
func (p *listingParser) plain(limit int, nodes ...ast.Node) string {
	var b strings.Builder
	for _, node := range nodes {
		writeText(&b, node, p.line)
	}
	return clip(oneLine(b.String()), limit)
}

func clip(s string, limit int) string { return fmt.Sprintf("%.*s", limit, s) }

func writeText(b *strings.Builder, node ast.Node, text []byte) {
	switch node := node.(type) {
	case *ast.Text:
		b.WriteString(node.Value.Value(text))
	case *ast.CodeSpan:
		b.WriteString(node.Value.Value(text))
	case *ast.RawHTML: // in a title, "Promise<T>" is text
		b.WriteString(node.Value.Str(text))
	}
	for child := range node.Children() {
		writeText(b, child, text)
	}
}

// oneLine makes a stranger's text safe to print on one line.
func oneLine(s string) string {
	separates := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s, "\uFFFD"), separates), " ")
}
