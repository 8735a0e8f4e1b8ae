package plan

import (
	"net/url"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"docgen/site/internal/clean"
	"docgen/site/internal/source"
)

// NavEntry is an entry of a table of contents that names its pages by their files.
type NavEntry struct {
	Label  string
	Target string // empty for a mere label or a draft
	Line   int
	Items  []NavEntry
}

// ReadSummary reads a SUMMARY.md: nested lists of links, and links outside lists. Each level-one heading but an
// opening one starts a part, which holds the lists that follow.
func ReadSummary(text *source.Text) (entries []NavEntry) {
	inPart, opening := false, true
	for block := parser.New().Parse(text.Bytes).FirstChild(); block != nil; block = block.NextSibling() {
		switch block := block.(type) {
		case *ast.Heading:
			if block.Level == 1 && !opening {
				entries, inPart = append(entries, NavEntry{Label: clean.PlainText(text.Bytes, block)}), true
			}
		case *ast.List:
			if inPart {
				part := &entries[len(entries)-1]
				part.Items = append(part.Items, summaryList(block, text)...)
			} else {
				entries = append(entries, summaryList(block, text)...)
			}
		case *ast.Paragraph:
			links := summaryLinks(block, text)
			entries, inPart = append(entries, links...), inPart && len(links) == 0
		default:
			continue
		}
		opening = false
	}
	return entries
}

func summaryList(list ast.Node, text *source.Text) (entries []NavEntry) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		var entry NavEntry
		for block := item.FirstChild(); block != nil; block = block.NextSibling() {
			if _, nested := block.(*ast.List); nested {
				entry.Items = append(entry.Items, summaryList(block, text)...)
			} else if block == item.FirstChild() {
				entry = NavEntry{Label: clean.PlainText(text.Bytes, block), Line: text.Pos(block.Pos()).Line}
				if links := summaryLinks(block, text); len(links) > 0 {
					entry = links[0]
				}
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

func summaryLinks(parent ast.Node, text *source.Text) (entries []NavEntry) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		link, ok := node.(*ast.Link)
		if !ok {
			entries = append(entries, summaryLinks(node, text)...)
			continue
		}
		target := link.Destination.Value(text.Bytes)
		if decoded, err := url.PathUnescape(target); err == nil {
			target = decoded
		}
		entries = append(entries, NavEntry{Label: clean.PlainText(text.Bytes, link), Target: target, Line: text.Pos(link.Pos()).Line})
	}
	return entries
}
