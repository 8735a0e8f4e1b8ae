package mkdocs

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"docgen/internal/diag"
	"docgen/internal/suggest"
	"docgen/site/internal/plan"
	"docgen/site/internal/prefix"
	"docgen/site/internal/project"
)

// Order sorts the pages of each language by the site's navigation. Pages that it does not name are
// published all the same, and follow by folder.
func (m *Site) Order(docs []*plan.Doc) ([]*plan.Doc, error) {
	var ordered []*plan.Doc
	for variant, pages := range plan.Variants(docs) {
		n := newNavigation(m, variant, pages)
		nav := n.configured()
		nav = append(nav, n.folder(".").Items...)
		if n.err != nil {
			return nil, n.err
		}
		ordered = append(ordered, plan.OrderByNav(pages, nav)...)
	}
	return ordered, nil
}

// navigation builds the navigation of one language from nav in mkdocs.yml, and from the files that
// the plugins awesome-pages, awesome-nav and literate-nav read in each folder.
type navigation struct {
	*Site
	variant  string
	pages    map[string]*plan.Doc // by Rel
	children map[string][]string  // the paths of the pages and folders in a folder
	entered  map[string]bool      // a folder is listed once, whoever names it again
	speller  *suggest.Speller[*navigation]
	err      error
}

// navSource is a list of entries, with the file that holds it and the folder that its paths count from.
type navSource struct {
	file, dir string
	named     map[string]bool // what it names itself, which its wildcards leave out
	reversed  bool
}

func newNavigation(m *Site, variant string, docs []*plan.Doc) *navigation {
	n := &navigation{Site: m, variant: variant, pages: plan.ByRel(docs), children: map[string][]string{}, entered: map[string]bool{}}
	n.speller = suggest.NewSpeller(func(n *navigation) []string { return slices.Sorted(maps.Keys(n.pages)) })
	for rel := range n.pages {
		for known := false; !known && rel != "."; rel = path.Dir(rel) {
			_, known = n.children[path.Dir(rel)]
			n.children[path.Dir(rel)] = append(n.children[path.Dir(rel)], rel)
		}
	}
	compareNames := strings.Compare
	if n.Uses("awesome-nav") {
		compareNames = plan.CompareNatural
	}
	for _, children := range n.children {
		slices.SortFunc(children, func(a, b string) int {
			x, y := n.pages[a], n.pages[b]
			return cmp.Or(trueFirst(x != nil && x.IsIndex(), y != nil && y.IsIndex()), trueFirst(x != nil, y != nil), compareNames(a, b))
		})
	}
	return n
}

func (n *navigation) configured() []plan.NavItem {
	nav := n.Config.First("nav", "pages")
	for _, language := range n.plugins["i18n"].Get("languages").List() {
		isThis := language.Get("locale").String() == n.variant || n.variant == "" && language.Get("default").True()
		if isThis && language.Get("nav").Exists() {
			nav = language.Get("nav")
		}
	}
	if n.Uses("awesome-nav") || n.literateFile(".") != "" {
		return nil
	}
	return n.list(navSource{file: n.env.Config, dir: "."}, navEntries(nav))
}

