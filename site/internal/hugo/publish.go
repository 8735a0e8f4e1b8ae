package hugo

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"docgen/site/internal/plan"
	"docgen/site/internal/project"
)

// Resolve decides, once all pages are added, which are published and where.
func (s *Site) Resolve(pages []*Page, now time.Time) {
	for _, p := range pages {
		p.cascade()
		p.slug = strings.Trim(p.Front.Get("slug").String(), "-")
		p.Withheld = cmp.Or(p.schedule(now), p.Withheld)
	}
	for _, p := range pages {
		if p.bundle = s.bundleOf(p); p.bundle != nil {
			p.Withheld, p.Headless = cmp.Or(p.Withheld, p.bundle.Withheld), "part of a bundle"
		} else {
			p.Headless = p.whyHeadless()
		}
		p.Route = p.route()
		s.index(p)
	}
}

// bundleOf returns the leaf bundle, in any language, of which p is a resource.
func (s *Site) bundleOf(p *Page) *Page {
	for dir := key(p.Path); dir != "/"; {
		dir = path.Dir(dir)
		if own := p.Language.pages[dir]; own != nil && own.leaf {
			return own
		}
		for _, l := range s.Languages {
			if other := l.pages[dir]; other != nil && other.leaf && other.mount == p.mount {
				return other
			}
		}
	}
	return nil
}

// schedule sets the page's date, and says why the page is not to be published now.
func (p *Page) schedule(now time.Time) string {
	config := p.Language.Config
	p.date = p.findDate("date", "date", "publishdate", "pubdate", "published", "lastmod", "modified")
	published := p.findDate("publishDate", "publishdate", "pubdate", "published", "date")
	expires := p.findDate("expiryDate", "expirydate", "unpublishdate")
	switch {
	case p.Front.Get("draft").True() && !config.Get("buildDrafts").True():
		return plan.Draft
	case published.After(now) && !config.Get("buildFuture").True():
		return plan.Future
	case !expires.IsZero() && expires.Before(now) && !config.Get("buildExpired").True():
		return plan.Expired
	}
	return ""
}

// findDate reads one of the page's dates from the first field that has it. The frontmatter
// setting can name other fields than the usual ones.
func (p *Page) findDate(setting string, usual ...string) time.Time {
	for _, field := range dateFields(p.Language.Config.Get("frontmatter", setting).Strings(), usual) {
		v := p.Front.Get(field)
		if date, ok := p.Language.readDate(v); ok {
			return date
		}
		switch {
		case field == "date" && !p.date.IsZero():
			return p.date
		case field == ":filename":
			if date, ok := p.dateFromName(); ok {
				return date
			}
		case v.String() != "" && !v.True() && !v.False():
			p.BadDate = v
		}
	}
	return time.Time{}
}

// readDate takes a date without a zone of its own to be in that of the timeZone setting.
func (l *Language) readDate(v project.Value) (time.Time, bool) {
	date, ok := v.Time()
	if date.IsZero() || date.Location() != time.UTC || strings.HasSuffix(v.String(), "Z") || strings.HasSuffix(v.String(), "UTC") {
		return date, ok
	}
	return time.Date(date.Year(), date.Month(), date.Day(), date.Hour(), date.Minute(), date.Second(), date.Nanosecond(), l.zone), ok
}

func dateFields(configured, usual []string) []string {
	if configured == nil {
		return usual
	}
	aliases := map[string][]string{
		":default": usual, "publishdate": {"pubdate", "published"}, "lastmod": {"modified"}, "expirydate": {"unpublishdate"},
	}
	var fields []string
	for _, field := range configured {
		field = strings.ToLower(field)
		fields = append(append(fields, field), aliases[field]...)
	}
	return fields
}

// dateFromName reads a date that starts the file's name. The rest of the name becomes the slug.
func (p *Page) dateFromName() (time.Time, bool) {
	name := path.Base(p.Path)
	for _, layout := range []string{"2006-01-02-15-04-05", "2006-01-02T15-04-05", time.DateOnly} {
		if date, err := time.ParseInLocation(layout, name[:min(len(layout), len(name))], p.Language.zone); err == nil {
			p.slug = cmp.Or(p.slug, strings.Trim(name[len(layout):], " -_"))
			return date, true
		}
	}
	return time.Time{}, false
}

func (p *Page) whyHeadless() string {
	config, build := p.Language.Config, p.Front.First("build", "_build")
	is := func(v project.Value, words ...string) bool {
		return v.False() || slices.Contains(words, strings.ToLower(v.String()))
	}
	lists := func(v project.Value, word string) bool {
		return slices.ContainsFunc(v.Strings(), func(s string) bool { return strings.EqualFold(s, word) })
	}
	outputs := p.Front.Get("outputs")
	switch {
	case p.Front.Get("headless").True():
		return "headless"
	case is(build.Get("render"), "never", "link"), lists(config.Get("disableKinds"), p.kind()),
		len(outputs.List()) > 0 && !lists(outputs, "html"):
		return "not rendered"
	case is(build.Get("list"), "never") && !p.Branch:
		return plan.Unlisted
	}
	return ""
}

// Flagged is [plan.Flagged] for the front matter and its params, with what cascades to them.
func (p *Page) Flagged() string {
	front := p.Front
	if p.Language.Config.Get("buildDrafts").True() {
		front = project.ValueOf(map[string]any{"draft": false}).Over(front)
	}
	own, inParams := plan.Flagged(front), plan.Flagged(front.Get("params"))
	return cmp.Or(plan.Secrecy(own), inParams, own)
}

// Unpublished reports whether the page or its bundle is a draft, private, not yet due or expired.
// Unlike a file that the config merely leaves out, no other page may include it.
func (p *Page) Unpublished() bool {
	return plan.IsWithheld(p.Withheld) || plan.Secrecy(p.Flagged()) != "" ||
		p.bundle != nil && p.bundle.Unpublished()
}
