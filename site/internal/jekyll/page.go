package jekyll

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"docgen/site/internal/markup"
	"docgen/site/internal/plan"
	"docgen/site/internal/prefix"
	"docgen/site/internal/project"
	"docgen/site/internal/urlpath"
)

// Page is a page, a post or a document of a collection.
type Page struct {
	File string // absolute
	Rel  string // below the source folder
	// Front is the front matter; after Resolve, with the config's defaults.
	Front project.Value

	Collection string // "" for a page
	// Withheld is why Jekyll leaves the file out. Its text must appear nowhere.
	Withheld string
	// Headless is why the file is no page, although Liquid can list it.
	Headless string
	// Route is the address below the site's root, not percent-encoded.
	Route string
	// Language is the code of a translation's language, and "" for the site's own.
	Language string
	// BadDate is a value that decides whether the page is published, but is not a clear date.
	BadDate project.Value

	hasFront   bool
	within     string // Rel below the collection's folder
	slug       string
	date       time.Time
	categories []string
}

// IsHTML reports whether the file is HTML, which has an address but no markdown.
func (p *Page) IsHTML() bool { return strings.HasPrefix(strings.ToLower(path.Ext(p.Rel)), ".htm") }

func (p *Page) stem() string { return strings.TrimSuffix(path.Base(p.Rel), path.Ext(p.Rel)) }

// Resolve decides which of the files are published, and where.
func (s *Site) Resolve(pages []*Page, now time.Time) {
	s.pages, s.byRel, s.byRoute, s.posts = pages, map[string]*Page{}, map[string]*Page{}, map[string]*Page{}
	defaults := s.indexDefaults()
	for _, p := range pages {
		p.hasFront = p.Front.Kind != project.Absent
		s.classify(p)
		s.applyDefaults(p, defaults.Find(p.Rel, s.ownPath(p)))
		s.readName(p)
		p.Withheld = cmp.Or(p.Withheld, s.whyWithheld(p, now))
		p.Route = s.route(p)
		s.translate(p)
		s.byRel[p.Rel], s.byRel[s.ownPath(p)] = p, p
		if p.IsHTML() && p.Headless == "" || p.Headless == redirect {
			s.byRoute[urlpath.Key(p.Route)] = p
		}
	}
	s.admitBareFiles()
	s.members = sync.OnceValue(s.listMembers)
}

// ownPath is the file's path as Jekyll names it: without the collections folder.
func (s *Site) ownPath(p *Page) string {
	if p.Collection == "" {
		return p.Rel
	}
	return strings.TrimPrefix(p.Rel, s.collectionsDir)
}

// classify finds the collection that a file belongs to.
func (s *Site) classify(p *Page) {
	rel, inCollections := strings.CutPrefix(p.Rel, s.collectionsDir)
	first, rest, _ := strings.Cut(rel, "/")
	label, special := strings.CutPrefix(first, "_")
	if above, below, ok := strings.Cut("/"+rel, "/_posts/"); ok && inCollections {
		p.Collection, p.within = "posts", below
		p.categories = strings.FieldsFunc(above, func(r rune) bool { return r == '/' })
	} else if special && inCollections && rest != "" && s.collection(label) != nil {
		p.Collection, p.within = label, rest
	}
}

// indexDefaults lists the config's defaults by the paths of their scopes.
func (s *Site) indexDefaults() (defaults prefix.Index[project.Value]) {
	for _, set := range s.Config.Get("defaults").List() {
		start, isGlob := s.scopePath(set.Get("scope"))
		if isGlob {
			start = prefix.OfGlob(start)
		}
		defaults.Add(start, set)
	}
	return defaults
}

// scopePath returns a pattern for a page's Rel, or else what its ownPath starts with.
func (s *Site) scopePath(scope project.Value) (name string, isGlob bool) {
	name = strings.TrimPrefix(scope.Get("path").String(), "/")
	if strings.Contains(name, "*") {
		return strings.TrimSuffix(name, "/") + "{,/**}", true
	}
	return strings.TrimPrefix(name, s.collectionsDir), false
}

// applyDefaults fills in the config's defaults. A longer path wins, then a scope with a type,
// then the later entry.
func (s *Site) applyDefaults(p *Page, defaults []project.Value) {
	var sets []project.Value
	for _, set := range slices.Backward(defaults) {
		if s.inScope(p, set.Get("scope")) {
			sets = append(sets, set)
		}
	}
	rank := func(set project.Value) int {
		return 2*len(set.Get("scope", "path").String()) + min(1, len(set.Get("scope", "type").String()))
	}
	slices.SortStableFunc(sets, func(a, b project.Value) int { return rank(b) - rank(a) })
	for _, set := range sets {
		if p.Front.Kind == project.Null {
			p.Front = project.Value{}
		}
		p.Front = p.Front.Over(set.Get("values"))
	}
}

func (s *Site) inScope(p *Page, scope project.Value) bool {
	own := cmp.Or(p.Collection, "pages")
	if kind := scope.Get("type").String(); kind != "" && kind != own && kind+"s" != own {
		return false
	}
	name, isGlob := s.scopePath(scope)
	if isGlob {
		matched, _ := doublestar.Match(name, p.Rel)
		return matched
	}
	return strings.HasPrefix(s.ownPath(p), name)
}

var datedName = markup.Pattern(`^(\d{2,4}-\d{1,2}-\d{1,2})-(.*)$`)

