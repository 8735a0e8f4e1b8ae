package site

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"docgen/site/internal/clean"
	"docgen/site/internal/project"
	"docgen/site/internal/urlpath"
)

// toOther handles a link that names no page: to a file, to a part of the site that is not markdown,
// or to nothing. It returns the zero Target to leave the link as it is.
func (l *linker) toOther(ref reference) clean.Target {
	route := l.routes(ref)[0]
	root := l.rules.Roots[l.from.Root].Dir
	for _, dir := range l.folders(ref) {
		file := filepath.Join(dir, ref.path)
		if !l.exists(file) {
			continue
		}
		if !project.Within(root, file) {
			return clean.Target{}
		}
		return l.point(EscapePath(l.assetRoute(ref, project.Below(root, file)))+ref.suffix, -1)
	}
	if elsewhere := l.besideSite(ref); elsewhere != "" {
		return clean.Target{Action: clean.Replace, Destination: elsewhere}
	}
	_, isFolder := l.targets().byRoute()[urlpath.Key(route)]
	isAsset := slices.ContainsFunc(l.rules.Assets, func(dir string) bool { return l.exists(filepath.Join(dir, route)) })
	isAsset = isAsset || ref.vouchedFor || isOwnOutput(route) || l.rules.Serves != nil && l.rules.Serves(route)
	if !isFolder && !isAsset {
		l.warn(ref, fmt.Sprintf("broken link %q: no such page or file", ref.written), l.pageHint(l.from, ref.path, route))
	}
	if !isAsset && (l.rules.Unrendered && (ref.path[0] == '/' || l.climbsOut(ref)) || project.IsMarkdown(ref.path)) {
		return clean.Target{}
	}
	return l.point(EscapePath(route)+ref.suffix, -1)
}

// isOwnOutput reports whether a build writes a file other than a page at the route.
func isOwnOutput(route string) bool {
	return doublestar.MatchUnvalidated("{llms.txt,llms-full.txt,llms.idx,llms/llms-*.txt}", route)
}

// assetRoute returns where a file among the pages is served, given its path below their root. The
// folders above the root are taken to be those of the page.
func (l *linker) assetRoute(ref reference, rel string) string {
	if l.rules.AssetRoute != nil {
		return l.rules.AssetRoute(rel)
	}
	own := path.Dir(project.Below(l.rules.Roots[l.from.Root].Dir, cmp.Or(l.from.Path, l.rules.Roots[l.from.Root].Dir)))
	if prefix, ok := strings.CutSuffix("/"+path.Dir(l.from.ID), "/"+own); ok && ref.path[0] != '/' {
		return path.Join(prefix, rel)[min(len(prefix), 1):]
	}
	return rel
}

// besideSite returns where a link leads that leaves the site for another on the same host, or "".
func (l *linker) besideSite(ref reference) string {
	basePath := l.base.paths[len(l.base.paths)-1]
	switch {
	case l.rules.Unrendered || project.IsMarkdown(ref.path):
		return ""
	case ref.path[0] == '/' && (l.rules.LinksOmitBase || basePath == "/" || len(l.routes(ref)) > 1):
		return ""
	case ref.path[0] != '/' && !l.climbsOut(ref):
		return ""
	}
	page, pageErr := url.Parse(l.base.url + EscapePath(l.from.Route))
	link, linkErr := url.Parse(ref.written)
	switch {
	case l.base.url != "" && pageErr == nil && linkErr == nil:
		return page.ResolveReference(link).String()
	case ref.path[0] == '/':
		return ref.written
	}
	return l.root() + EscapePath(l.fromRoot(ref)) + ref.suffix
}

// fromRoot returns a relative link's path as seen from the site's root.
func (l *linker) fromRoot(ref reference) string {
	name := path.Join(path.Dir(l.from.Route+"x"), ref.path)
	if strings.HasSuffix(ref.path, "/") {
		name += "/"
	}
	return name
}

func (l *linker) climbsOut(ref reference) bool { return strings.HasPrefix(l.fromRoot(ref)+"/", "../") }

func (s *Site) exists(file string) bool {
	known, ok := s.targets().exists.Load(file)
	if !ok {
		known = s.project.Exists(file)
		s.targets().exists.Store(file, known)
	}
	return known == true
}
