package clean

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"docgen/site/internal/source"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"
	"golang.org/x/text/unicode/norm"
)

// Heading is a heading outside lists and quotes.
type Heading struct {
	Start  int // offset of its line
	Level  int
	Text   string
	Anchor string
}

// namer keeps track of anchors during the walk.
type namer struct {
	headings    map[string]string // as in Anchors
	pending     []pendingAnchor   // from tags since the last heading
	repeats     map[string]int
	inAnchorTag bool // an <a> that was removed has yet to be closed
}

type pendingAnchor struct {
	name       string
	start, end int
}

// GitHubSlug makes an anchor as GitHub does: lower case, hyphens for spaces, no punctuation.
func GitHubSlug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || isWordRune(r) || r > unicode.MaxASCII && unicode.IsMark(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func (w *walker) heading(n *ast.Heading, top bool) {
	lines := n.Source()
	if len(lines) == 0 || lines[0].Start < w.commentEnd {
		return
	}
	start, end := lineStart(w.src, lines[0].Start), lines[len(lines)-1].Stop
	above := w.takeAnchorsAbove(start)
	id, textEnd := headingID(w.src[:end], lines[len(lines)-1].Start)
	text, visible := plainText(w.src, n, textEnd) // a generator makes the anchor from the signs too
	if len(lines) == 1 && w.dropPermalinks(n, textEnd) {
		text, _ = plainText(w.src, n, textEnd)
	}
	w.inlines(n)
	if textEnd < end {
		w.replace(textEnd, len(bytes.TrimRight(w.src[:end], "\n")), "")
	}
	text = withoutBadges(text, bytes.Count(w.src[textEnd:end], []byte(source.BadgeClass)))
	slug := ""
	if id == "" {
		slug = w.unique(w.options.Slug(visible))
	}
	if !top || text == "" {
		w.names.pending = append(append(w.names.pending, above...), pendingAnchor{name: cmp.Or(id, slug)})
		return
	}
	anchor := slug
	if id == "" && len(w.names.pending) > 0 {
		id = w.names.pending[0].name
	}
	if id != "" {
		anchor = w.unique(id)
	}
	if w.firstHeading == nil {
		w.firstHeading = slices.Clone(lines)
	}
	w.addHeading(Heading{Start: start, Level: n.Level, Text: text, Anchor: anchor})
	w.names.pending = append(append(w.names.pending, above...), pendingAnchor{name: slug})
	w.settleAnchors()
}

// dropPermalinks removes the signs that follow a heading's words, up to end, and reports whether it had any.
func (w *walker) dropPermalinks(heading *ast.Heading, end int) bool {
	start := end
	for n := heading.LastChild(); n != heading.FirstChild(); {
		previous := n.PreviousSibling()
		if w.isPermalink(n) && n.Pos() < end {
			start = n.Pos()
			heading.RemoveChild(n)
		} else if _, isText := n.(*ast.Text); !isText || n.Pos() < start && !util.IsBlank(w.src[n.Pos():start]) {
			break
		}
		n = previous
	}
	if start < end {
		w.replace(len(bytes.TrimRight(w.src[:start], " ")), len(bytes.TrimRight(w.src[:end], "\n")), "")
	}
	return start < end
}

// isPermalink reports whether n is a link within the page that shows a mere sign.
func (w *walker) isPermalink(n ast.Node) bool {
	link, ok := n.(*ast.Link)
	return ok && strings.HasPrefix(link.Destination.Value(w.src), "#") && slices.Contains([]string{"¶", "🔗", "↑"}, PlainText(w.src, link))
}

func withoutBadges(text string, badges int) string {
	for range badges {
		if open := strings.LastIndex(text, " ("); open > 0 {
			text = text[:open]
		}
	}
	return text
}

func (w *walker) addHeading(h Heading) {
	w.edits = append(w.edits, edit{start: h.Start, end: h.Start, kind: markHeading, index: len(w.headings)})
	w.headings = append(w.headings, h)
	w.names.headings[h.Anchor] = h.Anchor
	w.FirstHeading = cmp.Or(w.FirstHeading, h.Text)
	if h.Level == 1 {
		w.Title = cmp.Or(w.Title, h.Text)
	}
}

func (w *walker) htmlHeading(t tag, text string) {
	if t.name == "h1" && len(w.headings) == 0 {
		w.Banner = cmp.Or(w.Banner, text)
	}
	w.names.pending = append(w.names.pending, pendingAnchor{name: w.options.Slug(text)})
}

// takeAnchorsAbove settles the anchors met before the heading at offset, and returns those that
// stand right above it and so belong to it.
func (w *walker) takeAnchorsAbove(offset int) []pendingAnchor {
	pending := w.names.pending
	first := len(pending)
	for i, a := range slices.Backward(pending) {
		if a.end == 0 || a.end > offset || skipWhile(w.src, a.end, util.IsSpace) < offset {
			break
		}
		if offset = a.start; offset == 0 || w.src[offset-1] == '\n' {
			first = i
		}
	}
	above := slices.Clone(pending[first:])
	w.names.pending = pending[:first]
	w.settleAnchors()
	return above
}

// settleAnchors points the pending anchors at the latest heading.
func (w *walker) settleAnchors() {
	for _, a := range w.names.pending {
		w.names.add(a.name, w.latestAnchor())
	}
	w.names.pending = w.names.pending[:0]
}

func (w *walker) latestAnchor() string {
	if len(w.headings) == 0 {
		return ""
	}
	return w.headings[len(w.headings)-1].Anchor
}

// add leads a name that is still free to a heading's anchor.
func (n *namer) add(name, heading string) {
	if _, taken := n.headings[name]; !taken && name != "" {
		n.headings[name] = heading
	}
}

// unique numbers an anchor that the page already has.
func (w *walker) unique(name string) string {
	name = cmp.Or(name, "section")
	for candidate := name; ; {
		if _, taken := w.names.headings[candidate]; !taken {
			return candidate
		}
		if w.names.repeats == nil {
			w.names.repeats = map[string]int{}
		}
		w.names.repeats[name]++
		candidate = name + cmp.Or(w.options.RepeatMark, "-") + strconv.Itoa(w.names.repeats[name])
	}
}

// headingID reads an attribute list, "{#id .class}" or "{: #id}", at the end of the heading whose
// last line starts at offset. It returns the id and where the heading's own text ends.
func headingID(src []byte, offset int) (id string, textEnd int) {
	line := bytes.TrimRight(src[offset:], " \t\n")
	open := bytes.LastIndexByte(line, '{')
	if open < 0 || line[len(line)-1] != '}' || bytes.HasSuffix(line[:open], []byte(`\`)) {
		return "", len(src)
	}
	attributes := strings.Fields(strings.TrimPrefix(string(line[open+1:len(line)-1]), ":"))
	if len(attributes) == 0 || !isAttribute(attributes[0]) || bytes.ContainsAny(line[open:], "`") {
		return "", len(src)
	}
	for _, attribute := range attributes {
		if name, ok := strings.CutPrefix(attribute, "#"); ok {
			id = name
		} else if name, ok := strings.CutPrefix(attribute, "id="); ok {
			id = strings.Trim(name, `"'`)
		}
	}
	return norm.NFC.String(id), offset + len(bytes.TrimRight(line[:open], " \t"))
}

func isAttribute(s string) bool {
	return len(s) > 1 && (s[0] == '#' || s[0] == '.' && startsWord([]byte(s[1:]))) || strings.HasPrefix(s, "id=")
}
