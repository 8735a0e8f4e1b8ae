package reply

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"docgen/internal/index"
)

// shelf is a set that is being read, inside [index.Guard].
type shelf struct {
	idSpace
	searcher *index.Searcher
	store    *index.Reader
	ids      func() []string
}

// place is a page that an ID names, and what the ID says besides.
type place struct {
	shelf    *shelf
	page     *index.Record
	anchor   string
	by       suffix
	asFolder bool // the ID names the folder whose page this is
}

// reference is one way to read an ID. Names of pages may hold "#" and "~" themselves.
type reference struct {
	name, anchor string
	by           suffix
}

func readings(id string) []reference {
	refs := []reference{{name: id}}
	if before, by, found := cutSuffix(id); found {
		refs = append(refs, reference{name: before, by: by})
	}
	for _, ref := range slices.Clone(refs) {
		if at := strings.LastIndexByte(ref.name, '#'); at > 0 {
			refs = append(refs, reference{ref.name[:at], ref.name[at+1:], ref.by})
		}
	}
	return refs
}

// locate finds the page that an ID names in each set that has it.
func locate(shelves []shelf, id string) []place {
	var found []place
	for i := range shelves {
		if p, ok := shelves[i].locate(id); ok {
			found = append(found, p)
		}
	}
	return found
}

// locate forgives letter case only if no reading fits as it is spelled: "Setup~2" is a passage of
// the page "Setup" before it is the page "setup~2".
func (s *shelf) locate(id string) (place, bool) {
	for _, match := range [...]letterCase{exactCase, anyCase} {
		for _, ref := range readings(id) {
			pages, asFolder := s.find(ref.name, match)
			if len(pages) > 1 {
				pages = keep(pages, func(page *index.Record) bool { _, has := sectionNamed(page, ref.anchor); return has })
			}
			if len(pages) != 1 || asFolder && ref.by.passage > 0 && ref.anchor == "" {
				continue
			}
			p := placeOf(s, pages[0], ref)
			p.asFolder = asFolder && ref.anchor == ""
			return p, true
		}
	}
	return place{}, false
}

type letterCase bool

const exactCase, anyCase letterCase = true, false

// placeOf moves a passage suffix out of the anchor, unless a heading really has it.
func placeOf(s *shelf, page *index.Record, ref reference) place {
	if _, exists := sectionNamed(page, ref.anchor); !exists && ref.by.passage == 0 {
		ref.anchor, ref.by, _ = cutSuffix(ref.anchor)
	}
	return place{shelf: s, page: page, anchor: ref.anchor, by: ref.by}
}

