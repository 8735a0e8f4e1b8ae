package liquid

import (
	"strings"
	"testing"

	"docgen/internal/diag"
	"docgen/site/internal/source"
)

// testHost keeps the body of each tag, and the findings.
type testHost struct{ findings []string }

func (*testHost) Tag(t Tag) *source.Text               { return t.Body }
func (*testHost) Filter(string, string) (string, bool) { return "", false }
func (h *testHost) Report(f diag.Finding)              { h.findings = append(h.findings, f.String()) }

func testContext() (*Context, *testHost) {
	host := &testHost{}
	return NewContext(host, map[string]any{
		"user": map[string]any{"name": "Ann"}, "list": []any{"a", "b", "c"}, "n": 3,
		"pots": []any{
			map[string]any{"name": "vase", "size": 10, "clay": "red", "tags": []any{"tall"}},
			map[string]any{"name": "cup", "size": 2, "clay": "white"},
			map[string]any{"name": "urn", "size": 9, "clay": "red"},
		},
	}, 0), host
}

func render(template string) (output, findings string) {
	c, host := testContext()
	text := c.Render(source.New("/page.md", "page.md", []byte(template)))
	return string(text.Bytes), strings.Join(host.findings, "\n")
}

// asJekyll holds templates with the output that Jekyll 4.3.1 gave for them.
var asJekyll = []struct{ template, want string }{
	{`{{ user.name }} {{ user["name"] }} {{ list[1] }} {{ list[-1] }} {{ list.first }} {{ list.size }} {{ missing.deep }}.`, `Ann Ann b c a 3 .`},
	{`a {%- if true -%} b {%- endif -%} c {{- 1 -}} d`, `abc1d`},
	{`{% raw %}{{ x }} {% if %}{% endraw %}!`, `{{ x }} {% if %}!`},
	{`a{% comment %}{% if x %}{% endif %}{% comment %}b{% endcomment %}c{% endcomment %}d{% # note %}`, `ad`},
	{`{% if missing %}a{% elsif n > 2 %}b{% else %}c{% endif %}{% unless n == 3 %}d{% else %}e{% endunless %}`, `be`},
	{`{% if true or false and false %}a{% endif %}{% if false and true or true %}b{% endif %}`, `a`},
	{`{% if "" %}a{% endif %}{% if 0 %}b{% endif %}{% if "" == empty %}c{% endif %}{% if list != empty %}d{% endif %}`, `abcd`},
	{`{% if list contains "b" %}a{% endif %}{% if user.name contains "nn" %}b{% endif %}{% if n <= 3.0 %}c{% endif %}{% if "3" == n %}d{% endif %}`, `abc`},
	{`{% case n %}{% when 1, 3 %}a{% when 2 or 4 %}b{% else %}c{% endcase %}{% case 9 %}{% when 1 %}a{% else %}c{% endcase %}`, `ac`},
	{`{% for x in list %}{{ forloop.index }}{{ x }}{% unless forloop.last %},{% endunless %}{% endfor %}{{ x }}`, `1a,2b,3c`},
	{`{% for x in (1..9) limit: 3 offset: 2 %}{{ x }}{% endfor %} {% for x in (1..n) reversed %}{{ x }}{% endfor %}`, `345 321`},
	{`{% for x in (1..5) %}{% if x == 2 %}{% continue %}{% elsif x == 4 %}{% break %}{% endif %}{{ x }}{% endfor %}!`, `13!`},
	{`{% for x in missing %}a{% else %}none{% endfor %} {% for pair in user %}{{ pair[0] }}={{ pair[1] }}{% endfor %}`, `none name=Ann`},
	{`{% assign my-var = "a|b" | split: "|" %}{% capture c %}<{{ my-var | join: "+" }}>{% endcapture %}{{ c }}{{ my-var }}`, `<a+b>ab`},
	{`{% increment i %}{% increment i %}{% decrement j %} {% for x in list %}{% cycle "o", "e" %}{% endfor %}`, `01-1 oeo`},
	{`{{ "éCLAIR" | capitalize }} {{ " a " | strip | append: "b" | prepend: "c" | upcase }} {{ "aXa" | replace: "a", "b" | remove_first: "b" }}`, `Éclair CAB Xb`},
	{`{{ "Ground control to Major Tom" | truncate: 10 }} {{ "one two three" | truncatewords: 2, "" }} {{ "Liquid" | slice: -3, 2 }}`, `Ground ... one two ui`},
	{`{{ "<b>a</b> & b" | strip_html | escape }} {{ "a b&c" | url_encode }} {{ "The _config.yml file" | slugify }}`, `a &amp; b a+b%26c the-config-yml-file`},
	{`{{ 7 | divided_by: 2 }} {{ 7 | divided_by: 2.0 }} {{ "4" | plus: 1 | times: 2 }} {{ -7 | modulo: 3 }} {{ 2.567 | round: 2 }} {{ 1.2 | ceil }} {{ 3 | at_least: 5 }}`, `3 3.5 10 2 2.57 2 5`},
	{`{{ missing | default: "d" }} {{ "" | default: "e" }} {{ 0 | default: "f" }} {{ "x" | no_such_filter: 1 }}`, `d e 0 x`},
	{`{{ pots | sort: "size" | map: "name" | join }} {{ pots | where: "tags", "tall" | map: "name" | first }} {{ pots | where: "size", "2" | size }}`, `cup urn vase vase 1`},
	{`{{ pots | where_exp: "p", "p.size > 2 and p.name != 'urn'" | map: "name" | join }} {{ pots | find: "size", 9 | map: "name" }}`, `vase urn`},
	{`{% assign groups = pots | group_by: "clay" %}{% for g in groups %}{{ g.name }}:{{ g.items | size }} {% endfor %}`, `red:2 white:1 `},
	{`{{ list | push: "a" | uniq | reverse | array_to_sentence_string }} {{ list | concat: list | size }} {{ list | shift | pop | jsonify }}`, `c, b, and a 6 ["b"]`},
	{`{{ "2021-03-04" | date: "%b %-d, %Y" }} {{ "2021-03-04" | date_to_long_string }} {{ "soon" | date: "%Y" }}`, `Mar 4, 2021 04 March 2021 soon`},
}

