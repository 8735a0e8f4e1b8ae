package reply

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"docgen/internal/index"
	"docgen/internal/index/indextest"
	"docgen/internal/passage"
	"docgen/site"
)

func libraryOf(t *testing.T, sets ...Set) *Library {
	t.Helper()
	l, err := NewLibrary(sets...)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func manual(t *testing.T, baseURL string) *Library {
	t.Helper()
	info, pages := indextest.Load(t, indextest.Files{
		"index.md":       "# Kiln\n\nA manual.\n",
		"guide/index.md": "# Guide\n\nStart with [firing](fire.md#cones).\n",
		"guide/fire.md": "# Firing\n\nHeat slowly.\n\n## Cones\n\nThey bend.\n\n### Table\n\nThe cones are:\n\n| Cone | Heat |\n|---|---|\n" +
			strings.Repeat("| low | a dull red glow inside |\n", 120) + "| high | incandescent |\n\n## Cooling\n\nWait.\n",
		"clay/wet clay.markdown": "# Wet clay\n\nKeep it covered.\n",
		"clay/c#.md":             "# C sharp\n\nA client.\n",
		"clay.md":                "# Clay\n\nMud.\n",
		"glac\u00e9.md":          "# Icing\n\nSweet.\n\n## Caf\u00e9\n\nBitter.\n",
		"[slug].md":              "# Routes\n\nBy name.\n",
		"clay/old~2.md":          "# Old\n\nA backup.\n",
	}, site.Options{Name: "Kiln", BaseURL: baseURL})
	return libraryOf(t, Set{Index: indextest.Open(t, info, pages)})
}

// outcome is a reply or, after "error: ", its refusal.
func outcome(text fmt.Stringer, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return text.String()
}

func get(l *Library, id string, maxTokens int) string {
	var out strings.Builder
	text, err := l.Get(id, maxTokens)
	out.WriteString(text)
	return outcome(&out, err)
}

func checkHas(t *testing.T, asked, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || strings.HasPrefix(got, "error: ") != strings.HasPrefix(want, "error: ") {
		t.Errorf("%s gives:\n%s\nwant: %s", asked, got, want)
	}
}

func TestGetTakesEveryNameOfAPage(t *testing.T) {
	l := manual(t, "https://kiln.example/docs/")
	for id, want := range map[string]string{
		"guide/fire":    "URL: https://kiln.example/docs/guide/fire.md\n\n# Firing",
		" Guide/Fire ":  "# Firing",
		"[guide/fire]":  "# Firing",
		`guide\fire.md`: "# Firing",
		"https://kiln.example/docs/guide/fire.md#cooling": "In: Firing\n\n## Cooling\n\nWait.\n\nPrevious: [guide/fire#table~",
		"https://kiln.example/docs/guide/fire/":           "# Firing",
		"https://kiln.example/docs/":                      "# Kiln\n\nA manual.",
		"/docs/guide/fire.html":                           "# Firing",
		"../guide/fire.md#cones":                          "## Cones\n\nThey bend.\n\n### Table",
		"[firing](fire.md#cooling)":                       "## Cooling",
		"website/docs/guide/fire.md":                      "# Firing",
		"clay/wet clay.markdown":                          "# Wet clay",
		"clay/wet%20clay.md":                              "# Wet clay",
		"Wet clay":                                        "# Wet clay",
		"clay/c#":                                         "# C sharp",
		"clay/old~2":                                      "# Old",
		"clay":                                            "# Clay",
		"clay/":                                           "Mud.\n\n3 pages in clay/\n",
		"clay/~3+":                                        "3 pages in clay/\n[clay/",
		"glace\u0301#cafe\u0301":                          "Bitter.",
		"../llms.txt":                                     "# Kiln (9 pages)",
		"https://other.example/llms.txt":                  "error: no page",
		"[slug]":                                          "# Routes",
		"[[slug]]":                                        "# Routes",
		"docs:guide/fire":                                 "# Firing",
		"/":                                               "A manual.\n\n# Kiln (9 pages)",
		"guide/":                                          "# Guide\n\nStart with [firing](https://kiln.example/docs/guide/fire.md#cones).\n\n2 pages in guide/\n",
		"":                                                "[guide/fire] Firing\n",
		"guide/frie":                                      `error: no page "guide/frie"; nearest: [guide/fire]`,
		"guide/fire#colling":                              `error: [guide/fire] has no section "colling"; nearest: [guide/fire#cooling]`,
		"guide/fire#cooling~2":                            "error: [guide/fire#cooling] has no passage 2",
		"https://other.example/docs/guide/fire.md": "error: no page",
		"#cones": `error: "#cones" is a section of the page`,
	} {
		checkHas(t, id, get(l, id, 0), want)
	}
}

func TestAURLNeverGivesAnotherPage(t *testing.T) {
	const host = "https://pots.example/"
	var pages []*site.Page
	for _, idAndURL := range []string{
		"a/view a/view?id=1", "a/view-2 a/view?id=2", "list list?page=2", "list-2 list", "kiln kiln?hl=en", "dump dump", "dump-2 dump",
	} {
		id, address, _ := strings.Cut(idAndURL, " ")
		pages = append(pages, &site.Page{
			Meta: site.Meta{ID: id, Source: id + ".md", Title: "Page", URL: host + address},
			Text: []byte("## Part\n\nThis is " + id + ".\n"), Headings: []site.Heading{{Level: 2, Text: "Part", Anchor: "in-" + id}},
		})
	}
	l := libraryOf(t, Set{Index: indextest.Open(t, site.Info{BaseURL: host}, pages)})
	for want, ids := range map[string][]string{
		"This is a/view.":      {"a/view", host + "a/view?id=1", host + "a/view.md"},
		"This is a/view-2.":    {host + "a/view?id=2", host + "a/view/?from=web&id=2", "/a/view?id=2", "./view?id=2", host + "a/view-2.md"},
		"This is list.":        {"list", host + "list?page=2"},
		"This is list-2.":      {host + "list", host + "list?from=web"},
		"This is kiln.":        {host + "kiln", host + "kiln?hl=en&from=web"},
		"This is dump-2.":      {host + "dump#in-dump-2"},
		"error: no page":       {host + "a/view?id=3"},
		"error: several pages": {host + "a/view", host + "dump", host + "dump/", "/dump?from=web", host + "dump#part"},
	} {
		for _, id := range ids {
			checkHas(t, id, get(l, id, 0), want)
		}
	}
}

func TestAnIDAsSpelledBeatsOneThatOnlyResemblesIt(t *testing.T) {
	l := libraryOf(t, Set{Index: indextest.Build(t, indextest.Files{
		"Setup.md": "# Upper\n\n" + strings.Repeat(strings.Repeat("Stack the shelves. ", 40)+"\n\n", 12),
		"setup.md": "# Lower\n\nIts ID is setup~2.\n",
		"api.md":   "# API\n\n## Scope {#@kiln:fire}\n\nHot.\n",
	})})
	for id, want := range map[string]string{
		"Setup~2": "In: Upper", "setup~2": "# Lower", "SETUP~2": "# Lower", "Setup.md": "# Upper", "setup.md": "# Lower",
		"api#@kiln:fire": "Hot.",
	} {
		checkHas(t, id, get(l, id, 0), want)
	}
}

func TestAPassageIsNotTakenForAPageOrSectionOfItsName(t *testing.T) {
	long := func(word string) string {
		filler := strings.Repeat(strings.Repeat("Stack the shelves. ", 45)+"\n\n", 2)
		return filler + "Mind the " + word + ".\n\n" + strings.Repeat(filler, 3)
	}
	l := libraryOf(t, Set{Index: indextest.Build(t, indextest.Files{
		"old.md":           "# Old\n\n" + long("zebra") + "## Kiln\n\n" + long("giraffe") + "## Other {#kiln~2}\n\nA section.\n",
		"git.md":           "# Git\n\nIntro.\n\n## HEAD\n\n" + long("walrus") + "## HEAD~2\n\nThe grandparent.\n\n## Tag\n\n" + long("otter"),
		"git#tag~2.md":     "# Hash\n\nA page.\n",
		"old~002/index.md": "# Folder\n\nA page.\n",
		"old~2.md":         "# Copy\n\nA page.\n",
		"old~02.md":        "# Second copy\n\nA page.\n",
	})})
	for word, id := range map[string]string{"zebra": "old~0002", "giraffe": "old#kiln~02", "walrus": "git#head~02", "otter": "git#tag~02"} {
		results, err := l.Search(SearchRequest{Query: word})
		checkHas(t, word, outcome(results, err), "["+id+"]")
		checkHas(t, id, get(l, id, 0), "Mind the "+word)
	}
	checkHas(t, "the page", get(l, "old~2", 0), "# Copy")
	checkHas(t, "the section", get(l, "old#kiln~2", 0), "A section.")
}

func TestACorrectionIsSpelledAsInTheFirstHit(t *testing.T) {
	l := libraryOf(t, Set{Index: indextest.Build(t, indextest.Files{
		"konto.md": "# Konto\n\nLösenordet byts varje år, som crème_brûlée.\n",
		"jobs.md":  "# Jobs\n\nAttach a résumé to resume the job.\n",
		"en.md":    "# Definition\n\nA definition.\n",
		"fr.md":    "# Une définition claire\n\nUne définition.\n",
	})})
	for typed, want := range map[string]string{"lösenordat": "lösenordet", "brulle": "brûlée", "definiton": "definition", "resumr": "resume"} {
		results, err := l.Search(SearchRequest{Query: typed})
		checkHas(t, typed, outcome(results, err), "Corrected: "+typed+" -> "+want+"\n")
	}
}

func TestAnIDWithASpaceAtItsEndCanBeGot(t *testing.T) {
	l := libraryOf(t, Set{Index: indextest.Build(t, indextest.Files{
		" lead.md": "# Lead\n\nA walrus.\n", "lead.md": "# Other\n\nNone.\n", "trail .md": "# Trail\n\nA narwhal.\n", " sea/seal.md": "# Seal\n\nAn otter.\n",
	})})
	for _, word := range []string{"walrus", "narwhal", "otter"} {
		results, err := l.Search(SearchRequest{Query: word})
		checkHas(t, word, outcome(results, err), "%20")
		checkHas(t, word, get(l, results.Hits[0].ID, 0), word)
	}
	checkHas(t, "contents", get(l, "", 0), "[%20lead]")
	checkHas(t, "a folder", get(l, "%20sea/", 0), "[%20sea/seal]")
}

func TestTheCostOfAHitCountsTheHeaderThatGetRepeats(t *testing.T) {
	header := "| " + strings.Repeat("Wide ", 100) + "| B |\n|---|---|\n"
	rows := strings.Repeat("| a plain row | of the table |\n", 200)
	l := libraryOf(t, Set{Index: indextest.Build(t, indextest.Files{"t.md": "# Table\n\n" + header + rows + "| zebra | z |\n" + rows})})
	results, err := l.Search(SearchRequest{Query: "zebra"})
	if err != nil {
		t.Fatal(err)
	}
	hit := results.Hits[0]
	if size := len(get(l, hit.ID, 0)); max(size-hit.cost, hit.cost-size) > frameSize {
		t.Errorf("the hit says %d bytes, and get gives %d", hit.cost, size)
	}
}

func TestAPassageStandsAlone(t *testing.T) {
	l := manual(t, "")
	results, err := l.Search(SearchRequest{Query: "incandescent"})
	checkHas(t, "search", outcome(results, err), "] Firing > Cones > Table (")
	text := get(l, results.Hits[0].ID, 0)
	for _, want := range []string{
		"URL: guide/fire.md#table\nIn: Firing > Cones > Table\n\nThe cones are:\n\n| Cone | Heat |\n|---|---|\n| low",
		"| high | incandescent |\n\nPrevious: [guide/fire#table~", "Next: [guide/fire#cooling]\n",
	} {
		checkHas(t, results.Hits[0].ID, text, want)
	}
}

func TestAnEndlessHeadingStaysOutOfIDs(t *testing.T) {
	l := libraryOf(t, Set{Index: indextest.Build(t, indextest.Files{
		"long.md": "# Long\n\n## " + strings.Repeat("endless ", 2000) + "\n\n" + strings.Repeat("Plain text. ", 900) + "\n\nA zebra.\n",
	})})
	results, err := l.Search(SearchRequest{Query: "zebra"})
	found := outcome(results, err)
	checkHas(t, "search", found, "[long~")
	passage, refusal := get(l, results.Hits[0].ID, 0), get(l, "long#other", 0)
	checkHas(t, "the hit", passage, "A zebra.")
	checkHas(t, "a wrong section", refusal, `error: [long] has no section "other"; nearest: [long]`)
	if size := max(len(found), len(passage)); size > defaultBytes {
		t.Errorf("a reply takes %d bytes", size)
	}
}

func TestPartsAddUpToThePage(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	info, pages := indextest.Load(t, indextest.RandomFiles(r, 40, 60), site.Options{})
	l := libraryOf(t, Set{Index: indextest.Open(t, info, pages)})
	goesOn := regexp.MustCompile(`\nContinue: \[(.*)\] \(`)
	// A part may add these to stand alone.
	scaffold := strings.NewReplacer("```sh", "", "```", "", "| Name | Use |\n|---|---|", "", "\n", "", " ", "")
	for _, page := range pages {
		for _, maxTokens := range []int{0, MinTokens, MinTokens + r.IntN(3000)} {
			var whole strings.Builder
			for id := page.ID; id != ""; {
				text := get(l, id, maxTokens)
				if len(text) > budget(maxTokens) {
					t.Fatalf("%s takes %d bytes for max_tokens %d:\n%s", id, len(text), maxTokens, text)
				}
				_, body, _ := strings.Cut(text, "\n\n")
				if id = ""; goesOn.MatchString(body) {
					id, body = goesOn.FindStringSubmatch(body)[1], goesOn.Split(body, 2)[0]
				}
				if passage.Closer([]byte(body)) != "" {
					t.Fatalf("a fence is left open in:\n%s", text)
				}
				whole.WriteString(body)
			}
			if scaffold.Replace(whole.String()) != scaffold.Replace(string(page.Text)) {
				t.Fatalf("with max_tokens %d, the parts of %s are:\n%s\nwant:\n%s", maxTokens, page.ID, &whole, page.Text)
			}
		}
	}
}

func TestEveryOfferedIDCanBeGot(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	x := indextest.Build(t, indextest.RandomFiles(r, 60, 40))
	l := libraryOf(t, Set{Name: "kiln", Version: "1", Index: x}, Set{Name: "kiln", Version: "2", Index: x})
	offered := regexp.MustCompile(`\[(kiln@[^\]]*)\]`)
	replies, seen := []string{get(l, "", 0), get(l, "kiln:", MinTokens)}, map[string]bool{}
	for range 30 {
		replies = append(replies, outcome(l.Search(SearchRequest{Query: indextest.Words(r, 4)})))
	}
	for ; len(replies) > 0; replies = replies[1:] {
		if strings.HasPrefix(replies[0], "error: ") {
			t.Fatal(replies[0])
		}
		for _, match := range offered.FindAllStringSubmatch(replies[0], -1) {
			if id := match[1]; !seen[id] {
				seen[id], replies = true, append(replies, get(l, id, 300))
			}
		}
	}
	if len(seen) < 500 {
		t.Errorf("only %d IDs were offered", len(seen))
	}
}

func TestSearchSaysWhatItDid(t *testing.T) {
	l := manual(t, "")
	for request, want := range map[SearchRequest]string{
		{Query: "coolnig coolnig"}:                  "Corrected: coolnig -> cooling\n",
		{Query: "coolnig"}:                          "Corrected: coolnig -> cooling\n",
		{Query: "zxqvw"}:                            "Not in the docs: zxqvw\nNo hits. Try",
		{Query: `"slowly heat"`}:                    "No page has the quoted phrase",
		{Query: `"slowly heat"`, Category: "guide"}: "No page within these filters has the quoted phrase",
		{Query: "covered", Category: "Guides"}:      "No hits with these filters. There are hits in: category clay\n",
		{Query: "covered", Category: "pottery"}:     `error: no category "pottery"; use one of: clay, guide`,
		{Query: "covered", Explain: true}:           "= page 0.",
		{Query: " "}:                                "error: the query is empty",
		{Query: "a", Limit: MaxLimit + 1}:           "error: limit must be from 1 to 20",
		{Query: strings.Repeat("a ", maxQuery)}:     "error: the query is over",
	} {
		checkHas(t, request.Query, outcome(l.Search(request)), want)
	}
}

func TestEveryPartOfATableHasItsHeader(t *testing.T) {
	const header = "| Cone | Heat |\n|---|---|\n"
	rows := strings.Repeat(strings.Repeat("| low | a dull red glow |\n", 30)+"| - | - |\n", 8)
	l := libraryOf(t, Set{Index: indextest.Build(t, indextest.Files{
		"cones.md": "# Cones\n\n" + header + rows + "\n" + strings.Repeat("They bend.\n\n", 60),
	})})
	for maxTokens := MinTokens; maxTokens < 900; maxTokens += 23 {
		for _, part := range partsOf(l, "cones", maxTokens) {
			rest, hasHeader := strings.Replace(part, header, "", 1), strings.Contains(part, header)
			if hasHeader != strings.Contains(rest, "| ") {
				t.Fatalf("with max_tokens %d, a part is:\n%s", maxTokens, part)
			}
		}
	}
}

// partsOf gets an ID and all that continues it.
func partsOf(l *Library, id string, maxTokens int) (parts []string) {
	for goesOn := true; goesOn; {
		parts = append(parts, get(l, id, maxTokens))
		_, id, goesOn = strings.Cut(parts[len(parts)-1], "\nContinue: [")
		id, _, _ = strings.Cut(id, "]")
	}
	return parts
}

func TestTheOverviewKeepsToItsBudget(t *testing.T) {
	x := indextest.Build(t, indextest.Files{"index.md": "# Kiln\n\n" + strings.Repeat("Very ", 40) + "hot.\n"})
	sets := make([]Set, 30)
	for i := range sets {
		sets[i] = Set{Name: fmt.Sprint("kiln", i), Index: x}
	}
	parts := partsOf(libraryOf(t, sets...), "", MinTokens)
	for _, part := range parts {
		if len(part) > budget(MinTokens) {
			t.Errorf("a part takes %d bytes:\n%s", len(part), part)
		}
	}
	for _, set := range sets {
		if n := strings.Count(strings.Join(parts, ""), "["+set.Name+":]"); n != 1 {
			t.Errorf("%s is listed %d times", set.Name, n)
		}
	}
}

func TestVersionsAreInOrder(t *testing.T) {
	rising := []string{"next", "5.0.0-rc.1", "2025-01-01-preview", "4.8", "4.8.0.9", "4.8.0.12", "v4.10", "24.04", "2023-12", "2024-01", "2024-01-15", "2024-10-01", "", "latest"}
	for i := 1; i < len(rising); i++ {
		if compareVersions(rising[i-1], rising[i]) >= 0 {
			t.Errorf("%s is not below %s", rising[i-1], rising[i])
		}
	}
}

func TestSetsAndVersions(t *testing.T) {
	saying := func(text string) *index.Index {
		return indextest.Build(t, indextest.Files{"fire.md": "# Firing\n\n" + text + "\n"})
	}
	l := libraryOf(t,
		Set{Name: "Kiln", Version: "4.9.0", Index: saying("Use charcoal.")},
		Set{Name: "kiln", Version: "v4.10", Index: saying("Use gas.")},
		Set{Name: "kiln", Version: "5.0.0-beta.1", Index: saying("Use hydrogen.")},
		Set{Name: "kiln", Version: "next", Index: saying("Use sunlight.")},
		Set{Name: "Pit Fire", Version: "1.9", Index: saying("Use dung.")},
		Set{Name: "Pit Fire", Index: saying("Use straw.")},
	)
	for request, want := range map[SearchRequest]string{
		{Query: "firing", Docs: "kiln"}:       "[kiln@v4.10:fire] Firing",
		{Query: "firing", Version: "4.9"}:     "[kiln@4.9.0:fire]",
		{Query: "firing", Version: "4"}:       "[kiln@v4.10:fire]",
		{Query: "straw"}:                      "[pit-fire:fire]",
		{Query: "charcoal"}:                   "There are hits in: docs kiln, version 4.9.0",
		{Query: "firing", Docs: "wheel"}:      `error: no docs "wheel"; use one of: kiln, pit-fire`,
		{Query: "firing", Version: "ancient"}: `error: no version "ancient"; use one of: latest, v4.10, 4.9.0, 5.0.0-beta.1, next, 1.9`,
	} {
		checkHas(t, fmt.Sprint(request), outcome(l.Search(request)), want)
	}
	for id, want := range map[string]string{
		"kiln:fire":         "Use gas.",
		"[kiln@4.9.0:fire]": "Use charcoal.",
		"pit/fire":          `error: no page "pit/fire"`,
		"kiln@latest:fire":  "Use gas.",
		"kiln@next:fire":    "Use sunlight.",
		"pit-fire":          "[pit-fire:fire] Firing",
		"":                  "[kiln@4.9.0:] Kiln 4.9.0 (1 page)\n",
		"fire":              `error: several docs have "fire"; use one of: [kiln@v4.10:fire]`,
		"kiln@3:fire":       `error: no version "3"`,
	} {
		checkHas(t, id, get(l, id, 0), want)
	}
	if _, err := NewLibrary(l.sets[0], l.sets[0]); err == nil {
		t.Error("two sets with one name and version are accepted")
	}
}
