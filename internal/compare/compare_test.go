package compare

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"docgen/generate"
	"docgen/internal/doctools"
	"docgen/internal/index/indextest"
	"docgen/internal/reply"
	"docgen/site"
)

var pottery = site.Info{Name: "Pottery"}

func newPage(id, title, body string) *site.Page {
	return &site.Page{
		Meta:     site.Meta{ID: id, Source: id + ".md", URL: id + ".md", Title: title},
		Text:     []byte("# " + title + "\n\n" + body + "\n"),
		Headings: []site.Heading{{Level: 1, Text: title, Anchor: "top"}},
	}
}

func potteryPages() []*site.Page {
	filler := strings.Repeat("Stack the shelves evenly and leave room for the air to move around them.\n\n", 200)
	return []*site.Page{
		newPage("kiln", "Kiln firing", filler+"A bisque firing peaks at\n1000 degrees before the long cooling."),
		newPage("glaze", "Glaze recipes", "Celadon takes its green from a little iron in the glaze."),
		newPage("guide/clé", "Wedging", "Wedging pushes the air out of the clay, as at the café."),
	}
}

func newSet(t testing.TB, name, version string, pages ...*site.Page) reply.Set {
	t.Helper()
	return reply.Set{Name: name, Version: version, Index: indextest.Open(t, pottery, pages)}
}

