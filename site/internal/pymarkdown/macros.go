package pymarkdown

import (
	"bytes"
	"fmt"
	"strings"

	"docgen/internal/diag"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

var (
	jinjaTag = markup.Pattern(`\{%[-+]?\s*(\w+)\s*((?:[^%{]|\{[^%]|%[^}])*?)\s*-?%\}|\{\{-?\s*([\w.]+)\s*-?\}\}|\{#\s[^{}]*#\}`)
	// A variable alone, negated, or compared with a string.
	jinjaCondition = markup.Pattern(`^(not +)?([\w.]+)(?: *([=!]=) *(` + quoted + `))?$`)
)

// macros does the part of Jinja that needs no Python: variables, conditions on them, includes, raw
// text and comments. A block that it cannot work out is left out, since readers may not see it.
func (p *page) macros(text *source.Text) *source.Text {
	options, on := p.Plugins["macros"]
	render := p.front.Get("render_macros")
	if !on && !p.on("zensical.extensions.macros") || render.False() || !render.True() && options.Get("render_by_default").False() ||
		!bytes.Contains(text.Bytes, []byte("{")) {
		return text
	}
	t := template{page: p, text: text}
	copied := 0
	for m := range markup.Matches(text, jinjaTag()) {
		if t.raw && m.Group(1) != "endraw" {
			continue
		}
		if t.shown() {
			t.out.Copy(text, copied, m.Start)
		}
		if copied = m.End; !t.control(m) && t.shown() {
			t.output(m)
		}
	}
	if t.shown() {
		t.out.Copy(text, copied, len(text.Bytes))
	}
	return t.out.Text()
}

// template is the state of rendering one text.
type template struct {
	*page
	text     *source.Text
	out      source.Builder
	raw      bool
	branches []branch
}

// branch is the state of an open block.
type branch struct {
	shown   bool
	settled bool // no later branch of the block is shown
}

func (t *template) shown() bool { return len(t.branches) == 0 || t.branches[len(t.branches)-1].shown }

// control follows a tag that decides what is shown, and reports whether m is one.
func (t *template) control(m markup.Match) bool {
	last := len(t.branches) - 1
	switch tag := m.Group(1); {
	case tag == "raw", tag == "endraw":
		t.raw = tag == "raw"
	case tag == "if", tag == "for", tag == "macro":
		t.branches = append(t.branches, t.enter(m, !t.shown()))
	case last < 0:
		return false
	case tag == "elif", tag == "else":
		t.branches[last] = t.enter(m, t.branches[last].settled)
	case tag == "endif", tag == "endfor", tag == "endmacro":
		t.branches = t.branches[:last]
	default:
		return false
	}
	return true
}

func (t *template) enter(m markup.Match, settled bool) branch {
	condition := jinjaCondition().FindStringSubmatch(m.Group(2))
	switch tag := m.Group(1); {
	case settled, tag == "macro":
		return branch{settled: true}
	case tag == "else":
		return branch{shown: true, settled: true}
	case tag == "for" || condition == nil:
		t.Report(diag.Finding{Pos: t.text.Pos(m.Start), Text: fmt.Sprintf("the text under {%% %s %s %%} is left out: it needs Jinja", tag, m.Group(2))})
		return branch{settled: true}
	}
	value := t.variable(condition[2])
	holds := value.Exists() && !value.False() && (value.Kind != project.Scalar || value.String() != "") || strings.EqualFold(condition[2], "true")
	if operator := condition[3]; operator != "" {
		holds = (value.String() == unquote(condition[4])) == (operator == "==")
	}
	holds = holds == (condition[1] == "")
	return branch{shown: holds, settled: holds}
}

// output writes a variable or an include. What else it does not know stays as it was written.
func (t *template) output(m markup.Match) {
	at, value := t.text.Pos(m.Start), t.variable(m.Group(3))
	switch tag := m.Group(1); {
	case tag == "include" && unquote(m.Group(2)) != m.Group(2):
		name, dir := unquote(m.Group(2)), t.DocsDir
		if custom := t.Plugins["macros"].Get("include_dir").String(); custom != "" {
			dir = project.Join(t.Dir, custom)
		}
		t.includer.InsertHere(&t.out, t.read(markup.Include{At: at, Name: name, Path: project.Join(dir, name), Expand: t.macros}))
	case tag == "set", tag == "" && m.Group(3) == "":
	case value.Kind == project.Scalar && t.includer.Spend(at, len(value.String())):
		t.out.WriteString(value.String())
	default:
		t.out.Copy(t.text, m.Start, m.End)
	}
}

func (p *page) variable(name string) project.Value {
	keys := strings.Split(strings.TrimPrefix(name, "page.meta."), ".")
	if value := p.front.Get(keys...); value.Exists() {
		return value
	}
	return p.Variables.Get(keys...)
}
