package llmstxt

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"

	"docgen/internal/fetch"
	"docgen/internal/passage"
)

// No format covers dumps. What generators have in common is that a page starts at front matter or a
// level-one heading, and that its address, if given, is in that front matter or just below that heading.

// cut is where a page may start in a dump.
type cut struct {
	start   int
	title   string
	address string
	// The line that gives the address, which is not part of the page. It is empty within front matter.
	noteStart, noteEnd int
}

const (
	// maxSinglePage is the size above which a dump with one title is cut at its level-two headings.
	maxSinglePage = 64 << 10
	// maxFrontMatter bounds the search for the end of what may be front matter.
	maxFrontMatter = 4 << 10
	// titlesPerPage is the most level-one headings that a dump's pages have on average.
	titlesPerPage = 4
)

// isDump tells a file that holds pages from one that lists them, whatever its name.
func isDump(file File) bool {
	if isFullDump(file.URL) || len(file.Text) > maxFileBytes {
		return true
	}
	cuts := findCuts(file.Text, "# ")
	return slices.ContainsFunc(cuts, hasAddress) || len(cuts) > 1 && !parseListing(file.Text, file.URL).isMostOf(file.Text)
}

func hasAddress(c cut) bool { return c.address != "" }

// readDump cuts a dump into pages. The site's listing, which may be empty, supplies what it lacks.
func readDump(file File, known listing) (*Site, error) {
	text := file.Text
	cuts := pageCuts(text)
	if len(cuts) > maxPages {
		return nil, fmt.Errorf("%s: %w: more than %d pages", fetch.Display(file.URL), errLimit, maxPages)
	}
	head := parseListing(text[:min(len(text), maxFrontMatter, endOf(cuts, 0, text))], file.URL)
	if len(cuts) > 1 && isPreamble(text[:cuts[1].start], cuts) {
		known.name, known.summary = cmp.Or(known.name, head.name), cmp.Or(known.summary, head.summary)
		cuts = cuts[1:]
	}
	lookup := newLookup(known.entries)
	var pages []entry
	for i, c := range cuts {
		body := text[c.start:endOf(cuts, i, text)]
		if c.noteEnd > 0 {
			body = slices.Concat(text[c.start:c.noteStart], body[c.noteEnd-c.start:])
		}
		if body = trimRule(body); len(body) == 0 {
			continue
		}
		e := lookup.find(resolve(file.URL, c.address), c.title)
		e.file, e.dumped = File{file.URL, body}, true
		pages = append(pages, e)
	}
	if len(pages) == 0 || len(pages) == 1 && !hasHeading(text) {
		return nil, fmt.Errorf("%s: %w", fetch.Display(file.URL), ErrEmpty)
	}
	s, err := newSite(known, file.URL, pages, nil)
	if err == nil && len(s.Pages) == 0 {
		return nil, s.Skipped[0]
	}
	return s, err
}

func hasHeading(text []byte) bool {
	return bytes.HasPrefix(text, []byte("#")) || bytes.HasPrefix(text, []byte("---\n")) || bytes.Contains(text, []byte("\n#"))
}

func endOf(cuts []cut, i int, text []byte) int {
	if i+1 < len(cuts) {
		return cuts[i+1].start
	}
	return len(text)
}

// pageCuts chooses the cuts. The first is at the start of the text, so that nothing is lost.
func pageCuts(text []byte) []cut {
	cuts := findCuts(text, "# ")
	if len(cuts) < 2 && len(text) > maxSinglePage && !slices.ContainsFunc(cuts, hasAddress) {
		cuts = findCuts(text, "## ")
	}
	// Where pages carry addresses, a title without one is a heading within a page.
	addressed := slices.DeleteFunc(slices.Clone(cuts), func(c cut) bool { return !hasAddress(c) })
	if titlesPerPage*len(addressed) >= len(cuts) {
		cuts = addressed
	}
	if len(cuts) == 0 || cuts[0].start > 0 {
		cuts = slices.Insert(cuts, 0, cut{})
	}
	return cuts
}

// isPreamble reports whether the first piece of a dump only introduces the site.
func isPreamble(first []byte, cuts []cut) bool {
	if hasAddress(cuts[0]) || len(first) > maxFrontMatter {
		return false
	}
	for line := range bytes.Lines(first) {
		if line = bytes.TrimSpace(line); len(line) > 0 && !strings.ContainsRune("#><-", rune(line[0])) || bytes.HasPrefix(line, []byte("- ")) {
			return hasAddress(cuts[1])
		}
	}
	return true
}

