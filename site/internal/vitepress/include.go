package vitepress

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

var (
	// includeDirective matches <!--@include: file#part{first,last}-->.
	includeDirective = markup.Pattern(`<!--\s*@include:\s*(.+?)(?:#([^\s{]+?))?(\{\d*,\d*\})?\s*-->`)
	contentDirective = markup.Pattern(`<!--\s*@content\s*-->`)
	// snippetDirective matches <<< file#region{lines language} [title].
	snippetDirective = markup.Pattern(`^<<<\s*(.+?)(?:#([\w.-]+))?\s*(?:\{[\d\s,-]*([^\s{}]*)[^{}]*\})?\s*(?:\[(.+)\])?\s*$`)
	regionComment    = markup.Pattern(`(?i)^\s*(?://|/\*|\(\*|<!--|--|::|@?rem|#\s*pragma|#)\s*#?(end ?)?region\b\s*"?([\w.*-]*)`)
)

type expander struct {
	*markup.Includer
	sources string
}

// Prepare expands the includes and snippets of a page. sources is the folder that "@" stands for,
// and content is what a dynamic route puts into its template.
func Prepare(page *source.Text, includer *markup.Includer, sources, content string) *source.Text {
	x := expander{includer, sources}
	page = markup.ReplaceProse(page, "@content", contentDirective, func(markup.Match) (once string) {
		once, content = content, ""
		return once
	})
	return x.snippets(x.includes(page))
}

func (x expander) request(text *source.Text, at int, name string) markup.Include {
	file := filepath.Join(filepath.Dir(text.Path(at)), name)
	if rest, ok := strings.CutPrefix(name, "@"); ok {
		file = filepath.Join(x.sources, rest)
	}
	return markup.Include{At: text.Pos(at), Name: name, Path: file}
}

// includes expands within code too, as VitePress does. There a directive that names no file is an example.
func (x expander) includes(text *source.Text) *source.Text {
	code := source.LazyCode(text.Bytes)
	return markup.Replace(text, "@include:", includeDirective, func(out *source.Builder, m markup.Match) bool {
		include := x.request(text, m.Start, m.Group(1))
		if code().Contains(m.Start) && !x.Exists(include.Path) {
			return false
		}
		if include.Part, include.Expand = m.Group(2)+m.Group(3), x.includes; include.Part != "" {
			include.Select = func(file *source.Text) *source.Text { return lines(part(file, m.Group(2)), m.Group(3)) }
		}
		x.Insert(out, x.Read(include), "")
		return true
	})
}

// part returns the region of a file that has a name, or else the section whose heading has that anchor.
func part(file *source.Text, name string) *source.Text {
	if name == "" {
		return file
	}
	if region := markup.Regions(file, name, regionMark); region != nil {
		return region
	}
	if _, body, err := project.SplitFront(file); err == nil {
		return section(body, name)
	}
	return nil
}

func regionMark(line []byte) (name string, start, ok bool) {
	if !bytes.Contains(line, []byte("egion")) {
		return "", false, false
	}
	match := regionComment().FindSubmatch(line)
	if match == nil {
		return "", false, false
	}
	return strings.TrimRight(string(match[2]), "*-"), match[1] == nil, true
}

func section(page *source.Text, anchor string) *source.Text {
	code := source.FindCode(page.Bytes)
	start, level := -1, 0
	for at, line := range markup.Lines(page.Bytes) {
		title := bytes.TrimLeft(line, "#")
		depth := len(line) - len(title)
		if depth == 0 || !bytes.HasPrefix(title, []byte(" ")) || code.Contains(at) {
			continue
		}
		if start >= 0 && depth <= level {
			return page.Slice(start, at)
		}
		if start < 0 && (bytes.Contains(title, []byte("{#"+anchor+"}")) || Slug(string(title)) == anchor) {
			start, level = at+len(line), depth
		}
	}
	if start < 0 {
		return nil
	}
	return page.Slice(start, len(page.Bytes))
}

// lines applies a range such as {2,5}, {2,} or {,5}. text may be nil.
func lines(text *source.Text, bounds string) *source.Text {
	if text == nil || bounds == "" {
		return text
	}
	from, to, _ := strings.Cut(strings.Trim(bounds, "{}"), ",")
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	return markup.LineRange(text, first, last)
}

func (x expander) snippets(text *source.Text) *source.Text {
	if !bytes.Contains(text.Bytes, []byte("<<<")) {
		return text
	}
	out, code := text.Edit(), source.FindCode(text.Bytes)
	for at, line := range markup.Lines(text.Bytes) {
		lead := source.LeadWidth(line)
		if !bytes.HasPrefix(line[lead:], []byte("<<<")) || bytes.HasPrefix(line[lead:], []byte("<<<<")) || code.Contains(at) {
			continue
		}
		directive := bytes.TrimRight(line[lead:], "\n")
		if match := snippetDirective().FindStringSubmatch(string(directive)); match != nil {
			out.Cut(at+lead, at+lead+len(directive))
			x.Insert(&out.Builder, x.snippet(x.request(text, at, match[1]), match[2], match[3], match[4]), markup.Prefix(line[:lead]))
		}
	}
	return out.Text()
}

func (x expander) snippet(include markup.Include, region, language, title string) *source.Text {
	if include.Part, include.Verbatim = "code "+region, true; region != "" {
		include.Part = region
		include.Select = func(file *source.Text) *source.Text { return markup.Dedent(markup.Regions(file, region, regionMark)) }
	}
	language = cmp.Or(language, strings.TrimPrefix(path.Ext(include.Name), "."))
	return markup.Fence(markup.FenceInfo(language, cmp.Or(title, path.Base(include.Name))), x.Read(include))
}

// Delimiters returns a function that puts braces around the attribute lists of a site that writes
// them between other marks, such as %{#id}%.
func Delimiters(left, right string) func(*source.Text) *source.Text {
	if left == "{" && right == "}" {
		return func(text *source.Text) *source.Text { return text }
	}
	list := markup.Pattern(regexp.QuoteMeta(left) + `([#.].*?)` + regexp.QuoteMeta(right))
	return func(text *source.Text) *source.Text {
		return markup.ReplaceProse(text, left, list, func(m markup.Match) string { return "{" + m.Group(1) + "}" })
	}
}
