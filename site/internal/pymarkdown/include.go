package pymarkdown

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

const (
	includePlugin = "include-markdown"
	quoted        = `"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`
	maxRanges     = 100 // in one directive
)

var (
	includeArgument = markup.Pattern(`([\w-]+)=(` + quoted + `|\S+)`)
	bangInclude     = markup.Pattern(`(\\?)\{!([-+>]*) *([^\s!|\[]+) *(?:\|[^\[!\n]*)?(?:\[ln:([\d,. -]+)\])? *!\}`)
	variantsInclude = markup.Pattern(`(?m)^[ \t]*\{\* *(\S+)(.*?)\*\}$`)
	variantsLines   = markup.Pattern(`ln\[([\d:,]+)\]`)
)

func (p *page) read(inc markup.Include) *source.Text {
	if strings.Contains(inc.Name, "://") {
		return p.includer.Refuse(inc, "docgen does not download includes", "copy the text into the project")
	}
	return p.includer.Read(inc)
}

// selectLines joins the comma-separated ranges of a file, or returns nil if none has a line, or if
// they would multiply the file.
func selectLines(file *source.Text, ranges string, bounds func(string) (first, last int)) *source.Text {
	var out source.Builder
	for i, lines := range strings.Split(ranges, ",") {
		if i == maxRanges || out.Len() > 2*len(file.Bytes) {
			return nil
		}
		first, last := bounds(strings.TrimSpace(lines))
		if part := markup.LineRange(file, first, last); part != nil {
			out.Append(part)
			if !bytes.HasSuffix(part.Bytes, []byte("\n")) {
				out.WriteString("\n")
			}
		}
	}
	if out.Len() == 0 {
		return nil
	}
	return out.Text()
}

// selectRanges makes inc take only lines such as "1-3,7", where dash stands for "-".
func selectRanges(inc *markup.Include, ranges, dash string) {
	inc.Part = ranges
	if ranges == "" {
		return
	}
	inc.Select = func(file *source.Text) *source.Text {
		return selectLines(file, ranges, func(lines string) (first, last int) {
			from, to, isRange := strings.Cut(lines, dash)
			if !isRange {
				to = from
			}
			first, _ = strconv.Atoi(from)
			last, _ = strconv.Atoi(to)
			return first, last
		})
	}
}

// includeFiles expands "{!file!}" of markdown_include and mdx_include, and "{* file *}" of
// markdown_include_variants, which shows a file as code.
func (p *page) includeFiles(text *source.Text) *source.Text {
	if p.on("markdown_include_variants") {
		text = p.includeVariants(text)
	}
	if !p.on("mdx_include") && !p.on("markdown_include.include") {
		return text
	}
	options := p.Extensions["mdx_include"].Over(p.Extensions["markdown_include.include"])
	base := project.Join(p.Dir, options.Get("base_path").String())
	return markup.Replace(text, "{!", bangInclude, func(out *source.Builder, m markup.Match) bool {
		if m.Group(1) != "" {
			out.Copy(text, m.Start+1, m.End)
			return true
		}
		inc := markup.Include{At: text.Pos(m.Start), Name: m.Group(3), Path: project.Join(base, m.Group(3)), Expand: p.includeFiles}
		selectRanges(&inc, m.Group(4), "-")
		p.includer.InsertHere(out, p.read(inc))
		return true
	})
}

func (p *page) includeVariants(text *source.Text) *source.Text {
	return markup.Replace(text, "{*", variantsInclude, func(out *source.Builder, m markup.Match) bool {
		inc := markup.Include{At: text.Pos(m.Start), Name: m.Group(1), Path: project.Join(p.Dir, m.Group(1)), Verbatim: true}
		if lines := variantsLines().FindStringSubmatch(m.Group(2)); lines != nil {
			selectRanges(&inc, lines[1], ":")
		}
		out.WriteString(markup.Prefix(text.Bytes[m.Start:m.End]))
		p.includer.InsertHere(out, markup.Fence(strings.TrimPrefix(filepath.Ext(inc.Name), "."), p.read(inc)))
		return true
	})
}

// includeMarkdown expands the directives of the include-markdown plugin, which work in fences too.
func (p *page) includeMarkdown(text *source.Text) *source.Text {
	options, ok := p.Plugins[includePlugin]
	if !ok {
		return text
	}
	opening := cmp.Or(options.Get("opening_tag").String(), "{%")
	return markup.Replace(text, opening, p.includeDirective, func(out *source.Builder, m markup.Match) bool {
		args := map[string]any{}
		for _, arg := range includeArgument().FindAllStringSubmatch(m.Group(3), -1) {
			args[strings.ReplaceAll(arg[1], "-", "_")] = unquote(arg[2])
		}
		directive := includeDirective{project.ValueOf(args).Over(options), m.Group(1) == ""}
		from, name := filepath.Dir(text.Path(m.Start)), unquote(m.Group(2))
		for i, path := range p.matchFiles(from, name, directive.args.Get("exclude").Strings()) {
			if i > 0 {
				out.WriteString("\n")
			}
			p.writeIncluded(out, markup.Include{At: text.Pos(m.Start), Name: name, Path: path}, directive)
		}
		return true
	})
}

