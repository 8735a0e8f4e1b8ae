package clean

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
)

var (
	referenceParser = parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser()))
	renderer        = html.New(html.WithUnsafe(), html.WithExtensions(
		extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer()))
	attribute = regexp.MustCompile(`(href|src|title)="[^"]*"`)
)

// rendered returns the HTML of markdown, with one spelling for each link.
func rendered(t *testing.T, markdown []byte) string {
	t.Helper()
	var out bytes.Buffer
	if err := renderer.Render(&out, markdown, referenceParser.Parse(markdown)); err != nil {
		t.Fatal(err)
	}
	return attribute.ReplaceAllStringFunc(out.String(), func(s string) string {
		if decoded, err := url.PathUnescape(s); err == nil {
			s = decoded
		}
		return strings.Join(strings.Fields(s), "")
	})
}

func keep(string, int) Target { return Target{} }

func randomPage(r *rand.Rand, pieces []string) []byte {
	page := []byte("# T\n\n")
	for range 1 + r.IntN(14) {
		page = append(page, pieces[r.IntN(len(pieces))]...)
	}
	return append(page, "\n\nend\n"...)
}

func checkSameRendering(t *testing.T, pieces []string) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	for failures, i := 0, 0; i < *rounds && failures < 8; i++ {
		page := randomPage(r, pieces)
		if bytes.Contains(page, []byte("\\  ")) {
			continue // before a hard line break, goldmark lets a backslash escape the next line's first byte
		}
		doc, err := Parse(page, Options{})
		if err != nil {
			t.Fatal(err)
		}
		cleaned := doc.Write("T", keep).Text
		if before, after := rendered(t, page), rendered(t, cleaned); before != after {
			t.Errorf("cleaning changed the meaning\n from %q\n   to %q\n  was %q\n  now %q", page[5:], cleaned[5:], before[11:], after[11:])
			failures++
		}
	}
}

var rounds = flag.Int("rounds", 5000, "random pages for each property")

func TestDroppedEscapesChangeNothing(t *testing.T) {
	pieces := strings.Split("a|b|x|1|é|amp| | |\n|\n|\n\n|- |> |1. |# |  |http://a|a@b.c|[a](b)|`c`|**|\n---\n|\n===\n", "|")
	pieces = append(pieces, "\n-|-\n", "\n|-|\n")
	for _, c := range "!\"#$&'()*+-./:;<=>@[\\]^_`|~" {
		pieces = append(pieces, string(c), `\`+string(c), `\`+string(c))
	}
	checkSameRendering(t, pieces)
}

func TestInlinedReferenceLinksChangeNothing(t *testing.T) {
	checkSameRendering(t, []string{
		"[a]", "[a][]", "[x][a]", "![x][b]", "[*x*][b]", "[*` [x]*][b]", "[<b]>][a]", "[<http://a]>][a]", "[`]`][a]", "[![x][a]][b]", "[x\\]][a]", "[x [y] z][a]", "[x\ny][b]", "[x][\na]", "[c]",
		" ", "a", "\n", "\n\n", "\n\n> ", "\n\n- a", "\n\n```\n[a]\n```\n",
		"\n\n[a]: /u\n\nz", "\n\n[b]: <u (1> 'a \"t\"'\n\nz", "\n\n[c]:\n  <w>\n  (t)\n[a]: v&amp;w\n\nz",
	})
}

func TestClosedFencesChangeNothing(t *testing.T) {
	checkSameRendering(t, []string{
		"```\n", "~~~ go\n", "```plantuml\n", "a\n", "a\nb\nc\n", "\n\n> ```\n> a\n> b\n> c\n", "> d\n", "\n\n- ```\n  a\n  b\n  c\n", "  d\n",
	})
}

func TestParagraphsPastTheSaversRoomAreCleaned(t *testing.T) {
	for _, n := range []int{savedParagraphs + 1, 3, 2 * savedParagraphs} {
		doc := mustParse(t, "# T\n"+strings.Repeat("\n  A\\.\nB\\. [c](d)\n", n))
		if got := doc.Write("T", keep).Text; string(got) != "# T\n"+strings.Repeat("\n  A.\nB. [c](d)\n", n) {
			t.Errorf("%d paragraphs became %q", n, got)
		}
	}
}

// FuzzClean checks what Page promises of any text, whatever becomes of its links.
func FuzzClean(f *testing.F) {
	for _, c := range cleanCases {
		f.Add(c.in[:min(len(c.in), 200)], uint8(len(c.in)))
	}
	f.Fuzz(func(t *testing.T, in string, action uint8) {
		if !utf8.ValidString(in) || strings.ContainsAny(in, "\r\x00") {
			t.Skip()
		}
		doc, err := Parse([]byte(in), Options{Describe: true})
		if err != nil {
			return
		}
		page := doc.Write("T", func(string, int) Target { return Target{Action: Action(action % 4), Destination: "there.md"} })
		if !utf8.Valid(page.Text) || !bytes.HasSuffix(page.Text, []byte("\n")) {
			t.Errorf("text %q is not UTF-8 with a final newline", page.Text)
		}
		if doc.Description != OneLine(doc.Description) || !utf8.ValidString(doc.Description) {
			t.Errorf("description %q is not one line", doc.Description)
		}
		anchors, previous, titled := map[string]bool{"": true}, -1, false
		for _, h := range page.Headings {
			if h.Start <= previous || h.Start >= len(page.Text) || h.Start != lineStart(page.Text, h.Start) || anchors[h.Anchor] {
				t.Errorf("bad heading %+v in %q", h, page.Text)
			}
			anchors[h.Anchor], previous, titled = true, h.Start, titled || h.Level == 1
		}
		if !titled {
			t.Errorf("no level-one heading in %q", page.Text)
		}
		for _, l := range page.Links {
			if !bytes.HasPrefix(page.Text[l.Start:], []byte("there.md")) {
				t.Errorf("bad link %+v in %q", l, page.Text)
			}
		}
	})
}