// readName takes a document's date, slug and categories from its name and front matter.
func (s *Site) readName(p *Page) {
	p.slug = p.stem()
	if parts := datedName().FindStringSubmatch(p.slug); parts != nil && p.Collection != "" {
		p.slug = parts[2]
		p.date, _ = time.ParseInLocation("2006-1-2", parts[1], s.zone)
	}
	if p.Collection == "posts" {
		name := strings.TrimSuffix(p.within, path.Ext(p.within))
		s.posts[p.stem()], s.posts[name], s.posts[path.Join(path.Join(p.categories...), name)] = p, p, p
	}
	p.slug = cmp.Or(p.Front.Get("slug").String(), strings.TrimRight(p.slug, "."))
	if date, ok := s.readDate(p.Front.Get("date")); ok {
		p.date = date
	} else if v := p.Front.Get("date"); v.String() != "" && p.Collection != "" {
		p.BadDate = v
	}
	for _, name := range slices.Concat(p.Front.Get("category").Strings(), words(p.Front.Get("categories"))) {
		if !slices.Contains(p.categories, name) {
			p.categories = append(p.categories, name)
		}
	}
}

// words reads a list that may be written as words with spaces between them.
func words(v project.Value) []string {
	if v.Kind == project.Scalar {
		return strings.Fields(v.String())
	}
	return v.Strings()
}

// readDate gives a date in the site's time zone. YAML takes a time with seconds and no zone as UTC;
// a shorter one is local.
func (s *Site) readDate(v project.Value) (time.Time, bool) {
	date, ok := v.Time()
	if day, _, _ := strings.Cut(v.String(), " "); !ok { // Ruby makes a date of much that follows a day
		v = project.ValueOf(day)
		date, ok = v.Time()
	}
	if _, offset := date.Zone(); offset == 0 && strings.Count(v.String(), ":") < 2 {
		return time.Date(date.Year(), date.Month(), date.Day(), date.Hour(), date.Minute(), 0, 0, s.zone), ok
	}
	return date.In(s.zone), ok
}

func (s *Site) whyWithheld(p *Page, now time.Time) string {
	switch {
	case strings.Contains("/"+p.Rel, "/_drafts/"):
		return plan.Draft
	case p.Collection != "" && p.date.After(now) && !s.Config.Get("future").True() && !s.collection(p.Collection).config.Get("future").True():
		return plan.Future
	case s.excludes(p): // only now, since an excluded file can be included
		return plan.Excluded
	case p.Front.Get("published").False():
		return plan.Unpublished
	case p.Collection == "":
		if p.Front.Get("redirect_to").Exists() {
			p.Headless = redirect
		}
		return ""
	case p.Collection == "posts" && !datedName().MatchString(p.stem()):
		return "post without a date"
	case p.Collection != "posts" && !p.hasFront:
		return noFrontMatter
	}
	if p.Front.Get("redirect_to").Exists() {
		p.Headless = redirect
	} else if p.Collection != "posts" && !s.collection(p.Collection).config.Get("output").True() {
		p.Headless = "collection without output"
	}
	return ""
}

const (
	noFrontMatter = "no front matter"
	redirect      = "redirect"
)

// admitBareFiles decides on the markdown files without front matter. Jekyll only copies them, but
// two plugins make pages of them.
func (s *Site) admitBareFiles() {
	onGitHub := s.onGitHub()
	optional := s.hasPlugin("jekyll-optional-front-matter", onGitHub) && !s.Config.Get("require_front_matter").True()
	readmes := s.hasPlugin("jekyll-readme-index", onGitHub)
	taken := map[string]bool{}
	for _, p := range s.pages {
		if p.Withheld == "" && (p.hasFront || optional || p.IsHTML()) {
			taken[strings.TrimSuffix(p.Route, "index.html")] = true
		}
	}
	for _, p := range s.pages {
		if p.Withheld != "" || p.Collection != "" || p.IsHTML() {
			continue
		}
		folder, name := strings.TrimSuffix(p.Rel, path.Base(p.Rel)), strings.ToUpper(p.stem())
		isProjectFile := slices.Contains([]string{
			"README", "LICENSE", "LICENCE", "COPYING", "CODE_OF_CONDUCT", "CONTRIBUTING", "ISSUE_TEMPLATE", "PULL_REQUEST_TEMPLATE",
		}, name)
		switch {
		case name == "README" && readmes && !taken[folder] && (!p.hasFront || s.Config.Get("readme_index", "with_frontmatter").True()):
			p.Route = folder
		case !p.hasFront && (!optional || isProjectFile && !s.included(p.Rel, false)):
			p.Withheld = noFrontMatter
		}
	}
}

// Title is the front matter's title, or else the one that Jekyll makes of a document's slug.
func (p *Page) Title() string {
	if title := p.Front.Get("title").String(); title != "" || p.Collection == "" {
		return title
	}
	parts := strings.Split(p.slug, "-")
	for i, part := range parts {
		if letters := []rune(strings.ToLower(part)); len(letters) > 0 {
			parts[i] = strings.ToUpper(string(letters[0])) + string(letters[1:])
		}
	}
	return strings.Join(parts, " ")
}

// Unpublished reports whether the page is a draft, marked as unpublished or not yet due. Unlike a
// file that the config merely excludes, no other page may include it.
func (p *Page) Unpublished() bool {
	return plan.IsWithheld(p.Withheld)
}

// NavPath is the file's path as a reader would think of it: "recipes/ash.md" for "_recipes/ash.md".
func (p *Page) NavPath() string {
	if p.Collection == "" {
		return strings.TrimPrefix(p.Rel, "_pages/")
	}
	return p.Collection + "/" + p.within
}
