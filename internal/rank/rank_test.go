package rank

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"docgen/internal/index"
	"docgen/internal/index/indextest"
	"docgen/site"
)

func kiln(tb testing.TB) *index.Index {
	tb.Helper()
	archive, err := txtar.ParseFile("testdata/kiln.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	files := indextest.Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return indextest.Build(tb, files)
}

func mustSearch(tb testing.TB, request Request, indexes ...*index.Index) *Result {
	tb.Helper()
	result, err := Search(indexes, request)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func pageIDs(result *Result) []string {
	var ids []string
	for _, hit := range result.Hits {
		ids = append(ids, hit.Page.ID)
	}
	return ids
}

func TestFirstHit(t *testing.T) {
	x := kiln(t)
	for _, c := range []struct{ kind, query, page, shown string }{
		{"name", "kiln_oven", "oven", "oven."},
		{"name", "oven", "oven", "oven."},
		{"name", "data source oven", "data-sources/oven", "Reads an existing oven."},
		{"name", "oven shelf", "resources/oven_shelf", ""},
		{"name", "[[", "[[", "Starts a test."},
		{"typo", "kiln_glaze_buckte", "resources/glaze_bucket", ""},
		{"typo", "oven shefl", "resources/oven_shelf", ""},
		{"typo", "konfiguraton", "guide/config", ""},
		{"typo", "firing.holdTme", "guide/config", "peak temperature"},
		{"fragment", "venthood", "resources/oven_vent_hood", ""},
		{"fragment", "slip cast", "resources/slipcast_mould", ""},
		{"fragment", "specific_grav", "resources/glaze_bucket", "`specific_gravity`"},
		{"fragment", "ConeNumber", "resources/oven", "`max_cone_number`"},
		{"fragment", "crackedpots", "guide/cracks", ""},
		{"identifier", "fuel_type", "resources/oven", "`fuel_type` - (Required) What the oven burns. Valid options are `gas`, `wood` and `electric`."},
		{"identifier", "MAX_CONE_NUMBER", "resources/oven", "Defaults to `6`."},
		{"identifier", "Potter.Works/bigOvens", "resources/oven", "`Potter.Works/bigOvens`"},
		{"identifier", "--force", "guide/cli", "| `--force` | Light the oven even if its door sensor is broken. |"},
		{"identifier", "firing.rampOptions", "guide/config", "How fast the temperature climbs"},
		{"identifier", "c++", "guide/cpp", "C++"},
		{"question", "which values does fuel_type accept", "resources/oven", "`gas`, `wood` and `electric`"},
		{"question", "Why did my pot crack while it was cooling?", "guide/cracks", "cool too quickly"},
		{"phrase", `"shelf is not level"`, "guide/cracks", "restack"},
		{"Japanese", "釉薬", "ja/glaze", ""},
		{"Japanese", "ｶﾞｽﾊﾞｰﾅｰ", "ja/gas", ""},
		{"Japanese", "温度が上がらないのはなぜですか", "ja/gas", "空気の量を調整"},
		{"Swedish", "oppna dorren", "sv/ugn", "Öppna dörren"},
		{"Swedish", "ugnarna", "sv/ugn", ""},
		{"Swedish", "hink", "sv/lera", "hinkar"},
		{"Swedish", "leran", "sv/lera", "stengodsleran"},
	} {
		result := mustSearch(t, Request{Query: c.query, Limit: 5}, x)
		if len(result.Hits) == 0 || !strings.HasSuffix("/"+result.Hits[0].Page.ID, "/"+c.page) {
			t.Errorf("%s: %q finds %v, want %s first", c.kind, c.query, pageIDs(result), c.page)
		} else if !strings.Contains(result.Hits[0].Excerpt, c.shown) {
			t.Errorf("%s: %q shows %q, want %q", c.kind, c.query, result.Hits[0].Excerpt, c.shown)
		}
	}
}

func TestNothingRealFindsNothing(t *testing.T) {
	x := kiln(t)
	for _, query := range []string{"zxqvw", "banana smoothie blender hour", "quantum chromodynamics", "???", "サッカー選手の年俸"} {
		if ids := pageIDs(mustSearch(t, Request{Query: query, Limit: 5}, x)); ids != nil {
			t.Errorf("%q finds %v", query, ids)
		}
	}
}

func TestPhrasesAreLiteral(t *testing.T) {
	x := kiln(t)
	if ids := pageIDs(mustSearch(t, Request{Query: `"Shelf is not LEVEL"`, Limit: 5}, x)); !slices.Equal(ids, []string{"guide/cracks"}) {
		t.Errorf("got %v", ids)
	}
	inside := indextest.Build(t, indextest.Files{"a.md": "# A\n\nA teapot lidded, and a lid on a pot.\n"})
	if !mustSearch(t, Request{Query: `"pot lid"`, Limit: 5}, inside).PhraseMissing {
		t.Error("a phrase is found inside other words")
	}
	if result := mustSearch(t, Request{Query: `"level is shelf"`, Limit: 5}, x); !result.PhraseMissing {
		t.Errorf("a phrase that no page has is not reported; got %v", pageIDs(result))
	}
}

func TestCopiesDoNotFillTheReply(t *testing.T) {
	ids := pageIDs(mustSearch(t, Request{Query: "wear heatproof gloves to unload", Limit: 5}, kiln(t)))
	if !strings.HasSuffix(ids[0], "/safety") || !slices.Contains(ids, "guide/tools") || len(ids) > mostCopies+1 {
		t.Errorf("got %v", ids)
	}
}

func TestTranslationsFollowTheDefaultLanguage(t *testing.T) {
	info, pages := indextest.Load(t, indextest.Files{"a/cones.md": "# Cones\n\nCones, cônes.\n", "b/cones.md": "# Cones\n\nThey bend.\n"}, site.Options{})
	pages[0].Variant = "fr"
	if ids := pageIDs(mustSearch(t, Request{Query: "cones", Limit: 5}, indextest.Open(t, info, pages))); !slices.Equal(ids, []string{"b/cones"}) {
		t.Errorf("got %v", ids)
	}
}

func TestAShorterLimitIsTheStartOfALongerOne(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	x := indextest.Build(t, indextest.RandomFiles(r, 100, 12))
	for range 100 {
		query := indextest.Words(r, 6)
		long := pageIDs(mustSearch(t, Request{Query: query, Limit: 20}, x))
		if short := pageIDs(mustSearch(t, Request{Query: query, Limit: 3}, x)); !slices.Equal(short, first(3, long)) {
			t.Fatalf("%q finds %v, but %v with a higher limit", query, short, long)
		}
	}
}

func TestSeveralIndexesRankAsOne(t *testing.T) {
	small := indextest.Build(t, indextest.Files{"notes.md": "# Notes\n\nThe vent by the hood of the car, and an ovn.\n"})
	result := mustSearch(t, Request{Query: "oven vent hood", Limit: 5}, small, kiln(t))
	if hit := result.Hits[0]; hit.Index != 1 || hit.Page.ID != "resources/oven_vent_hood" || result.Corrections != nil {
		t.Errorf("got %v with the corrections %v", pageIDs(result), result.Corrections)
	}
}

func FuzzQuery(f *testing.F) {
	x := kiln(f)
	for _, seed := range []string{`"a b" --c.dE_f 釉薬`, "ovn_shefl", "“", "å ugnarna", strings.Repeat("a_b ", 200), "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		for _, hit := range mustSearch(t, Request{Query: query, Limit: 5}, x).Hits {
			if total := hit.Score.Total(); !(total > -1 && total < 1000) {
				t.Fatalf("%q scores %v", query, hit.Score)
			}
		}
	})
}

func BenchmarkSearch(b *testing.B) {
	r := rand.New(rand.NewPCG(7, 7))
	x := indextest.Build(b, indextest.RandomFiles(r, 2000, 20))
	for b.Loop() {
		mustSearch(b, Request{Query: indextest.Words(r, 6), Limit: 10}, x)
	}
}
