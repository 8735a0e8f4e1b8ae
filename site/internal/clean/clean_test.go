package clean

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"docgen/site/internal/source"
)

// follow sends a.md to new.md and unlinks hidden.md.
func follow(destination string, _ int) Target {
	switch destination {
	case "a.md":
		return Target{Action: Point, Destination: "new.md", To: 7}
	case "hidden.md":
		return Target{Action: Unlink}
	}
	return Target{}
}

func mustParse(t *testing.T, in string) *Document {
	t.Helper()
	doc, err := Parse([]byte(in), Options{Describe: true})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

var cleanCases = []struct{ name, in, want string }{
	{"needless escapes", `Set foo\_bar \(or a\-b\)\. C\+\+ and C\# \[1\] on C:\\Users\.`, `Set foo_bar (or a-b). C++ and C# [1] on C:\Users.`},
	{"escapes in a later block", "One.\n\n+ Use \\-\\-force\\. s3:\\* or \\_id \\| x", "One.\n\n+ Use --force. s3:* or _id | x"},
	{"inline formula", `So $a\,b \{x\} 5\%$ holds`, `So $a\,b \{x\} 5\%$ holds`},
	{"display formulas", "$$\n\\|d\\|\n$$\n\n\\[\n\\{x\\}\n\\]", "$$\n\\|d\\|\n$$\n\n\\[\n\\{x\\}\n\\]"},
	{"formulas in brackets", "\\(x^2\\)\n\na \\[\\alpha\\]", "\\(x^2\\)\n\na \\[\\alpha\\]"},
	{"dollars that are no formula", `Pay $5\.00\-$6 \(or ${a}\-${b}\)\.`, `Pay $5.00-$6 (or ${a}-${b}).`},
	{"escapes in cells", "| a\\.b |\n| --- |\n| \\- x \\| y |", "| a.b |\n| --- |\n| - x \\| y |"},
	{"needed escapes", "1\\. no list\n\\- nor this \\*not\\* \\<b> \\`", "1\\. no list\n\\- nor this \\*not\\* \\<b> \\`"},
	{"escapes in placeholders", `<db\_name> but <db\-name>`, `<db_name> but <db\-name>`},
	{"escapes in code", "One.\n\n`a\\.b` c\\.\n\n    d\\.\n\n```\ne\\.\n```", "One.\n\n`a\\.b` c.\n\n    d\\.\n\n```\ne\\.\n```"},
	{"comment blocks", "a\n\n<!-- x\n\ny -->\n\nb\n<!-- z -->\nc", "a\n\nb\n\nc"},
	{"inline comments", "a <!-- x --> b <!-- y -->\nc `<!-- z -->`", "a b\nc `<!-- z -->`"},
	{"comment that outlasts its block", "<div>\n<!--\n\n# [x](a.md)\n\n-->\n</div>", "<div>\n</div>"},
	{"code in HTML", "<div>\n```\n<!-- a -->\n```\n`<a name=b>` <!-- c -->\n</div>", "<div>\n```\n<!-- a -->\n```\n`<a name=b>`\n</div>"},
	{"unclosed comment", "a\n\n<!-- never shown", "a"},
	{"script and style", "a\n\n<style>\np { }\n</style>\n\nb", "a\n\nb"},
	{"anchor tags", "## A<a name=\"x\"></a>\n\n<a id='y'/>\n\n<a name=z>Text</a> <span id=\"s\"></span>on", "## A\n\nText on"},
	{"anchor on a line of a paragraph", "a\n<a name=\"x\"></a>\nb", "a\nb"},
	{"heading ids", "## A {#a}\n\n## B { #b .wide }\n\n## C {: #c}\n\n## Set {x}", "## A\n\n## B\n\n## C\n\n## Set {x}"},
	{"permalink signs", "## A[&para;](#a) [↑](#top)\n\nB [¶](#b \"(B)\")\n--\n\n## C [¶](#c) {#c}", "## A\n\nB\n--\n\n## C"},
	{"signs among words", "## A [¶](#a) B\n\n## On [#](#d)\n\n## [¶](#e) [↑](#f)", "## A [¶](#a) B\n\n## On [#](#d)\n\n## [¶](#e)"},
	{"a final line break keeps text from being markup", "a\n---<br>\n\n1.<br>", "a\n---<br>\n\n1.<br>"},
	{"unclosed fence", "````sh\na\n```", "````sh\na\n```\n````"},
	{"fence that its quote ends", "> 1. ~~~\n>    a\n\nb", "> 1. ~~~\n>    a\n>    ~~~\n\nb"},
	{"blank lines", "\n\na\n \n\n\nb\n\n```\nc\n\n\n\nd\n```\n\n\n", "a\n\nb\n\n```\nc\n\n\n\nd\n```"},
	{"links", `[x](a.md "t") ![y](<a.md>) <a href="a.md">z</a> [o](b.md)`, `[x](new.md "t") ![y](<new.md>) <a href="new.md">z</a> [o](b.md)`},
	{"reference links", "[x][1] [1][] [2]\n\n[1]: a.md\n[2]: <b c> 'T'\n[//]: # (note)", `[x](new.md) [1](new.md) [2](b%20c "T")`},
	{"many definitions", "[x][1] [y][2]\n\n" + strings.Repeat("[1]: a.md\n", 450) + "[2]: b.md\n" + strings.Repeat("[z]\n", 200), "[x](new.md) [y](b.md)\n" + strings.Repeat("\n[z]", 200)},
	{"references in a long paragraph", strings.Repeat("> [x] [one\n> two]\n", longBlockLines) + "\n[one two]: a.md", strings.TrimSpace(strings.Repeat("> [x] [one\n> two](new.md)\n", longBlockLines))},
	{"footnotes", "a[^1]\n\n[^1]: Word", "a[^1]\n\n[^1]: Word"},
	{"links to hidden pages", "[*x* `]`](hidden.md \"a) b\") and [y][h]\n\n[h]: hidden.md", "*x* `]` and y"},
	{"accents", "cafe\u0301 `e\u0301`\n\ne\u0301", "café `e\u0301`\n\né"},
}

func TestClean(t *testing.T) {
	for _, c := range cleanCases {
		t.Run(c.name, func(t *testing.T) {
			page := mustParse(t, c.in).Write("T", follow)
			if want := "# T\n\n" + c.want + "\n"; string(page.Text) != want {
				t.Errorf("got  %q\nwant %q", page.Text, want)
			}
		})
	}
}

func TestHeadingsAndAnchors(t *testing.T) {
	doc := mustParse(t, "<a name=\"top\"></a>Intro\n\nList<T> `x` *y*\n===\n\n## Use<a name=\"u\"></a>\n\ntext <a name=\"in\"></a>\n\n"+
		"<a id=\"above\"></a>\n\n## Use {#second}\n\n> ## Quoted\n\n## Use\n\n## ???\n")
	page := doc.Write("Other", keep)
	var got []string
	for _, h := range page.Headings {
		got = append(got, string(page.Text[h.Start:h.Start+4])+"|"+h.Text+"|"+h.Anchor)
	}
	want := []string{"List|List<T> x y|list-x-y", "## U|Use|u", "## U|Use|second", "## U|Use|use-1", "## ?|???|section"}
	if !slices.Equal(got, want) {
		t.Errorf("headings = %q, want %q", got, want)
	}
	for name, want := range map[string]string{"top": "", "use": "u", "in": "u", "above": "second", "quoted": "second"} {
		if got, ok := doc.Anchors.Find(name); !ok || got != want {
			t.Errorf("#%s leads to %q, %v; want %q", name, got, ok, want)
		}
	}
}

func TestTitleIsNotSaidTwice(t *testing.T) {
	page := mustParse(t, "### Clay\n\n### Glaze").Write("Clay", keep)
	if string(page.Text) != "# Clay\n\n### Glaze\n" || page.Headings[0].Level != 1 || page.Headings[1].Start != 8 {
		t.Errorf("page = %q, headings = %v", page.Text, page.Headings)
	}
}

func TestTitlePutFirstStaysText(t *testing.T) {
	for _, title := range []string{"a_b & c", "*x* [y](z) <b> `c` &amp; #", `C:\*`, "__init__", "a {#b}"} {
		text := mustParse(t, "Body.").Write(title, keep).Text
		if got := mustParse(t, string(text)).Title; got != title {
			t.Errorf("%q was written as %q, which reads %q", title, text, got)
		}
	}
}

func TestDescription(t *testing.T) {
	for in, want := range map[string]string{
		"# T\n\nUses `x`, e.g. *this* one\\. Then more.":                        "Uses x, e.g. this one.",
		"[![b](b.svg)](x) ![c](c.svg)\n\n[Home](a) | [Up](b)\n\nThe real text.": "The real text.",
		"# tar\n\n> Archiving utility.\n> More: <https://a.example>.":           "Archiving utility.",
		"> [!NOTE]\n> Careful now.\n\nFires *pots* well.":                       "Fires pots well.",
		"**Warning: Hot**\n\nStand well back.\n\nFires pots.":                   "Fires pots.",
		"**Note**  \nOld page here.\n\n- [a](b) is a list.\n\nFires pots.":      "Fires pots.",
		"**Kiln** fires pots in v1.2 only. More.":                               "Kiln fires pots in v1.2 only.",
		"釉薬を塗ります。次に焼きます。":                                                       "釉薬を塗ります。",
		"---\n\nTake our survey!\n\n---\n\n# T\n\nFires pots.":                  "Fires pots.",
		"1 May 2031, see also the [news](a)\n\nFires pots.":                     "Fires pots.",
		"![](a.png) Ask `#fired?` or `glaze!` first, as in `a`. More.":          "Ask #fired? or glaze! first, as in a.",
		"A kiln (a.k.a. an oven) is hot. More.":                                 "A kiln (a.k.a. an oven) is hot.",
		"A kiln for everyone\n\nInstall it first.":                              "A kiln for everyone",
		"Hello! This is \"the kiln.\" It is hot.":                               "Hello! This is \"the kiln.\"",
		"Do the following steps:\n\n1. Go":                                      "Do the following steps",
		`So $a\,b \{x\}$ holds.`:                                                `So $a\,b \{x\}$ holds.`,
		"```\nNot this one.\n```":                                               "",
		strings.Repeat("word ", 100):                                            strings.Repeat("word ", 39) + "word…",
	} {
		if got := mustParse(t, in).Description; got != want {
			t.Errorf("description of %q = %q, want %q", in, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for want, in := range map[string]string{
		"nested more than":       strings.Repeat("> ", 1<<18) + "a",
		"than 100 deep":          strings.Repeat("- ", 1<<12) + "a",
		"markup is nested":       strings.Repeat("*a _b ", 200) + strings.Repeat("b_ a* ", 200),
		"more than 1000 columns": strings.Repeat("|a", 1001) + "\n" + strings.Repeat("|-", 1001),
		"tables lack more":       strings.Repeat(strings.Repeat("|a", 40)+"\n"+strings.Repeat("|-", 40)+strings.Repeat("\nb", 40)+"\n\n", 400),
		"3 million punctuation":  strings.Repeat("*a* ", source.MaxMarks),
		"than 500000 cells":      strings.Repeat("|a", 900) + "\n" + strings.Repeat("|-", 900) + strings.Repeat("\nb", 4000),
		"reference links stand":  "[a]: " + strings.Repeat("u", 1<<16) + "\n\n" + strings.Repeat("[a] ", 1100),
	} {
		_, err := Parse([]byte(in), Options{})
		if limit, ok := errors.AsType[*LimitError](err); !ok || !strings.Contains(limit.Text, want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func TestNestingCountsOneLine(t *testing.T) {
	if _, err := Parse([]byte(strings.Repeat(strings.Repeat("- ", maxNesting/2)+"a\n", 3)), Options{}); err != nil {
		t.Error(err)
	}
}

func TestOneLine(t *testing.T) {
	if got := OneLine(" cafe\u0301\n\tcaf\xe9\x1b"); got != "café caf\uFFFD" {
		t.Errorf("got %q", got)
	}
}

func TestADiagramKeepsAllItsLines(t *testing.T) {
	const lines = "@startuml\na -> b\nb -> c\n@enduml\n"
	if got := mustParse(t, "```go\n"+lines+"```\n```puml\n"+lines+"```\n").Diagrams; len(got) != 1 || got[0].Source != lines {
		t.Errorf("got %+v", got)
	}
}

func TestADocumentOutlastsLaterParses(t *testing.T) {
	doc := mustParse(t, "Intro.\n\nTitle\n=====\n\nText.\n")
	mustParse(t, "One.\n\nTwo.\n\nThree.\n")
	if got := doc.Write("Title", keep).Text; string(got) != "Intro.\n\n# Title\n\nText.\n" {
		t.Errorf("got %q", got)
	}
}
