package dialect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"docgen/site/internal/component"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/scripted"
	"docgen/site/internal/source"
)

// Plain is the dialect of a folder without a site generator, which needs no detecting.
func Plain() Generator {
	return Generator{
		Name:   "plain",
		Detect: func(*project.Project, string) string { return "" },
		Open:   openPlain,
	}
}

type plainSite struct{ *scripted.Base }

func openPlain(env plan.Env) (Dialect, error) {
	s := scripted.New(env)
	s.Rules = plan.Site{Roots: []plan.Root{{Dir: cmp.Or(env.Settings.Source, env.Dir)}}, Unrendered: true}
	return plainSite{s}, nil
}

// Expand leaves markdown as it is. MDX means the same whichever generator it was written for.
func (p plainSite) Expand(doc *plan.Doc, body *source.Text) *source.Text {
	if !strings.EqualFold(path.Ext(doc.Rel), ".mdx") {
		return body
	}
	return p.Page(doc).Convert(body, component.MDX, map[string]any{"frontmatter": doc.Front})
}

func (plainSite) Arrange(docs []*plan.Doc) ([]*plan.Doc, error) {
	for _, doc := range docs {
		doc.PlaceFile(doc.Stem())
		// Hosted generators, whose folders are read as plain ones, serve such a page but list it nowhere.
		if doc.Front.Get("hidden").True() {
			doc.Hide(plan.Unlisted)
		}
	}
	markTranslations(docs)
	ordered := make([]*plan.Doc, 0, len(docs))
	for _, pages := range plan.Variants(docs) {
		ordered = append(ordered, orderByFolder(pages)...)
	}
	return ordered, nil
}

func plainWeight(doc *plan.Doc) (float64, bool) {
	if doc.Front.Kind != project.Map {
		return 0, false
	}
	if weight, ok := doc.Front.First("order", "weight", "sidebar_position", "nav_order", "position").Number(); ok {
		return weight, true
	}
	return doc.Front.Get("sidebar", "order").Number()
}

// orderByFolder orders and groups pages by their folders, leaving out those that all of them share.
func orderByFolder(docs []*plan.Doc) []*plan.Doc {
	nav := plan.FolderNav(docs, plainWeight)
	for len(nav) == 1 && nav[0].Doc == nil {
		nav = nav[0].Items
	}
	return plan.OrderByNav(docs, nav)
}

// markTranslations finds top folders that are named for a language and mirror the default pages:
// "fr" beside "en" or beside the pages themselves, and "pages.fr" beside "pages".
func markTranslations(docs []*plan.Doc) {
	folders := map[string][]*plan.Doc{}
	for _, doc := range docs {
		if top, _, nested := strings.Cut(doc.Rel, "/"); nested {
			folders[top] = append(folders[top], doc)
		}
	}
	var exists map[string]bool
	for top, pages := range folders {
		original, language := "", top
		if dot := strings.LastIndexByte(top, '.'); dot > 0 {
			original, language = top[:dot], top[dot+1:]
		} else if folders["en"] != nil {
			original = "en"
		}
		if top == "en" || !isLanguageTag(language) {
			continue
		}
		if exists == nil {
			exists = make(map[string]bool, len(docs))
			for _, doc := range docs {
				exists[doc.Rel] = true
			}
		}
		if mirrors(pages, original, exists) {
			for _, doc := range pages {
				doc.Variant, doc.Rel = language, doc.Rel[len(top)+1:]
			}
		}
	}
}

// mirrors reports whether most of the pages of a top folder have a namesake below original.
func mirrors(pages []*plan.Doc, original string, exists map[string]bool) bool {
	mirrored := 0
	for _, doc := range pages {
		_, rest, _ := strings.Cut(doc.Rel, "/")
		// Any folder has an index page, so among the top pages that proves nothing.
		if exists[path.Join(original, rest)] && (original != "" || !doc.IsIndex()) {
			mirrored++
		}
	}
	return mirrored*2 >= len(pages)
}

// isLanguageTag reports whether name is a two-letter language, with or without a region or script.
// Codes that more often name a technology, such as ts and sh, do not count.
func isLanguageTag(name string) bool {
	const languages = "af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu he hi hr hu hy id is it " +
		"ja ka kk km kn ko ku lo lt lv mk ml mn mr ms my nb ne nl nn no pa pl pt ro ru si sk sl sq sr sv sw ta te th tl tr uk ur uz vi zh"
	code, region, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "-")
	return len(code) == 2 && len(region) <= 4 && slices.Contains(strings.Fields(languages), code)
}