// trimRule drops the blank lines around a page and the rule that parts it from the next.
func trimRule(body []byte) []byte {
	body = bytes.Trim(body, " \n")
	return bytes.TrimRight(bytes.TrimSuffix(body, []byte("\n\n---")), " \n")
}

// findCuts lists the front matter blocks and the headings with this marker, outside code.
func findCuts(text []byte, marker string) []cut {
	var cuts []cut
	frontEnd := -1
	for at, line := range proseLines(text) {
		if len(cuts) > titlesPerPage*maxPages {
			break
		}
		if at < frontEnd {
			continue
		}
		if c, size := frontMatterAt(text, at); size > 0 {
			cuts, frontEnd = append(cuts, c), at+size
		} else if title, ok := bytes.CutPrefix(line, []byte(marker)); ok {
			c := headingAt(text, at, at+len(line), string(title))
			if frontEnd >= 0 && len(bytes.TrimSpace(text[frontEnd:at])) == 0 {
				front := cuts[len(cuts)-1]
				cuts = cuts[:len(cuts)-1]
				c.start, c.title, c.address = front.start, cmp.Or(front.title, c.title), cmp.Or(front.address, c.address)
			}
			cuts, frontEnd = append(cuts, c), -1
		}
	}
	return cuts
}

// proseLines yields the offset and text of each line outside fenced code. A dump is too large to
// parse whole, and its pages are parsed later anyway.
func proseLines(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for lines := passage.NewLines(text, ""); lines.Next(); {
			if !lines.InCode() && !yield(lines.Start, text[lines.Start:lines.End]) {
				return
			}
		}
	}
}

// frontMatterAt reads a block that names a page or its address, and returns its size or zero.
func frontMatterAt(text []byte, at int) (cut, int) {
	const rule = "---\n"
	block, opens := bytes.CutPrefix(text[at:min(len(text), at+maxFrontMatter)], []byte(rule))
	if !opens || bytes.HasPrefix(block, []byte{'\n'}) {
		return cut{}, 0
	}
	block, _, closes := bytes.Cut(block, []byte("\n"+rule))
	c := cut{start: at}
	for line := range bytes.Lines(block) {
		if !mayBeYAML(line) {
			return cut{}, 0 // prose between two rules
		}
		if title, ok := bytes.CutPrefix(line, []byte("title:")); ok {
			c.title = strings.Trim(string(title), " \n\"'")
		}
		c.address = cmp.Or(c.address, addressIn(line))
	}
	if !closes || c.title == "" && c.address == "" {
		return cut{}, 0
	}
	return c, len(rule) + len(block) + len("\n"+rule)
}

func mayBeYAML(line []byte) bool {
	key, _, found := bytes.Cut(line, []byte(":"))
	return found && !bytes.ContainsAny(key, " #") || line[0] == ' ' || line[0] == '\n' || bytes.HasPrefix(line, []byte("- "))
}

// headingAt reads a title's line, and the next line with text if that gives an address.
func headingAt(text []byte, start, end int, title string) cut {
	c := cut{start: start, title: oneLine(title)}
	rest := bytes.TrimLeft(text[end:], "\n")
	line, _, _ := bytes.Cut(rest, []byte{'\n'})
	if c.address = addressIn(line); c.address != "" {
		c.noteStart = len(text) - len(rest)
		c.noteEnd = min(c.noteStart+len(line)+1, len(text))
	}
	return c
}

// addressIn returns the address of a line such as "Source: https://example.com/page".
func addressIn(line []byte) string {
	key, value, _ := bytes.Cut(line, []byte(":"))
	switch strings.ToLower(strings.Trim(string(key), "*")) {
	case "source", "url", "source_url", "canonical_url":
		address := strings.Trim(string(value), " \n*\"'<>")
		if _, err := url.Parse(address); err == nil && !strings.Contains(address, " ") {
			return address
		}
	}
	return ""
}

// lookup finds what a listing says of a dump's page.
type lookup struct{ byAddress, byTitle map[string]entry }

func newLookup(entries []entry) lookup {
	l := lookup{map[string]entry{}, map[string]entry{}}
	for _, e := range entries {
		l.byAddress[pageKey(e.url)] = e
		if _, ambiguous := l.byTitle[e.title]; ambiguous {
			l.byTitle[e.title] = entry{title: e.title}
		} else {
			l.byTitle[e.title] = e
		}
	}
	return l
}

func (l lookup) find(address *url.URL, title string) entry {
	if address == nil {
		return l.byTitle[title]
	}
	e := l.byAddress[pageKey(address)]
	e.url = address
	return e
}
