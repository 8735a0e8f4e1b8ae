package hugo

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"docgen/site/internal/plan"
	"docgen/site/internal/project"
)

// Extensions lists the endings of Hugo's markdown files.
func Extensions() []string { return []string{".md", ".markdown", ".mdown"} }

// Page is a content file in one language.
type Page struct {
	File     string // absolute
	Language *Language
	// Path is the logical path, in its own letter case: "/guide/Setup", or "/" for the home page.
	Path   string
	Dir    string // the file's folder in the content tree
	Branch bool   // the file is an _index
	// Front is the front matter; after Resolve, with what cascades to the page.
	Front project.Value

	// Withheld is why Hugo does not read the page at all. Its text must appear nowhere.
	Withheld string
	// Headless is why the page has no address, although other pages can include it.
	Headless string
	// Unlisted, which the caller sets, keeps a headless page out of what its section shows.
	Unlisted bool
	// Route is the address below the site's root, not percent-encoded.
	Route string
	// BadDate is a value that decides whether the page is published, but is not a clear date.
	BadDate project.Value

	cascades cascades

	mount  int
	leaf   bool  // the file is the index of a leaf bundle
	bundle *Page // the leaf bundle of which it is a resource
	date   time.Time
	slug   string
	listed []*Page // the pages of this section that are not rendered, but built to be listed in it
}

// Add takes in a content file. It gives one page for each place and language it is mounted at.
func (s *Site) Add(file string, front project.Value) []*Page {
	var pages []*Page
	for i := range s.Mounts {
		m := &s.Mounts[i]
		place, ok := m.place(file)
		if !ok || s.ownedByDeeperLanguage(m, file) {
			continue
		}
		stem, languages := strings.TrimSuffix(path.Base(place), path.Ext(place)), m.languages
		if l := s.language(strings.TrimPrefix(path.Ext(stem), ".")); l != nil {
			stem, languages = strings.TrimSuffix(stem, path.Ext(stem)), []*Language{l}
		}
		for _, l := range languages {
			p := &Page{File: file, Language: l, Front: front, Dir: path.Dir("/" + place), Withheld: l.off, mount: i}
			p.name(stem)
			switch {
			case s.ignores(file) || !m.admits(file):
				p.Withheld = plan.Excluded
			case !s.inDefaultEdition(m.sites) || !s.inDefaultEdition(front.Get("sites")):
				p.Withheld = "for another version or role"
			default:
				l.register(p)
			}
			pages = append(pages, p)
		}
	}
	return pages
}

// ownedByDeeperLanguage reports whether file lies in a translation's folder within the mount.
// Hugo would publish it a second time there, as a page of the wrong language.
func (s *Site) ownedByDeeperLanguage(m *Mount, file string) bool {
	return slices.ContainsFunc(s.Mounts, func(deeper Mount) bool {
		return len(deeper.Source) > len(m.Source) && deeper.target == m.target &&
			project.Within(deeper.Source, file) && !slices.Equal(deeper.languages, m.languages)
	})
}

func (p *Page) name(stem string) {
	isIndex := strings.EqualFold(stem, "index")
	p.Branch = strings.EqualFold(stem, "_index") || isIndex && p.Dir == "/"
	p.leaf = isIndex && !p.Branch
	if p.Path = p.Dir; !p.Branch && !p.leaf {
		p.Path = path.Join(p.Dir, stem)
	}
}

func (s *Site) ignores(file string) bool {
	if strings.HasPrefix(filepath.Base(file), "#") {
		return true
	}
	for ; len(s.ignored) > 0 && len(file) > len(s.Dir); file = filepath.Dir(file) {
		if slices.ContainsFunc(s.ignored, func(re *regexp.Regexp) bool { return re.MatchString(filepath.ToSlash(file)) }) {
			return true
		}
	}
	return false
}

// inDefaultEdition reports whether a sites matrix takes in the default version and role.
func (s *Site) inDefaultEdition(sites project.Value) bool {
	return matchSlice(sites.Get("matrix", "versions").Strings(), cmp.Or(s.config.Get("defaultContentVersion").String(), "v1.0.0")) &&
		matchSlice(sites.Get("matrix", "roles").Strings(), cmp.Or(s.config.Get("defaultContentRole").String(), "guest"))
}

// key is the form in which Hugo compares logical paths.
func key(logical string) string {
	return norm.NFC.String(strings.ToLower(strings.ReplaceAll(logical, " ", "-")))
}

// register enters p at its logical path. Of two pages there, Hugo keeps one.
func (l *Language) register(p *Page) {
	k := key(p.Path)
	if rival := l.pages[k]; rival != nil {
		const reason = "replaced by another file"
		if rival.mount < p.mount || rival.mount == p.mount && (rival.Branch || rival.leaf && !p.Branch) {
			p.Withheld = reason
			return
		} else if rival.mount > p.mount || p.Branch || p.leaf {
			rival.Withheld = reason
		}
	}
	l.pages[k] = p
}

// ancestors returns the pages above p, nearest first.
func (p *Page) ancestors() []*Page {
	var found []*Page
	for dir := key(p.Path); dir != "/"; {
		dir = path.Dir(dir)
		if above := p.Language.pages[dir]; above != nil && (above.Branch || above.leaf) {
			found = append(found, above)
		}
	}
	return found
}

// section is the first folder of the logical path.
func (p *Page) section() string {
	first, _, nested := strings.Cut(p.Path[1:], "/")
	if !nested && !p.Branch {
		return ""
	}
	return first
}

func (p *Page) kind() string {
	switch {
	case !p.Branch:
		return "page"
	case p.Path == "/":
		return "home"
	case !slices.Contains(p.Language.taxonomies(), key(p.section())):
		return "section"
	case p.Path == "/"+p.section():
		return "taxonomy"
	}
	return "term"
}

func (l *Language) taxonomies() []string {
	configured := l.Config.Get("taxonomies")
	if configured.Kind == project.Absent {
		return []string{"tags", "categories"}
	}
	var plurals []string
	for _, plural := range configured.Entries() {
		plurals = append(plurals, plural.String())
	}
	return plurals
}

// param looks a dotted name up in the page's parameters and then in the site's.
func (p *Page) param(name string) project.Value {
	keys := strings.Split(name, ".")
	for _, params := range []project.Value{p.Front.Get("params"), p.Front, p.Language.Config.Get("params")} {
		if v := params.Get(keys...); v.Exists() {
			return v
		}
	}
	return project.Value{}
}

// Compare gives Hugo's default order: by weight, newest first, by link title and by path.
func Compare(a, b *Page) int {
	if order := cmp.Or(compareWeights(a.Front, b.Front), b.date.Compare(a.date)); order != 0 {
		return order
	}
	title := func(p *Page) string { return strings.ToLower(p.Front.First("linkTitle", "title").String()) }
	return cmp.Or(cmp.Compare(title(a), title(b)), cmp.Compare(a.Path, b.Path))
}

// compareWeights puts the lighter first, and last what has no weight or a weight of zero.
func compareWeights(a, b project.Value) int {
	x, _ := a.Get("weight").Number()
	y, _ := b.Get("weight").Number()
	if x == 0 || y == 0 {
		return cmp.Compare(y*y, x*x)
	}
	return cmp.Compare(x, y)
}
