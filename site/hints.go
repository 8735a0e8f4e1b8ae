package site

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docgen/internal/suggest"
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
	if ext != "" && ext != ".html" && !hasExtension(h.path, nil) && len(ext) <= len(".jpeg") {
		return "" // an image or a download
	}
	asFile := s.rules.Unrendered || hasExtension(h.path, nil) && h.path[0] != '/'
	wrong, names := routeKey(h.route), s.targets().routeNames()
	if asFile {
		wrong, names = fileKey(path.Join(path.Dir(s.sourceName(h.from.Path)), h.path)), s.targets().fileNames()
	}
	nearest := suggest.Nearest(wrong, names, 1)
	if len(nearest) == 0 {
		return ""
	}
	to := s.pages[slices.Index(names, nearest[0])]
	right := "/" + to.Route
	if rel, err := filepath.Rel(filepath.Dir(h.from.Path), to.Path); asFile && err == nil {
		right = filepath.ToSlash(rel)
	} else if !s.rules.LinksOmitBase {
		right = strings.TrimSuffix(s.base.paths[0], "/") + right
	}
	return fmt.Sprintf("did you mean %q?", right)
}
