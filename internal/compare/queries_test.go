package compare

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"docgen/internal/diag"
)

const (
	firstLine  = `{"query": "glasyr för ugn", "pages": ["a.md"], "answer": "1.10", "kind": "name"}`
	secondLine = `{"query": "404", "pages": ["b.md", "c.md"]}`
	cleanFile  = firstLine + "\n" + secondLine + "\n"
)

func utf16(t *testing.T, order unicode.Endianness, bom unicode.BOMPolicy) string {
	t.Helper()
	text, err := unicode.UTF16(order, bom).NewEncoder().String(cleanFile)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestQueryFilesAsPeopleSaveThem(t *testing.T) {
	want := []Query{
		{Text: "glasyr för ugn", Pages: []string{"a.md"}, Answer: "1.10", Kind: "name"},
		{Text: "404", Pages: []string{"b.md", "c.md"}},
	}
	for name, file := range map[string]string{
		"clean":          cleanFile,
		"no last break":  strings.TrimSpace(cleanFile),
		"BOM":            "\uFEFF" + cleanFile,
		"joined BOMs":    "\uFEFF" + firstLine + "\n\uFEFF" + secondLine,
		"UTF-16 LE":      utf16(t, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":      utf16(t, unicode.BigEndian, unicode.UseBOM),
		"CRLF":           strings.ReplaceAll(cleanFile, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(cleanFile, "\n", "\r"),
		"decomposed":     strings.ReplaceAll(cleanFile, "ö", "o\u0308"),
		"blank lines":    "\n \n\t" + firstLine + " \n\n" + secondLine + "\n\n",
		"array":          "[\n" + firstLine + ",\n" + secondLine + "\n]\n",
		"pretty":         strings.ReplaceAll(cleanFile, ", ", ",\n  "),
		"letter case":    strings.NewReplacer("query", "Query", "pages", "PAGES").Replace(cleanFile),
		"numbers":        strings.NewReplacer(`"404"`, "404", `"1.10"`, "1.10").Replace(cleanFile),
		"one page":       strings.Replace(cleanFile, `["a.md"]`, `"a.md"`, 1),
		"padded values":  strings.Replace(cleanFile, `"a.md"`, `" a.md "`, 1),
		"null and notes": strings.Replace(cleanFile, `"404"`, `"404", "answer": null, "id": 2, "tags": ["x"]`, 1),
	} {
		got, err := ReadQueries(strings.NewReader(file), "q.jsonl")
		for i := range got {
			got[i].at = diag.Pos{}
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBadQueryFilesNameTheLine(t *testing.T) {
	second := func(line string) string { return firstLine + "\r\n" + line + "\n" + secondLine }
	for file, want := range map[string]string{
		"":                                      "q.jsonl: the file holds no queries",
		"[ ]\n":                                 "q.jsonl: the file holds no queries",
		second("query,pages"):                   "q.jsonl:2: the line is not a JSON object",
		second(`{"query": "a"`):                 "q.jsonl:2: the query is not valid JSON",
		second(`{“query”: "a"}`):                "q.jsonl:2: the query is not valid JSON",
		second(`{"pages": ["a.md"]}`):           `q.jsonl:2: "query" is missing`,
		second(`{"query": " ", "pages": "a"}`):  `q.jsonl:2: "query" is missing or empty`,
		second(`{"query": "a", "pages": []}`):   `q.jsonl:2: "pages" is missing or empty`,
		second(`{"query": "a", "pages": null}`): `q.jsonl:2: "pages" is missing or empty`,
		second(`{"query": "a", "page": "a"}`):   `q.jsonl:2: unknown key "page"; write "pages"`,
		second(`{"query": ["a"]}`):              `q.jsonl:2: "query" must be text`,
		second(`{"pages": [{}]}`):               `q.jsonl:2: "pages" must be a list of texts`,
		second(`{"query": "a", "Query": "b"}`):  `q.jsonl:2: "query" is given twice`,
		second("{\"query\": \"f\xf6r\"}"):       "q.jsonl:2: the file is not UTF-8 text",

		second(`{"query": "a", "pages": "a", "anwser": "b"}`): `q.jsonl:2: unknown key "anwser"; write "answer"`,
		utf16(t, unicode.LittleEndian, unicode.IgnoreBOM):     "q.jsonl:1: the file is not UTF-8 text",
		strings.Repeat(" ", maxQueryFileSize+1):               "q.jsonl: the file is larger than 16 MB",
		strings.Repeat(secondLine+"\n", maxQueries+1):         "q.jsonl:20001: the file holds more than 20000 queries",
	} {
		_, err := ReadQueries(strings.NewReader(file), "q.jsonl")
		if faults, _ := errors.AsType[diag.List](err); len(faults) != 1 || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.120q\n got %v\nwant %s", file, err, want)
		}
	}
}

func TestAllBadLinesAreNamedUpToALimit(t *testing.T) {
	_, err := ReadQueries(strings.NewReader(strings.Repeat(firstLine+"\n{oops\n", 100)), "q.jsonl")
	faults, _ := errors.AsType[diag.List](err)
	if len(faults) != maxFaults || faults[0].Line != 2 || faults[maxFaults-1].Line != 2*maxFaults {
		t.Errorf("got %v", err)
	}
}

func FuzzReadQueries(f *testing.F) {
	f.Add(cleanFile)
	f.Add("\xff\xfe[\x00{\x00}\x00")
	f.Fuzz(func(t *testing.T, file string) {
		queries, err := ReadQueries(strings.NewReader(file), "q")
		if (err == nil) == (len(queries) == 0) {
			t.Fatalf("got %d queries and %v", len(queries), err)
		}
		for _, q := range queries {
			if q.Text == "" || len(q.Pages) == 0 || q.at.Line < 1 {
				t.Errorf("accepted %+v", q)
			}
		}
	})
}
