package index

import (
	"bytes"
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"docgen/internal/analysis"
	"docgen/site"
)

// Field is one of the things that name a page.
type Field uint8

// The fields. The value of a Title or File posting is the share of the name that the term
// covers, out of [WholeName]; that of a LinkText posting counts the pages that link with it.
const (
	Title       Field = iota
	File              // the last step of the page's address
	Folder            // the steps before it, the category and the navigation labels
	Description       // the page's summary
	LinkText          // what other pages call it

	// FieldSlots is how many fields there is room for.
	FieldSlots Field = 8
)

// WholeName is the share of a term that is all of a name.
const WholeName = 30

// Name reads a posting from [Searcher.NamePostings]. Its number is page << 3 | field.
func (p Posting) Name() (page uint32, field Field) {
	return p.Number / uint32(FieldSlots), Field(p.Number) % FieldSlots
}

// FirstName is the lowest number that a name of a page can have.
func FirstName(page int) int { return page * int(FieldSlots) }

// name is a term in a field. It covers the field's words from first to last.
type name struct {
	term        uint32
	field       Field
	first, last uint8
	isWord      bool
}

// link says that a page is linked to with a term, or at all when the term is anyTerm.
type link uint64

const anyTerm = math.MaxUint32

func linkTo(page int, term uint32) link { return link(page)<<32 | link(term) }

func (l link) to() uint32   { return uint32(l >> 32) }
func (l link) term() uint32 { return uint32(l) }

const (
	mostNameWords   = 40
	longestLinkText = 100
)

func (a *analyser) names(meta *site.Meta) []name {
	folder, file := path.Split(meta.ID)
	if file == "index" && folder != "" {
		folder, file = path.Split(folder[:len(folder)-1])
	}
	names := a.appendNames(a.nameScratch[:0], Title, meta.Title)
	names = a.appendNames(names, File, file)
	names = a.appendNames(names, Folder, strings.Join(append([]string{strings.ReplaceAll(folder, "/", " "), meta.Category}, meta.Group...), " "))
	a.nameScratch = a.appendNames(names, Description, meta.Description)
	return a.keptNames.keep(a.nameScratch)
}

// slab holds many short lists in few allocations, which spares the garbage collector a visit to each.
type slab[T any] []T

func (s *slab[T]) keep(list []T) []T {
	const size = 8 << 10
	if len(list) > cap(*s)-len(*s) {
		*s = make([]T, 0, max(len(list), size))
	}
	*s = append(*s, list...)
	return slices.Clip((*s)[len(*s)-len(list):])
}

func (a *analyser) appendNames(to []name, field Field, text string) []name {
	a.spelling = append(a.spelling[:0], text...)
	normalized, words := analysis.Normalize(a.spelling), 0
	for runs := analysis.NewRuns(normalized); runs.Next() && words < mostNameWords; {
		base := uint8(words)
		for _, ref := range a.cache.terms(runs.Bytes()) {
			if int(base)+int(ref.last) >= mostNameWords {
				continue
			}
			if ref.form == analysis.Word {
				words++
			}
			if field > File {
				a.count(ref.number, InProse) // only whether it is there matters, so once is enough
			} else {
				to = append(to, name{ref.number, field, base + ref.first, base + ref.last, ref.form == analysis.Word})
			}
		}
	}
	if field <= File {
		return a.appendPairs(to, field, normalized, words)
	}
	var room [2 * mostNameWords]mention
	for _, m := range a.flush(room[:0]) {
		to = append(to, name{term: m.term, field: field})
	}
	return to
}

// appendPairs joins the neighbours among the first words of text, so that "keyvault" finds "Key Vault".
func (a *analyser) appendPairs(to []name, field Field, text []byte, words int) []name {
	var room [2 * analysis.MaxTerm]byte
	pair, last := room[:0], 0
	for runs := analysis.NewRuns(text); runs.Next(); {
		for _, term := range a.cache.splitter.Split(runs.Bytes()) {
			if term.Form != analysis.Word || last == words {
				continue
			}
			pair = append(pair, term.Text...)
			if last > 0 && len(pair) <= analysis.MaxTerm && !analysis.IsUnspaced(string(pair)) && !analysis.IsUnspaced(string(term.Text)) {
				refs := a.cache.vocabulary.appendRefs(make([]termRef, 0, 1), analysis.Term{Text: pair, Form: analysis.Snake})
				to = append(to, name{refs[0].number, field, uint8(last - 1), uint8(last), false})
			}
			pair, last = append(pair[:0], term.Text...), last+1
		}
	}
	return to
}

// links finds what a page calls the pages that it links to.
func (a *analyser) links(page *site.Page) []link {
	links := a.linkScratch[:0]
	for _, l := range page.Links {
		if l.To < 0 || page.Text[l.Start] == '#' {
			continue
		}
		links = append(links, linkTo(l.To, anyTerm))
		before, isInline := bytes.CutSuffix(page.Text[max(0, l.Start-longestLinkText):l.Start], []byte("]("))
		if open := bytes.LastIndexByte(before, '['); isInline && open >= 0 {
			for runs := analysis.NewRuns(analysis.Normalize(before[open:])); runs.Next(); {
				for _, ref := range a.cache.terms(runs.Bytes()) {
					links = append(links, linkTo(l.To, ref.number))
				}
			}
		}
	}
	slices.Sort(links)
	a.linkScratch = slices.Compact(links)
	return a.keptLinks.keep(a.linkScratch)
}

// namePosting is a posting that still knows its term.
type namePosting struct {
	term  uint32
	field Field
	value uint8
}

// weighNames gives each term of a page's title and file name its share of that name. Rare words
// weigh more, so that "storage_account" covers nearly all of "acme_storage_account". The postings are in
// the order of their fields, and the highest share first.
func weighNames(to []namePosting, names []name, rarity func(term uint32) float64) []namePosting {
	var mass [File + 1][mostNameWords + 1]float64 // of the words before each position
	for i, n := range names {
		if !n.isWord || n.field > File {
			continue
		}
		weight := rarity(n.term)
		if slices.ContainsFunc(names[:i], func(o name) bool { return o.term == n.term && o.field == n.field }) {
			weight = 0
		}
		for after := int(n.first) + 1; after <= mostNameWords; after++ {
			mass[n.field][after] += weight
		}
	}
	withShare := 0 // names come in the order of their fields, so these are the first
	for _, n := range names {
		posting := namePosting{term: n.term, field: n.field}
		if n.field <= File {
			before := &mass[n.field]
			posting.value = uint8(math.Round(WholeName * (before[n.last+1] - before[n.first]) / before[mostNameWords]))
			withShare++
		}
		to = append(to, posting)
	}
	slices.SortFunc(to[len(to)-len(names):][:withShare], func(x, y namePosting) int {
		return cmp.Or(cmp.Compare(x.field, y.field), cmp.Compare(y.value, x.value))
	})
	return to
}
