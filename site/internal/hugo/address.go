package hugo

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/urlpath"
)

func (p *Page) route() string {
	l := p.Language
	if url := p.Front.Get("url").String(); url != "" {
		url = p.expand(url)
		if !strings.HasPrefix(url, "/") {
			url = l.prefix + "/" + url
		}
		if path.Ext(url) == "" {
			url += "/"
		}
		return urlpath.Clean(url)
	}
	route := strings.ReplaceAll(p.Path, " ", "-")
	if pattern := p.permalink(); pattern != "" {
		route = p.expand(pattern)
	} else if p.slug != "" && !p.Branch {
		route = path.Join(path.Dir(route), p.slug)
	}
	route = l.prefix + "/" + l.sanitize(route)
	ugly := l.Config.Get("uglyURLs")
	switch {
	case strings.HasSuffix(route, ".html"):
	case !ugly.True() && !ugly.Get(p.section()).True() || p.Path == "/":
		route += "/"
	case p.Branch:
		route += "/index.html"
	default:
		route = strings.TrimSuffix(route, "/") + ".html"
	}
	return urlpath.Clean(route)
}

// Aliases returns the routes that redirect to the page.
func (p *Page) Aliases() []string {
	var routes []string
	for _, alias := range p.Front.Get("aliases").Strings() {
		if strings.HasPrefix(alias, "/") {
			routes = append(routes, urlpath.Clean(p.Language.prefix+alias))
		} else {
			routes = append(routes, urlpath.Clean(path.Dir("/"+strings.TrimSuffix(p.Route, "/"))+"/"+alias))
		}
	}
	return routes
}

// sanitize keeps of s what Hugo allows in a path. A run of spaces becomes one hyphen.
func (l *Language) sanitize(s string) string {
	if !l.Config.Get("disablePathToLower").True() {
		s = strings.ToLower(s)
	}
	dropAccents := l.Config.Get("removePathAccents").True()
	if dropAccents {
		s = norm.NFD.String(s)
	}
	var kept []rune
	gap := false
	for _, r := range s {
		switch {
		case dropAccents && unicode.Is(unicode.Mn, r):
		case unicode.In(r, unicode.L, unicode.Nd, unicode.M) || strings.ContainsRune(`./\_#+~-@`, r):
			if gap && r != '-' {
				kept = append(kept, '-')
			}
			kept, gap = append(kept, r), false
		case unicode.IsSpace(r):
			gap = len(kept) > 0 && kept[len(kept)-1] != '-'
		}
	}
	return norm.NFC.String(string(kept))
}

// permalink returns the pattern that the permalinks setting has for the page, or "".
func (p *Page) permalink() string {
	permalinks := p.Language.Config.Get("permalinks")
	if permalinks.Kind == project.List {
		for _, rule := range permalinks.List() {
			if p.matches(rule.Get("target")) {
				return rule.Get("pattern").String()
			}
		}
		return ""
	}
	kind := p.kind()
	scopes := []project.Value{permalinks.Get(kind)}
	if kind == "page" || kind == "term" {
		scopes = append(scopes, permalinks)
	}
	// The nearest folder decides; the key "/" is for the pages outside any section.
	for dir := p.Path; ; dir = path.Dir(dir) {
		name := cmp.Or(dir[1:], "/")
		for _, scope := range scopes {
			if pattern := scope.Get(name).String(); pattern != "" && (dir != p.Path || p.Branch) && (dir != "/" || p.section() == "") {
				return pattern
			}
		}
		if dir == "/" {
			return ""
		}
	}
}

var tokenPattern = markup.Pattern(`\\:|:\w+(\[[^\]]*\])?`)

// expand replaces the tokens of a permalink pattern.
func (p *Page) expand(pattern string) string {
	return tokenPattern().ReplaceAllStringFunc(pattern, func(token string) string {
		if token == `\:` {
			return ":"
		}
		name, bounds, _ := strings.Cut(strings.TrimSuffix(token[1:], "]"), "[")
		return p.Language.sanitize(p.token(name, bounds))
	})
}

func (p *Page) token(name, bounds string) string {
	title, base := p.Front.Get("title").String(), strings.ReplaceAll(path.Base(p.Path), " ", "-")
	switch name {
	case "title":
		return title
	case "slug":
		return cmp.Or(p.slug, title)
	case "filename", "contentbasename":
		return base
	case "slugorfilename", "slugorcontentbasename":
		return cmp.Or(p.slug, base)
	case "section":
		return p.section()
	case "sectionslug":
		return p.sections("0", true)
	case "sections", "sectionslugs":
		return p.sections(bounds, name == "sectionslugs")
	case "weekday":
		return strconv.Itoa(int(p.date.Weekday()))
	case "yearday":
		return strconv.Itoa(p.date.YearDay())
	}
	layouts := map[string]string{"year": "2006", "month": "01", "monthname": "January", "day": "02", "weekdayname": "Monday"}
	return p.date.Format(cmp.Or(layouts[name], name))
}

// sections gives the folders down to the page's section, cut by bounds such as "1:" or "last".
func (p *Page) sections(bounds string, slugs bool) string {
	dir := "/" + p.section()
	if p.Branch {
		dir = p.Path
	} else if above := p.ancestors(); len(above) > 0 && above[0].Path != "/" {
		dir = above[0].Path
	}
	var names []string
	for ; dir != "/"; dir = path.Dir(dir) {
		name := path.Base(dir)
		if section := p.Language.pages[key(dir)]; slugs && section != nil {
			name = cmp.Or(section.slug, section.Front.Get("title").String(), name)
		}
		names = append(names, name)
	}
	slices.Reverse(names)
	bound := func(s string, fallback int) int {
		n, err := strconv.Atoi(s)
		if s == "last" {
			n = len(names) - 1
		} else if err != nil {
			n = fallback
		}
		return max(0, min(n, len(names)))
	}
	from, to, isRange := strings.Cut(cmp.Or(bounds, ":"), ":")
	start, end := bound(from, 0), bound(to, len(names))
	if !isRange {
		end = min(start+1, len(names))
	}
	return strings.Join(names[start:max(start, end)], "/")
}

// IsFolder reports whether the page is that of a folder: a section, or a bundle with a pretty URL.
func (p *Page) IsFolder() bool { return p.Branch || p.leaf && strings.HasSuffix(p.Route, "/") }