func navEntries(v project.Value) (entries []plan.NavEntry) {
	for _, item := range v.List() {
		if item.Kind == project.Scalar {
			entries = append(entries, plan.NavEntry{Target: item.String(), Line: item.Line})
		} else if glob := item.Get("glob"); glob.Kind == project.Scalar && strings.Contains(glob.String(), "*") {
			entries = append(entries, plan.NavEntry{Target: glob.String()})
			continue
		}
		for label, value := range item.Entries() {
			entry := plan.NavEntry{Label: label, Target: value.String(), Line: value.Line}
			if value.Kind != project.Scalar {
				entry.Items = navEntries(value)
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

func (n *navigation) list(s navSource, entries []plan.NavEntry) []plan.NavItem {
	s.named = map[string]bool{}
	s.collectNames(entries)
	return n.items(s, entries)
}

func (s navSource) resolve(entry plan.NavEntry) string {
	return plan.RelKey(path.Join(s.dir, entry.Target))
}

func (s navSource) collectNames(entries []plan.NavEntry) {
	for _, entry := range entries {
		s.named[s.resolve(entry)] = true
		s.collectNames(entry.Items)
	}
}

func (n *navigation) items(s navSource, entries []plan.NavEntry) (items []plan.NavItem) {
	for _, entry := range entries {
		rel := s.resolve(entry)
		rest, isRest := strings.CutPrefix(entry.Target, "...")
		item := plan.NavItem{Label: entry.Label, Doc: n.pages[rel]}
		switch {
		case item.Doc != nil, entry.Target == "":
		case n.children[rel] != nil:
			item = n.folder(rel)
			item.Label = cmp.Or(entry.Label, item.Label)
		case isRest:
			item.Items = n.matching(s, restGlob(rest))
		case strings.Contains(entry.Target, "*"):
			item.Items = n.matching(s, entry.Target)
		default:
			n.reportMissing(s, entry)
		}
		item.Items = append(item.Items, n.items(s, entry.Items)...)
		items = append(items, item)
	}
	return items
}

// restGlob reads what follows the "..." of awesome-pages, such as " | flat | glob=api/*".
func restGlob(filter string) string {
	glob := strings.TrimPrefix(strings.TrimSpace(filter[strings.LastIndexByte(filter, '|')+1:]), "glob=")
	if glob == "" || glob == "flat" || strings.HasPrefix(glob, "regex=") {
		return "*"
	}
	return glob
}

// matching lists the pages and folders that a glob matches and that the source does not name.
func (n *navigation) matching(s navSource, glob string) (items []plan.NavItem) {
	glob, foldersOnly := strings.CutSuffix(glob, "/")
	var visit func(dir, rest string)
	visit = func(dir, rest string) {
		children, rest := n.candidates(dir, rest)
		if s.reversed {
			slices.Reverse(children)
		}
		for _, rel := range children {
			doc := n.pages[rel]
			switch matches := doublestar.MatchUnvalidated(glob, strings.TrimPrefix(rel, s.dir+"/")); {
			case s.named[rel]:
			case doc != nil && matches && !foldersOnly:
				items = append(items, plan.NavItem{Doc: doc})
			case doc == nil && matches:
				items = append(items, n.folder(rel))
			case doc == nil && strings.Contains(glob, "/"):
				visit(rel, rest)
			}
		}
	}
	visit(s.dir, glob)
	return items
}

// candidates lists the children of dir that a glob may lead to, and returns the glob for below them.
// A first step without wildcards leaves at most one.
func (n *navigation) candidates(dir, glob string) (children []string, rest string) {
	step, rest, _ := strings.Cut(glob, "/")
	if prefix.OfGlob(step) != step || step == "." {
		return slices.Clone(n.children[dir]), "*"
	}
	if rel := strings.TrimPrefix(dir+"/"+step, "./"); n.pages[rel] != nil || n.children[rel] != nil {
		return []string{rel}, rest
	}
	return nil, rest
}

// folder lists a folder by its own navigation file, if it has one, and then whatever that leaves out.
func (n *navigation) folder(dir string) plan.NavItem {
	if n.entered[dir] {
		return plan.NavItem{}
	}
	n.entered[dir] = true
	s, label := navSource{dir: dir}, plan.Humanize(path.Base(dir))
	var entries []plan.NavEntry
	if s.file = n.literateFile(dir); s.file != "" {
		text, err := n.env.Project.Read(s.file)
		if n.err = cmp.Or(n.err, err); err == nil {
			entries = literateEntries(plan.ReadSummary(text))
		}
	} else if s.file = n.awesomeFile(dir); s.file != "" {
		config, err := n.env.Project.ReadConfig(s.file)
		n.err = cmp.Or(n.err, err)
		label, entries = cmp.Or(config.Get("title").String(), label), navEntries(config.First("nav", "arrange"))
		s.reversed = config.Get("order").String() == "desc" || config.Get("sort", "direction").String() == "desc"
	}
	return plan.NavItem{Label: label, Items: n.list(s, append(entries, plan.NavEntry{Target: "*"}))}
}

// literateEntries reads a line without a link or children, such as "*.md", as a wildcard.
func literateEntries(entries []plan.NavEntry) []plan.NavEntry {
	for i, entry := range entries {
		if entry.Target == "" && entry.Items == nil && strings.Contains(entry.Label, "*") {
			entries[i] = plan.NavEntry{Target: entry.Label}
		}
		literateEntries(entry.Items)
	}
	return entries
}

func (n *navigation) literateFile(dir string) string {
	return n.navFile(dir, "literate-nav", "nav_file", "SUMMARY.md")
}

func (n *navigation) awesomeFile(dir string) string {
	return cmp.Or(n.navFile(dir, "awesome-nav", "filename", ".nav.yml"), n.navFile(dir, "awesome-pages", "filename", ".pages"))
}

func (n *navigation) navFile(dir, plugin, option, fallback string) string {
	if !n.Uses(plugin) {
		return ""
	}
	name := filepath.Join(dir, cmp.Or(n.plugins[plugin].Get(option).String(), fallback))
	defaultLanguage, _ := readLanguages(n.plugins["i18n"])
	return n.env.Project.Find(n.DocsDir, filepath.Join(cmp.Or(n.variant, defaultLanguage), name), name)
}

// reportMissing reports an entry that names a markdown file which does not exist.
func (n *navigation) reportMissing(s navSource, entry plan.NavEntry) {
	finding := diag.Finding{Pos: n.env.Project.Pos(s.file, entry.Line)}
	switch {
	case strings.HasPrefix(entry.Target, "!include "):
		finding.Text, finding.Fix = "the pages of "+entry.Target+" are left out", "build that site by itself"
	case path.Ext(entry.Target) == ".md" && !strings.Contains(entry.Target, ":") && !n.Uses("i18n") && !n.Uses("gen-files"):
		finding.Text = "the navigation names " + entry.Target + ", which does not exist"
		finding.Hint = func() string {
			return suggest.Question(strings.TrimPrefix(n.speller.Correct(n, s.resolve(entry)), s.dir+"/"))
		}
	default:
		return
	}
	n.env.Report(finding)
}
