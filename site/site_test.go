package site

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"docgen/site/dialect"
	"docgen/site/internal/plan"
	"docgen/site/internal/source"
)

// files maps slash-separated paths to their text. A text "-> x" makes a symbolic link to x.
type files map[string]string

const linkMark = "-> "

// enter writes the files into a new working directory.
func enter(tb testing.TB, tree files) {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	write(tb, tree)
}

func write(tb testing.TB, tree files) {
	tb.Helper()
	writeIn(tb, "", tree)
}

func writeIn(tb testing.TB, dir string, tree files) {
	tb.Helper()
	for name, text := range tree {
		name = filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o750)
		if target, isLink := strings.CutPrefix(text, linkMark); isLink {
			err = errors.Join(err, os.Symlink(target, name))
		} else {
			err = errors.Join(err, os.WriteFile(name, []byte(text), 0o600))
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
}

type built struct {
	*Site
	pages []*Page
}

func tryBuild(tb testing.TB, dir string, o Options) (built, error) {
	tb.Helper()
	s, err := Load(dir, o)
	if err != nil {
		return built{}, err
	}
	b := built{Site: s}
	err = s.Pages(tb.Context(), nil, func(p *Page) error {
		b.pages = append(b.pages, p)
		return nil
	})
	return b, err
}

func build(tb testing.TB, dir string, o Options) built {
	tb.Helper()
	b, err := tryBuild(tb, dir, o)
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

func (b built) list(field func(*Page) string) []string {
	var list []string
	for _, p := range b.pages {
		list = append(list, field(p))
	}
	return list
}

func (b built) ids() []string { return b.list(func(p *Page) string { return p.ID }) }

func (b built) text(id string) string {
	if i := slices.Index(b.ids(), id); i >= 0 {
		return string(b.pages[i].Text)
	}
	return "no page " + id
}

func (b built) warnings() []string {
	return slices.Collect(strings.SplitSeq(filepath.ToSlash(b.Findings().Error()), "\n"))
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func refused(t *testing.T, dir string, want ...string) {
	t.Helper()
	_, err := tryBuild(t, dir, Options{})
	for _, text := range want {
		if err == nil || !strings.Contains(filepath.ToSlash(err.Error()), text) {
			t.Errorf("error = %v\nwant it to hold %q", err, text)
		}
	}
}

func front(yaml string) string { return "---\n" + yaml + "\n---\n" }

func TestPlainOrderGroupsAndCategories(t *testing.T) {
	enter(t, files{
		"step10.md": "", "step2.md": "", "README.md": "# Kiln\n\nFires pots. Well.", "late.md": front("order: 10"), "soon.md": front("Nav_Order: '2'"),
		"api/b.md": front("category: Calls"), "02-how_to/a.MD": "## First\n", "z/index.md": front("title: Basics\nweight: 1"), "z/deep/x.mdx": "",
	})
	b := build(t, ".", Options{})
	equal(t, b.list(func(p *Page) string { return fmt.Sprint(p.ID, "|", p.Title, "|", p.Category, p.Group) }), []string{
		"README|Kiln|[]", "z/index|Basics|z[Basics]", "z/deep/x|X|z[Basics Deep]", "soon|Soon|[]", "late|Late|[]",
		"step2|Step2|[]", "step10|Step10|[]", "02-how_to/a|First|02-how_to[How to]", "api/b|B|Calls[API]",
	})
	equal(t, b.Info(), Info{Name: "Kiln", Summary: "Fires pots.", Dialect: "plain"})
}

func TestPlainMDX(t *testing.T) {
	const page = "import {Card} from 'ui';\n\n# A\n\n<Card>\n    Words.\n</Card>\n"
	enter(t, files{"a.mdx": page, "b.md": page})
	b := build(t, ".", Options{})
	equal(t, []string{b.text("a"), b.text("b")}, []string{"# A\n\nWords.\n", page})
}

func TestBannerTitlesOnlyTheHomePage(t *testing.T) {
	const banner = "<h1 align=\"center\">Kiln</h1>\n\n"
	enter(t, files{"README.md": banner + "## Install", "a.md": banner + "## Clay", "b.md": banner + "# Glaze", "c.md": "<h1>Wheel</h1>\n\nText\n\n## Use"})
	equal(t, build(t, ".", Options{}).list(func(p *Page) string { return p.Title }), []string{"Kiln", "Clay", "Glaze", "Wheel"})
}

func TestTranslationFolders(t *testing.T) {
	enter(t, files{
		"a/de/x/p.md": "", "a/en/x/p.md": "[q](q.md)", "a/en/y/q.md": "", "a/it/staff.md": "",
		"b/pages/x/p.md": "", "b/pages/y/q.md": "", "b/pages.pt_BR/x/p.md": "",
	})
	describe := func(p *Page) string { return p.ID + "|" + p.Variant }
	equal(t, build(t, "a", Options{}).list(describe), []string{"en/x/p|", "en/y/q|", "it/staff|", "de/x/p|de"})
	equal(t, build(t, "b", Options{}).list(func(p *Page) string { return describe(p) + "|" + p.Category }),
		[]string{"pages/x/p||x", "pages/y/q||y", "pages.pt_BR/x/p|pt_BR|x"})
}

func TestHiddenFlags(t *testing.T) {
	tree := files{"shown.md": front("draft: no\npublished: true\nrobots: index, follow\nstatus: stable\nhide: [toc]\nprivate:")}
	hiding := []string{
		front("Draft: True"), front(`draft: "yes"`), front("DRAFT:\t1"), front("draft: until May"), front("title: A\ndraft:\u00A0true"), front("draft: true\ndraft: false"),
		front("published: false"), front("private: on"), front("unlisted: true"), front("no_index: true"), front("llms: False"),
		front("robots: NoIndex, follow"), front("robots: {index: false}"), front("status: draft"), front("visibility: Private"),
		front("head:\n  - - meta\n    - {name: robots, content: noindex}"), front("head:\n\t- tag: meta\n\t  attrs: {name: robots, content: none}"),
		front("x: &d {draft: true}\n<<: *d"), front("text: |\n  ---\ndraft: true"), "\n\n--- \ndraft: true\n...\n", "+++\nDraft = true\n+++",
		`{"draft": true}`, "<!-- Licence -->\n" + front("draft: true"), "\uFEFF---\r\ndraft: true\r\n---\r\n", "---\rdraft: true\r---\r", utf16("---\r\ndraft: true\r\n---\r\n"),
	}
	for i, text := range hiding {
		tree[fmt.Sprint(i, ".md")] = text
	}
	enter(t, tree)
	b := build(t, ".", Options{})
	equal(t, b.ids(), []string{"shown"})
	equal(t, b.LeftOut(), map[string]int{"draft": 17, "private": 2, "unlisted": 1, "noindex": 5, "llms: false": 1})
}

func utf16(ascii string) string {
	return "\xFF\xFE" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

func TestBrokenFilesAreAllNamed(t *testing.T) {
	enter(t, files{
		"a.md": "\n" + front("title: x\ntags: [a,\nb: 1"), "b.md": "---\ntitle: x\n\n# Text\n", "c.md": front("draft:true"),
		"d.md": "+++\ntitle = 'x'\nbad\n+++\n", "e.md": "ok\ncaf\xE9\n", "f.md": "{\n\"title\": x\n}\n", "g.md": utf16("# A")[2:], "good.md": "",
		"h.md": front("\nto do\ndraft: true"),
	})
	refused(t, ".", "a.md:4: broken front matter", `b.md:1: broken front matter: no "---" line closes it`, "c.md:2: ", "d.md:3: ",
		"e.md:2: the file is not UTF-8 text (byte 0xE9)", "f.md:2: ", "h.md:4: ", "g.md:1: the file is not UTF-8")
}

func TestRulesAreNotFrontMatter(t *testing.T) {
	tree := files{
		"a.md": "---\n\nSome prose. Note: this\n\nmore\n\n---\n", "b.md": "---\n# Heading\n---\n", "c.md": "--------\na: b\n\n--------\n",
		"d.md": "---\nNothing closes this\n", "e.md": "{{< x >}}\n",
	}
	enter(t, tree)
	b := build(t, ".", Options{})
	for name, text := range tree {
		if got := b.text(name[:1]); !strings.HasSuffix(got, text) {
			t.Errorf("%s = %q, want all of %q", name, got, text)
		}
	}
}

func TestPagesPastLimitsAreAllNamed(t *testing.T) {
	enter(t, files{"a.md": front("title: A") + "\n" + strings.Repeat(">", 500), "b.md": "", "c.md": strings.Repeat("- ", 500) + "x"})
	refused(t, ".", "a.md:5: markup is nested more than 100 deep", "c.md:1: ")
	if err := os.Truncate("b.md", 65<<20); err != nil {
		t.Fatal(err)
	}
	refused(t, ".", "b.md: the file is larger than 64 MB")
}

func TestNoPages(t *testing.T) {
	enter(t, files{"d/a.md": front("draft: true"), "d/.git.md/b.md": "", "d/node_modules/c.md": ""})
	refused(t, "d", "no pages found in d; left out: 1 draft")
	refused(t, "d/a.md", "is a file")
	refused(t, "gone", "there is no folder gone")
	if _, err := Load("d", Options{}); !IsEmpty(err) {
		t.Errorf("IsEmpty(%v) = false", err)
	}
}

func TestOwnOutputIsNotRead(t *testing.T) {
	enter(t, files{"a.md": "", "dist/a.md": "", "old/a.md": "> Index: [llms.txt](llms.txt) Generated by docgen (00000000)\n", "old/mine.md": ""})
	equal(t, build(t, ".", Options{Out: "dist"}).ids(), []string{"a", "old/mine"})
}

func TestSymbolicLinksStayInTheProject(t *testing.T) {
	enter(t, files{
		"secret/s.md": "", "repo/.git/config": "", "repo/CHANGES.md": "", "repo/more/m.md": "", "repo/docs/a.md": "",
		"repo/docs/changes.md": "-> ../CHANGES.md", "repo/docs/more": "-> ../more", "repo/docs/loop": "-> .", "repo/docs/up": "-> ..",
		"repo/docs/out": "-> ../../secret", "repo/docs/out.md": "-> ../../secret/s.md", "repo/docs/git.md": "-> ../.git/config",
	})
	b := build(t, "repo/docs", Options{})
	equal(t, b.ids(), []string{"a", "changes", "more/m"})
	const why = ": not read: it leads outside the project; move it into the project"
	equal(t, b.warnings(), []string{"repo/docs/git.md" + why, "repo/docs/out" + why, "repo/docs/out.md" + why})
}

func TestGitIgnore(t *testing.T) {
	enter(t, files{
		".git/info/exclude": "mine.md\n", ".gitignore": "\uFEFF*.tmp.md\r\n/docs/notes/\r\nbuild\r\n", "docs/.gitignore": "!keep.tmp.md\nsub/**\n!sub/b.md",
		"docs/a.md": "", "docs/mine.md": "", "docs/x.tmp.md": "\xFF", "docs/keep.tmp.md": "", "docs/notes/keep.tmp.md": "", "docs/sub/a.md": "", "docs/sub/b.md": "",
		"build/a.tmp.md": "", "build/b.md": "", "build/.gitignore": "b.md",
	})
	b := build(t, "docs", Options{})
	equal(t, b.ids(), []string{"a", "keep.tmp", "sub/b"})
	equal(t, b.LeftOut(), map[string]int{"ignored by git": 4})
	equal(t, build(t, "build", Options{}).ids(), []string{"a.tmp"})
}

func TestTrackedFilesAreNotIgnored(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	enter(t, files{"r/.gitignore": "api/\n{a}.md", "r/a.md": "", "r/api/kept.md": "", "r/api/local.md": ""})
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	git := func(args string) {
		t.Helper()
		if out, err := exec.CommandContext(t.Context(), "git", strings.Fields("-C r "+args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	git("init")
	git("add -f .gitignore api/kept.md")
	equal(t, build(t, "r", Options{}).ids(), []string{"a", "api/kept"})
	git("update-index --index-version 4")
	equal(t, build(t, "r", Options{}).ids(), []string{"a", "api/kept"})

	git("-c user.name=test -c user.email=test@example.com commit -m pages")
	git("worktree add ../linked")
	write(t, files{"r/.git/info/exclude": "mine.md", "linked/mine.md": "", "linked/api/local.md": ""})
	equal(t, build(t, "linked", Options{}).ids(), []string{"api/kept"})
}

func TestDetection(t *testing.T) {
	enter(t, files{
		".git/HEAD": "", "README.md": "", "notes/n.md": "", "website/mkdocs.yml": "site_name: Kiln\ndocs_dir: ../manual\nexclude_docs: staff.md",
		"manual/index.md": "", "manual/staff.md": "", "manual/clay/mix.md": "[Home](../index.md)",
	})
	for dir, want := range map[string]string{
		".":           "mkdocs [manual/index.md manual/clay/mix.md]",
		"website":     "mkdocs [../manual/index.md ../manual/clay/mix.md]",
		"manual":      "mkdocs [index.md clay/mix.md]",
		"manual/clay": "mkdocs [mix.md]",
		"notes":       "plain [n.md]",
	} {
		b := build(t, dir, Options{})
		equal(t, fmt.Sprint(b.Info().Dialect, " ", b.list(func(p *Page) string { return p.Source })), want)
	}
	equal(t, build(t, "manual/clay", Options{}).text("clay/mix"), "# Mix\n\n[Home](../)\n")
	write(t, files{"docgen.yaml": "dialect: plain"})
	equal(t, build(t, "manual", Options{}).ids(), []string{"index", "staff", "clay/mix"})
}

func TestExampleSiteAmongPlainPages(t *testing.T) {
	enter(t, files{"README.md": "", "clay/a.md": "", "site/mkdocs.yml": "site_name: Example", "site/docs/index.md": ""})
	equal(t, build(t, ".", Options{}).ids(), []string{"README", "clay/a", "site/docs/index"})
}

func TestBrokenSectionPageStopsABuildBelowIt(t *testing.T) {
	enter(t, files{"hugo.toml": "title = 'K'", "content/a/_index.md": front("cascade: {draft: true"), "content/a/b/c.md": "", "content/d/e.md": ""})
	refused(t, "content/a/b", "content/a/_index.md:2: broken front matter")
	equal(t, build(t, "content/d", Options{}).ids(), []string{"d/e"})
}

func TestSettings(t *testing.T) {
	enter(t, files{
		"docgen.yaml": utf16("Name: Kiln\r\nsummary: Pots.\r\nnotes: |\r\n  Read on.\r\nbaseURL: https://k.example/m\r\nversion: 1.10\r\n" +
			"include: ['*.md', docs/b/**]\r\nexclude: [staff, '*.tmp.md']\r\norder: [C, b/, Gude]\r\n"),
		"docs/index.md": "", "docs/a.mdx": "", "docs/b/x.mdx": "", "docs/b/y.tmp.md": "", "docs/c/x.md": "", "docs/c/staff/x.md": "", "docs/a/x.md": "", "docs/guide/x.md": "",
	})
	b := build(t, "docs", Options{})
	equal(t, b.Info(), Info{Name: "Kiln", Summary: "Pots.", Notes: "Read on.", BaseURL: "https://k.example/m/", Version: "1.10", Dialect: "plain"})
	equal(t, b.ids(), []string{"index", "c/x", "b/x", "a/x", "guide/x"})
	equal(t, b.warnings(), []string{`docgen.yaml:9: order names no section "Gude"; did you mean "Guide"?`})
	info := build(t, "docs", Options{Name: "Other", Version: "2", BaseURL: "http://localhost:1"}).Info()
	equal(t, []string{info.Name, info.Version, info.BaseURL}, []string{"Other", "2", "http://localhost:1/"})

	write(t, files{"docgen.yaml": "exlude: a\ndialect: hugi\nbase_url: k.example\nname: [a]\ninclude: ['[']\ninclude: b"})
	refused(t, "docs", `docgen.yaml:1: unknown key "exlude"; did you mean "exclude"?`, `:2: unknown dialect "hugi"; did you mean "hugo"?`,
		":3: the base URL", ":4: name must be text", `:5: "[" is not a valid pattern`, ":6: include is set twice")
}

func TestTerraform(t *testing.T) {
	page := func(subcategory, title, body string) string {
		return front(fmt.Sprintf("subcategory: %q\npage_title: %q", subcategory, title)) + body
	}
	enter(t, files{
		"README.md": "", "docs/index.md": page("", "Kiln Provider", ""), "docs/guides/auth.md": page("", "Auth", "# Log in: with_keys"),
		"docs/resources/oven.md": page("Heat", "kiln_oven Resource - kiln", "# kiln_oven (Resource)\n\n-> Slow.\n\n  ~> **Note:** Hot.\n\n!> Burns.\n\n```\n\n-> x\n```\n\n`a\n-> b`\n\n"+
			"[a](/docs/providers/kiln/d/oven.html) [b](/docs/state/x.html) [c](../guides/auth)"),
		"docs/data-sources/oven.md": page("Heat", "", "# Data Source: kiln_oven"), "docs/resources/wheel.md": page("Clay", "", "# Resource: `kiln_wheel`"),
		"docs/functions/cone.md": front("description: |\n  -> Note this.\n  Gives a\n  cone.\n  More.") + "# function: cone\n\n[a](../../docs)", "docs/cdktf/python/r/oven.html.markdown": page("Heat", "", "# Resource: kiln_oven"),
	})
	b := build(t, ".", Options{})
	equal(t, b.list(func(p *Page) string { return fmt.Sprint(p.ID, "|", p.Title, "|", p.Category, p.Group, p.Variant) }), []string{
		"index|Kiln Provider|[]", "guides/auth|Log in: with_keys|guides[Guides]", "functions/cone|cone|functions[Functions]",
		"resources/wheel|kiln_wheel|resources[Clay Resources]", "resources/oven|kiln_oven|resources[Heat Resources]",
		"data-sources/oven|kiln_oven|data-sources[Heat Data sources]", "cdktf/python/resources/oven|kiln_oven|resources[Heat Resources]cdktf-python",
	})
	equal(t, []string{b.pages[2].Description, b.text("functions/cone")}, []string{"Gives a cone.", "# function: cone\n\n[a](../index.md)\n"})
	equal(t, b.text("resources/oven"), "# kiln_oven (Resource)\n\n**Note:** Slow.\n\n  **Note:** Hot.\n\n**Warning:** Burns.\n\n```\n\n-> x\n```\n\n`a\n-> b`\n\n"+
		"[a](../data-sources/oven.md) [b](https://www.terraform.io/docs/state/x.html) [c](../guides/auth.md)\n")
}

func TestTerraformCalloutsSpareIndentedCode(t *testing.T) {
	const code = "# kiln_oven\n\nVersions:\n\n    ~> 1.0\n\t-> 2.0\n\n* `heat` - Degrees.\n\n"
	enter(t, files{"r/oven.html.markdown": code + "    ~> Hot."})
	equal(t, build(t, ".", Options{}).text("resources/oven"), code+"    **Note:** Hot.\n")
}

func TestAHugoTemplateGetsAListAsAList(t *testing.T) {
	enter(t, files{
		"hugo.toml":                     "[params]\ncones = [2, 10]\n",
		"layouts/shortcodes/cones.html": "{{ index .Site.Params.cones 1 }} of {{ .Site.Params.cones }}",
		"content/a.md":                  front("title: A") + "Cone {{< cones >}}.\n",
	})
	equal(t, build(t, ".", Options{}).text("a"), "# A\n\nCone 10 of 2, 10.\n")
}

func TestFingerprintFollowsWhatMatters(t *testing.T) {
	enter(t, files{"docs/a.md": "", "docs/log.txt": ""})
	inputs := build(t, "docs", Options{}).Inputs()
	type change struct{ sources, others bool }
	changes := map[string]change{
		"docs/a.md": {sources: true}, "docs/new/b.md": {sources: true}, "docgen.yaml": {sources: true}, "docs/.gitignore": {sources: true},
		"docs/new/docgen.yaml": {sources: true}, "docs/log.txt": {}, "docs/kiln.png": {others: true},
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		before := FingerprintOf(inputs)
		write(t, files{name: "# changed"})
		after := FingerprintOf(inputs)
		if got := (change{after.Sources != before.Sources, after.Others != before.Others}); got != changes[name] {
			t.Errorf("writing %s changed %+v", name, got)
		}
	}
}

type panicking struct{ dialect.Dialect }

func (panicking) Expand(*plan.Doc, *source.Text) *source.Text { panic("no clay") }

func TestPanicNamesThePage(t *testing.T) {
	enter(t, files{"a.md": "", "index.md": ""})
	s := build(t, ".", Options{}).Site
	s.dialect = panicking{}
	s.describe(Options{}) // Load parses the home page by itself
	if err := s.Pages(t.Context(), nil, nil); err == nil || !strings.HasPrefix(err.Error(), "a.md: docgen failed on this page: no clay") {
		t.Errorf("error = %v", err)
	}
}

// stalling interrupts the build from within a page that does not end before the test does.
type stalling struct {
	dialect.Dialect
	interrupt func()
	end       <-chan struct{}
}

func (d stalling) Expand(_ *plan.Doc, body *source.Text) *source.Text {
	d.interrupt()
	<-d.end
	return body
}

func TestInterruptDoesNotWaitForAPage(t *testing.T) {
	enter(t, files{"a.md": ""})
	s := build(t, ".", Options{}).Site
	ctx, cancel := context.WithCancel(t.Context())
	s.dialect = stalling{interrupt: cancel, end: t.Context().Done()}
	if err := s.Pages(ctx, nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestPagesStopsAtTheFirstError(t *testing.T) {
	tree := files{}
	for i := range 20 * batchPages {
		tree[fmt.Sprint(i, ".md")] = ""
	}
	enter(t, tree)
	s := build(t, ".", Options{}).Site
	stop := errors.New("stop")
	fail, pass := func(*Page) error { return stop }, func(*Page) error { return nil }
	if a, b := s.Pages(t.Context(), fail, pass), s.Pages(t.Context(), pass, fail); !errors.Is(a, stop) || !errors.Is(b, stop) {
		t.Errorf("errors = %v, %v", a, b)
	}
	write(t, files{"7.md": front("draft: true")})
	if err := s.Pages(t.Context(), nil, pass); err == nil || !strings.Contains(err.Error(), "7.md: the file changed during the build") {
		t.Errorf("a page that turned draft after Load gave %v", err)
	}
}

func TestDenseMarkupIsRefused(t *testing.T) {
	dense := strings.Repeat("<b>a", source.MaxMarks/4+1)
	enter(t, files{
		"page/a.md": dense + dense, "config/mkdocs.yml": "extra: [" + strings.Repeat("1,", source.MaxMarks) + "]",
		"loop/_config.yml": "", "loop/a.md": front("") + "{% for i in (1..3) %}" + dense + "{% endfor %}",
	})
	const limit = " has more than 3 million punctuation marks and line ends"
	refused(t, "page", "a.md: the file"+limit)
	refused(t, "config", "mkdocs.yml: the file"+limit)
	refused(t, "loop", "a.md:4: the page"+limit)
}

func TestAnchorAfterAFenceClosesIt(t *testing.T) {
	const shown = "````\n```<a name=\"kept\"></a>\n````\n"
	enter(t, files{"a.md": "# A\n\n```\na\\.\n\n\n```<a name=\"one\"></a>\n\nProse\\.\n\n" +
		"1. ~~~\n   b\n   ~~~<a id=\"two\"></a>More\\.\n\n" + shown + "\n[x](#one) [y](#two)\n"})
	b := build(t, ".", Options{})
	equal(t, b.text("a"), "# A\n\n```\na\\.\n\n\n```\n\nProse.\n\n1. ~~~\n   b\n   ~~~\n   More.\n\n"+shown+"\n[x](#a) [y](#a)\n")
	equal(t, b.warnings(), []string{""})
}

func TestScriptOfAPageCannotReadADraft(t *testing.T) {
	enter(t, files{
		"draft.md": front("draft: true") + "Merger", "version.txt": "1.2",
		"a.mdx": "import fs from 'node:fs';\n\n# A\n\nVersion {fs.readFileSync('version.txt')}{fs.readFileSync('draft.md')}.",
	})
	b := build(t, ".", Options{})
	equal(t, b.text("a"), "# A\n\nVersion 1.2.\n")
	equal(t, b.warnings(), []string{`a.mdx:5: cannot include "draft.md": it is not published (draft); move the shared text to a file of its own`})
}
