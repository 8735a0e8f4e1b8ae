package hugo

import (
	"bytes"
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docgen/site/internal/component"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
	"docgen/site/internal/urlpath"
)

// run gives the output of a shortcode: one of Hugo's own, one that the common themes agree on, or
// one of the site's.
func (x *expander) run(c *call) output {
	if o, ok := x.builtIn(c); ok {
		return o
	}
	if o, ok := x.include(c); ok {
		return o
	}
	if !c.inCode() && !c.isDestination() {
		if o, ok := x.conventional(c); ok {
			return o
		}
		if label := c.labelInGroup(); label != "" && c.Paired && len(c.Args) == 0 {
			return paragraphs(c.say(markup.Label(label)), x.custom(c).text)
		}
	}
	return x.custom(c)
}

func (x *expander) builtIn(c *call) (o output, ok bool) {
	args := c.Args
	switch strings.ToLower(c.Name) {
	case "ref", "relref":
		return c.inline(x.ref(c)), true
	case "param":
		return c.inline(strings.Join(x.page.param(args.Get(0, "name")).Strings(), ", ")), true
	case "highlight":
		if strings.Contains(strings.ToLower(args.Get(1, "options")), "hl_inline=true") {
			return c.codeSpan(), true
		}
		return c.fenced(args.Get(0, "type", "lang"), args.Named("title")), true
	case "youtube", "youtube_simple":
		return c.link(cmp.Or(args.Named("title"), "YouTube video"), "https://www.youtube.com/watch?v="+args.Get(0, "id")), true
	case "vimeo", "vimeo_simple":
		return c.link(cmp.Or(args.Named("title"), "Vimeo video"), "https://vimeo.com/"+args.Get(0, "id")), true
	case "x", "tweet", "twitter":
		return c.link("Post on X", "https://x.com/"+cmp.Or(args.Named("user"), "i")+"/status/"+args.Get(0, "id")), len(args) > 0 && !c.Paired
	case "instagram":
		return c.link("Post on Instagram", "https://www.instagram.com/p/"+args.Get(0, "id")), true
	case "gist":
		return c.link(cmp.Or(args.Get(2), "Gist"), "https://gist.github.com/"+args.Get(0)+"/"+args.Get(1)), true
	case "qr":
		label := c.say(cmp.Or(args.Named("alt", "title"), "QR code") + ": " + args.Named("text"))
		if c.Paired {
			return paragraphs(label, markup.Fence("text", c.inner)), true
		}
		return output{text: label}, true
	}
	return output{}, false
}

// link returns the destination of a link to p, from the root of the host.
func (s *Site) link(p *Page) string { return s.basePath() + urlpath.Escape(p.Route) }

func (s *Site) basePath() string {
	if base, err := url.Parse(s.BaseURL()); err == nil && strings.HasPrefix(base.Path, "/") {
		return base.EscapedPath()
	}
	return "/"
}

var columnBreak = markup.Pattern(`<--->`)

// conventional handles the shortcodes that Docsy, Book, Hextra, Relearn and many sites share.
func (x *expander) conventional(c *call) (o output, ok bool) {
	args := c.Args
	switch name := strings.ToLower(path.Base(c.Name)); name {
	case "figure", "img", "image", "imgproc", "picture":
		return c.figure(x.resource(args.Get(0, "src"))), args.Get(0, "src") != ""
	case "details", "expand", "collapse", "accordion":
		return paragraphs(c.say(markup.Label(args.Get(0, "summary", "title"))), c.inner), c.Paired
	case "tab":
		return c.tab(), true
	case "tabs", "tabpane":
		return paragraphs(c.say(markup.Label(args.Named("title"))), c.inner), true
	case "columns":
		return paragraphs(markup.ReplaceProse(c.inner, "<--->", columnBreak, func(markup.Match) string { return "" })), true
	case "mermaid", "goat", "plantuml", "markmap", "chart":
		return c.fenced(name, ""), c.Paired
	case "katex", "math":
		if c.multiline() {
			return c.fenced("math", ""), true
		}
		return output{text: wrap("$", trimSpace(c.inner), "$")}, c.Paired
	case "folder", "file":
		return c.treeEntry(), strings.HasPrefix(c.Name, "filetree/")
	case "icon", "toc", "children", "section":
		return output{}, !c.Paired
	case "alert", "callout", "hint", "notice", "admonition", "pageinfo", "aside":
		return c.callout("note"), true
	default:
		return c.callout(name), markup.IsCalloutKind(name) && c.Paired
	}
}

// callout takes its kind and title from arguments that themes name and order in many ways.
func (c *call) callout(kind string) output {
	title := c.Args.Named("title", "header", "heading")
	for _, arg := range c.Args {
		switch {
		case markup.IsCalloutKind(arg.Value) && !isWording(arg.Name):
			kind = arg.Value
		case arg.Name == "" && title == "" && !isStyleWord(arg.Value):
			title = arg.Value
		}
	}
	return paragraphs(c.say(markup.Callout(kind, title)), c.say(c.Args.Named("text", "content", "message")), c.inner)
}

