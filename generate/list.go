package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"docgen/internal/seal"
	"docgen/site"
)

// Sizes in characters.
const (
	// maxList bounds every list, since agents' fetch tools cut longer files short.
	maxList = 50_000
	// maxNotes is the room that llms.txt has for the site's notes.
	maxNotes = 20_000
	// maxLoose is the room that the top list of a nested site has for pages outside any group.
	maxLoose = 5_000
	// maxFileName keeps the name of a nested list within what file systems allow.
	maxFileName = 48
)

// File is a generated file, named by its slash-separated path in the output folder.
type File struct {
	Name string
	Text []byte
	// Links names the lists and page files that the file's entries lead to.
	Links []string
}

// Lists returns llms.txt, followed by the nested lists that it leads to. Together they name every
// page once. The pages must be in site order.
func Lists(info site.Info, pages []site.Meta) []File {
	l := lister{info: info, taken: map[string]int{}, rootSize: length(rootFrom(info, NestedFolder+"/"))}
	entries := make([]entry, len(pages))
	for i := range pages {
		entries[i] = l.pageEntry(&pages[i])
	}

	var own []entry
	variants := section{title: "Other languages and versions"}
	for _, group := range groupBy(entries, func(e entry) string { return e.page.Variant }) {
		variant, set := group.title, group.entries
		if variant == "" {
			own = set
			continue
		}
		name := l.newName(variant)
		l.fill(name, l.nestedHead(variant), variant+": ", set, section{})
		variants.entries = append(variants.entries, l.listEntry(name, variant, "", set))
	}

	notes := info.Notes
	if length(notes) > maxNotes {
		notes = "The notes on this site are at the top of " + DumpName + "."
	}
	l.fill(ListName, preamble(info, notes), "", own, variants)
	slices.Reverse(l.files) // a list is made after those that it names
	return l.files
}

type lister struct {
	info     site.Info
	rootSize int            // of the longest way from a list to the site's root
	taken    map[string]int // how often each file name was wanted
	files    []File
}

// fill makes the list of one variant's pages, with a last section of other links. If the pages
// do not fit, it names a list for each group instead, and so on until it fits.
func (l *lister) fill(name, head, prefix string, pages []entry, other section) {
	if len(pages) < maxList/len("- [a](a.md)\n") {
		if flat := l.render(name, head, append(sectionsOf(pages), other)); length(string(flat.Text)) <= maxList {
			l.files = append(l.files, flat)
			return
		}
	}
	contents := section{title: "Contents"}
	for _, top := range groupBy(pages, entry.topGroup) {
		title, group := top.title, top.entries
		if len(group) == 1 || title == "" && sizeOf(section{entries: group}) <= maxLoose {
			contents.entries = append(contents.entries, group...)
		} else {
			contents.entries = append(contents.entries, l.nest(prefix+cmp.Or(title, ungrouped), sectionsOf(group))...)
		}
	}
	for sizeOf(contents, other) > roomAfter(head) {
		larger := &contents
		if sizeOf(other) > sizeOf(contents) {
			larger = &other
		}
		before := len(larger.entries)
		larger.entries = l.nest(prefix+larger.title, []section{*larger})
		if len(larger.entries) == before {
			break // only a base URL that takes half a list gets here
		}
	}
	l.files = append(l.files, l.render(name, head, []section{contents, other}))
}

// nest puts sections into as many nested lists as they need, and returns an entry for each.
func (l *lister) nest(title string, sections []section) []entry {
	title = clip(title, maxLabel/2)
	parts := pack(sections, roomAfter(l.nestedHead(title+", part 1000000")))
	entries := make([]entry, len(parts))
	for i, part := range parts {
		var held []entry
		for _, s := range part {
			held = append(held, s.entries...)
		}
		partTitle, about := title, ""
		if len(parts) > 1 {
			partTitle, about = fmt.Sprintf("%s, part %d", title, i+1), describe(part)
		}
		name := l.newName(partTitle)
		l.files = append(l.files, l.render(name, l.nestedHead(partTitle), part))
		entries[i] = l.listEntry(name, partTitle, about, held)
	}
	return entries
}

func (l *lister) nestedHead(title string) string {
	up := rootFrom(l.info, NestedFolder+"/") + ListName
	return fmt.Sprintf("# %s\n\n> A part of %s. The whole index is at %s\n\n", label(title), label(siteTitle(l.info)), up)
}

// newName finds a free file name for the nested list with this title.
func (l *lister) newName(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return r >= 0x80 || !isWordPart(r) })
	stem := strings.Join(words, "-")
	stem = cmp.Or(stem[:min(len(stem), maxFileName)], "part")
	if l.taken[stem]++; l.taken[stem] > 1 {
		stem += fmt.Sprint("_", l.taken[stem])
	}
	// The prefix keeps clear of names that Windows reserves, such as "aux".
	return NestedFolder + "/llms-" + stem + ".txt"
}

func (l *lister) pageEntry(p *site.Meta) entry {
	e := l.newEntry(PageName(p.ID), p.Title, p.Description)
	e.page, e.pages, e.first, e.last = p, 1, p.Title, p.Title
	return e
}

func (l *lister) listEntry(name, title, about string, held []entry) entry {
	pages := 0
	for _, e := range held {
		pages += e.pages
	}
	count := fmt.Sprintf("%d pages", pages)
	if pages == 1 {
		count = "1 page"
	}
	e := l.newEntry(name, title, count+about)
	e.pages, e.first, e.last = pages, held[0].first, held[len(held)-1].last
	return e
}

func (l *lister) newEntry(name, title, description string) entry {
	e := entry{name: name, before: "- [" + label(cmp.Or(title, name)) + "](", after: site.EscapePath(name) + ")\n"}
	if description != "" {
		e.after = strings.TrimSuffix(e.after, "\n") + ": " + escapeText(clip(description, maxDescription)) + "\n"
	}
	e.size = length(e.before) + l.rootSize + length(e.after)
	return e
}

func roomAfter(head string) int {
	return maxList - length(head) - len(seal.Blank+"\n")
}

func (l *lister) render(name, head string, sections []section) File {
	root := rootFrom(l.info, name)
	text := make([]byte, 0, len(head)+len(seal.Blank)+1+sizeOf(sections...))
	text = append(text, head+seal.Blank+"\n"...)
	var links []string
	for _, s := range sections {
		text = append(text, s.heading()...)
		for _, e := range s.entries {
			text = append(append(append(text, e.before...), root...), e.after...)
			links = append(links, e.name)
		}
	}
	seal.New(name).Fill(text, len(head))
	return File{Name: name, Text: text, Links: links}
}
