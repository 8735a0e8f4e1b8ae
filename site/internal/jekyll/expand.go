package jekyll

import (
	"bytes"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"docgen/internal/diag"
	"docgen/site/internal/component"
	"docgen/site/internal/liquid"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
	"docgen/site/internal/urlpath"
)

// expander renders the Liquid of one page.
type expander struct {
	site     *Site
	page     *Page
	includer *markup.Includer
	report   func(diag.Finding)
	context  *liquid.Context
	fields   map[pageField]any // once worked out
	depth    int               // of includes
}

// Expand returns the body of a page as plain markdown.
func (s *Site) Expand(p *Page, body *source.Text, includer *markup.Includer, report func(diag.Finding)) *source.Text {
	x := &expander{site: s, page: p, includer: includer, report: report, fields: map[pageField]any{}}
	variables := map[string]any{"site": s.asVariable, "jekyll": map[string]any{"environment": "production"}}
	x.context = liquid.NewContext(x, variables, len(body.Bytes))
	return component.FlattenHTML(s.plainMarkdown(x.renderAs(p)(body)))
}

// renderAs returns the function that renders the body of p.
func (x *expander) renderAs(p *Page) func(*source.Text) *source.Text {
	return func(body *source.Text) *source.Text {
		off := p.Front.Get("render_with_liquid").Over(x.site.Config.Get("render_with_liquid")).False()
		if off || !bytes.Contains(body.Bytes, []byte("{{")) && !bytes.Contains(body.Bytes, []byte("{%")) {
			return body
		}
		return x.context.RenderWith(body, "page", pageVariable{p})
	}
}

// Report records a finding.
func (x *expander) Report(f diag.Finding) { x.report(f) }

// Filter applies the filters that depend on the site's address.
func (x *expander) Filter(name, input string) (string, bool) {
	if name != "relative_url" && name != "absolute_url" {
		return "", false
	}
	if u, err := url.Parse(input); err == nil && u.IsAbs() {
		return input, true
	}
	input = strings.ReplaceAll(strings.TrimPrefix(input, "/"), " ", "%20")
	if name == "absolute_url" {
		return x.site.BaseURL + input, true
	}
	return x.site.basePath() + "/" + input, true
}

// Tag renders Jekyll's tags. Of a plugin's tag it keeps the body and the quoted words.
func (x *expander) Tag(t liquid.Tag) *source.Text {
	if strings.Contains(t.Markup, "{{") && (strings.HasPrefix(t.Name, "include") || t.Name == "link" || t.Name == "post_url") {
		t.Markup = x.expandName(t)
	}
	switch t.Name {
	case "include", "include_cached":
		return x.include(t, filepath.Join(x.site.Source, x.site.setting("includes_dir", "_includes")))
	case "include_relative":
		return x.include(t, filepath.Dir(x.page.File))
	case "highlight":
		language, _, _ := strings.Cut(t.Markup, " ")
		return x.fence(t, language)
	case "link":
		return x.link(t, x.site.byRel[strings.TrimPrefix(t.Markup, "/")])
	case "post_url":
		return x.link(t, x.site.posts[strings.TrimPrefix(t.Markup, "/")])
	case "gist":
		id, _, _ := strings.Cut(t.Markup, " ")
		return say(t, "<https://gist.github.com/"+id+">")
	case "mermaid", "plantuml", "graphviz":
		return x.fence(t, t.Name)
	}
	return pluginText(t)
}

func say(t liquid.Tag, s string) *source.Text { return t.Source.Written(0, s) }

var (
	// variableName is a file name with outputs in it.
	variableName = markup.Pattern(`^(\{\{.*?\}\}|\S)+`)
	quotedWords  = markup.Pattern(`(\w+\s*[=:]\s*)?("[^"]*"|'[^']*')`)
)

func (x *expander) expandName(t liquid.Tag) string {
	name := variableName().FindString(t.Markup)
	return strings.TrimSpace(string(x.context.Render(say(t, name)).Bytes)) + t.Markup[len(name):]
}

