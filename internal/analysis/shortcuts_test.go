package analysis

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// Each test here holds a quick way through ASCII against the plain one.

func randomText(r *rand.Rand) []byte {
	pieces := strings.Split("a|z|kiln|glazing|A|Z|0|9| | |\n|\t|_|-|.|/|:|@|[|{|`|*|\\|+|#|\x7f|é|Å|ß|窯", "|")
	var text []byte
	for range r.IntN(24) {
		text = append(text, pieces[r.IntN(len(pieces))]...)
	}
	// What lies past the end of a slice must not count.
	return append(text, "abcdefghijklmnop"[:r.IntN(17)]...)[:len(text)]
}

func TestWordsEndWhereAScanEndsThem(t *testing.T) {
	r, word := rand.New(rand.NewPCG(1, 1)), regexp.MustCompile(`^[a-zA-Z0-9éÅß]*`)
	for range 5000 {
		text := randomText(r)
		if got, want := wordEnd(text, 0), len(word.Find(text)); got != want {
			t.Fatalf("the first word of %q ends at %d, want %d", text, got, want)
		}
	}
}

func TestOneWordRunsHaveOneTerm(t *testing.T) {
	r, oneWord := rand.New(rand.NewPCG(2, 2)), regexp.MustCompile(`^[a-zA-Z][a-z]*$`)
	var s, quick Splitter
	for range 5000 {
		for runs := NewRuns(randomText(r)); runs.Next(); {
			run := runs.Bytes()
			if IsOneWord(run) != oneWord.Match(run) {
				t.Fatalf("IsOneWord(%q) = %v", run, IsOneWord(run))
			}
			if s.cut(run); IsOneWord(run) && (len(s.words) != 1 || string(s.folded[1:]) != string(quick.Split(run)[0].Text)) {
				t.Fatalf("%q is cut into %v", run, s.words)
			}
		}
	}
}

func TestQuotedIsFoldedTextWithSingleSpaces(t *testing.T) {
	r, spaces := rand.New(rand.NewPCG(3, 3)), regexp.MustCompile(`[\x00- ]+`)
	for range 5000 {
		text := randomText(r)
		var folded []byte
		for _, char := range strings.NewReplacer("`", "", "*", "", `\`, "").Replace(string(text)) {
			folded = appendFolded(folded, char)
		}
		want := strings.TrimPrefix(spaces.ReplaceAllString(string(folded), " "), " ")
		if got := string(Quoted(nil, text)); got != want {
			t.Fatalf("Quoted(%q) = %q, want %q", text, got, want)
		}
	}
}
