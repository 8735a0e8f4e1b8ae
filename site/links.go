package site

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"docgen/internal/diag"
	"docgen/site/dialect"
	"docgen/site/internal/clean"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// linker resolves the links of one page.
type linker struct {
	*Site
	from *entry
	text *source.Text
}

// reference is a link's destination taken apart.
type reference struct {
	written        string
	offset         int    // in the page's text
	path, fragment string // decoded
	suffix         string // query and fragment, as written
	vouchedFor     bool   // the author says that the site serves it
}

func (l *linker) resolve(destination string, offset int) clean.Target {
	unresolved := clean.Target{Action: clean.Keep}
	vouchedFor := l.rules.Unchecked != "" && strings.HasPrefix(destination, l.rules.Unchecked)
	if rewriter, ok := l.dialect.(dialect.LinkRewriter); ok {
		rewritten := rewriter.RewriteLink(l.from.Doc, destination)
		if rewritten == "" {
			return clean.Target{Action: clean.Unlink}
		}
		if rewritten != destination {
			destination, unresolved = rewritten, clean.Target{Action: clean.Replace, Destination: rewritten}
		}
	}
	if isAbsolute(destination) {
		if own, ok := strings.CutPrefix(destination, l.base.url); ok && l.base.url != "" {
			ref := splitReference(own, offset)
			if to := l.targets().atRoute(ref.path); to != nil {
				return l.toPage(to, ref)
			}
		}
		return unresolved
	}
	ref := splitReference(destination, offset)
	if ref.vouchedFor = vouchedFor; ref.path == "" {
		return l.toPage(l.from, ref)
	}
	if to := l.findPage(ref); to != nil {
		return l.toPage(to, ref)
	}
	return cmp.Or(l.toOther(ref), unresolved)
}

// isAbsolute reports whether a destination names a scheme or a host.
func isAbsolute(destination string) bool {
	colon := strings.IndexAny(destination, ":/?#")
	return colon > 0 && destination[colon] == ':' || strings.HasPrefix(destination, "//")
}

func splitReference(destination string, offset int) reference {
	rest, fragment, _ := strings.Cut(destination, "#")
	name, _, _ := strings.Cut(rest, "?")
	return reference{written: destination, offset: offset, path: unescape(name), fragment: unescape(fragment), suffix: destination[len(name):]}
}

func unescape(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil && utf8.ValidString(decoded) {
		s = decoded
	}
	return norm.NFC.String(s)
}

// findPage reads a path that ends as markdown files do as a file first, and any other as an address.
func (l *linker) findPage(ref reference) *entry {
	first, second := l.findByAddress, l.findByFile
	if l.rules.Unrendered || project.IsMarkdown(ref.path) {
		first, second = second, first
	}
	if to := first(ref); to != nil {
		return to
	}
	return second(ref)
}

func (l *linker) findByAddress(ref reference) *entry {
	for _, route := range l.routes(ref) {
		if to := l.targets().atRoute(route); to != nil {
			return to
		}
	}
	return nil
}

// routes returns the addresses below the site's root that a path may mean, likeliest first.
func (l *linker) routes(ref reference) []string {
	name := ref.path
	if name[0] != '/' {
		name = l.base.paths[0] + l.from.Route[:strings.LastIndexByte(l.from.Route, '/')+1] + name
	}
	rooted := path.Clean(name)
	if rooted != "/" && (strings.HasSuffix(name, "/") || strings.HasSuffix(name, "/.") || strings.HasSuffix(name, "/..")) {
		rooted += "/"
	}
	routes := []string{rooted[1:]}
	for _, prefix := range l.base.paths {
		if rooted+"/" == prefix {
			rooted = prefix
		}
		if below, ok := strings.CutPrefix(rooted, prefix); ok && prefix != "/" {
			if routes = append(routes, below); ref.path[0] != '/' || !l.rules.LinksOmitBase {
				slices.Reverse(routes)
			}
			break
		}
	}
	return routes
}

// folders returns the folders that a path may start from, likeliest first.
func (l *linker) folders(ref reference) []string {
	root := l.rules.Roots[l.from.Root].Dir
	if ref.path[0] == '/' {
		return []string{root, l.top, filepath.Dir(root), cmp.Or(l.project.WorkTree(), root)}
	}
	own := filepath.Dir(l.from.Path)
	folders := []string{own}
	if written := l.text.Path(ref.offset); written != l.from.Path && written != "" {
		folders = []string{filepath.Dir(written), own}
	}
	if ref.path[0] != '.' && !l.rules.Unrendered {
		folders = append(folders, root)
	}
	return folders
}

