package passage_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"docgen/internal/index/indextest"
	"docgen/internal/passage"
	"docgen/site"
)

func checkCut(t *testing.T, page *site.Page) []passage.Passage {
	t.Helper()
	passages, end := new(passage.Cutter).Cut(page), 0
	for _, p := range passages {
		if p.Start != end || p.End <= p.Start || p.End-p.Start > passage.MaxSize {
			t.Fatalf("passage %d-%d follows %d", p.Start, p.End, end)
		}
		if utf8.Valid(page.Text) && !utf8.Valid(page.Text[p.Start:p.End]) {
			t.Fatalf("passage %d-%d splits a character", p.Start, p.End)
		}
		end = p.End
	}
	if end != len(page.Text) {
		t.Fatalf("passages end at %d of %d", end, len(page.Text))
	}
	return passages
}

func TestPassagesCoverPagesAndKnowTheirFence(t *testing.T) {
	_, pages := indextest.Load(t, indextest.RandomFiles(rand.New(rand.NewPCG(1, 1)), 60, 30), site.Options{})
	for _, page := range pages {
		passages := checkCut(t, page)
		for _, h := range page.Headings {
			if !slices.ContainsFunc(passages, func(p passage.Passage) bool { return p.Start == h.Start }) {
				t.Fatalf("%s: no passage starts at %q", page.ID, h.Text)
			}
		}
		for _, p := range passages {
			if inFence := strings.Count(string(page.Text[:p.Start]), "```")%2 == 1; inFence != (p.Opener == "```sh\n") {
				t.Fatalf("%s: the passage at %d has the opener %q", page.ID, p.Start, p.Opener)
			}
		}
	}
}

func TestContinuedBlocksKeepTheirContext(t *testing.T) {
	const header, bareHeader = "| Cone | Heat |\n|---|---|\n", "Cone | Heat\n--- | ---\n"
	for name, c := range map[string]struct{ text, lead, opener, start string }{
		"list":  {"A `shelf` block takes:\n\n" + strings.Repeat("- `width` - In centimetres.\n\n", 90), "A `shelf` block takes:", "", "- `width`"},
		"table": {header + strings.Repeat("| 6 | 1222 degrees |\n", 120), "", header, "| 6"},
		"bare":  {"Heats.\n\n" + bareHeader + strings.Repeat("6 | 1222 degrees\n", 150), "", bareHeader, "6 |"},
		"code":  {"Run:\n\n````sh\n" + strings.Repeat("```\nkiln light\n", 200) + "````\n", "Run:", "````sh\n", ""},
	} {
		page := &site.Page{Text: []byte(c.text)}
		second := checkCut(t, page)[1]
		if second.Lead != c.lead || second.Opener != c.opener || !strings.HasPrefix(c.text[second.Start:], c.start) {
			t.Errorf("%s: the second passage is %+v, at %.20q", name, second, c.text[second.Start:])
		}
		if opener := passage.OpenerAt(page.Text, second.Start); opener != c.opener {
			t.Errorf("%s: the opener at the second passage is %q", name, opener)
		}
	}
}

func TestRowsNeedNoOuterPipes(t *testing.T) {
	const text = "6 | hot\nseven\n- a | b\nc | d\n\ne | f\n---\ng | h\n"
	var kinds []passage.Kind
	for lines := passage.NewLines([]byte(text), "Cone | Heat\n--- | ---\n"); lines.Next(); {
		kinds = append(kinds, lines.Kind)
	}
	want := []passage.Kind{passage.Row, passage.Row, passage.Item, passage.Prose, passage.Blank, passage.Prose, passage.Rule, passage.Prose}
	if !slices.Equal(kinds, want) {
		t.Errorf("the lines are of the kinds %v, want %v", kinds, want)
	}
}

func TestCloser(t *testing.T) {
	for text, want := range map[string]string{
		"```\na\n```\n":          "",
		"~~~~ go\n~~~\n":         "~~~~\n",
		"1. ```sh\n   ls\n":      "   ```\n",
		"> ```\n> a\n":           "> ```\n",
		"```\n        ```\n":     "```\n",
		"```a``` is a span\nb\n": "",
	} {
		if got := passage.Closer([]byte(text)); got != want {
			t.Errorf("%q is closed by %q, want %q", text, got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	for line, want := range map[string]string{
		"## Firing":                 "Firing",
		"* `cone` - (Required) A":   "`cone`",
		"| KILN_HEAT | Degrees |":   "| KILN_HEAT ",
		"**Type:** `number`":        "**Type:**",
		"OverheatError":             "OverheatError",
		"`cone` is in a sentence.":  "",
		"An ordinary line of text.": "",
	} {
		lines := passage.NewLines([]byte(line), "")
		if lines.Next(); string(lines.Text()[:lines.Label()]) != want {
			t.Errorf("the label of %q is %q, want %q", line, lines.Text()[:lines.Label()], want)
		}
	}
}

func FuzzCut(f *testing.F) {
	for _, seed := range []string{"a:\n\n- b\n", "a:\n- b\n", "```\n", "| a |\n|-|\n", "窯", "> 1. ~~~\n", "**", "`"} {
		f.Add(seed, uint16(900))
	}
	f.Fuzz(func(t *testing.T, piece string, times uint16) {
		text := []byte(strings.Repeat(piece, int(times)%(1+20_000/(1+len(piece)))))
		for _, p := range checkCut(t, &site.Page{Text: text}) {
			for lines := passage.NewLines(text[p.Start:p.End], p.Opener); lines.Next(); {
				if lines.Label() > len(lines.Text()) {
					t.Fatalf("the label of %q is longer than it", lines.Text())
				}
			}
		}
	})
}
