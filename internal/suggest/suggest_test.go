package suggest

import (
	"fmt"
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"guide/setup", "guide/setup-linux", "guide/theme", "resources/oven", "data-sources/oven", "陶芸/釉薬の色"}
	for wrong, want := range map[string][]string{
		"guide/setpu":   {"guide/setup"},
		"Guide/Theme":   {"guide/theme"},
		"resource/oven": {"resources/oven", "data-sources/oven"},
		"oven":          {"resources/oven", "data-sources/oven"},
		"guide-theme":   {"guide/theme"},
		"釉薬の式":          {"陶芸/釉薬の色"},
		"guide/other":   nil,
		"":              nil,
	} {
		if got := Nearest(wrong, names, 3); !slices.Equal(got, want) {
			t.Errorf("Nearest(%q) = %q, want %q", wrong, got, want)
		}
	}
}

func BenchmarkNearest(b *testing.B) {
	names := make([]string, 40_000)
	for i := range names {
		names[i] = fmt.Sprintf("guide-%d/pages/topic-%x-overview", i%200, i*7919)
	}
	for b.Loop() {
		Nearest("guide-7/pages/getting-startde", names, 3)
	}
}
