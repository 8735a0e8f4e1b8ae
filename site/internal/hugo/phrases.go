package hugo

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"docgen/site/internal/project"
)

// translate looks a phrase up in the tables of the page's language, and then of the site's own.
func (t templateSite) translate(key string) (string, error) {
	for _, l := range []*Language{t.language, t.site.Languages[0]} {
		if phrase := t.site.phrases()[l].Get(key); phrase.Exists() {
			if text := cmp.Or(phrase.String(), phrase.Get("other").String()); !strings.Contains(text, "{{") {
				return text, nil
			}
			break
		}
	}
	return "", errors.ErrUnsupported
}

// readPhrases reads each language's translation tables: the project's, on top of its themes'.
func (s *Site) readPhrases() map[*Language]project.Value {
	phrases := map[*Language]project.Value{}
	for _, dir := range append([]string{s.Dir}, s.themes...) {
		for _, l := range s.Languages {
			if file := s.project.Find(filepath.Join(dir, "i18n"), configNames(l.Code)...); file != "" {
				table, _ := s.project.ReadConfig(file)
				phrases[l] = phrases[l].Over(table)
			}
		}
	}
	return phrases
}
