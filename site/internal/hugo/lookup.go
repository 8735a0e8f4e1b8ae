package hugo

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docgen/site/internal/project"
	"docgen/site/internal/urlpath"
)

// index makes a page findable by its name and its address.
func (s *Site) index(p *Page) {
	if p.Withheld != "" {
		return
	}
	name := path.Base(key(p.Path))
	p.Language.named[name] = append(p.Language.named[name], p)
	if p.Headless == "" {
		s.routes[strings.TrimSuffix(p.Route, "/")] = p
	} else if above := p.ancestors(); len(above) > 0 && p.Front.First("build", "_build").Get("list").String() == "local" {
		above[0].listed = append(above[0].listed, p)
	}
}

// RewriteLink gives the address for a link that names a page by its logical path, as link render
// hooks allow. It returns "" for a link that only the site's templates could work out.
func (s *Site) RewriteLink(from *Page, destination string) string {
	if strings.HasPrefix(destination, unknownLink) {
		return ""
	}
	u, err := url.Parse(destination)
	if err != nil || u.IsAbs() || u.Host != "" || u.Path == "" {
		return destination
	}
	here := url.URL{Path: s.basePath() + from.Route}
	if route, ok := strings.CutPrefix(here.ResolveReference(u).Path, s.basePath()); ok && s.routes[strings.TrimSuffix(route, "/")] != nil {
		return destination
	}
	if from.hasResource(s.project, u.Path) {
		return s.basePath() + urlpath.Escape(from.resourceRoute()) + destination
	}
	switch target := s.getPage(from, u.Path, ""); {
	case target != nil && target.Withheld == "" && target.Headless == "":
		u.Path = ""
		return s.link(target) + u.String()
	case target == nil && s.hasLinkHook() && !strings.ContainsAny(destination, "/.#"):
		return "" // a keyword of the hook
	}
	return destination
}

// hasResource reports whether p is a bundle with such a file, other than markdown.
func (p *Page) hasResource(files *project.Project, name string) bool {
	return (p.leaf || p.Branch) && filepath.IsLocal(name) && !project.IsMarkdown(name) && files.IsFile(filepath.Join(filepath.Dir(p.File), name))
}

// resourceRoute is the folder at which a bundle's files are served.
func (p *Page) resourceRoute() string {
	if stem, ugly := strings.CutSuffix(strings.TrimSuffix(p.Route, "index.html"), ".html"); ugly {
		return stem + "/"
	}
	return strings.TrimSuffix(p.Route, "index.html")
}

// Serves reports whether Hugo publishes something other than a markdown page at the route: a
// bundle's file, an HTML page, a feed, or the list of a taxonomy.
func (s *Site) Serves(route string) bool {
	route = strings.TrimSuffix(route, "/")
	for dir := path.Dir("/" + route); ; dir = path.Dir(dir) {
		if p := s.routes[dir[1:]]; p != nil && p.hasResource(s.project, strings.TrimPrefix(route[len(dir)-1:], "/")) {
			return true
		}
		if dir == "/" {
			break
		}
	}
	return slices.ContainsFunc(s.Languages, func(l *Language) bool {
		own, ok := strings.CutPrefix(route+"/", urlpath.Clean(l.prefix+"/"))
		first, _, _ := strings.Cut(own, "/")
		own = strings.TrimSuffix(own, "/")
		return ok && (own == "" || slices.Contains(l.taxonomies(), first) || strings.HasSuffix(own, ".xml") ||
			cmp.Or(s.file(own), s.file(own+".html"), s.file(own+"/index.html"), s.file(own+"/_index.html")) != "" && !project.IsMarkdown(own))
	})
}

func (s *Site) findLinkHook() bool {
	return s.config.Get("params", "render_hooks", "link").Exists() ||
		s.project.Find(filepath.Join(s.Dir, "layouts"), "_markup/render-link.html", "_default/_markup/render-link.html") != ""
}

// logical turns a reference such as "../a/_index.fr.md" into a logical path.
func (s *Site) logical(dir, ref string) string {
	ref = key(path.Join(dir, ref))
	if slices.Contains(Extensions(), path.Ext(ref)) {
		ref = strings.TrimSuffix(ref, path.Ext(ref))
		if s.language(strings.TrimPrefix(path.Ext(ref), ".")) != nil {
			ref = strings.TrimSuffix(ref, path.Ext(ref))
		}
	}
	if name := path.Base(ref); name == "index" || name == "_index" {
		return path.Dir(ref)
	}
	return ref
}

// getPage finds a page as Hugo's GetPage does: beside from, below the content folder,
// or by a name that no other page has. language may be empty. The page may be a withheld one.
func (s *Site) getPage(from *Page, ref, language string) *Page {
	l := s.language(language)
	if l == nil {
		l = from.Language
	}
	dirs := []string{from.Dir, path.Dir(from.Path), "/"}
	if strings.HasPrefix(ref, "/") {
		dirs = dirs[2:]
	}
	for _, dir := range dirs {
		if p := l.pages[s.logical(dir, ref)]; p != nil {
			return p
		}
	}
	if named := l.named[s.logical("/", ref)[1:]]; len(named) == 1 && !strings.HasPrefix(ref, "/") {
		return named[0]
	}
	return nil
}

// snippet returns the only headless page with the given name below a folder named by one of words.
func (p *Page) snippet(name string, words []string) *Page {
	named := p.Language.named[key(name)]
	if len(named) == 0 {
		return nil
	}
	// Each of thousands of folders may have a page of one name, and ask for it.
	question := [2]string{key(name), strings.Join(words, " ")}
	answer, known := p.Language.snippets.Load(question)
	if !known {
		answer = onlyHeadless(named, words)
		p.Language.snippets.Store(question, answer)
	}
	return answer.(*Page)
}

func onlyHeadless(pages []*Page, words []string) *Page {
	found := slices.DeleteFunc(slices.Clone(pages), func(p *Page) bool {
		return p.Headless == "" || !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key(p.Dir), word) })
	})
	if len(found) != 1 {
		return nil
	}
	return found[0]
}
