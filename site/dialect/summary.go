package dialect

import (
	"net/url"
	"path"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"golang.org/x/text/unicode/norm"

	"docgen/site/internal/clean"
	"docgen/site/internal/source"
)

// navEntry is an entry of a table of contents that names its pages by their files.
type navEntry struct {
	label  string
	target string // empty for a mere label or a draft
	line   int
	items  []navEntry
}

// relKey spells a file's path in one way, however its accents and its extension were saved.
func relKey(rel string) string {
	extension := path.Ext(rel)
	return norm.NFC.String(strings.TrimSuffix(rel, extension)) + strings.ToLower(extension)
}

// docsByRel finds pages by the relKey of their files. Of two with one name, a published one wins.
func docsByRel(docs []*Doc) map[string]*Doc {
	byRel := make(map[string]*Doc, len(docs))
	for _, doc := range docs {
		if key := relKey(doc.Rel); byRel[key] == nil || doc.Hidden == "" {
			byRel[key] = doc
		}
	}
	return byRel
}

// readSummary reads a SUMMARY.md: nested lists of links, and links outside lists. Each level-one heading but an
// opening one starts a part, which holds the lists that follow.
func readSummary(text *source.Text) (entries []navEntry) {
	inPart, opening := false, true
	for block := parser.New().Parse(text.Bytes).FirstChild(); block != nil; block = block.NextSibling() {
		switch block := block.(type) {
		case *ast.Heading:
			if block.Level == 1 && !opening {
				entries, inPart = append(entries, navEntry{label: clean.PlainText(text.Bytes, block)}), true
			}
		case *ast.List:
			if inPart {
				part := &entries[len(entries)-1]
				part.items = append(part.items, summaryList(block, text)...)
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

func summaryList(list ast.Node, text *source.Text) (entries []navEntry) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		var entry navEntry
		for block := item.FirstChild(); block != nil; block = block.NextSibling() {
			if _, nested := block.(*ast.List); nested {
				entry.items = append(entry.items, summaryList(block, text)...)
			} else if block == item.FirstChild() {
				entry = navEntry{label: clean.PlainText(text.Bytes, block), line: text.Pos(block.Pos()).Line}
				if links := summaryLinks(block, text); len(links) > 0 {
					entry = links[0]
				}
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

func summaryLinks(parent ast.Node, text *source.Text) (entries []navEntry) {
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
		entries = append(entries, navEntry{label: clean.PlainText(text.Bytes, link), target: target, line: text.Pos(link.Pos()).Line})
	}
	return entries
}
