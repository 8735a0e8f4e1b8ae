package site

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"docgen/internal/suggest"
	"docgen/site/internal/project"
	"docgen/site/internal/urlpath"
)

func didYouMean(wrong string, names []string) string {
	if nearest := suggest.Nearest(wrong, names, 1); len(nearest) > 0 {
		return fmt.Sprintf("did you mean %q?", nearest[0])
	}
	return ""
}

// anchorHint finds the anchor that a broken fragment may have meant.
type anchorHint struct {
	site     *Site
	page     *entry
	fragment string
}

func (h *anchorHint) String() string {
	var names []string
	for _, name := range h.site.anchorsOf(h.page).Names() {
		names = append(names, "#"+name)
	}
	return didYouMean("#"+h.fragment, names)
}

// pageHint finds the published page that a broken link may have meant, and writes it in the link's
// own style: as a file or as an address.
type pageHint struct {
	site        *Site
	from        *entry
	path, route string
}

func (h *pageHint) String() string {
	s := h.site
	ext := path.Ext(h.path)
	if ext != "" && ext != ".html" && !project.IsMarkdown(h.path) && len(ext) <= len(".jpeg") {
		return "" // an image or a download
	}
	asFile := s.rules.Unrendered || project.IsMarkdown(h.path) && h.path[0] != '/'
	var to *entry
	if asFile {
		to = s.targets().fileNames().nearest(urlpath.FileKey(path.Join(path.Dir(s.sourceName(h.from.Path)), h.path)))
	} else {
		to = s.targets().routeNames().nearest(urlpath.Key(h.route))
	}
	if to == nil {
		return ""
	}
	right := "/" + to.Route
	if rel, err := filepath.Rel(filepath.Dir(h.from.Path), to.Path); asFile && err == nil {
		right = filepath.ToSlash(rel)
	} else if !s.rules.LinksOmitBase {
		right = strings.TrimSuffix(s.base.paths[0], "/") + right
	}
	return fmt.Sprintf("did you mean %q?", right)
}

// pageNames holds one name of each published page, to compare broken links with.
type pageNames struct {
	all      []string
	byFolder map[string][]string
	pages    map[string]*entry
	answers  sync.Map // wrong name -> *entry: one dead link is often on every page
}

func namePages(pages []*entry, name func(*entry) string) *pageNames {
	n := &pageNames{byFolder: map[string][]string{}, pages: map[string]*entry{}}
	for _, e := range pages {
		if key := name(e); n.pages[key] == nil {
			n.all, n.pages[key] = append(n.all, key), e
			n.byFolder[path.Dir(key)] = append(n.byFolder[path.Dir(key)], key)
		}
	}
	return n
}

// nearest looks in the folder that the link names, and only then everywhere.
func (n *pageNames) nearest(wrong string) *entry {
	answer, known := n.answers.Load(wrong)
	if !known {
		names := suggest.Nearest(wrong, n.byFolder[path.Dir(wrong)], 1)
		if names == nil {
			names = suggest.Nearest(wrong, n.all, 1)
		}
		if names != nil {
			answer = n.pages[names[0]]
		}
		n.answers.Store(wrong, answer)
	}
	page, _ := answer.(*entry)
	return page
}
