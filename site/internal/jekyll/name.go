package jekyll

import (
	"bytes"
	"html"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/urlpath"
)

var (
	titleElement = markup.Pattern(`(?i)<title>([^<{]*)</title>`)
	notHead      = markup.Pattern(`(?is)<!--.*?(-->|$)|\{%-?\s*comment\b.*?(endcomment|$)|<(svg|body)\b.*`)
	turnsAway    = markup.Pattern(`(?i)<meta\b[^<>]*(noindex|http-equiv=["']?refresh)`)
)

// OtherName names a site without a title: after its repository, as GitHub Pages does, or else after
// a home page in HTML.
func (s *Site) OtherName() string {
	if _, name, _ := strings.Cut(s.setting("repository", ""), "/"); name != "" && !strings.Contains(name, "/") && s.hasPlugin("jekyll-github-metadata", s.onGitHub()) {
		return name
	}
	home := s.byRoute[urlpath.Key("")]
	if home == nil || home.Withheld != "" || home.Headless != "" {
		return ""
	}
	if title := home.Title(); title != "" {
		return title
	}
	text, err := s.project.Read(home.File)
	if err != nil || !home.hasFront && bytes.HasPrefix(text.Bytes, []byte("---")) { // broken front matter may hide it
		return ""
	}
	return headTitle(text.Bytes)
}

// headTitle returns the title of an HTML page, unless the page redirects or asks not to be indexed.
func headTitle(page []byte) string {
	head := notHead().ReplaceAll(page, nil)
	if m := titleElement().FindSubmatch(head); m != nil && !turnsAway().Match(head) {
		return html.UnescapeString(string(m[1]))
	}
	return ""
}