// includeDirective matches a directive with the tags and names that the site has chosen.
func (s *Site) includeDirective() *regexp.Regexp {
	s.directiveOnce.Do(func() {
		option := func(fallback string, keys ...string) string {
			return regexp.QuoteMeta(cmp.Or(s.Plugins[includePlugin].Get(keys...).String(), fallback))
		}
		s.directive = regexp.MustCompile(option("{%", "opening_tag") +
			`\s*(?:(` + option(includePlugin, "directives", includePlugin) + `)|` + option("include", "directives", "include") +
			`)\s+(` + quoted + `)((?:\s+[\w-]+=(?:` + quoted + `|[-\w]*))*)\s*` + option("%}", "closing_tag"))
	})
	return s.directive
}

type includeDirective struct {
	args     project.Value
	verbatim bool // "include", not "include-markdown"
}

func (p *page) writeIncluded(out *source.Builder, inc markup.Include, d includeDirective) {
	if start, end := d.args.Get("start").String(), d.args.Get("end").String(); start+end != "" {
		inc.Part = start + "…" + end
		inc.Select = func(file *source.Text) *source.Text { return between(file, start, end) }
	}
	if !d.args.Get("recursive").False() {
		inc.Expand = p.includeMarkdown
	}
	text := p.read(inc)
	if text == nil {
		return
	}
	if d.args.Get("dedent").True() {
		text = markup.Dedent(text)
	}
	if offset, _ := d.args.Get("heading_offset").Number(); offset != 0 && !d.verbatim {
		text = shiftHeadings(text, int(min(max(offset, -6), 6)))
	}
	if d.args.Get("preserve_includer_indent").False() {
		p.includer.Insert(out, text, "")
	} else {
		p.includer.InsertHere(out, text)
	}
}

// matchFiles returns the files that a name or a glob stands for. A name that starts with "./" or
// "../" counts from the including file, and any other from docs_dir.
func (p *page) matchFiles(from, name string, exclude []string) []string {
	locate := func(name string) string {
		if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
			return project.Join(from, name)
		}
		return project.Join(p.DocsDir, name)
	}
	paths := []string{locate(name)}
	if strings.ContainsAny(name, "*?[{") && !p.Project.IsFile(paths[0]) {
		if found := p.glob(paths[0]); found != nil {
			paths = found
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return slices.ContainsFunc(exclude, func(glob string) bool { return doublestar.PathMatchUnvalidated(locate(glob), path) })
	})
}

func (p *page) glob(pattern string) (paths []string) {
	base, rest := doublestar.SplitPattern(filepath.ToSlash(pattern))
	deep := strings.Contains(rest, "/") || strings.Contains(rest, "**")
	files, _ := p.Project.Walk(filepath.FromSlash(base), func(e project.Entry) bool {
		return e.Dir && deep || !e.Dir && doublestar.MatchUnvalidated(rest, e.Rel)
	})
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// between joins every stretch from a start marker to an end marker. Either may be empty.
func between(file *source.Text, start, end string) *source.Text {
	if !bytes.Contains(file.Bytes, []byte(start)) {
		return nil
	}
	var out source.Builder
	for at := 0; ; {
		skipped := bytes.Index(file.Bytes[at:], []byte(start))
		if skipped < 0 {
			return out.Text()
		}
		at += skipped + len(start)
		length := bytes.Index(file.Bytes[at:], []byte(end))
		if end == "" || length < 0 {
			length = len(file.Bytes) - at
		}
		out.Copy(file, at, at+length)
		if at += length; start == "" {
			return out.Text()
		}
	}
}

func shiftHeadings(text *source.Text, offset int) *source.Text {
	code := source.FindCode(text.Bytes)
	var out source.Builder
	for at, line := range markup.Lines(text.Bytes) {
		level := 0
		if line[0] == '#' && !code.Contains(at) {
			level = len(line) - len(bytes.TrimLeft(line, "#"))
			out.WriteString(strings.Repeat("#", min(max(level+offset, 1), 6)))
		}
		out.Copy(text, at+level, at+len(line))
	}
	return out.Text()
}

func unquote(s string) string {
	if len(s) < 2 || s[0] != '"' && s[0] != '\'' {
		return s
	}
	return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, `'`, `\\`, `\`).Replace(s[1 : len(s)-1])
}