func TestRendersAsJekyll(t *testing.T) {
	for _, test := range asJekyll {
		if got, findings := render(test.template); got != test.want || findings != "" {
			t.Errorf("%s\ngot  %q %s\nwant %q", test.template, got, findings, test.want)
		}
	}
}

func TestFaultsKeepTheText(t *testing.T) {
	for _, test := range []struct{ template, want, finding string }{
		{"a{% plugin x %}b{% endplugin %}c{% other %}", "abc", ""},
		{"a\n{{ b", "a\n{{ b", "page.md:2: this Liquid tag lacks its }}"},
		{"{% raw %}{{ a }}", "{{ a }}", "page.md:1: this raw tag lacks its endraw"},
		{"\n\n{% if n %}a", "\n\na", "page.md:3: this if tag lacks its endif"},
		{"a{% endfor %}b", "ab", "page.md:1: endfor closes nothing here"},
	} {
		if got, findings := render(test.template); got != test.want || findings != test.finding {
			t.Errorf("%q gave %q and %q", test.template, got, findings)
		}
	}
}

var runaways = []string{
	"{% for a in (1..2000000000) %}{% endfor %}",
	"{% assign l = (1..9999) %}{% for a in l %}{% for b in l %}{% endfor %}{% endfor %}",
	"{% assign s = 'ab' %}{% for i in (1..99) %}{% assign s = s | append: s %}{% endfor %}",
	"{% assign s = 'ab' %}{% for i in (1..99) %}{% assign s = s | replace: '', s %}{% endfor %}",
	"{% for i in (1..99) %}{% capture s %}x{{ s }}{{ s }}{% endcapture %}{% endfor %}",
	"{% for i in (1..99) %}{% assign list = list | push: list %}{% endfor %}{{ list | jsonify }}{{ list }}",
	`{% assign e = "list | group_by_exp: 'x', e" %}{{ list | group_by_exp: "x", e }}`,
}

func TestRunawaysEnd(t *testing.T) {
	for _, template := range runaways {
		if _, findings := render(template); !strings.Contains(findings, "too much work") {
			t.Errorf("%s: findings %q", template, findings)
		}
	}
	if _, findings := render(strings.Repeat("{% if n %}", 100_000)); !strings.Contains(findings, "nest too deeply") {
		t.Errorf("deep blocks: findings %.100q", findings)
	}
}

func FuzzRender(f *testing.F) {
	for _, test := range asJekyll {
		f.Add(test.template)
	}
	f.Fuzz(func(t *testing.T, template string) {
		c, _ := testContext()
		c.budget = 1<<20 + len(template)
		limit := c.budget
		got := string(c.Render(source.New("", "", []byte(template))).Bytes)
		if len(got) > limit {
			t.Errorf("%d bytes of output, with a budget of %d", len(got), limit)
		}
		if !strings.Contains(template, "{") && got != template {
			t.Errorf("plain text became %q", got)
		}
	})
}
