package pymarkdown

import (
	"bytes"
	"strings"
	"unicode"

	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

var (
	jinjaTag = markup.Pattern(`\{%-?\s*(raw|endraw|include\s+(` + quoted + `))\s*-?%\}|\{\{-?\s*([\w.]+)\s*-?\}\}|\{#\s[^{}]*#\}`)
	// The arguments hold no "<", so that a comment which is never closed costs one short search.
	shortcode    = markup.Pattern(`<!-- md:(\w+)([^<\n]*?) ?-->`)
	criticMark   = markup.Pattern(`\{(?:\+\+([^{]*?)\+\+|--([^{]*?)--|~~([^{]*?)~>([^{]*?)~~|==([^{]*?)==|>>([^{]*?)<<)\}`)
	abbreviation = markup.Pattern(`(?m)^\*\[([^\]\n]+)\] ?:[ \t]*(.*)\n?`)
)

// macros does the part of the macros plugin that needs no Python: variables, raw text, comments and
// includes. Other Jinja stays as it was written.
func (p *page) macros(text *source.Text) *source.Text {
	options, ok := p.Plugins["macros"]
	render := p.front.Get("render_macros")
	if !ok || render.False() || !render.True() && options.Get("render_by_default").False() {
		return text
	}
	raw := false
	return markup.Replace(text, "{", jinjaTag, func(out *source.Builder, m markup.Match) bool {
		switch tag := m.Group(1); {
		case tag == "endraw", tag == "raw" && !raw:
			raw = tag == "raw"
		case raw:
			return false
		case tag != "":
			name, dir := unquote(m.Group(2)), p.DocsDir
			if custom := options.Get("include_dir").String(); custom != "" {
				dir = project.Join(p.Dir, custom)
			}
			inc := markup.Include{At: text.Pos(m.Start), Name: name, Path: project.Join(dir, name), Expand: p.macros}
			p.includer.InsertHere(out, p.read(inc))
		case m.Group(3) != "":
			value := p.variable(m.Group(3))
			if value.Kind != project.Scalar || !p.includer.Spend(text.Pos(m.Start), len(value.String())) {
				return false
			}
			out.WriteString(value.String())
		}
		return true
	})
}

func (p *page) variable(name string) project.Value {
	keys := strings.Split(strings.TrimPrefix(name, "page.meta."), ".")
	if value := p.front.Get(keys...); value.Exists() {
		return value
	}
	return p.Variables.Get(keys...)
}

// shortcodes keeps what readers see of "<!-- md:version 2.1 -->", the badge comments of the hook
// that sites copy from Material. As mere comments they would vanish, with whole headings.
func (p *page) shortcodes(text *source.Text) *source.Text {
	const hint = "<!-- md:"
	if !p.Hooks || !bytes.Contains(text.Bytes, []byte(hint)) {
		return text
	}
	code := source.FindCode(text.Bytes)
	return markup.Replace(text, hint, shortcode, func(out *source.Builder, m markup.Match) bool {
		switch kind, args := m.Group(1), strings.TrimSpace(m.Group(2)); {
		case code.Contains(m.Start):
			return false
		case kind == "setting":
			name := args[strings.LastIndexAny(args, ".*")+1:]
			out.WriteString("`" + name + "` {#" + args + "}\n\n[" + args + "]: #" + args + "\n")
		case kind == "option":
			out.WriteString("`" + args + "`" + markup.Anchor("+"+args))
		case args == "":
			out.WriteString("(" + kind + ")")
		default:
			out.WriteString("(" + kind + ": " + args + ")")
		}
		return true
	})
}

// critic shows, accepts or rejects the tracked changes of pymdownx.critic.
func (p *page) critic(text *source.Text) *source.Text {
	options, ok := p.Extensions["pymdownx.critic"]
	if !ok {
		return text
	}
	code := source.FindCode(text.Bytes)
	return markup.Replace(text, "{", criticMark, func(out *source.Builder, m markup.Match) bool {
		if code.Contains(m.Start) {
			return false
		}
		added, deleted, comment := m.Group(1)+m.Group(4), m.Group(2)+m.Group(3), m.Group(6)
		switch options.Get("mode").String() {
		case "accept":
			out.WriteString(added)
		case "reject":
			out.WriteString(deleted)
		default:
			out.WriteString(enclose("~~", deleted, "~~") + added + enclose(" (", comment, ")"))
		}
		out.WriteString(m.Group(5))
		return true
	})
}

func enclose(before, text, after string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return before + text + after
}

// abbreviations keeps the definitions "*[TERM]: meaning" of the terms that the page uses.
// Sites append a whole glossary to every page.
func (p *page) abbreviations(text *source.Text) *source.Text {
	const hint = "*["
	if !p.on("abbr") || !bytes.Contains(text.Bytes, []byte(hint)) {
		return text
	}
	code := source.FindCode(text.Bytes)
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	used := map[string]bool{}
	for line := range bytes.Lines(text.Bytes) {
		if !bytes.HasPrefix(line, []byte(hint)) {
			for word := range bytes.FieldsFuncSeq(line, separates) {
				used[string(word)] = true
			}
		}
	}
	return markup.Replace(text, hint, abbreviation, func(out *source.Builder, m markup.Match) bool {
		if code.Contains(m.Start) {
			return false
		}
		for word := range strings.FieldsFuncSeq(m.Group(1), separates) {
			if !used[word] {
				return true
			}
		}
		markup.WriteLabel(out, "", m.Group(1)+": "+m.Group(2))
		return true
	})
}
