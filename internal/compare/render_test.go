package compare

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
)

const markup = `</title></text></pre><script>alert("x")</script><img src=x> & ]]> ' ` + "\x1b[2J\n::error::"

// markupReport has markup in every text that comes from the docs or the query file.
func markupReport(t *testing.T) *Report {
	t.Helper()
	page := newPage("<b>", "Kiln <i>", "Kiln "+markup)
	line, err := json.Marshal(Query{Text: "kiln " + markup, Kind: markup, Pages: []string{page.Source}, Answer: markup})
	must(t, err)
	report := runLines(t, libraryOf(t, page), string(line))
	report.Docs = markup
	return report
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	must(t, write(&out))
	return out.String()
}

func TestHTMLKeepsTextAsTextAndLoadsNothing(t *testing.T) {
	page, err := html.Parse(strings.NewReader(written(t, markupReport(t).WriteHTML)))
	must(t, err)
	var text strings.Builder
	for node := range page.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
		if node.Type == html.ElementNode && slices.Contains([]string{"script", "img", "i"}, node.Data) {
			t.Errorf("the page has a %s element", node.Data)
		}
		for _, a := range node.Attr {
			if a.Key == "src" || a.Key == "href" && a.Val != "data:," || strings.Contains(a.Val, "ZgotmplZ") {
				t.Errorf("the page has %s=%q", a.Key, a.Val)
			}
		}
	}
	if !strings.Contains(text.String(), "kiln "+markup) {
		t.Error("the query is not shown as it was written")
	}
}

func TestSVGIsWellFormedAndDrawnToScale(t *testing.T) {
	report := markupReport(t)
	for i, median := range []int{1_000_000, 100_000, 10_000, 1000} {
		report.Strategies[i].Median, report.Strategies[i].P90 = median, median
	}
	var widths []string
	for decoder := xml.NewDecoder(strings.NewReader(written(t, report.WriteSVG))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		element, _ := token.(xml.StartElement)
		attributes := map[string]string{}
		for _, a := range element.Attr {
			attributes[a.Name.Local] = a.Value
		}
		if element.Name.Local == "script" {
			t.Error("the chart has a script")
		}
		if attributes["class"] == "bar" {
			widths = append(widths, attributes["width"])
		}
	}
	if want := []string{"100.00%", "75.00%", "50.00%", "25.00%"}; !slices.Equal(widths, want) {
		t.Errorf("the bars are %q long, want %q", widths, want)
	}
}

func TestTextKeepsItsShape(t *testing.T) {
	report := markupReport(t)
	report.Strategies[wholeDump].Median, report.Strategies[wholeDump].P90 = 35_000_000, 35_000_000
	heading, rest, _ := strings.Cut(report.String(), "\n")
	if !strings.HasSuffix(heading, "␛[2J␊::error::: 1 page, 1 query") {
		t.Errorf("the heading is %q", heading)
	}
	for line := range strings.SplitSeq(rest, "\n") {
		if utf8.RuneCountInString(line) > textWidth {
			t.Errorf("too wide: %q", line)
		}
	}
}

func TestARatioBelowOneIsShown(t *testing.T) {
	report := runLines(t, libraryOf(t, newPage("a", "Clay", "Wet.")), `{"query": "clay", "pages": ["a"]}`)
	if got := report.ratio(wholeDump); !strings.HasPrefix(got, "0.") {
		t.Errorf("a dump of one line costs %s of a search", got)
	}
}
