package mkdocs

import (
	"path"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
)

var localeCode = markup.Pattern(`^[a-z]{2}(?:(?:-[A-Za-z]{4})?(?:-[A-Z]{2})?|_[A-Z]{2})$`)

// SplitLanguages reads the language of each page, as static-i18n does, from its first folder or from
// a suffix as in "setup.fr.md", and cuts that off Rel.
func (m *Site) SplitLanguages(docs []*plan.Doc) {
	plugin, on := m.plugins["i18n"]
	if !on {
		return
	}
	defaultLanguage, built := readLanguages(plugin)
	explicit := map[string]bool{}
	var unmarked []*plan.Doc
	for _, doc := range docs {
		language, rel, _ := strings.Cut(doc.Rel, "/")
		if plugin.Get("docs_structure").String() != "folder" {
			suffix := path.Ext(doc.Stem())
			language, rel = strings.TrimPrefix(suffix, "."), strings.TrimSuffix(doc.Stem(), suffix)+path.Ext(doc.Rel)
		}
		switch {
		case language == defaultLanguage && rel != "":
			doc.Rel, explicit[rel] = rel, true
		case built[language] && rel != "":
			doc.Rel, doc.Variant = rel, language
		case localeCode().MatchString(language):
			doc.Hide("in a language that is not built")
		default:
			unmarked = append(unmarked, doc)
		}
	}
	for _, doc := range unmarked {
		if explicit[doc.Rel] {
			doc.Hide("replaced by its translation")
		}
	}
}

func readLanguages(plugin project.Value) (defaultLanguage string, built map[string]bool) {
	defaultLanguage, built = plugin.Get("default_language").String(), map[string]bool{}
	for _, language := range plugin.Get("languages").List() {
		locale := language.Get("locale").String()
		if locale == "" { // before version 1, a map by locale
			for locale, options := range language.Entries() {
				built[locale] = !options.Get("build").False()
			}
			continue
		}
		built[locale] = !language.Get("build").False()
		if language.Get("default").True() {
			defaultLanguage = locale
		}
	}
	return defaultLanguage, built
}
