package terminal

import (
	"strings"
	"testing"
	"time"
)

func TestWriterShowsControlsAndKeepsSplitCharacters(t *testing.T) {
	var got strings.Builder
	w := NewWriter(&got)
	for _, b := range []byte("釉\x1b[2J\r\u009b\x7f\x9b\tend\n") {
		if _, err := w.Write([]byte{b}); err != nil {
			t.Fatal(err)
		}
	}
	if want := "釉␛[2J␍���\tend\n"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}

func TestLineHasNoBreaks(t *testing.T) {
	if got, want := Line("a\nb\tc"), "a␊b␉c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProgressDrawsSeldomAndLeavesNothing(t *testing.T) {
	var screen strings.Builder
	bar := &Progress{out: &screen, unit: "pages"}
	bar.Show(1, 4)
	bar.last = time.Now().Add(time.Hour)
	bar.Show(2, 4)
	bar.Show(4, 4)
	bar.Clear()
	want := "\r[======                  ] 1/4 pages\r[========================] 4/4 pages\r" + strings.Repeat(" ", 36) + "\r"
	if screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
