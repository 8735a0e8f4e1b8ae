package pymarkdown

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"docgen/internal/diag"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

const (
	snippetsExtension = "pymdownx.snippets"
	scissors          = "-8<-"
)

var (
	snippetLine = markup.Pattern(`^([ \t]*)(;*)-+8<-+(?:[ \t]+(?:"(.+)"|'(.+)'))?[ \t]*\n?$`)
	sectionLine = markup.Pattern(`(?i)(;*)-+8<-+[ \t]+\[[ \t]*(start|end)[ \t]*:[ \t]*([a-z][-\w]*)[ \t]*\]`)
	snippetPart = markup.Pattern(`(?i):([-\d:,]*|[a-z][-\w]*)$`)
)

// snippets expands the "--8<--" lines of pymdownx.snippets, which work in fences too.
func (p *page) snippets(text *source.Text) *source.Text {
	if !p.on(snippetsExtension) {
		return text
	}
	text = p.expandSnippets(text, false)
	appended := p.Extensions[snippetsExtension].Get("auto_append")
	if !appended.Exists() {
		return text
	}
	var out source.Builder
	out.Append(text)
	for _, name := range appended.Strings() {
		if slices.ContainsFunc(p.snippetBases(), func(base string) bool { return project.Join(base, name) == p.path }) {
			continue // the appended file is a page too
		}
		markup.EndBlock(&out, "")
		p.writeSnippet(&out, p.configPos(appended), name, "", false)
	}
	return out.Text()
}

func (p *page) expandSnippets(text *source.Text, inCode bool) *source.Text {
	if !bytes.Contains(text.Bytes, []byte(scissors)) {
		return text
	}
	code := source.FindCode(text.Bytes)
	var out source.Builder
	listing := false // between two bare markers, where each line names a file
	for at, line := range markup.Lines(text.Bytes) {
		var marker [][]byte
		if bytes.Contains(line, []byte(scissors)) {
			marker = snippetLine().FindSubmatch(line)
		}
		name := bytes.TrimSpace(line)
		switch {
		case marker != nil && len(marker[2]) > 0:
			copyExcept(&out, text, at, at+len(line), at+len(marker[1]))
		case marker != nil && len(marker[3])+len(marker[4]) == 0:
			listing = !listing
		case marker != nil && listing:
		case marker != nil, listing && len(name) > 0:
			if marker != nil {
				name = slices.Concat(marker[3], marker[4])
			}
			indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
			p.writeSnippet(&out, text.Pos(at), string(name), string(indent), inCode || code.Contains(at))
		default:
			copyUnlessSectionMark(&out, text, at, line)
		}
	}
	return out.Text()
}

func copyUnlessSectionMark(out *source.Builder, text *source.Text, at int, line []byte) {
	switch mark := findSectionMark(line); {
	case mark == nil:
		out.Copy(text, at, at+len(line))
	case mark[2] < mark[3]:
		copyExcept(out, text, at, at+len(line), at+mark[2])
	}
}

func findSectionMark(line []byte) []int {
	if !bytes.Contains(line, []byte(scissors)) {
		return nil
	}
	return sectionLine().FindSubmatchIndex(line)
}

func sectionMark(line []byte) (name string, start, ok bool) {
	m := findSectionMark(line)
	if m == nil || m[2] < m[3] {
		return "", false, false
	}
	return string(line[m[6]:m[7]]), bytes.EqualFold(line[m[4]:m[5]], []byte("start")), true
}

// copyExcept copies from start to end without the one byte at escape.
func copyExcept(out *source.Builder, text *source.Text, start, end, escape int) {
	out.Copy(text, start, escape)
	out.Copy(text, escape+1, end)
}

func (p *page) writeSnippet(out *source.Builder, at diag.Pos, name, indent string, inCode bool) {
	if name = strings.TrimSpace(name); strings.HasPrefix(name, ";") {
		return
	}
	inc := markup.Include{At: at, Name: name, Verbatim: inCode}
	inc.Expand = func(text *source.Text) *source.Text { return p.expandSnippets(text, inCode) }
	if m := snippetPart().FindStringSubmatchIndex(name); m != nil {
		inc.Name, inc.Part = strings.TrimSpace(name[:m[0]]), name[m[2]:]
	}
	if inc.Part != "" {
		inc.Select = func(file *source.Text) *source.Text { return p.selectSnippet(file, inc.Part) }
	}
	text := p.readSnippet(inc)
	if text == nil || len(text.Bytes) == 0 {
		return
	}
	out.WriteString(indent)
	p.includer.Insert(out, text, indent)
	out.WriteString("\n")
	if inc.Part == "" && !inCode && bytes.HasSuffix(text.Bytes, []byte("\n")) {
		out.WriteString("\n") // the extension counts a final newline as one more, empty line
	}
}

func (p *page) readSnippet(inc markup.Include) *source.Text {
	restricted := !p.Extensions[snippetsExtension].Get("restrict_base_path").False()
	beyondBase := false
	for _, base := range p.snippetBases() {
		path := project.Join(base, inc.Name)
		if p.Project.IsFile(base) { // a base may name the one file that it offers
			if path = project.Join(filepath.Dir(base), inc.Name); path != base {
				continue
			}
		}
		switch exists := p.Project.IsFile(path); {
		case exists && restricted && !project.Within(base, path):
			beyondBase = true
		case exists:
			inc.Path = path
			return p.read(inc)
		case inc.Path == "":
			inc.Path = path
		}
	}
	if beyondBase || inc.Path == "" {
		return p.includer.Refuse(inc, "it is not below the base_path of pymdownx.snippets", "add its folder to base_path")
	}
	return p.read(inc)
}

func (p *page) snippetBases() []string {
	var bases []string
	for _, base := range p.Extensions[snippetsExtension].Get("base_path").List() {
		name := base.String()
		if rest, ok := strings.CutPrefix(name, "$docs_dir"); ok {
			bases = append(bases, filepath.Join(p.DocsDir, rest))
		} else if rest, ok := strings.CutPrefix(name, "$config_dir"); ok {
			bases = append(bases, filepath.Join(p.Dir, rest))
		} else if base.Tag == "!relative" {
			bases = append(bases, filepath.Dir(p.path))
		} else {
			bases = append(bases, project.Join(p.Dir, name))
		}
	}
	if bases == nil {
		return []string{p.Dir}
	}
	return bases
}

// selectSnippet picks a section, or lines such as "1:3,7:" where negative numbers count from the end.
func (p *page) selectSnippet(file *source.Text, part string) *source.Text {
	var text *source.Text
	if strings.Trim(part, "-0123456789:,") != "" {
		text = markup.Region(file, part, sectionMark)
	} else {
		total := bytes.Count(file.Bytes, []byte("\n")) + 1
		text = selectLines(file, part, func(lines string) (first, last int) {
			from, to, _ := strings.Cut(lines, ":")
			return lineNumber(from, total), lineNumber(to, total)
		})
	}
	if p.Extensions[snippetsExtension].Get("dedent_subsections").True() {
		return markup.Dedent(text)
	}
	return text
}

func lineNumber(spelled string, total int) int {
	n, _ := strconv.Atoi(spelled)
	if n < 0 {
		return max(total+1+n, 1)
	}
	return n
}