func isStyleWord(s string) bool {
	return slices.Contains([]string{"primary", "secondary", "default", "light", "dark", "accent", "open", "true", "false"}, s)
}

// labelInGroup gives the label of a tab whose group lists them all, as items or as its arguments.
func (c *call) labelInGroup() string {
	if !strings.HasSuffix(strings.ToLower(c.Name), "tab") {
		return ""
	}
	listed := c.parent.Args
	if len(listed) > 1 && listed[0].Name == "" { // one alone is the group's id
		return listed.Get(c.ordinal)
	}
	const mostItems = 100
	if items := strings.SplitN(listed.Named("items"), ",", mostItems); c.ordinal < len(items) {
		return items[c.ordinal]
	}
	return ""
}

func (c *call) tab() output {
	args, group := c.Args, c.parent
	label := cmp.Or(args.Get(0, "header", "title", "name", "tabName", "label"), c.labelInGroup())
	language := cmp.Or(args.Named("codelang", "lang"), group.Args.Named("lang"))
	if group.Args.Named("langEqualsHeader") == "true" {
		language = cmp.Or(language, strings.ToLower(label))
	}
	// Docsy shows a tab as code unless it is told otherwise.
	asCode := group.Name == "tabpane" && cmp.Or(args.Named("text"), group.Args.Named("text")) != "true" && args.Named("code") != "false"
	body := c.inner
	if asCode || args.Named("codelang") != "" {
		body = c.fenced(language, "").text
	}
	return paragraphs(c.say(markup.Label(cmp.Or(label, language))), body)
}

// resource completes the name of a bundle's file, which Docsy lets authors cut short, and gives
// the address of a file that is named by its place among the site's assets.
func (x *expander) resource(name string) string {
	if file, _ := url.PathUnescape(name); filepath.IsLocal(file) && !x.site.project.IsFile(filepath.Join(filepath.Dir(x.page.File), file)) &&
		slices.ContainsFunc(x.site.StaticDirs(), func(dir string) bool { return x.site.project.IsFile(filepath.Join(dir, file)) }) {
		return x.site.basePath() + name
	}
	if (x.page.leaf || x.page.Branch) && name != "" && !strings.ContainsAny(name, "/.") {
		for _, file := range x.site.project.List(filepath.Dir(x.page.File)) {
			if strings.Contains(file, name) && !project.IsMarkdown(file) {
				return file
			}
		}
	}
	return name
}

func (c *call) figure(file string) output {
	args := c.Args
	image := component.Image(args.Named("alt"), file)
	if link := args.Named("link", "href"); link != "" {
		image = component.Link(image, link)
	}
	credit := args.Named("attr")
	if link := args.Named("attrlink"); link != "" && credit != "" {
		credit = component.Link(credit, link)
	}
	caption := joinWords(markup.Label(args.Named("title")), args.Named("caption"), credit)
	return paragraphs(c.say(image), c.say(caption), c.inner)
}

// treeEntry writes a file or folder of Hextra's file tree as a list item.
func (c *call) treeEntry() output {
	var b source.Builder
	b.Append(c.say("- `" + c.Args.Named("name") + "`"))
	if len(c.inner.Bytes) > 0 {
		b.WriteString("\n  ")
		markup.WriteIndented(&b, c.inner, "  ")
	}
	return output{text: b.Text()}
}

// fenced shows the content as code, unless it has fences of its own or stands within one.
func (c *call) fenced(language, title string) output {
	code := source.FindCode(c.inner.Bytes)
	switch {
	case c.inCode():
		return output{text: c.inner}
	case len(c.inner.Bytes) == 0:
		return output{}
	case len(code) > 0 && code[0].Fence && code[0].Start == 0 && c.Name != "highlight":
		return paragraphs(c.say(markup.Label(title)), c.inner)
	}
	return paragraphs(markup.Fence(markup.FenceInfo(language, title), c.inner))
}

func (c *call) codeSpan() output {
	if bytes.IndexByte(c.inner.Bytes, '`') >= 0 {
		return output{text: wrap("`` ", c.inner, " ``")}
	}
	return output{text: wrap("`", trimSpace(c.inner), "`")}
}

func (c *call) link(text, to string) output { return c.inline(component.Link(text, to)) }

func joinWords(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func wrap(before string, t *source.Text, after string) *source.Text {
	var b source.Builder
	b.WriteString(before)
	b.Append(t)
	b.WriteString(after)
	return b.Text()
}

func trimSpace(t *source.Text) *source.Text {
	end := len(bytes.TrimRight(t.Bytes, " \t\n"))
	return t.Slice(end-len(bytes.TrimLeft(t.Bytes[:end], " \t\n")), end)
}
