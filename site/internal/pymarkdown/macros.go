package pymarkdown

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"docgen/internal/diag"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// jinjaName is a variable with its fields and subscripts.
const jinjaName = `\w+(?:\.\w+|\[(?:'[^'\]]*'|"[^"\]]*"|\d+)\])*`

var (
	jinjaKey      = markup.Pattern(`\w+|'[^']*'|"[^"]*"`)
	jinjaVariable = markup.Pattern(`^` + jinjaName + `$`)
	jinjaTag      = markup.Pattern(`\{%[-+]?\s*(\w+)\s*((?:[^%{]|\{[^%]|%[^}])*?)\s*-?%\}|\{\{-?\s*(` + jinjaName + `)\s*-?\}\}|\{#\s[^{}]*#\}`)
	// A variable alone, negated, or compared with a string.
	jinjaCondition  = markup.Pattern(`^(not +)?(` + jinjaName + `)(?: *([=!]=) *(` + quoted + `))?$`)
	jinjaAssignment = markup.Pattern(`(?s)^([\w\s,]*)=?\s*(.*)$`)
	jinjaLiteral    = markup.Pattern(`^(?:` + quoted + `|-?[\d.]+|[tT]rue|[fF]alse)$`)
)

// macros does the part of Jinja that needs no Python: variables, conditions on them, assignments,
// includes, raw text and comments. A block that it cannot work out is left out, since readers may not see it.
func (p *page) macros(text *source.Text) *source.Text {
	options, on := p.Plugins["macros"]
	on = on || p.hasPlugin("markdownextradata")
	render := p.front.Get("render_macros")
	if !on && !p.on("zensical.extensions.macros") || render.False() || !render.True() && options.Get("render_by_default").False() ||
		!bytes.Contains(text.Bytes, []byte("{")) {
		return text
	}
	return p.render(text, nil)
}

// render renders a text that sees the variables of outer, which may be nil.
func (p *page) render(text *source.Text, outer *template) *source.Text {
	t := &template{page: p, outer: outer, text: text, assigned: map[string]project.Value{}}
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
	outer    *template // the one that includes it
	assigned map[string]project.Value
	text     *source.Text
	out      source.Builder
	raw      bool
	branches []branch
}

// branch is the state of an open block.
type branch struct {
	shown   bool
	settled bool // no later branch of the block is shown
	unknown bool // it is left out, though Jinja may run it
}

func (t *template) shown() bool { return len(t.branches) == 0 || t.branches[len(t.branches)-1].shown }

func (t *template) unknown() bool {
	return len(t.branches) > 0 && t.branches[len(t.branches)-1].unknown
}

// control follows a tag that decides what is shown or sets a variable, and reports whether m is one.
func (t *template) control(m markup.Match) bool {
	last := len(t.branches) - 1
	switch tag := m.Group(1); {
	case tag == "raw", tag == "endraw":
		t.raw = tag == "raw"
	case tag == "if", tag == "for", tag == "macro":
		t.branches = append(t.branches, t.enter(m, !t.shown()))
	case tag == "set":
		t.assign(m.Group(2))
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
		return branch{settled: true, unknown: t.unknown()}
	case tag == "else":
		return branch{shown: true, settled: true}
	case tag == "for" || condition == nil:
		t.Report(diag.Finding{Pos: t.text.Pos(m.Start), Text: fmt.Sprintf("the text under {%% %s %s %%} is left out: it needs Jinja", tag, m.Group(2))})
		return branch{settled: true, unknown: true}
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
		render := func(text *source.Text) *source.Text { return t.render(text, t) }
		t.includer.InsertHere(&t.out, t.read(markup.Include{At: at, Name: name, Path: project.Join(dir, name), Expand: render}))
	case tag == "" && m.Group(3) == "":
	case value.Kind == project.Scalar && t.includer.Spend(at, len(value.String())):
		t.out.WriteString(value.String())
	default:
		t.out.Copy(t.text, m.Start, m.End)
	}
}

// assign follows "name = value". Any value but a literal or a variable makes the name unknown, and so
// does an assignment to several names, or one that Jinja may or may not reach.
func (t *template) assign(assignment string) {
	m := jinjaAssignment().FindStringSubmatch(assignment)
	names, value := jinjaKey().FindAllString(m[1], -1), project.Value{}
	switch {
	case t.unknown():
	case !t.shown():
		return
	case len(names) > 1:
	case jinjaLiteral().MatchString(m[2]):
		value = project.ValueOf(unquote(m[2]))
	case jinjaVariable().MatchString(m[2]):
		value = t.variable(m[2])
	}
	for _, name := range names {
		t.assigned[name] = value
	}
}

func (t *template) variable(name string) project.Value {
	name, ofPage := strings.CutPrefix(name, "page.meta.")
	keys := jinjaKey().FindAllString(name, -1)
	if keys == nil {
		return project.Value{}
	}
	for scope := t; scope != nil && !ofPage; scope = scope.outer {
		if value, ok := scope.assigned[keys[0]]; ok {
			return follow(value, keys[1:])
		}
	}
	if value := follow(t.front, keys); value.Exists() {
		return value
	}
	return follow(t.Variables, keys)
}

// follow takes a value's fields, which may be quoted, and the items of its lists.
func follow(v project.Value, keys []string) project.Value {
	for _, key := range keys {
		if i, err := strconv.Atoi(key); err == nil && v.Kind == project.List && i < len(v.List()) {
			v = v.List()[i]
		} else {
			v = v.Get(unquote(key))
		}
	}
	return v
}
