package pymarkdown

import (
	"bytes"
	"strings"
	"unicode"

	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

var (
	// The arguments hold no "<!", so that a comment which is never closed costs one short search.
	shortcode    = markup.Pattern(`<!-- md:(\w+)((?:[^<\n]|<[^!\n])*?) ?-->`)
	criticMark   = markup.Pattern(`\{(?:\+\+([^{]*?)\+\+|--([^{]*?)--|~~([^{]*?)~>([^{]*?)~~|==([^{]*?)==|>>([^{]*?)<<)\}`)
	abbreviation = markup.Pattern(`(?m)^\*\[([^\]\n]+)\] ?:[ \t]*(.*)\n?`)
)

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
			if deleted = enclose("~~", deleted, "~~"); deleted != "" && added != "" {
				deleted += " "
			}
			out.WriteString(deleted + added + enclose(" (", comment, ")"))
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
