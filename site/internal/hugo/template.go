package hugo

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	texttemplate "text/template"
	"text/template/parse"

	"docgen/site/internal/markup"
	"docgen/site/internal/project"
)

const (
	maxTemplateSize = 32 << 10
	maxTemplateText = 64 << 10 // of any string that a template makes
	innerMark       = "\x00"   // stands for the content while a template runs; no page holds this byte
	objectMark      = "\xff"   // is how a page or the site prints; no text holds this byte either
)

// template is what a shortcode's template tells about it.
type template struct {
	includes     bool // it reads a file, or another page's content
	showsCode    bool // it highlights or decodes its content
	listsContent bool // it shows the content of a section's pages
	standsAlone  bool // it takes no content
	isHTML       bool
	parsed       *texttemplate.Template // nil unless it is simple enough to run
}

// template returns the template of the named shortcode; it tells nothing if there is none.
func (s *Site) template(name string) *template {
	if load := s.templates()[name]; load != nil {
		return load()
	}
	return &template{}
}

// mayEnclose reports whether the named shortcode could have a closing tag.
func (s *Site) mayEnclose(name string) bool {
	return name != "ref" && name != "relref" && name != "param" && !s.template(name).standsAlone
}

// findTemplates lists the shortcodes of the project and then of its themes. Each is read on first use.
func (s *Site) findTemplates() map[string]func() *template {
	layouts := []string{filepath.Join(s.Dir, cmp.Or(s.config.Get("layoutDir").String(), "layouts"))}
	for _, theme := range s.themes {
		layouts = append(layouts, filepath.Join(theme, "layouts"))
	}
	templates := map[string]func() *template{}
	for _, dir := range layouts {
		files, _ := s.project.Walk(dir, func(e project.Entry) bool { return strings.HasPrefix(strings.TrimPrefix(e.Rel, "_"), "shortcodes") })
		for _, file := range files {
			_, name, _ := strings.Cut(strings.TrimSuffix(file.Rel, path.Ext(file.Rel)), "/")
			if templates[name] == nil {
				templates[name] = sync.OnceValue(func() *template { return s.readTemplate(file.Path) })
			}
		}
	}
	return templates
}

func (s *Site) readTemplate(file string) *template {
	text, err := s.project.Read(file)
	if err != nil {
		return &template{}
	}
	return newTemplate(string(text.Bytes), !project.IsMarkdown(file))
}

var (
	readsFile       = markup.Pattern(`(?s)[rR]eadFile|(GetPage|[rR]esources\.Get).*\.(Content|RawContent|RenderShortcodes)\b`)
	highlights      = markup.Pattern(`<pre\b|\b([hH]ighlight|Remarshal|[uU]nmarshal)\b[^{}]*\.Inner|\.Inner[^{}]*\| *(transform\.)?([hH]ighlight|Remarshal|[uU]nmarshal)\b`)
	rangesOverPages = markup.Pattern(`(?s)range\b[^{}]*Pages\b.*\.(Content|RenderShortcodes)\b`)
	loopsOrCalls    = markup.Pattern(`\{\{-?\s*(range|template|block|define)\b`)
)

// newTemplate prepares a template. One without loops or calls can be run, since it ends quickly.
func newTemplate(text string, isHTML bool) *template {
	t := &template{includes: readsFile().MatchString(text), showsCode: highlights().MatchString(text), isHTML: isHTML}
	t.listsContent, t.standsAlone = rangesOverPages().MatchString(text), !strings.Contains(text, ".Inner")
	if len(text) <= maxTemplateSize && !loopsOrCalls().MatchString(text) {
		// A function that is not offered, such as errorf, matters only in a branch that is taken.
		tree := &parse.Tree{Mode: parse.SkipFuncCheck}
		if _, err := tree.Parse(text, "", "", map[string]*parse.Tree{}); err == nil {
			t.parsed, _ = texttemplate.New("").Funcs(templateFunctions()).AddParseTree("", tree)
		}
	}
	return t
}

