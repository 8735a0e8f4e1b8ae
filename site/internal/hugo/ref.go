package hugo

import (
	"errors"
	"fmt"
	"strings"

	"docgen/internal/diag"
	"docgen/site/internal/plan"
	"docgen/site/internal/urlpath"
)

// unknownLink starts a link destination that only the site's templates could work out.
const unknownLink = "shortcode:"

// ref gives the address of the page that the ref or relref shortcode names.
func (x *expander) ref(c *call) string {
	reference := c.Args.Get(0, "path")
	target, name, anchor := x.referent(reference, c.Args.Named("lang"))
	switch {
	case target == nil && c.isDestination():
		return strings.ReplaceAll(name, " ", "%20") + anchor // reported, like any other broken link
	case x.canLink(c, target, name):
		return x.site.address(target, strings.EqualFold(c.Name, "ref") && !c.isDestination()) + anchor
	case target == nil:
		return reference
	case c.isDestination():
		return unknownLink
	}
	return ""
}

// referent finds the page of a reference such as "kiln.md#lid". The anchor keeps its "#".
func (x *expander) referent(reference, language string) (target *Page, name, anchor string) {
	name, _, _ = strings.Cut(reference, "#")
	if name == "" {
		return x.page, "", reference
	}
	return x.site.getPage(x.page, name, language), name, reference[len(name):]
}

// canLink tells whether the address of target may be written, and reports a page that the site lacks.
// That of a hidden page may only be a link's destination, which the cleaner takes out.
func (x *expander) canLink(c *call, target *Page, name string) bool {
	switch {
	case target == nil:
		x.report(diag.Finding{Pos: c.pos(), Text: fmt.Sprintf("%s finds no page %q", c.Name, name)})
	case target.Withheld != "" || target.Headless != "" || plan.IsWithheld(target.Flagged()) && !c.isDestination():
		x.report(diag.Finding{Pos: c.pos(), Text: fmt.Sprintf("%s names %q, which is not published", c.Name, name)})
	default:
		return !target.Unlisted || c.isDestination()
	}
	return false
}

func (s *Site) address(p *Page, withHost bool) string {
	if withHost {
		return s.BaseURL() + urlpath.Escape(p.Route)
	}
	return s.link(p)
}

// templateRefs is ref and relref for a template, as methods of the shortcode and of its page.
type templateRefs struct {
	x    *expander
	call *call
}

func (t templateRefs) Ref(to any) (string, error)    { return t.resolve(to, true) }
func (t templateRefs) RelRef(to any) (string, error) { return t.resolve(to, false) }

// referrer is the first argument of the functions of the same names.
type referrer interface {
	Ref(to any) (string, error)
	RelRef(to any) (string, error)
}

// templateURLs is the namespace of those functions.
type templateURLs struct{}

func (templateURLs) Ref(from referrer, to any) (string, error)    { return from.Ref(to) }
func (templateURLs) RelRef(from referrer, to any) (string, error) { return from.RelRef(to) }

// resolve takes a path, options by name, or a shortcode's arguments by position.
func (t templateRefs) resolve(to any, withHost bool) (string, error) {
	var reference, language string
	switch to := to.(type) {
	case string:
		reference = to
	case plainList:
		reference = to[0]
	case map[string]any:
		reference, _ = to["path"].(string)
		language, _ = to["lang"].(string)
	}
	if reference == "" {
		return "", errors.ErrUnsupported
	}
	reference = strings.Replace(reference, innerMark, strings.TrimSpace(string(t.call.inner.Bytes)), 1)
	target, name, anchor := t.x.referent(reference, language)
	if !t.x.canLink(t.call, target, name) {
		return "", errors.ErrUnsupported
	}
	return t.x.site.address(target, withHost && !t.call.isDestination()) + anchor, nil
}
