package project

import (
	"strings"
	"testing"
)

func TestLargeAndSmallMapsFindTheSameKeys(t *testing.T) {
	for _, size := range []int{0, maxScannedKeys - 2, 2 * maxScannedKeys} {
		text := `{"name": 1, "Name": 2, "twice": 3, "ΟΔΟΣ": 4, ` + strings.Repeat(`"k": 0, `, size) + `"twice": 5}`
		v, fault := decodeJSON([]byte(text), 0)
		if fault != nil {
			t.Fatal(fault.text)
		}
		for key, want := range map[string]string{"name": "1", "Name": "2", "NAME": "2", "twice": "5", "Twice": "5", "οδος": "4", "other": ""} {
			if got := v.Get(key).String(); got != want {
				t.Errorf("%s among %d more keys: got %q, want %q", key, size, got, want)
			}
		}
	}
}