// find looks a page up by its ID, its source, its URL or a link to it. Only a URL or a link can give several.
func (s *shelf) find(name string, match letterCase) (pages []*index.Record, asFolder bool) {
	var page *index.Record
	lookup := func(key index.Key, name string) bool {
		page = s.first(key, name, match)
		return page != nil
	}
	isURL := strings.Contains(name, "://")
	if !isURL && (lookup(index.ByID, name) || lookup(index.BySource, strings.ReplaceAll(name, `\`, "/"))) {
		return []*index.Record{page}, false
	}
	address, ok := s.pathOf(name)
	if !ok {
		return nil, false
	}
	file := withoutExtension(address)
	switch {
	case lookup(index.ByID, file):
		asFolder = !isURL && strings.HasSuffix(name, "/") // "guide.md" beside "guide/"
	case lookup(index.ByID, path.Join(file, "index")):
		asFolder = !isURL
	case !strings.Contains(name, "#"):
		lookup(index.ByURL, name)
	}
	if page == nil {
		return nil, false
	}
	return s.meantBy(name, page), asFolder
}

// first returns the first page with a name, however its accents are composed.
func (s *shelf) first(key index.Key, name string, match letterCase) *index.Record {
	for _, spelling := range slices.Compact([]string{name, norm.NFC.String(name), norm.NFD.String(name)}) {
		for number, page := range s.searcher.Lookup(s.store, key, spelling) {
			if match == anyCase || page.ID == spelling || page.Source == spelling || key == index.ByURL && strings.HasSuffix(page.URL, spelling) {
				return s.store.Record(number)
			}
		}
	}
	return nil
}

// pathOf gives the path below the site's root that a URL or a link leads to.
func (s *shelf) pathOf(link string) (string, bool) {
	address, err := url.Parse(link)
	if err != nil || address.Fragment != "" || address.Opaque != "" {
		return "", false
	}
	base, err := url.Parse(s.set.Index.Info().BaseURL)
	if err != nil || address.Host != "" && base.Host != "" && !strings.EqualFold(address.Host, base.Host) {
		return "", false
	}
	within := path.Clean("/"+address.Path) + "/"
	if strings.HasPrefix(address.Path, "/") {
		within = strings.TrimPrefix(within, base.Path)
	}
	return strings.Trim(within, "/"), true
}

// loosely finds the pages that a name may stand for without being their own.
func loosely(shelves []shelf, id string) []place {
	refs := readings(id)
	ref := refs[len(refs)-1]
	var found []place
	for i := range shelves {
		if s := &shelves[i]; s.set.isLatest || len(shelves) == 1 {
			for _, page := range s.resembling(ref.name) {
				found = append(found, placeOf(s, page, ref))
			}
		}
	}
	return found
}

// No site nests its pages deeper, and each depth that is tried costs a look-up.
const deepestPage = 64

// resembling returns the pages that have name as their URL, as their title, as the end of their ID (a
// link out of its page), or with more folders in front (a path from above the docs).
func (s *shelf) resembling(name string) (pages []*index.Record) {
	if sharing, _ := s.find(name, anyCase); len(sharing) > 1 {
		return sharing
	}
	for page := range s.searcher.Lookup(s.store, index.ByTitle, name) {
		if pages = append(pages, s.store.Record(page)); len(pages) == mostListed {
			break
		}
	}
	address, ok := s.pathOf(name)
	if !ok || pages != nil {
		return pages
	}
	query := name[len(withoutQuery(name)):]
	// A bare file name at the end of a wrong path would match by chance.
	for rest := address; strings.Count(rest, "/") > 1; {
		if _, rest, _ = strings.Cut(rest, "/"); strings.Count(rest, "/") > deepestPage {
			continue
		}
		if found, _ := s.find(rest+query, anyCase); found != nil {
			return found
		}
	}
	ending := "/" + withoutExtension(address)
	for page, id := range s.ids() {
		if strings.HasSuffix(id, ending) && len(pages) < mostListed {
			pages = append(pages, s.meantBy(name, s.store.Record(page))...)
		}
	}
	return pages
}

func withoutExtension(address string) string {
	return strings.TrimSuffix(strings.TrimSuffix(address, ".md"), ".html")
}

func sectionNamed(page *index.Record, anchor string) (int, bool) {
	if anchor == "" {
		return wholePage, true
	}
	unescaped, _ := url.PathUnescape(anchor)
	loose, composed := -1, norm.NFC.String(anchor)
	for i, h := range page.Headings {
		if h.Anchor == anchor || h.Anchor == unescaped {
			return i, true
		}
		if loose < 0 && (strings.EqualFold(h.Anchor, composed) || strings.EqualFold(h.Text, composed)) {
			loose = i
		}
	}
	return loose, loose >= 0
}

// span resolves the part of the page that the ID asks for.
func (p place) span() (span, error) {
	section, found := sectionNamed(p.page, p.anchor)
	if !found {
		return span{}, p.wrongSection()
	}
	whole := sectionSpan(p.page, section)
	whole.in = p.shelf.idSpace
	narrowed, found := whole.narrow(p.by)
	if !found {
		return span{}, fmt.Errorf("[%s] has no passage %d, so the docs may have changed; get it whole", whole.id(), p.by.passage)
	}
	return narrowed, nil
}

// text is the reply for a place. A folder's page is followed by the folder's listing.
func (p place) text(room int) (string, error) {
	at, err := p.span()
	if err != nil {
		return "", err
	}
	if !p.asFolder {
		return p.shelf.part(at, room), nil
	}
	folder := strings.TrimPrefix(strings.TrimSuffix("/"+p.page.ID, "/index"), "/")
	listing, found := p.shelf.contents(folder, 1, max(room/2, room-at.end-2*frameSize))
	if !found {
		return p.shelf.part(at, room), nil
	}
	return p.shelf.part(at, room-len(listing)-1) + "\n" + listing, nil
}
