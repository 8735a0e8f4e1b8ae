package liquid

import (
	"encoding/json"
	"html"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"docgen/site/internal/markup"

	"github.com/ncruces/go-strftime"
)

type arguments []any

// at gives an argument, or fallback if it was left out.
func (a arguments) at(i int, fallback any) any {
	if i < len(a) {
		return a[i]
	}
	return fallback
}

func (a arguments) text(i int) string { return String(a.at(i, nil)) }

// filter applies one of Liquid's or Jekyll's filters. Any other leaves its input as it is, as
// in Jekyll; that also suits markdownify and smartify, since the result stays markdown.
func (c *Context) filter(name string, v any, args arguments) any {
	if !c.spend(stepCost + weight(v) + weight(args.at(0, nil))) {
		return nil
	}
	switch name {
	case "default":
		if !truthy(v) || (emptiness{}).matches(v) {
			return args.at(0, "")
		}
		return v
	case "size":
		return integer(c.field(v, name))
	case "jsonify", "inspect":
		return c.json(v)
	}
	if result, ok := c.listFilter(name, v, args); ok {
		return result
	}
	if result, ok := numberFilter(name, v, args); ok {
		return result
	}
	if result, ok := dateFilter(name, v, args); ok {
		return result
	}
	if result, ok := c.textFilter(name, c.text(v), args); ok {
		c.spend(weight(result))
		return result
	}
	if result, ok := c.host.Filter(name, String(v)); ok && v != nil {
		return result
	}
	return v
}

// htmlMarkup is what strip_html removes. As one pattern it could take quadratic time.
var htmlMarkup = []func() *regexp.Regexp{
	markup.Pattern(`(?s)<script.*?</script>`), markup.Pattern(`(?s)<!--.*?-->`), markup.Pattern(`(?s)<style.*?</style>`), markup.Pattern(`<[^>]*>`),
}

func stripHTML(s string) string {
	for _, pattern := range htmlMarkup {
		s = pattern().ReplaceAllString(s, "")
	}
	return s
}

func (c *Context) textFilter(name, s string, args arguments) (result any, ok bool) {
	switch name {
	case "append":
		return s + args.text(0), true
	case "prepend":
		return args.text(0) + s, true
	case "downcase":
		return strings.ToLower(s), true
	case "upcase":
		return strings.ToUpper(s), true
	case "capitalize":
		_, n := utf8.DecodeRuneInString(s)
		return strings.ToUpper(s[:n]) + strings.ToLower(s[n:]), true
	case "strip":
		return strings.TrimSpace(s), true
	case "lstrip":
		return strings.TrimLeft(s, space), true
	case "rstrip":
		return strings.TrimRight(s, space), true
	case "strip_newlines":
		return strings.ReplaceAll(s, "\n", ""), true
	case "newline_to_br":
		return strings.ReplaceAll(s, "\n", "<br />\n"), true
	case "normalize_whitespace":
		return strings.Join(strings.Fields(s), " "), true
	case "strip_html":
		return stripHTML(s), true
	case "escape", "xml_escape":
		return html.EscapeString(s), true
	case "escape_once":
		return html.EscapeString(html.UnescapeString(s)), true
	case "url_encode", "cgi_escape":
		return url.QueryEscape(s), true
	case "uri_escape":
		return strings.ReplaceAll(s, " ", "%20"), true
	case "slugify":
		return strings.ToLower(Slug(s, args.text(0) == "pretty")), true
	case "number_of_words":
		return len(strings.Fields(s)), true
	}
	return c.cuttingFilter(name, s, args)
}

