package component

import (
	"cmp"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"docgen/internal/diag"
	"docgen/site/internal/clean"
	"docgen/site/internal/jsconfig"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// convert reads and writes ´ for a backtick.
func convert(dir string, syntax Syntax, text string) string {
	file := filepath.Join(dir, "page.mdx")
	page := Page{
		Includer: markup.NewIncludes(project.New(dir), func(diag.Finding) {}, nil).Page(file),
		Scripts:  jsconfig.NewReader(dir, func(string) ([]byte, error) { return nil, fs.ErrNotExist }),
		Slug:     clean.GitHubSlug,
	}
	converted := page.Convert(source.New(file, "page.mdx", []byte(strings.ReplaceAll(text, "´", "`"))), syntax, nil)
	return strings.ReplaceAll(string(converted.Bytes), "`", "´")
}

var conversions = []struct {
	syntax   Syntax
	in, want string
}{
	{HTML, "<div class=\"a\">\n    <p>One <b>two </b>three</p>\n    four\n</div>\nfive", "One **two** three\n\nfour\n\nfive"},
	{HTML, "Use <name> or List<T>, the <table> tag and <https://k.example>.", ""},
	{HTML, "´<b>x</b>´\n\n    <b>code</b>\n\n´´´\n<div>\n´´´", ""},
	{HTML, "<details><summary>Why</summary>\n\n    <b>code</b>\n\n</details>", "**Why**\n\n´´´\n<b>code</b>\n´´´"},
	{HTML, "- a\n\n  <div>\n  b\n  </div>\n- c", "- a\n\n  b\n\n- c"},
	{HTML, "> a\n> <p>b</p>\n> c", "> a\n>\n> b\n>\n> c"},
	{HTML, "<ol start=2><li>a<li>b<ul><li>c</ul></ol>", "2. a\n3. b\n\n   - c"},
	{HTML, "<TABLE><tr><th colspan=2>a|b<tr><td rowspan=2>c<td>d<tr><td><p>e<p>f</TABLE>", "| a\\|b |  |\n| --- | --- |\n| c | d |\n|  | e f |"},
	{HTML, "| a | <div>b</div><code>c|d</code> |", "| a | b´c\\|d´ |"},
	{HTML, "<pre><code class=\"language-go\">if a &lt; b {\n  <i>c</i>\n}\n</code></pre>", "´´´go\nif a < b {\n  c\n}\n´´´"},
	{HTML, "<h2 id=\"x\">A</h2><a href=\"a (1).md\"><img src=b.png alt=\"[c]\"></a>", "## A {#x}\n\n[![\\[c\\]](b.png)](a%20%281%29.md)"},
	{HTML, "a\n<!-- <b>\n´´´ -->\n<script>b</script>\nc <svg><title>d</title></svg><b>e</b>", "a\nc **e**"},
	{HTML, "<Listing caption=\"A *b*\">\n\nc\n\n</Listing>", "**A \\*b\\***\n\nc"},

	{Containers, "::::tip[A]{icon=x}\n:::note\nb\n:::\n::::\n- c\n\n  ::: warning D :::\n  e", "**Tip: A**\n\n**Note**\n\nb\n\n- c\n\n  **Warning: D**\n\n  e"},
	{Containers, "::: tabs\n== A\nb\n:::\n== c {d}", "**A**\n\nb\n\n== c {d}"},
	{Containers, "::: tabs\n=== A\nb\n===\n==C\nd\n:::", "**A**\n\nb\n===\n\n**C**\n\nd"},

	{MDX, "import A from 'a'\nexport const b = {\n\n  c: ´d\n\n´}\n\nimport duties {b.c} apply", "import duties d apply"},
	{MDX, "a {/* it's ´ */} ´{b}´ {c} {1 + 1}{' '}x \\{d} $x^{2}$ {e f}", "a  ´{b}´ {c} 2 x \\{d} $x^{2}$ {e f}"},
	{MDX, "      a\n\n  - b\n      - c\n\n        ´´´\n          d\n        ´´´", "a\n\n- b\n  - c\n\n    ´´´\n      d\n    ´´´"},
	{MDX, "<Demo\n  code={´\n<a>\n\n  b´}\n/>\n´<c/>´", "´´´\n<a>\n\n  b\n´´´\n\n´<c/>´"},
	{MDX, "<Foo onClick={() => a > b} note=\"Two words\" size=\"big\" /> <Foo {...p}>b</Foo>", "Two words b"},
	{MDX, "<Warning title=\"A\">b</Warning>\n\n<BrowserOnly>{() => <i>c</i>}</BrowserOnly>", "**Warning: A**\n\nb\n\n*c*"},
	{MDX, "{/* a */}\nimport B from 'b'\n\n<Heading as=\"h3\" id=\"c\">D</Heading>", "### D {#c}"},
	{MDX, "<Cards items={[{title: 'A', href: '/a', description: 'B'}]} />", "- [A](/a): B"},
	{MDX, "<ul>{['a', 'b'].map(x => <li key={x}>Don't {x}</li>)}</ul>", "- Don't a\n\n- Don't b"},
	{MDX, "<Details summary={<summary>A</summary>}>\n  b\n</Details>", "**A**\n\nb"},
	{MDX, "<><Link to=\"/a\">b</Link></>, <code>{'<c>'}</code>", "[b](/a), ´<c>´"},
	{MDX, "<CodeBlock>\n  {'fire'} {1 + 5}\n</CodeBlock>", "´´´\nfire 6\n´´´"},
	{MDX, "## A \\{#b}\n## C \\{#d\\}\n## \\{#if}\n´´´\n# e \\{#f}\n´´´", "## A {#b}\n## C {#d}\n## \\{#if}\n´´´\n# e \\{#f}\n´´´"},
	{MDX, "<Fragment set:html={'<pre>a &lt; <b>b</b><br/>c</pre>'} />\n\nd <code set:text=\"<e>\" />", "´´´\na < b\nc\n´´´\n\nd ´<e>´"},
	{MDX, "{'# a *b* [c](d) <i>e</i> &lt; ´f´'} {'- g'}", "\\# a \\*b\\* \\[c\\](d) \\<i>e\\</i> \\&lt; \\´f\\´ - g"},
	{MDX, "{'1.2 a_b, 2 * 3 < 7 & C:\\\\d #e $5 | f'}\n\n## {'1. G'}", "1.2 a_b, 2 * 3 < 7 & C:\\d #e $5 | f\n\n## 1. G"},
	{MDX, "{'1. a\\n===\\n\\n     > b'}\n\n| {'c|d'} | {['e|', <b>f</b>]} |", "1\\. a\n\\===\n\n\\> b\n\n| c\\|d | e\\|**f** |"},
	{MDX, "<p set:text=\"# _a_ <b>\" /><pre set:text=\"*c* &amp;lt; ´\" />", "\\# \\_a\\_ \\<b>\n\n´´´\n*c* &lt; ´\n´´´"},
	{MDX, "export const A = p => <b>{p.a} <code>{p.a}</code> {p.children}</b>\n\n<A a=\"<i>~\">_c_</A>", "**\\<i>\\~ ´<i>~´ _c_**"},
	{MDX, "export const A = p => <code>{p.children}</code>\n\nUse <A>a_b {'*c*'}</A>", "Use ´a_b *c*´"},
	{MDX, "export const A = p => <pre>{p.children}</pre>\n\n<A>{'# a\\n*b*'}</A>", "´´´\n# a\n*b*\n´´´"},
	{MDX, "<Tab label={<>A & B</>}>c</Tab>", "**A & B**\n\nc"},
	{MDX, "<ReactMarkdown>{'*a*'}</ReactMarkdown> <Foo>{'*b*'}</Foo>", "*a* \\*b\\*"},
	{MDX, "export const A = p => <Markdown>{p.a}</Markdown>\n\n<A a={'# a\\n\\n- b\\n  - ´<c>´'} />\n\n{['*d*'].map(x => <Markdown>{x}</Markdown>)}", "# a\n\n- b\n  - ´<c>´\n\n*d*"},
	{Vue, "<{{ 'https://k.example/~a/_b' }}> https://k.example/{{ '_c _d' }} {{ '_e' }}", "<https://k.example/~a/_b> https://k.example/_c \\_d \\_e"},
	{Vue, "{{ '*a*' }} <span v-text=\"'*b*'\" />", "\\*a\\* \\*b\\*"},
	{MDX, "<p dangerouslySetInnerHTML={{__html: 'a <i>b</i>'}} /><script set:html=\"c\" />", "a *b*"},
	{Vue, "<a href=\"/a\" v-html=\"'<b>b</b>'\"></a> <span v-text=\"'{{ c }}'\" /><span v-html=\"d\" />", "[**b**](/a) {{ c }}"},
	{MDX, "<table><tr>{['a', 'b'].map(x => <th>{x}</th>)}</tr>{/* c */}\n{[1, 2].map(x => <tr><td>{x}</td><td>d</td></tr>)}</table>", "| a | b |\n| --- | --- |\n| 1 | d |\n| 2 | d |"},
	{MDX, "<LiveCode className=\"language-js\">\n  {´if (a)\n  b(<c>)´}\n</LiveCode>", "´´´js\nif (a)\n  b(<c>)\n´´´"},
	{MDX, "<LiveCode title=\"a.js\" description=\"Fires it\">{´b\nc´}</LiveCode>", "Fires it\n\n´´´text title=\"a.js\"\nb\nc\n´´´"},
	{MDX, "<Commands title=\"A\" npm=\"npm i a\" cargo=\"cargo add a\" />", "A: npm i a; cargo add a"},
	{MDX, "<Heading as=\"h2\" children={'A'}>\n</Heading>\n\n<Route method={'get'} path={'/kilns'}>\n</Route>", "## A\n\nGET /kilns"},
	{Vue, "A\n\n<!-- B\n\n## C <Badge text=\"d\" /> -->", "A"},
	{MDX, "## A <Badge text=\"b\" />\n# C <Badge text=\"d\" />\n## E {#f}", "## A (b) {#a-}\n# C (d) {#c- .docgen-badge}\n## E {#f}"},

	{Vue, "<script setup>\nconst a = 1\n</script>\n\n{{ a }} {{ b() }}´{{ a }}´ <A :title=\"'c' + a\" @click=\"d > 1\"/>", "1 ´{{ a }}´ c1"},
	{Vue, "::: v-pre\n{{ a }}\n:::\n[b](c){.d} {e}", "{{ a }}\n\n[b](c) {e}"},
	{Vue, "<Teleport to=\"body\"><template #a>b</template></Teleport>", "b"},

	{Markdoc, "{% tabs %}\n{% tabitem label=\"A\" open=true %}\n    b\n{% /tabitem %}\n{% /tabs %}\n# C {% #d %}", "**A**\n\nb\n\n# C {#d}"},
}

func TestConvert(t *testing.T) {
	for _, c := range conversions {
		want := cmp.Or(c.want, c.in) + "\n"
		if got := convert(t.TempDir(), c.syntax, c.in+"\n"); got != want {
			t.Errorf("%s\ngot  %q\nwant %q", c.in, got, want)
		}
	}
}

// However components are nested and indented, their words stay in order and never become code.
func TestWordsSurviveNesting(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	for range 300 {
		var page strings.Builder
		words := 0
		var write func(indent string, depth int)
		write = func(indent string, depth int) {
			for range 1 + random.IntN(3) {
				inner := indent + []string{"", "  ", "    ", "\t"}[random.IntN(4)]
				name := []string{"div", "Card", "Tabs", "span", "Steps"}[random.IntN(5)]
				if depth > 0 && random.IntN(2) == 0 {
					page.WriteString(indent + "<" + name + ">\n")
					write(inner, depth-1)
					page.WriteString(indent + "</" + name + ">\n")
				} else {
					words++
					page.WriteString(inner + "w" + strconv.Itoa(words) + "\n\n")
				}
			}
		}
		write("", 4)
		var want strings.Builder
		for i := range words {
			want.WriteString("w" + strconv.Itoa(i+1) + "\n\n")
		}
		if got := convert(dir, MDX, page.String()); got+"\n" != want.String() {
			t.Fatalf("%s\ngave\n%s", &page, got)
		}
	}
}

// Whatever broken markup follows it, a fence stays as it is.
func TestFragmentsLeaveCodeAlone(t *testing.T) {
	fragments := strings.Split("<a ~href=~\"~'~>~/>~</a>~<div>~</div>~<p>~<li>~<ul>~</ul>~<table>~<tr>~<td rowspan=9 colspan=60>~</table>~<pre>~</pre>~"+
		"<code>~</code>~<b>~</b>~<br>~<h2>~</h2>~<slot/>~<A ~<A>~</A>~<Tab>~</Tab>~<Badge>~</Badge>~<>~</>~<!--~-->~<script>~</script>~code=~v-pre~:a=~"+
		"{~}~{{~}}~{%~%}~{/*~*/}~{#a}~{.a}~{title=\"~[~]~´~´´´~$~$$~\\~:::~tabs~== ~import a from 'a'~export const A = p => <b>{p.children}</b>~"+
		"\n~\n~\n\n~ ~    ~\t~- ~1. ~> ~# ~|~å~a~\u00a0~\f", "~")
	random, dir := rand.New(rand.NewPCG(3, 4)), t.TempDir()
	for range 3_000 {
		var page strings.Builder
		for range 1 + random.IntN(24) {
			page.WriteString(fragments[random.IntN(len(fragments))])
		}
		checkConversion(t, dir, Syntax(random.IntN(int(Markdoc)+1)), page.String())
	}
}

func checkConversion(t *testing.T, dir string, syntax Syntax, page string) {
	t.Helper()
	const fence = "´´´\n<b>{1}</b>\n´´´\n"
	if got := convert(dir, syntax, fence+"\n"+page); !utf8.ValidString(got) || !strings.HasPrefix(got, fence) {
		t.Fatalf("syntax %d: %q gave %q", syntax, page, got)
	}
}

func FuzzConvert(f *testing.F) {
	for _, c := range conversions {
		f.Add(uint8(c.syntax), c.in)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, syntax uint8, page string) {
		if !utf8.ValidString(page) {
			t.Skip()
		}
		checkConversion(t, dir, Syntax(syntax)%(Markdoc+1), page)
	})
}

// BenchmarkRepeats converts pages that make a scanner look far ahead in vain, again and again.
func BenchmarkRepeats(b *testing.B) {
	dir := b.TempDir()
	for _, unit := range []string{
		"{", "{{", "{% ", "{<}", "{a}", "<a b=\"", "<a ", "<a b={", "<div>", "<div>a</div>", "|<p>a</p>", "<!--", "<script>", "$$ ", "{´}´",
		"<b>a", "</b>", "import {\n\n", ":::a\n", "> <p>a</p>", "- ", "<li>a", "# <A/>\n", "<A a b c d>", "{'", "<td>a",
	} {
		page := strings.Repeat(unit, 1<<20/len(unit)) + "</b></div></A>"
		b.Run(strconv.Quote(unit), func(b *testing.B) {
			for b.Loop() {
				for _, syntax := range []Syntax{MDX, Vue, Markdoc} {
					convert(dir, syntax, page)
				}
			}
		})
	}
}
