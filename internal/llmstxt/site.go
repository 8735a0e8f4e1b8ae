package llmstxt

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"docgen/internal/fetch"
	"docgen/site"
)

// Site is a published site.
type Site struct {
	Info site.Info
	// Pages are clean markdown with absolute links, in the order of the site's list or dump.
	Pages []*site.Page
	// Skipped says of each link that gave no page why not.
	Skipped []error
}

// Incomplete reports whether pages are missing for a reason that may pass.
func (s *Site) Incomplete() bool {
	return slices.ContainsFunc(s.Skipped, func(err error) bool { return errors.Is(err, fetch.ErrUnavailable) })
}

// Trouble sums up Skipped in one line: for each kind of reason, a count and the first case.
func (s *Site) Trouble() string {
	var parts []string
	rest := slices.Clone(s.Skipped)
	for _, kind := range []error{fetch.ErrHTML, fetch.ErrUnavailable, fetch.ErrForeign, fetch.ErrTooLarge, nil} {
		matches := func(err error) bool { return kind == nil || errors.Is(err, kind) }
		first := slices.IndexFunc(rest, matches)
		if first < 0 {
			continue
		}
		part, before := rest[first].Error(), len(rest)
		if rest = slices.DeleteFunc(rest, matches); before-len(rest) > 1 {
			part += fmt.Sprintf(" (and %d more)", before-len(rest)-1)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

// assembler turns fetched entries into pages.
type assembler struct {
	base     *url.URL       // the folder that IDs start from
	position map[string]int // of the entries, by pageKey
	taken    map[string]int // IDs
	growth   int            // the bytes that making links absolute has added
}

func newSite(l listing, root *url.URL, entries []entry, skipped []error) (*Site, error) {
	a := assembler{base: commonFolder(root, entries), position: map[string]int{}, taken: map[string]int{}}
	s := &Site{Skipped: skipped}
	s.Info = site.Info{Name: cmp.Or(l.name, root.Hostname()), Summary: l.summary, BaseURL: a.base.String(), Dialect: "llms.txt"}
	entries = a.place(entries)
	kept := make([]int, len(entries)) // each entry's position among the pages, or -1
	for i, e := range entries {
		page, err := a.page(e)
		if a.growth > MaxBytes {
			return nil, fmt.Errorf("%w: more than %d MiB of links", errLimit, MaxBytes>>20)
		}
		if kept[i] = len(s.Pages); err == nil {
			s.Pages = append(s.Pages, page)
		} else {
			kept[i], s.Skipped = -1, append(s.Skipped, fmt.Errorf("%s: %w", fetch.Display(e.address()), err))
		}
	}
	for _, page := range s.Pages {
		for i, link := range page.Links {
			if link.To >= 0 {
				page.Links[i].To = kept[link.To]
			}
		}
	}
	return s, nil
}

// place numbers the entries, dropping a page that is named twice, as "/guide" and "/guide.md".
func (a *assembler) place(entries []entry) []entry {
	var placed []entry
	for _, e := range entries {
		if e.url != nil {
			if first, twice := a.position[pageKey(e.url)]; !twice {
				a.position[pageKey(e.url)] = len(placed)
			} else if bytes.Equal(placed[first].file.Text, e.file.Text) {
				continue
			}
		}
		placed = append(placed, e)
	}
	return placed
}

func (a *assembler) page(e entry) (*site.Page, error) {
	if len(e.file.Text) > maxFileBytes {
		return nil, fmt.Errorf("%w: the limit of a page is %d MiB", fetch.ErrTooLarge, maxFileBytes>>20)
	}
	m := site.Meta{Title: e.title, Description: e.description, URL: e.address().String(), Group: e.group}
	if e.url != nil {
		m.ID = pageID(strings.TrimSuffix(strings.TrimPrefix(e.url.Path+"/", a.base.Path), "/"))
	}
	page, err := site.CleanPage(m, e.file.Text, func(destination string) (string, int) { return a.link(e, destination) })
	if err != nil {
		return nil, err
	}
	page.ID = unique(cmp.Or(page.ID, slug(page.Title)), a.taken)
	page.Source = page.ID + ".md"
	if folder, _, nested := strings.Cut(page.ID, "/"); nested {
		page.Category = folder
	}
	return page, nil
}

// address is where people can read the page: its own, else that of the dump.
func (e entry) address() *url.URL {
	if e.url != nil {
		return e.url
	}
	return withoutQuery(e.file.URL)
}

// link makes a destination absolute and finds the entry that it leads to.
func (a *assembler) link(e entry, destination string) (string, int) {
	bases := []*url.URL{withoutQuery(e.file.URL)}
	if e.dumped {
		// Some dumps keep links as each page had them; others make them relative to the dump.
		bases = slices.Insert(bases, 0, e.address())
	}
	first := ""
	for _, base := range bases {
		target, err := base.Parse(destination)
		if err != nil || !fetch.IsWeb(target) || strings.HasPrefix(destination, "#") || a.growth > MaxBytes {
			return destination, -1
		}
		absolute := target.String()
		a.growth += max(0, len(absolute)-len(destination))
		if to, ok := a.position[pageKey(target)]; ok {
			return absolute, to
		}
		first = cmp.Or(first, absolute)
	}
	return first, -1
}