func (c *Context) cuttingFilter(name, s string, args arguments) (result any, ok bool) {
	switch name {
	case "replace", "remove":
		if !c.spend(strings.Count(s, args.text(0)) * len(args.text(1))) {
			return nil, true
		}
		return strings.ReplaceAll(s, args.text(0), args.text(1)), true
	case "replace_first", "remove_first":
		return strings.Replace(s, args.text(0), args.text(1), 1), true
	case "split":
		if !c.spend(stepCost * strings.Count(s, args.text(0))) {
			return nil, true
		}
		return split(s, args.text(0)), true
	case "slice":
		return string(slice([]rune(s), args)), true
	case "truncate":
		letters, limit, mark := []rune(s), max(0, integer(args.at(0, 50))), String(args.at(1, "..."))
		if len(letters) > limit {
			s = string(letters[:max(0, limit-utf8.RuneCountInString(mark))]) + mark
		}
		return s, true
	case "truncatewords":
		if words, limit := strings.Fields(s), max(1, integer(args.at(0, 15))); len(words) > limit {
			s = strings.Join(words[:limit], " ") + String(args.at(1, "..."))
		}
		return s, true
	}
	return nil, false
}

// split follows Ruby: a space stands for any white space, and empty parts at the end are dropped.
func split(s, separator string) []any {
	parts := strings.SplitSeq(s, separator)
	if separator == " " {
		parts = strings.FieldsSeq(s)
	}
	items := []any{}
	for part := range parts {
		items = append(items, part)
	}
	for len(items) > 0 && items[len(items)-1] == "" {
		items = items[:len(items)-1]
	}
	return items
}

func slice[T any](items []T, args arguments) []T {
	start := integer(args.at(0, 0))
	if start < 0 {
		start += len(items)
	}
	if start < 0 {
		return nil
	}
	items = items[min(start, len(items)):]
	return items[:min(len(items), max(0, integer(args.at(1, 1))))]
}

// Slug is Jekyll's slugify, keeping letter case. The pretty mode keeps the punctuation that a URL allows.
func Slug(s string, pretty bool) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && (!pretty || !strings.ContainsRune("._~!$&'()+,;=@", r))
	}), "-")
}

func numberFilter(name string, v any, args arguments) (result any, ok bool) {
	a, wholeA := number(v)
	b, wholeB := number(args.at(0, 0))
	whole := wholeA && wholeB
	switch name {
	case "plus":
		a += b
	case "minus":
		a -= b
	case "times":
		a *= b
	case "divided_by":
		a /= b
	case "modulo":
		a -= b * math.Floor(a/b)
	case "abs":
		a = math.Abs(a)
	case "at_least":
		a = max(a, b)
	case "at_most":
		a = min(a, b)
	case "floor", "to_integer":
		whole = true
	case "ceil":
		a, whole = math.Ceil(a), true
	case "round":
		a, whole = math.Round(a*math.Pow(10, b))/math.Pow(10, b), wholeA || b == 0
	default:
		return nil, false
	}
	if math.IsNaN(a) || math.Abs(a) > 1<<53 {
		return nil, true
	}
	if whole {
		return int(math.Floor(a)), true
	}
	return a, true
}

// dateFilter formats dates. "now" gives nothing, since equal input must give equal output.
func dateFilter(name string, v any, args arguments) (result any, ok bool) {
	var format string
	switch name {
	case "date":
		format = args.text(0)
	case "date_to_string":
		format = "%d %b %Y"
	case "date_to_long_string":
		format = "%d %B %Y"
	case "date_to_xmlschema":
		format = "%Y-%m-%dT%H:%M:%S%:z"
	case "date_to_rfc822":
		format = "%a, %d %b %Y %H:%M:%S %z"
	default:
		return nil, false
	}
	if v == "now" || v == "today" {
		return nil, true
	}
	date, ok := v.(time.Time)
	if !ok {
		var err error
		if date, err = time.Parse(time.DateOnly, String(v)); err != nil {
			return v, true
		}
	}
	return strftime.Format(format, date), true
}

func (c *Context) json(v any) string {
	if !c.spendOnAll(v, 0) {
		return ""
	}
	data, err := json.Marshal(v)
	if err != nil {
		return ""
	}
	return string(data)
}

// spendOnAll pays for every value within v, and reports whether that was possible.
func (c *Context) spendOnAll(v any, depth int) bool {
	switch v.(type) {
	case Object:
		return false
	case []any, map[string]any:
		return depth < maxDepth && !slices.ContainsFunc(c.list(v), func(item any) bool {
			return !c.spend(stepCost) || !c.spendOnAll(item, depth+1)
		})
	}
	return c.spend(weight(v))
}
