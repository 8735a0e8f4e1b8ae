package site

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"docgen/internal/suggest"
	"docgen/site/internal/project"
	"docgen/site/internal/urlpath"

	"golang.org/x/text/unicode/norm"
)

// targets finds pages by the names that links use for them. Each table is made on first use.
type targets struct {
	byFile  func() map[string][]*entry // by FileKey of the path
	byRel   func() map[string][]*entry // by variant and FileKey of Rel
	byRoute func() map[string]*entry   // by route or alias, and by their Key; nil for a mere folder

	fileNames, routeNames func() *pageNames
	fragments             *suggest.Speller[*entry]

	exists sync.Map // path -> bool, for files that are not pages
}

func (s *Site) listTargets() *targets {
	all := slices.Concat(s.pages, s.others)
	group := func(key func(*entry) string) func() map[string][]*entry {
		return sync.OnceValue(func() map[string][]*entry {
			table := make(map[string][]*entry, len(all))
			for i, e := range all {
				k := key(e)
				if table[k] == nil {
					table[k] = all[i : i+1 : i+1]
				} else {
					table[k] = append(table[k], e)
				}
			}
			return table
		})
	}
	names := func(name func(*entry) string) func() *pageNames {
		return sync.OnceValue(func() *pageNames { return namePages(s.pages, name) })
	}
	return &targets{
		fileNames:  names(func(e *entry) string { return urlpath.FileKey(s.sourceName(e.Path)) }),
		routeNames: names(func(e *entry) string { return urlpath.Key(e.Route) }),
		fragments:  suggest.NewSpeller(s.fragmentsOf),
		byFile:     group(func(e *entry) string { return urlpath.FileKey(filepath.ToSlash(e.Path)) }),
		byRel:      group(func(e *entry) string { return e.Variant + "/" + urlpath.FileKey(e.Rel) }),
		byRoute:    sync.OnceValue(func() map[string]*entry { return listRoutes(all) }),
	}
}

func listRoutes(all []*entry) map[string]*entry {
	table := make(map[string]*entry, 2*len(all))
	// In order of precedence.
	for _, names := range []func(*entry) []string{
		func(e *entry) []string { return []string{e.Route} },
		func(e *entry) []string { return []string{urlpath.Key(e.Route), urlpath.Key(e.ID)} },
		func(e *entry) []string {
			var keys []string
			for _, alias := range e.Aliases {
				keys = append(keys, urlpath.Key(alias))
			}
			return keys
		},
	} {
		for _, e := range all {
			for _, name := range names(e) {
				if name = norm.NFC.String(name); e.ID != "" && table[name] == nil {
					table[name] = e
				}
			}
		}
	}
	for _, e := range all {
		for dir := path.Dir(e.ID); dir != "." && dir != "/" && e.Hidden == ""; dir = path.Dir(dir) {
			if _, known := table[dir]; !known {
				table[dir] = nil
			}
		}
	}
	return table
}

// atRoute returns the page at an address below the site's root.
func (t *targets) atRoute(route string) *entry {
	if e := t.byRoute()[route]; e != nil {
		return e
	}
	return t.byRoute()[urlpath.Key(route)]
}

// named returns the pages in table that name stands for: a file, or a folder by its index page.
func named(table map[string][]*entry, name string) []*entry {
	if found := table[urlpath.FileKey(name)]; found != nil || project.IsMarkdown(name) && urlpath.FileKey(path.Base(name)) != "index" {
		return found
	}
	dir := strings.TrimSuffix(urlpath.FileKey(name), "/index")
	for _, index := range []string{"/index", "/_index", "/README", "/readme"} {
		if found := table[dir+index]; found != nil {
			return found
		}
	}
	return nil
}
