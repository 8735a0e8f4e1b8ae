package seal

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

func sealed(name, before, after string) []byte {
	text := []byte(before + Blank + after)
	New(name).Fill(text, len(before))
	return text
}

func check(t *testing.T, name string, text []byte) State {
	t.Helper()
	state, err := Check(name, io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestCheck(t *testing.T) {
	quoted := "\n" + Blank + "\n"
	page := sealed("café.md", "# Title\n\n"+PageLine+"llms.txt). ", "\n\nText\n"+quoted)
	dump := sealed("llms-full.txt", strings.Repeat("text\n", reach)+quoted, "\n")
	for _, c := range []struct {
		about, name string
		text        []byte
		want        State
	}{
		{"page", "café.md", page, Intact},
		{"list", "llms.txt", sealed("llms.txt", "# Site\n"+quoted, "\n\n- [a](a.md): "+Blank+"\n"), Intact},
		{"dump", "llms-full.txt", dump, Intact},
		{"checked out with CRLF", "café.md", bytes.ReplaceAll(page, []byte("\n"), []byte("\r\n")), Intact},
		{"name in another case and form", "CAFE\u0301.md", page, Intact},
		{"moved", "v1/café.md", page, Broken},
		{"appended to", "café.md", append(page[:len(page):len(page)], '!'), Broken},
		{"dump with a line less", "llms-full.txt", dump[len("text\n"):], Broken},
		{"someone's own", "a.md", []byte("# Mine\n"), None},
		{"empty", "a.md", nil, None},
	} {
		if got := check(t, c.name, c.text); got != c.want {
			t.Errorf("%s: state %d, want %d", c.about, got, c.want)
		}
	}
}

func TestNoCutOrChangedByteLeavesASealIntact(t *testing.T) {
	page := sealed("a.md", PageLine+"llms.txt). ", "\n\n# Title\n")
	for i := range page {
		changed := bytes.Clone(page)
		changed[i] ^= 1
		if check(t, "a.md", changed) == Intact || check(t, "a.md", page[:i]) == Intact {
			t.Errorf("damage at byte %d went unnoticed", i)
		}
	}
}
