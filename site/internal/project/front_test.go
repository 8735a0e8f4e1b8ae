package project

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"docgen/internal/diag"
	"docgen/site/internal/source"
)

func split(page string) (Value, string, error) {
	front, body, err := SplitFront(source.New("", "p.md", []byte(page)))
	return front, string(body.Bytes), err
}

var titledPages = []string{
	"---\ntitle: 1.10\n---\nBody", "\n \n---  \nTitle:\t\"1.10\"\n...\nBody", "+++\ntitle = '1.10'\n+++\nBody", "{\n \"title\": 1.10, \"a\": {\n}\n}\nBody",
	"---\na: |\n  ---\n  x\ntitle: !!python/name:x 1.10\n---\nBody", "---\nb: &b {title: 1.10, c: 1}\n<<: *b\n---\nBody", ";;;\n{\"title\": \"1.10\"}\n;;;\nBody",
	"---\n\n<!-- Generated. -->\n# by a tool\ntitle: 1.10\n---\nBody",
	"---\nlong: " + strings.Repeat("a", 4090) + " ---\ntitle: 1.10\n---\nBody", "---\nlong: " + strings.Repeat("a", 4090) + "...\ntitle: 1.10\n---\nBody",
}

func TestSplitFront(t *testing.T) {
	for _, page := range titledPages {
		front, body, err := split(page)
		if title := front.Get("title").String(); err != nil || title != "1.10" || strings.TrimSpace(body) != "Body" {
			t.Errorf("%.40q gave title %q, body %.20q, error %v", page, title, body, err)
		}
	}
}

func TestRunawayFrontMatter(t *testing.T) {
	bomb := []string{"a: &a [x, x, x, x, x, x, x, x]"}
	for c := 'b'; c <= 'z'; c++ {
		bomb = append(bomb, string(c)+": &"+string(c)+" ["+strings.Repeat("*"+string(c-1)+", ", 8)+"x]")
	}
	long, often := strings.Repeat("x", 1<<16), "\nb: ["+strings.Repeat("*a, ", 300)+"]"
	for block, want := range map[string]string{
		"a: &a " + long + often:                   "aliases stand for more than 16 MB",
		"a: &a {? " + long + " : 1}" + often:      "aliases stand for more than 16 MB",
		strings.Join(bomb, "\n"):                  "aliases stand for more than 100000 values",
		"a: &a [*a]":                              "nested more than 100 deep",
		"a: " + strings.Repeat("[", 1<<16):        "broken front matter",
		"a: " + strings.Repeat("b", maxFrontSize): "larger than 1 MB",
	} {
		if _, _, err := split("---\n" + block + "\n---\n"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func TestRunawayTOML(t *testing.T) {
	for _, block := range []string{"a = " + strings.Repeat("[", 1<<16), strings.Repeat("a.", 1<<16) + "a = 1"} {
		if _, _, err := split("+++\n" + block + "\n+++\n"); err == nil || !strings.Contains(err.Error(), "p.md:2: broken front matter: values are nested") {
			t.Errorf("error = %v", err)
		}
	}
}

func TestTime(t *testing.T) {
	want := time.Date(2031, 3, 4, 0, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2031-03-04", "2031/3/4", "2031-03-04T01:00:00+01:00", "2031-03-04 00:00", "2031-03-03 19:00:00.000 -0500", "March 4, 2031", "4 mar 2031", "04.03.2031",
	} {
		if got, ok := ValueOf(text).Time(); !ok || !got.Equal(want) {
			t.Errorf("%q = %v, %v", text, got, ok)
		}
	}
	if got, ok := ValueOf("03/04/2031").Time(); ok {
		t.Errorf("an ambiguous date was read as %v", got)
	}
}

func TestTOMLTimesKeepTheirSpelling(t *testing.T) {
	for _, want := range []string{"2031-03-04", "2031-03-04T05:06:07", "05:06:07", "2031-03-04T00:00:00Z", "2031-03-04T05:06:07+09:00"} {
		if table, fault := decodeTOML([]byte("at = "+want), 0); fault != nil || table.Get("at").String() != want {
			t.Errorf("%s was read as %s, %v", want, table.Get("at"), fault)
		}
	}
}

func FuzzSplitFront(f *testing.F) {
	for _, page := range titledPages[:8] {
		f.Add([]byte(page))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data, err := Decode(data)
		if err != nil {
			return
		}
		front, body, err := split(string(data))
		if list, ok := errors.AsType[diag.List](err); err != nil && (!ok || list[0].Line < 1) {
			t.Errorf("the error %v names no line", err)
		}
		if !bytes.HasSuffix(data, []byte(body)) || (front.Kind == Absent) != (len(body) == len(data)) {
			t.Errorf("front matter of kind %d and the body %q do not make up the page", front.Kind, body)
		}
	})
}