// run executes the template. It fails if the template needs more of Hugo than is offered here.
func (t *template) run(x *expander, c *call) (text string, ok bool) {
	if t.parsed == nil {
		return "", false
	}
	refs := templateRefs{x, c}
	data := templateCall{templateRefs: refs, Name: c.Name, Page: templatePage{refs, x.page}, Site: templateSite{x.site, x.page.Language}}
	if len(c.inner.Bytes) > 0 {
		data.Inner, data.InnerDeindent = innerMark, innerMark
	}
	var out boundedText
	own, err := t.parsed.Clone()
	ofPage := texttemplate.FuncMap{"site": func() any { return data.Site }, "i18n": data.Site.translate, "T": data.Site.translate}
	if err != nil || own.Funcs(ofPage).Execute(&out, data) != nil || strings.Contains(out.String(), objectMark) {
		return "", false
	}
	text = strings.ReplaceAll(out.String(), "<no value>", "")
	if t.isHTML && !strings.Contains(text, "<pre") && !strings.Contains(text, "```") {
		var lines strings.Builder // the indentation of HTML would make code of it
		for line := range strings.Lines(text) {
			lines.WriteString(strings.TrimLeft(line, " \t"))
		}
		text = lines.String()
	}
	return text, true
}

var errTooMuch = errors.New("too much text")

type boundedText struct{ strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.Len()+len(p) > maxTemplateText {
		return 0, errTooMuch
	}
	return b.Builder.Write(p)
}

func templateFunctions() texttemplate.FuncMap {
	functions := texttemplate.FuncMap{
		"hugo": func() any { return templateBuild{IsProduction: true, Environment: environment} },
		"default": func(fallback, v any) any {
			if v == nil || v == "" {
				return fallback
			}
			return v
		},
		"trim": strings.Trim, "lower": strings.ToLower, "upper": strings.ToUpper, "substr": substr,
		"print":  func(args ...any) (string, error) { return sprintf(strings.Repeat("%v", len(args)), args...) },
		"printf": sprintf, "dict": dict, "ref": referrer.Ref, "relref": referrer.RelRef,
		"urls": func() any { return templateURLs{} },
	}
	for name := range strings.FieldsSeq("markdownify safeHTML safeURL safeHTMLAttr htmlUnescape htmlEscape plainify emojify chomp relURL absURL") {
		functions[name] = func(v any) any { return v }
	}
	for name := range strings.FieldsSeq("println html js urlquery len") { // they can grow a text without bound, or need the real content
		functions[name] = func(...any) (string, error) { return "", errors.ErrUnsupported }
	}
	return functions
}

// dict takes keys and values in turn. Values are only text, since nested maps could print without bound.
func dict(pairs ...string) map[string]any {
	fields := map[string]any{}
	for i := 1; i < len(pairs); i += 2 {
		fields[pairs[i-1]] = pairs[i]
	}
	return fields
}

// substr takes a start and perhaps a length, in characters. Each counts from the end if it is negative.
func substr(text string, start any, length ...any) (string, error) {
	if strings.Contains(text, innerMark) {
		return "", errors.ErrUnsupported // it would cut the mark, and not the content
	}
	letters := []rune(text)
	for i, bound := range append([]any{start}, length...) {
		n, err := strconv.Atoi(fmt.Sprint(bound))
		if err != nil {
			return "", err
		}
		if n < 0 {
			n += len(letters)
		}
		if n = min(max(n, 0), len(letters)); i == 0 {
			letters = letters[n:]
		} else {
			letters = letters[:n]
		}
	}
	return string(letters), nil
}

// sprintf is printf for formats without widths or argument numbers, whose result is not too long.
func sprintf(format string, args ...any) (string, error) {
	size := len(format)
	for _, arg := range args {
		size += len(fmt.Sprint(arg))
	}
	if size > maxTemplateText || strings.Count(format, "%") != strings.Count(format, "%s")+strings.Count(format, "%v") {
		return "", errTooMuch
	}
	return fmt.Sprintf(format, args...), nil
}
