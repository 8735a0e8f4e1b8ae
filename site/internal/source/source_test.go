package source

import (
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
	}
}
