package site

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"docgen/internal/diag"
	"docgen/site/internal/clean"
	"docgen/site/internal/plan"
	"docgen/site/internal/prefix"
	"docgen/site/internal/project"
)

// publish sorts the arranged docs into pages and the rest, and settles the pages' order and addresses.
func (s *Site) publish(docs []*plan.Doc, files map[string]*file) {
	entries := make([]entry, len(docs))
	// Asking for the site's top folder means all of it, even pages that its config keeps elsewhere.
	whole := project.Within(s.dir, s.top)
	for i, doc := range docs {
		e := &entries[i]
		e.Doc, e.position = doc, -1
		if e.file = files[doc.Path]; e.file == nil {
			e.file = &file{}
		}
		asked := whole || project.Within(s.dir, doc.Path)
		// The page of a folder above may hide all that is below it.
		governs := !asked && doc.IsIndex() && project.Within(filepath.Dir(doc.Path), s.dir)
		switch {
		case e.file.err != nil && (governs || asked && doc.Hidden == ""):
			s.fail(e.file.err)
		case !asked:
			s.others = append(s.others, e)
		case doc.Hidden != "":
			s.others = append(s.others, e)
			s.leftOut[doc.Hidden]++
		default:
			s.pages = append(s.pages, e)
		}
	}
	s.categorize()
	s.order()
	s.settleAddresses()
}

// categorize gives each page without a category its front matter's, or else its first folder.
// Folders that all pages of a variant share tell nothing, and are passed over.
func (s *Site) categorize() {
	shared := map[string]string{}
	for _, e := range s.pages {
		common, known := shared[e.Variant]
		if !known {
			common = e.Rel[:strings.LastIndexByte(e.Rel, '/')+1]
		}
		for !strings.HasPrefix(e.Rel, common) {
			common = common[:strings.LastIndexByte(common[:len(common)-1], '/')+1]
		}
		shared[e.Variant] = common
	}
	for _, e := range s.pages {
		if e.Category == "" {
			e.Category = e.Front.Get("category").String()
		}
		rel := e.Rel
		if e.Variant == "" || strings.HasPrefix(rel, shared[""]) {
			rel = rel[len(shared[""]):]
		}
		if folder, _, nested := strings.Cut(rel, "/"); nested && e.Category == "" {
			e.Category = folder
		}
		e.Category = clean.OneLine(e.Category)
	}
}

// order puts the default variant first and, within each variant, the sections that docgen.yaml
// names before the others. Pages of no section that open the site stay where they are.
func (s *Site) order() {
	variants := map[string]int{"": 0}
	for _, e := range s.pages {
		if _, known := variants[e.Variant]; !known {
			variants[e.Variant] = len(variants)
		}
	}
	if len(variants) == 2 && !slices.ContainsFunc(s.pages, func(e *entry) bool { return e.Variant == "" }) {
		for _, e := range s.pages {
			e.Variant = "" // one translation or version was asked for by itself
		}
	}
	ranks := s.sectionRanks()
	slices.SortStableFunc(s.pages, func(a, b *entry) int {
		if a.Variant != b.Variant {
			return cmp.Compare(variants[a.Variant], variants[b.Variant])
		}
		return cmp.Compare(ranks[a], ranks[b])
	})
	for i, e := range s.pages {
		e.position = i
	}
}

// sectionRanks returns negative ranks for the pages that docgen.yaml moves forward.
func (s *Site) sectionRanks() map[*entry]int {
	order := s.settings.order
	if order == nil {
		return nil
	}
	var byPath prefix.Index[int]
	byLabel := map[string][]int{}
	for i, item := range order {
		// An item is the label of a page's section, or its folder or address.
		name := strings.Trim(clean.OneLine(item.String()), "/")
		label := project.FoldCase(name)
		byPath.Add(name+"/", i)
		byLabel[label] = append(byLabel[label], i)
	}
	ranks, matched := map[*entry]int{}, make([]bool, len(order))
	for _, e := range s.pages {
		items := byPath.Find(e.Rel+"/", e.ID+"/")
		if len(e.Group) > 0 {
			items = slices.Concat(items, byLabel[project.FoldCase(e.Group[0])])
		}
		for _, i := range items {
			ranks[e], matched[i] = min(ranks[e], i-len(order)), true
		}
	}
	sections := s.sectionNames()
	for i, name := range slices.Backward(order) {
		if !matched[i] {
			s.report(diag.Finding{
				Pos:  s.project.Pos(s.settings.path, name.Line),
				Text: fmt.Sprintf("order names no section %q", name.String()),
				Fix:  didYouMean(name.String(), sections),
			})
		}
	}
	for _, e := range s.pages {
		if len(e.Group) > 0 {
			break
		}
		ranks[e] = cmp.Or(ranks[e], -len(order)-1)
	}
	return ranks
}

func (s *Site) sectionNames() []string {
	var names []string
	for _, e := range s.pages {
		if len(e.Group) > 0 {
			names = append(names, e.Group[0])
		}
	}
	return slices.Compact(names)
}
