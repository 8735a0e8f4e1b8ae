package jekyll

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/ncruces/go-strftime"

	"docgen/site/internal/liquid"
	"docgen/site/internal/markup"
	"docgen/site/internal/urlpath"
)

var placeholder = markup.Pattern(`:[a-z_]*[a-z]`)

func (s *Site) route(p *Page) string {
	if p.IsHTML() && !p.hasFront {
		return p.Rel
	}
	template := cmp.Or(p.Front.Get("permalink").String(), s.template(p))
	if plain, err := url.PathUnescape(template); err == nil {
		template = plain
	}
	route := placeholder().ReplaceAllStringFunc(template, func(name string) string {
		if value, ok := p.placeholder(name[1:]); ok {
			return value
		}
		return name
	})
	return urlpath.Clean(strings.ReplaceAll(route, "..", "/"))
}

// template gives the pattern for a file without a permalink. The permalink setting is that of
// posts; all else only takes its ending from it.
func (s *Site) template(p *Page) string {
	style := s.setting("permalink", "date")
	switch style {
	case "date":
		style = "/:categories/:year/:month/:day/:title:output_ext"
	case "pretty":
		style = "/:categories/:year/:month/:day/:title/"
	case "ordinal":
		style = "/:categories/:year/:y_day/:title:output_ext"
	case "weekdate":
		style = "/:categories/:year/W:week/:short_day/:title:output_ext"
	case "none":
		style = "/:categories/:title:output_ext"
	}
	ending := ""
	if strings.HasSuffix(style, "/") {
		ending = "/"
	} else if strings.HasSuffix(style, ":output_ext") {
		ending = ":output_ext"
	}
	switch {
	case p.Collection == "" && p.stem() == "index":
		return "/:path/"
	case p.Collection == "":
		return "/:path/:basename" + ending
	case p.Collection != "posts":
		style = "/:collection/:path" + ending
	}
	return cmp.Or(s.collection(p.Collection).config.Get("permalink").String(), style)
}

func (p *Page) placeholder(name string) (value string, ok bool) {
	slugify := func(s string) string { return strings.ToLower(liquid.Slug(s, false)) }
	switch {
	case name == "output_ext":
		return ".html", true
	case p.Collection == "" && name == "path":
		return strings.TrimSuffix(p.Rel, path.Base(p.Rel)), true
	case p.Collection == "":
		return p.stem(), name == "basename"
	}
	switch name {
	case "collection":
		return p.Collection, true
	case "path":
		return strings.TrimSuffix(p.within, path.Ext(p.within)), true
	case "name":
		return slugify(p.stem()), true
	case "title":
		return liquid.Slug(p.slug, true), true
	case "slug":
		return slugify(p.slug), true
	case "categories":
		return p.categoryPath(strings.ToLower), true
	case "slugified_categories":
		return p.categoryPath(slugify), true
	}
	format, ok := map[string]string{
		"year": "%Y", "short_year": "%y", "w_year": "%G", "month": "%m", "i_month": "%-m", "short_month": "%b", "long_month": "%B",
		"day": "%d", "i_day": "%-d", "y_day": "%j", "week": "%V", "w_day": "%u", "short_day": "%a", "long_day": "%A",
		"hour": "%H", "minute": "%M", "second": "%S",
	}[name]
	if !ok { // Jekyll refuses such a name unless a plugin supplies it
		value = p.Front.Get(name).String()
		return value, value != ""
	}
	return strftime.Format(format, p.date), true
}

func (p *Page) categoryPath(spell func(string) string) string {
	var names []string
	for _, category := range p.categories {
		if name := spell(category); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, "/")
}

// url is the page's address from the site's root, as Liquid gives it.
func (p *Page) url() string { return urlpath.Escape("/" + p.Route) }

// Serves reports whether Jekyll publishes something other than a markdown page at the route: a
// page that is HTML or a redirect, or a feed or site map.
func (s *Site) Serves(route string) bool {
	p := s.byRoute[urlpath.Key(route)]
	return p != nil && p.Withheld == "" || strings.HasSuffix(route, ".xml")
}

// translate notes the language of a page that names another one than the site's. The Polyglot
// plugin publishes such a page below the language's code.
func (s *Site) translate(p *Page) {
	code := p.Front.Get("lang").String()
	own := s.Config.First("default_lang", "lang", "locale").String()
	if listed := s.Config.Get("languages").Strings(); len(listed) > 0 {
		own = cmp.Or(own, listed[0])
	}
	primary := func(code string) string {
		return strings.ToLower(code[:strings.IndexAny(code+"-", "-_")])
	}
	inFolder := strings.HasPrefix(p.Route, code+"/")
	if code == "" || primary(code) == primary(cmp.Or(own, "en")) || own == "" && !inFolder {
		return
	}
	if p.Language = code; s.polyglot && !inFolder {
		p.Route = code + "/" + p.Route
	}
}
