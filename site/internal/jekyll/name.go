package jekyll

import (
	"html"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/urlpath"
)

var titleElement = markup.Pattern(`(?i)<title>([^<{]*)</title>`)

// OtherName names a site without a title: after its repository, as GitHub Pages does, or else after
// a home page in HTML.
func (s *Site) OtherName() string {
	if _, name, _ := strings.Cut(s.setting("repository", ""), "/"); name != "" && s.hasPlugin("jekyll-github-metadata", s.onGitHub()) {
		return name
	}
	home := s.byRoute[urlpath.Key("")]
	if home == nil || home.Withheld != "" || home.Headless != "" {
		return ""
	}
	if title := home.Title(); title != "" {
		return title
	}
	if text, err := s.project.Read(home.File); err == nil {
		if m := titleElement().FindSubmatch(text.Bytes); m != nil {
			return html.UnescapeString(string(m[1]))
		}
	}
	return ""
}
