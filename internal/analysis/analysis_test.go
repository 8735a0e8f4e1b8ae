package analysis

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func termsOf(text string) []string {
	var terms []string
	var splitter Splitter
	for runs := NewRuns(Normalize([]byte(text))); runs.Next(); {
		for _, term := range splitter.Split(runs.Bytes()) {
			terms = append(terms, string(term.Text))
		}
	}
	return terms
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Fire the kiln.":                           "fire the kiln",
		"`max_cone_number`":                        "max cone number maxconenumber",
		"kiln.coolDown":                            "kiln cool down cooldown kilncooldown",
		"Kiln::Gas::Valve":                         "kiln gas valve kilngas gasvalve",
		"MIIDbTCCAlWgAwIBAgIJALsq isUpToDateOrOld": "miidbtccal is up to date or old isuptodateorold",
		"a/b/c/d/e":                                "a b c d e",
		"HTTPServer URLs OAuth IPv6 S3Disk":        "http server httpserver urls oauth ipv6 s3 disk s3disk",
		"run --dry-run -f, not -1":                 "run dry run dryrun -dryrun f -f not 1",
		"one - two--three":                         "one two three",
		"C++ and C#, a#b":                          "c++ and c# a b",
		"[the glaze](../glaze.md#mix) f(x)":        "the glaze f x",
		"Första STRASSE Straße Øl":                 "forsta strasse strasse ol",
		"cafe\u0301 ｆｕｌｌ":                          "cafe full",
		"釉薬を混ぜる":                                   "釉薬 薬を を混 混 混ぜ ぜる",
		"ｶﾞｽ窯 v2の":                                 "ガス ス窯 窯 v2 の",
		"가마를 굽다":                                   "가마 마를 굽다",
	} {
		if got := strings.Join(termsOf(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestStems(t *testing.T) {
	for word, want := range map[string]string{"firing": "fire", "glazes": "glaze", "gas": "gas", "utf8s": "utf8s"} {
		if got := Stem(word); got != want {
			t.Errorf("the stem of %q is %q, want %q", word, got, want)
		}
	}
	if got := strings.Join(SwedishStems("ugnarna"), " "); got != "ugnarna ugnarn ugnar ugn" {
		t.Errorf("the stems of ugnarna are %q", got)
	}
}

func FuzzTerms(f *testing.F) {
	for _, seed := range []string{"--a.bC_d::e", "](](a.b)", "窯の温度", "c++#", "\xff\xe3\x81", "İǅ", strings.Repeat("é", 70)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range termsOf(text) {
			if term == "" || len(term) > MaxTerm || term[0] <= ' ' || !utf8.ValidString(term) {
				t.Fatalf("%q gives the term %q", text, term)
			}
		}
	})
}