func (x *expander) include(t liquid.Tag, dir string) *source.Text {
	name := variableName().FindString(t.Markup)
	parameters := x.context.Parameters(t.Markup[len(name):])
	request := markup.Include{At: t.Source.Pos(0), Name: name, Path: filepath.Join(dir, name)}
	hasTheme := x.site.Config.First("theme", "remote_theme").Exists()
	if hasTheme && t.Name != "include_relative" && !project.IsMarkdown(name) && !x.site.project.IsFile(request.Path) && filepath.IsLocal(name) {
		return say(t, wording(parameters)) // the theme has the file, and the theme is not in the project
	}
	// A template may include itself with other values, as one that walks a tree does.
	request.Part = strconv.Itoa(x.depth)
	request.Expand = func(text *source.Text) *source.Text {
		x.depth++
		defer func() { x.depth-- }()
		return x.context.RenderWith(text, "include", parameters)
	}
	return x.includer.Read(request)
}

// wording gives the parameters of an include that a reader is likely to see.
func wording(parameters map[string]any) string {
	var parts []string
	for _, name := range []string{"title", "content", "text", "message", "caption", "description"} {
		if text := liquid.String(parameters[name]); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " ")
}

// link gives the address of target, or of a file that is only copied.
func (x *expander) link(t liquid.Tag, target *Page) *source.Text {
	address := urlpath.Escape(path.Join("/", t.Markup))
	if target != nil && target.Withheld == "" {
		address = target.url()
	} else if !bytes.HasSuffix(bytes.TrimSuffix(t.Before, []byte(x.site.basePath())), []byte("](")) &&
		(target != nil || !x.site.project.IsFile(filepath.Join(x.site.Source, t.Markup))) {
		// In a markdown link it is reported like any other broken link.
		x.report(diag.Finding{Pos: t.Source.Pos(0), Text: fmt.Sprintf("%s finds no published page %q", t.Name, t.Markup)})
	}
	if bytes.HasSuffix(t.Before, []byte(x.site.basePath())) { // before Jekyll 4, authors had to write it
		return say(t, address)
	}
	return say(t, x.site.basePath()+address)
}

// fence writes the body of a tag as a fence, within the list item or quote that the tag stands in.
func (x *expander) fence(t liquid.Tag, language string) *source.Text {
	if t.Body == nil {
		return nil
	}
	start := len(t.Body.Bytes) - len(bytes.TrimLeft(t.Body.Bytes, "\n"))
	code := t.Body.Slice(start, max(start, len(bytes.TrimRight(t.Body.Bytes, " \t\n"))))
	line := t.Before[bytes.LastIndexByte(t.Before, '\n')+1:]
	prefix := markup.Prefix(line)
	if !x.includer.Spend(t.Source.Pos(0), len(prefix)*bytes.Count(code.Bytes, []byte("\n"))) {
		return nil
	}
	var out source.Builder
	out.Append(t.Source)
	if source.LeadWidth(line) < len(line) {
		out.WriteString("\n" + prefix)
	}
	markup.WriteIndented(&out, markup.Fence(markup.FenceInfo(language, ""), markup.Unindent(code, prefix)), prefix)
	return out.Text()
}

func pluginText(t liquid.Tag) *source.Text {
	var shown []string
	for _, parts := range quotedWords().FindAllStringSubmatch(t.Markup, -1) {
		if name := strings.TrimRight(parts[1], "=: "); name == "" || wording(map[string]any{name: true}) != "" {
			shown = append(shown, parts[2][1:len(parts[2])-1])
		}
	}
	title := strings.Join(shown, " ")
	if t.Body == nil {
		return say(t, title)
	}
	if t.Name == "tab" && title == "" { // jekyll-tabs: the group, then the label
		_, title, _ = strings.Cut(t.Markup, " ")
	}
	if t.Name == "details" && title == "" {
		title = t.Markup
	}
	label := markup.Label(title)
	if markup.IsCalloutKind(t.Name) {
		label = markup.Callout(t.Name, title)
	}
	var out source.Builder
	out.Append(t.Source)
	if label != "" && bytes.HasPrefix(t.Body.Bytes, []byte("\n")) {
		out.WriteString("\n" + label + "\n")
	} else if label != "" {
		out.WriteString(label + " ")
	}
	out.Append(t.Body)
	return out.Text()
}
