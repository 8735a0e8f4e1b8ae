package docusaurus

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"docgen/site/internal/jsconfig"
	"docgen/site/internal/markup"
	"docgen/site/internal/source"
)

// cutNumberPrefix separates "02" from "02-mixing". A name that reads as a date or a version has none.
func cutNumberPrefix(name string) (rest, number string) {
	const digits, separators = "0123456789", "-_."
	after := strings.TrimLeft(name, digits)
	if after == name || len(after) > 1 && strings.Contains(separators, after[:1]) && strings.Contains(digits, after[1:2]) {
		return name, ""
	}
	separated := strings.TrimLeft(after, " ")
	rest = strings.TrimLeft(strings.TrimLeft(separated, separators), " ")
	if rest == separated || rest == "" || strings.Contains(separators, rest[:1]) {
		return name, ""
	}
	return rest, name[:len(name)-len(after)]
}

var datedPost = markup.Pattern(`^(.*)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)$`)

// blogSlug returns the address of a post below that of its blog, and the date in its path, if any.
func blogSlug(file string) (slug, date string) {
	stem := strings.TrimSuffix(file, path.Ext(file))
	parts := datedPost().FindStringSubmatch(stem)
	if parts == nil {
		return strings.TrimSuffix(stem, "/index"), ""
	}
	slug = strings.Join(parts[2:5], "/") + "/" + parts[1] + strings.TrimSuffix(parts[5], "/index")
	return slug, fmt.Sprintf("%s-%02s-%02s", parts[2], parts[3], parts[4])
}

var metaTag = markup.Pattern(`<meta\s[^<>]*>`)

// hasNoindexTag reports whether a page has a meta tag that keeps search engines away.
func hasNoindexTag(page []byte) bool {
	if !bytes.Contains(page, []byte("<meta")) {
		return false
	}
	page = UnwrapMDX(source.New("", "", page)).Bytes
	code := source.FindCode(page)
	return slices.ContainsFunc(metaTag().FindAllIndex(page, -1), func(at []int) bool {
		tag := bytes.ToLower(page[at[0]:at[1]])
		return bytes.Contains(tag, []byte("robots")) && bytes.Contains(tag, []byte("noindex")) && !code.Contains(at[0])
	})
}

// UnwrapMDX takes away the fences of mdx-code-block, whose content is part of the page.
func UnwrapMDX(text *source.Text) *source.Text {
	const language = "mdx-code-block"
	if !bytes.Contains(text.Bytes, []byte(language)) {
		return text
	}
	out := text.Edit()
	for _, fence := range source.FindFences(text.Bytes) {
		if string(bytes.TrimSpace(text.Bytes[fence.InfoStart:fence.BodyStart])) == language {
			out.Replace(fence.Start, fence.BodyStart, "\n")
			out.Replace(fence.BodyEnd, fence.End, "\n")
		}
	}
	return out.Text()
}

// magicComments lists the comments that mark lines of code, given the setting of that name.
func magicComments(setting jsconfig.Value) []string {
	if !setting.IsList() {
		return []string{"highlight-next-line", "highlight-start", "highlight-end"}
	}
	var marks []string
	for _, rule := range setting.Items() {
		marks = append(marks, rule.Get("line").Or(""), rule.Get("block", "start").Or(""), rule.Get("block", "end").Or(""))
	}
	return slices.DeleteFunc(marks, func(mark string) bool { return mark == "" })
}

// commentStyles lists the ways to write a magic comment in a language, each with a space for the mark.
func commentStyles(language string) []string {
	switch language {
	case "js", "javascript", "ts", "typescript":
		return []string{"// ", "/* */"}
	case "jsx", "tsx":
		return []string{"// ", "/* */", "{/* */}"}
	case "html":
		return []string{"// ", "/* */", "<!-- -->"}
	case "python", "py", "bash":
		return []string{"# "}
	case "markdown", "md":
		return []string{"<!-- -->", "{/* */}", "# "}
	case "tex", "latex", "matlab":
		return []string{"% "}
	case "lua", "haskell":
		return []string{"-- "}
	case "sql":
		return []string{"-- ", "/* */"}
	case "wasm":
		return []string{";; "}
	}
	return []string{"// ", "/* */", "{/* */}", "# ", "<!-- -->"}
}

// DropMagicComments removes from fences the lines that only say what to highlight.
func DropMagicComments(text *source.Text, marks []string) *source.Text {
	if !slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(text.Bytes, []byte(mark)) }) {
		return text
	}
	return markup.EditFences(text, func(info string) markup.FenceEdit {
		language, meta, _ := strings.Cut(strings.TrimSpace(info), " ")
		_, ranges, _ := strings.Cut(meta, "{")
		if language == "" || ranges != "" && '0' <= ranges[0] && ranges[0] <= '9' { // numbered lines switch comments off
			return markup.FenceEdit{Info: info}
		}
		styles := commentStyles(strings.ToLower(language))
		return markup.FenceEdit{Info: info, Line: func(line []byte) []byte {
			if isMagic(strings.Join(strings.Fields(string(line)), ""), styles, marks) {
				return nil
			}
			return line
		}}
	})
}

func isMagic(unspaced string, styles, marks []string) bool {
	for _, style := range styles {
		opener, closer, _ := strings.Cut(style, " ")
		if inside, ok := strings.CutPrefix(unspaced, opener); ok && strings.HasSuffix(inside, closer) {
			inside = strings.TrimSuffix(inside, closer)
			return slices.ContainsFunc(marks, func(mark string) bool { return strings.ReplaceAll(mark, " ", "") == inside })
		}
	}
	return false
}
