package hugo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"docgen/site/internal/component"
	"docgen/site/internal/markup"
	"docgen/site/internal/shortcode"
)

// custom handles a shortcode of the site's own. A simple template is run. Otherwise the content
// stays, with the arguments that a reader would see.
func (x *expander) custom(c *call) output {
	if strings.HasSuffix(c.Name, ".inline") {
		text, _ := newTemplate(string(c.inner.Bytes), true).run(x, c)
		return c.inline(text)
	}
	t := x.site.template(c.Name)
	if len(c.inner.Bytes) > 0 && !c.inCode() && (t.showsCode || c.holdsCode()) {
		if !c.multiline() {
			return c.codeSpan()
		}
		return c.fenced(cmp.Or(c.Args.Named("lang", "language", "codelang"), dataFormat(c.inner.Bytes)), c.Args.Named("title", "file", "filename", "header"))
	}
	if text, ok := t.run(x, c); ok {
		return c.around(text)
	}
	switch {
	case c.inCode() && !c.Paired:
		return output{text: c.src.Slice(c.Start, c.End)}
	case c.inCode():
		return output{text: c.inner}
	case c.isDestination():
		if p := x.site.getPage(x.page, c.Args.Get(0, "path"), ""); p != nil && strings.Contains(c.Args.Get(0, "path"), "/") {
			return c.inline(x.ref(c))
		}
		return c.inline(unknownLink)
	}
	return c.generic()
}

var onOneLine = strings.NewReplacer(">\n", ">", "\n<", "<", "\n", " ")

// around puts the content into what a template gave.
func (c *call) around(text string) output {
	before, after, shown := strings.Cut(text, innerMark)
	after = strings.ReplaceAll(after, innerMark, "")
	switch {
	case !shown && !c.inCode() && !c.follows("\n") && !strings.Contains(text, "\n\n"):
		return c.inline(onOneLine.Replace(strings.TrimSpace(text)))
	case !shown:
		text = strings.TrimSpace(text)
		return output{text: c.say(text), block: strings.Contains(text, "\n")}
	case !c.multiline() || c.inCode():
		return output{text: wrap(strings.TrimLeft(strings.ReplaceAll(before, "\n", " "), " "), c.inner, strings.TrimRight(strings.ReplaceAll(after, "\n", " "), " "))}
	}
	return paragraphs(c.say(before), c.inner, c.say(after))
}

// holdsCode reports whether the content is code or data, which markdown would damage.
func (c *call) holdsCode() bool {
	if c.Markdown && c.Args.Named("code") != "true" || slices.ContainsFunc(c.Inner, func(n shortcode.Node) bool { return n.Paired }) {
		return false
	}
	return c.named("code", "codeblock", "terminal", "console", "shell", "command") || c.Args.Named("codelang") != "" ||
		c.Args.Named("code") == "true" || c.multiline() && dataFormat(c.inner.Bytes) != ""
}

var (
	tomlStart = markup.Pattern(`\A(\s*#.*\n)*\s*(\[\[?[\w."'/*+-]+\]\]?\s*\n(\s*(#.*|\[.*\])\n)*\s*)?[\w."'-]+ *= *\S`)
	yamlLines = markup.Pattern(`\A(- )?[a-z_][\w.-]*:( .*)?(\n+(\s.*|(- )?[a-z_][\w.-]*:( .*)?|#.*))+\z`)
)

// dataFormat names the format of text if it is plainly JSON, TOML or YAML.
func dataFormat(text []byte) string {
	switch {
	case bytes.IndexAny(text, "{[") == 0 && json.Valid(text):
		return "json"
	case tomlStart().Match(text):
		return "toml"
	case yamlLines().Match(text):
		return "yaml"
	}
	return ""
}

// isWording reports whether an argument of this name holds words for the reader.
func isWording(name string) bool {
	return slices.Contains([]string{
		"title", "header", "heading", "label", "name", "summary", "subtitle", "text", "content", "description", "caption",
		"message", "body", "alt", "tooltip", "tag", "badge", "footer", "author", "term", "value",
	}, strings.ToLower(name))
}

// isPresentation reports whether an argument of this name only changes how something looks.
func isPresentation(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{
		"class", "style", "color", "icon", "emoji", "width", "height", "size", "align", "anchor", "image", "background", "margin", "padding",
	}, func(part string) bool { return strings.Contains(name, part) }) || slices.Contains([]string{
		"id", "type", "kind", "theme", "variant", "target", "rel", "cols", "columns", "ratio", "loading", "method", "options",
		"attributes", "position", "layout", "groupid", "key", "link", "href", "url",
	}, name)
}

var versionNumber = markup.Pattern(`^v?\d+(\.\d+)+`)

// wording gives the arguments that a reader would see, as a title and the rest. Values that mean
// nothing on their own, such as a version number, follow the shortcode's name.
func (c *call) wording() (title, rest string) {
	var (
		words, settings []string
		id              string
	)
	for _, arg := range c.Args {
		switch {
		case arg.Value == "" || isStyleWord(arg.Value) || isPresentation(arg.Name):
		case arg.Name == "" || isWording(arg.Name):
			words = append(words, arg.Value)
		case strings.HasSuffix(strings.ToLower(arg.Name), "_id"):
			id = arg.Value
		default:
			settings = append(settings, arg.Name+": "+arg.Value)
		}
	}
	name := strings.Join(strings.FieldsFunc(path.Base(c.Name), func(r rune) bool { return r == '-' || r == '_' }), " ")
	name = strings.Trim(markup.Callout(name, ""), "*")
	if len(settings) > 0 {
		if len(words) == 0 {
			words = []string{name}
		}
		words = append(words, "("+strings.Join(settings, ", ")+")")
	}
	if len(words) == 0 {
		return id, ""
	}
	first := max(0, slices.Index(words, c.Args.Named("title", "header", "heading")))
	title = words[first]
	if versionNumber().MatchString(title) {
		title = name + " " + title
	}
	return title, joinWords(slices.Delete(words, first, first+1)...)
}

func (c *call) generic() output {
	title, rest := c.wording()
	inner := c.inner
	if to := c.Args.Named("link", "href", "url"); to != "" {
		if title == "" && !slices.Contains(inner.Bytes, '\n') {
			title, inner = strings.TrimSpace(string(inner.Bytes)), c.say("")
		}
		title = component.Link(cmp.Or(title, to), to)
	}
	alone := c.follows("\n", "  ", "\t") && bytes.HasPrefix(c.src.Bytes[c.End:], []byte("\n"))
	switch {
	case len(inner.Bytes) == 0:
		if rest != "" && rest[0] != '(' && c.Args[0].Name != "" {
			title += ":"
		}
		return output{text: c.say(joinWords(title, rest)), block: alone && c.parent.Paired}
	case c.multiline():
		return paragraphs(c.say(joinWords(markup.Label(title), rest)), inner)
	case title == "":
		return output{text: inner}
	}
	return output{text: wrap(joinWords(markup.Label(title), rest)+" ", inner, "")}
}
