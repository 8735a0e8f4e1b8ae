package source

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPlacesSurviveEditsAndIncludes(t *testing.T) {
	page, part := New("/a", "a", []byte("one\ntwo\nINCLUDE\nthree\n")), New("/b", "b", []byte("skip\nfour\nfive\n"))
	var inner, outer Builder
	inner.WriteString("first\n")
	inner.Copy(page, 4, 8)
	inner.WriteString("new\nlines\n")
	inner.Append(part.Slice(5, 15))
	inner.Copy(page, 16, 22)
	outer.Append(inner.Text())
	text := outer.Text()
	for word, want := range map[string]string{"first": "a:2", "two": "a:2", "lines": "a:3", "four": "b:2", "five": "b:3", "three": "a:4"} {
		at := strings.Index(string(text.Bytes), word)
		if got := text.Pos(at).String(); got != want || text.Path(at) != "/"+want[:1] {
			t.Errorf("%s is at %s in %s, want %s", word, got, text.Path(at), want)
		}
	}
}

func TestEditsKeepTheLineOfEveryByte(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		text := New("/a", "a", []byte(strings.Repeat("ab\n", 20)))
		if text.Edit().Text() != text {
			t.Fatal("a text without edits was copied")
		}
		var lines []int // of each byte
		for at := range text.Bytes {
			lines = append(lines, 1+at/3)
		}
		for range 3 {
			out, want := text.Edit(), slices.Clone(text.Bytes)
			var done int
			for start := random.IntN(9); start < len(text.Bytes)-3; start = done + random.IntN(9) {
				added, shift := "xy"[:random.IntN(3)], len(want)-len(text.Bytes)
				done = start + random.IntN(3)
				out.Replace(start, done, added)
				want = slices.Replace(want, start+shift, done+shift, []byte(added)...)
				lines = slices.Replace(lines, start+shift, done+shift, slices.Repeat([]int{text.Pos(start).Line}, len(added))...)
			}
			if text = out.Text(); string(text.Bytes) != string(want) {
				t.Fatalf("got %q, want %q", text.Bytes, want)
			}
			for at, line := range lines {
				if got := text.Pos(at).Line; got != line {
					t.Fatalf("byte %d of %q is on line %d, want %d", at, text.Bytes, got, line)
				}
			}
		}
	}
}

func TestFindCode(t *testing.T) {
	for text, want := range map[string][]string{
		"a `b` ``c`d`` \\`e `f":                     {"b", "c`d"},
		"a `b\n\nc` d\n- `e\n- f`":                  nil,
		"````md\n```\n`a`\n````\n`b`":               {"```\n`a`\n", "b"},
		"!!! note\n\n        ~~~\n  a\n        ~~~": {"  a\n"},
		"- ```\n  - ```\n  ```\n":                   {"  - ```\n"},
		"> ```\n> a\nb `c`":                         {"> a\n", "c"},
		"    ```\n    a\nb `c`":                     {"    a\n", "c"},
		"```\n      ```\nopen":                      {"      ```\nopen"},
	} {
		var got []string
		code := FindCode([]byte(text))
		for _, r := range code {
			got = append(got, text[r.BodyStart:r.BodyEnd])
			if !code.Contains(r.Start) || !code.Contains(r.End-1) {
				t.Errorf("%+v is not found in %q", r, text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("code in %q = %q, want %q", text, got, want)
		}
		if fences := FindFences([]byte(text)); !slices.Equal(fences, slices.DeleteFunc(code, func(r Range) bool { return !r.Fence })) {
			t.Errorf("fences in %q = %+v", text, fences)
		}
	}
}