func libraryOf(t testing.TB, pages ...*site.Page) *reply.Library {
	t.Helper()
	library, err := reply.NewLibrary(newSet(t, "pottery", "", pages...))
	must(t, err)
	return library
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tryLines(t testing.TB, library *reply.Library, lines ...string) (*Report, error) {
	t.Helper()
	queries, err := ReadQueries(strings.NewReader(strings.Join(lines, "\n")), "q")
	must(t, err)
	return Run(t.Context(), library, queries)
}

func runLines(t testing.TB, library *reply.Library, lines ...string) *Report {
	t.Helper()
	report, err := tryLines(t, library, lines...)
	must(t, err)
	return report
}

func dumpOf(t *testing.T, pages ...*site.Page) string {
	t.Helper()
	var text strings.Builder
	dump := generate.NewDump(&text, generate.DumpName, pottery)
	for _, page := range pages {
		must(t, dump.Add(page))
	}
	must(t, dump.Close())
	return text.String()
}

func listsOf(pages []*site.Page) []generate.File {
	var metas []site.Meta
	for _, page := range pages {
		metas = append(metas, page.Meta)
	}
	return generate.Lists(pottery, metas)
}

func callsOf(o Outcome) string {
	var calls []string
	for _, call := range o.Calls {
		calls = append(calls, call.Tool+" "+call.Argument)
	}
	return strings.Join(calls, ", ")
}

func TestEachStrategyPaysForExactlyWhatItReads(t *testing.T) {
	pages := potteryPages()
	library := libraryOf(t, pages...)
	row := runLines(t, library, `{"query": "bisque", "pages": ["kiln.md"], "answer": "peaks at 1000"}`).Queries[0]

	results, err := library.Search(reply.SearchRequest{Query: "bisque"})
	must(t, err)
	tools, page := doctools.For(library, nil).Advertised(), string(generate.AppendPage(nil, pottery, pages[0]))
	for strategy, texts := range [strategyCount][]string{
		wholeDump:         {"fetch", `{"url":"llms-full.txt"}`, dumpOf(t, pages...)},
		listThenPage:      {"fetch", `{"url":"llms.txt"}`, string(listsOf(pages)[0].Text), "fetch", `{"url":"kiln.md"}`, page},
		searchThenPage:    {tools, "search", `{"query":"bisque"}`, "kiln Kiln firing\n", "get", `{"id":"kiln"}`, page},
		searchThenPassage: {tools, "search", `{"query":"bisque"}`, results.String()},
	} {
		want := 0
		for _, text := range texts {
			want += plainCount(t, text)
		}
		if got := row.Outcomes[strategy]; got.Tokens != want || !got.Answered {
			t.Errorf("got %+v, want an answer for %d tokens", got, want)
		}
	}
}

func TestMissesCountAgainstSearch(t *testing.T) {
	report := runLines(t, libraryOf(t, potteryPages()...),
		`{"query": "celadon", "pages": ["glaze.md"], "answer": "little iron", "kind": "fair"}`,
		// The hit shows these words too, but on a page that is not right.
		`{"query": "wedging", "pages": ["kiln.md"], "answer": "the air", "kind": "unfair"}`)

	miss := report.Queries[1]
	if want := "search wedging, get guide/clé, fetch llms.txt, fetch kiln.md"; callsOf(miss.Ours()) != want {
		t.Errorf("got calls %q, want %q", callsOf(miss.Ours()), want)
	}
	if miss.Rank != 0 || miss.Ours().Tokens <= miss.Outcomes[listThenPage].Tokens+report.DefinitionTokens {
		t.Errorf("the miss is too cheap: %+v", miss)
	}
	for strategy, want := range [strategyCount]float64{1, 1, 0.5, 0.5} {
		if got := report.Strategies[strategy]; got.Answered != want {
			t.Errorf("%s answers %v, want %v", got.Name, got.Answered, want)
		}
	}
	if want := (report.Queries[0].Ours().Tokens + miss.Ours().Tokens + 1) / 2; report.Ours().Median != want {
		t.Errorf("the median is %d, want %d", report.Ours().Median, want)
	}
	if s := report.Search; s.Hit1 != 0.5 || s.Hit5 != 0.5 || s.MRR != 0.5 || report.Kinds[0].MRR != 1 || report.Kinds[1].MRR != 0 {
		t.Errorf("got %+v, %+v", s, report.Kinds)
	}
}

func TestOnlyDocgenPaysForWrongHits(t *testing.T) {
	library := libraryOf(t, newPage("slip", "Slip", "Slip is liquid clay."), newPage("casting", "Casting", "Pour the slip."))
	row := runLines(t, library, `{"query": "slip", "pages": ["casting.md"]}`).Queries[0]
	if got, want := callsOf(row.Outcomes[searchThenPage]), "search slip, get casting"; got != want {
		t.Errorf("whole pages: got %q, want %q", got, want)
	}
	if got, want := callsOf(row.Ours()), "search slip, get slip, get casting"; got != want || row.Rank != 2 || !row.Ours().Answered {
		t.Errorf("passages: got %q at rank %d, want %q", got, row.Rank, want)
	}
}

func TestOthersAreGrantedTheSmallestPageWithTheAnswer(t *testing.T) {
	report := runLines(t, libraryOf(t, potteryPages()...),
		`{"query": "air", "pages": ["kiln.md", "guide/clé.md"], "answer": "the air"}`,
		`{"query": "air", "pages": ["kiln.md", "guide/clé.md"], "answer": "air to move"}`)
	for i, want := range []string{"fetch llms.txt, fetch guide/clé.md", "fetch llms.txt, fetch kiln.md"} {
		if got := callsOf(report.Queries[i].Outcomes[listThenPage]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func largeSite() []*site.Page {
	var pages []*site.Page
	for n := range 1500 {
		page := newPage(fmt.Sprint("batch/", n), fmt.Sprint("Batch ", n), strings.Repeat("Sieve the ash twice and weigh it again.\n\n", 15))
		page.Description, page.Group = "How this batch of glaze was mixed", []string{fmt.Sprint("Year ", n/500)}
		pages = append(pages, page)
	}
	return pages
}

func TestLargeSiteHasNestedListsAndADumpThatDoesNotFit(t *testing.T) {
	pages := largeSite()
	report := runLines(t, libraryOf(t, pages...), `{"query": "batch 700", "pages": ["batch/700.md"]}`)
	outcomes := report.Queries[0].Outcomes
	if got, want := callsOf(outcomes[listThenPage]), "fetch llms.txt, fetch llms/llms-year-1.txt, fetch batch/700.md"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	want := plainCount(t, dumpOf(t, pages...)) + plainCount(t, "fetch") + plainCount(t, `{"url":"llms-full.txt"}`)
	if outcomes[wholeDump].Tokens != want || report.Strategies[wholeDump].Fits != 0 || report.Ours().Fits != 1 {
		t.Errorf("got %+v, want a dump of %d tokens that does not fit", report.Strategies, want)
	}
}

func TestDumpIsNotChargedForOtherLanguagesOrSets(t *testing.T) {
	const line = `{"query": "celadon", "pages": ["glaze.md"]}`
	want := runLines(t, libraryOf(t, potteryPages()...), line).Strategies[wholeDump].Median

	french := newPage("fr/glaze", "Émaux", "Le céladon est vert.")
	french.Variant = "fr"
	library, err := reply.NewLibrary(
		newSet(t, "pottery", "", append(potteryPages(), french)...), newSet(t, "weaving", "", newPage("loom", "Loom", "Warp it.")))
	must(t, err)
	if got := runLines(t, library, line).Strategies[wholeDump].Median; got != want {
		t.Errorf("the dump costs %d, want %d", got, want)
	}
}

func TestSetsAndVersionsAreToldApart(t *testing.T) {
	library, err := reply.NewLibrary(
		newSet(t, "pottery", "1.0", newPage("cone", "Cones", "Fire to cone nine.")),
		newSet(t, "pottery", "2.0", newPage("cone", "Cones", "Fire to cone six.")))
	must(t, err)
	report := runLines(t, library,
		`{"query": "cone", "pages": ["cone.md"], "answer": "cone six"}`,
		`{"query": "cone", "pages": ["cone.md"], "answer": "cone nine"}`,
		`{"query": "cone", "pages": ["pottery@1.0:cone"]}`,
		`{"query": "cone", "pages": ["pottery@1.0:cone"], "answer": "cone nine", "version": "1.0"}`)
	for i, want := range []bool{true, false, false, true} {
		if got := report.Queries[i].Ours().Answered; got != want {
			t.Errorf("query %d: answered is %v", i+1, got)
		}
	}
}

func TestPagesAndAnswersAsPeopleSpellThem(t *testing.T) {
	library := libraryOf(t, potteryPages()...)
	for _, name := range []string{"guide/clé.md", "guide/clé", `guide\\clé.md`, "./guide/clé.md", "Guide/CLÉ.MD", "guide/cle\u0301.md"} {
		row := runLines(t, library, `{"query": "wedging", "pages": ["`+name+`"], "answer": "at  the cafe\u0301"}`).Queries[0]
		if row.Rank != 1 || !row.Ours().Answered {
			t.Errorf("%s: got %+v", name, row)
		}
	}
}

func TestKindsIgnoreLetterCase(t *testing.T) {
	kinds := runLines(t, libraryOf(t, potteryPages()...),
		`{"query": "kiln", "pages": ["kiln"], "kind": "API"}`, `{"query": "glaze", "pages": ["glaze"], "kind": "api"}`).Kinds
	if len(kinds) != 1 || kinds[0].Kind != "API" || kinds[0].Queries != 2 {
		t.Errorf("got %+v", kinds)
	}
}

func TestQueriesThatDoNotFitTheDocs(t *testing.T) {
	library := libraryOf(t, potteryPages()...)
	const good = `{"query": "kiln", "pages": ["kiln.md"]}`
	for line, want := range map[string]string{
		`{"query": "a", "pages": ["kiln.md", "glaez.md"]}`:                  `q:2: the index has no page "glaez.md"; did you mean "glaze.md"?`,
		`{"query": "a", "pages": ["unheard-of.md"]}`:                        `q:2: the index has no page "unheard-of.md"; give its source file`,
		`{"query": "` + strings.Repeat("a", 2001) + `", "pages": ["kiln"]}`: "q:2: the query is over 2000 characters",
	} {
		if _, err := tryLines(t, library, good, line); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}

	report := runLines(t, library, good, `{"query": "celadon", "pages": ["kiln.md"], "answer": "little iron"}`)
	if got := report.Warnings().Error(); !strings.HasPrefix(got, `q:2: no listed page holds the answer "little iron"`) {
		t.Errorf("got warnings %q", got)
	}
	if slices.ContainsFunc(report.Queries[1].Outcomes[:], func(o Outcome) bool { return o.Answered }) {
		t.Errorf("an answer that is on no right page was found: %+v", report.Queries[1])
	}
}

func TestDerivedQueries(t *testing.T) {
	library := libraryOf(t, append(potteryPages()[1:],
		newPage("a", "Ash", "Every page ends with these same words."), newPage("b", "Bone", "Every page ends with these same words."),
		newPage("ja", "釉薬", "青磁の釉薬は少量の鉄分によって緑色に発色します。"),
		newPage("code", "Code", "```\nthese many words are only code and no prose\n```"))...)
	report, err := Run(t.Context(), library, nil)
	must(t, err)
	var texts []string
	for _, row := range report.Queries {
		if row.Unanswerable || strings.Contains(row.Answer, "only code") || strings.Contains(row.Answer, "same words") {
			t.Errorf("bad query %+v", row.Query)
		}
		texts = append(texts, row.Kind+": "+row.Text)
	}
	for _, want := range []string{"name: Glaze recipes", "typo: Glaze reicpes", "keywords: Glaze recipes Celadon takes little", "keywords: 釉薬 青磁の釉薬は少量"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no query %q in %q", want, texts)
		}
	}
	if !report.Derived || !strings.Contains(report.Notes[0], "easier test") {
		t.Errorf("the queries are not labelled as derived: %q", report.Notes)
	}

	again, err := Run(t.Context(), library, nil)
	must(t, err)
	if !reflect.DeepEqual(again.Strategies, report.Strategies) {
		t.Errorf("a second run gives %+v, the first %+v", again.Strategies, report.Strategies)
	}
}

func TestQuantile(t *testing.T) {
	values := []float64{40, 10, 30, 20}
	for q, want := range map[float64]float64{0: 10, 0.5: 25, 0.9: 37, 1: 40} {
		if got := quantile(values, q); got != want {
			t.Errorf("quantile %v is %v, want %v", q, got, want)
		}
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, libraryOf(t, potteryPages()...), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRun(b *testing.B) {
	library := libraryOf(b, largeSite()...)
	for b.Loop() {
		_, err := Run(b.Context(), library, nil)
		must(b, err)
	}
}