func (l *linker) findByFile(ref reference) *entry {
	var found *entry
	for _, dir := range l.folders(ref) {
		name := path.Join(filepath.ToSlash(dir), ref.path)
		if found = l.closest(named(l.targets().byFile(), name), name); found != nil {
			break
		}
	}
	if l.from.Variant == "" || l.rules.Unrendered && found != nil || found != nil && found.Variant != "" {
		return found
	}
	// A translation's files lie in two places: its own folder and, where it lacks one, the original's.
	rel := path.Join(path.Dir(l.from.Rel), ref.path)
	if found != nil {
		rel = found.Rel
	}
	return cmp.Or(l.closest(named(l.targets().byRel(), l.from.Variant+"/"+rel), ""), found)
}

// closest chooses among pages that one name stands for: published, in the same variant, from the
// very file that was named, below the same root.
func (l *linker) closest(pages []*entry, file string) *entry {
	if len(pages) < 2 {
		return cmp.Or(pages...)
	}
	score := func(e *entry) (n int) {
		for _, merit := range []bool{filepath.ToSlash(e.Path) == file, e.Variant == l.from.Variant, e.Hidden == "", e.Root == l.from.Root} {
			if n *= 2; merit {
				n++
			}
		}
		return n
	}
	return slices.MaxFunc(pages, func(a, b *entry) int { return cmp.Compare(score(a), score(b)) })
}

func (l *linker) toPage(to *entry, ref reference) clean.Target {
	switch {
	case to.Hidden != "":
		// Some pages are kept from agents only; a link to any other is dead on the site too.
		if !slices.Contains([]string{plan.Unlisted, plan.NoIndex, plan.OptedOut, plan.Excluded}, to.Hidden) {
			l.warn(ref, fmt.Sprintf("link to %q, which is not published (%s)", ref.written, to.Hidden), nil)
		}
		return clean.Target{Action: clean.Unlink, Secret: l.secretTitle(to)}
	case to.position < 0:
		return l.point(EscapePath(to.Route)+ref.suffix, -1)
	}
	anchor := l.anchor(to, ref)
	if to == l.from && anchor != "" {
		return clean.Target{Action: clean.Point, Destination: anchor, To: to.position}
	}
	return l.point(EscapePath(to.ID)+".md"+anchor, to.position)
}

// secretTitle returns the title of a page that people may not see either.
func (s *Site) secretTitle(e *entry) string {
	if !e.Withheld {
		return ""
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.secretTitle == nil {
		e.secretTitle = new(clean.OneLine(cmp.Or(e.Title, s.openingTitle(e))))
	}
	return *e.secretTitle
}

// openingTitle returns the title that a page's text opens with, without expanding any markup.
func (s *Site) openingTitle(e *entry) string {
	if body, _ := s.body(e); body != nil {
		if title, ok := bytes.CutPrefix(bytes.TrimSpace(body.Bytes), []byte("# ")); ok {
			title, _, _ = bytes.Cut(title, []byte("\n"))
			return string(title)
		}
	}
	return ""
}

// point links to an encoded path below the site's root.
func (l *linker) point(route string, to int) clean.Target {
	return clean.Target{Action: clean.Point, Destination: cmp.Or(l.root()+route, "./"), To: to}
}

// root returns the way from the page's markdown file to the site's root.
func (l *linker) root() string {
	if l.base.url != "" {
		return l.base.url
	}
	return strings.Repeat("../", strings.Count(l.from.ID, "/"))
}

// anchor returns "#" and the anchor of the heading that the fragment lies under, or "" for the top.
func (l *linker) anchor(to *entry, ref reference) string {
	if ref.fragment == "" {
		return ""
	}
	anchors := l.anchorsOf(to)
	anchor, ok := anchors.Find(ref.fragment)
	if !ok {
		anchor, ok = anchors.Find(strings.ToLower(ref.fragment))
	}
	if !ok { // VitePress takes Korean syllables apart
		anchor, ok = anchors.Find(norm.NFD.String(ref.fragment))
	}
	if !ok && l.rules.TermAnchors {
		anchor, ok = l.termAnchorsOf(to).Find(ref.fragment)
	}
	if !ok && !isBrowserFragment(ref.fragment) {
		l.warn(ref, fmt.Sprintf("broken link %q: the page has no such anchor", ref.written), l.anchorHint(to, ref.fragment))
		anchor = ref.fragment
	}
	if anchor == "" {
		return ""
	}
	return "#" + strings.ReplaceAll(strings.ReplaceAll(anchor, "%", "%25"), "&", "%26")
}

// isBrowserFragment reports whether a browser follows the fragment without an anchor of that name.
func isBrowserFragment(fragment string) bool {
	return strings.EqualFold(strings.TrimPrefix(fragment, "_"), "top") || strings.HasPrefix(fragment, ":~:")
}

func (l *linker) warn(ref reference, text string, hint func() string) {
	l.report(diag.Finding{Pos: l.text.Pos(ref.offset), Text: text, Hint: hint})
}
