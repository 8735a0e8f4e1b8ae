package catalog

import (
	"net/http"
	"testing"
	"time"

	"docgen/internal/fetch"
)

func TestACopyFromTheSecondOfItsChangeIsFetchedAgain(t *testing.T) {
	changed := time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)
	validators := fetch.Validators{ETag: `"a"`, LastModified: changed.Format(http.TimeFormat)}
	for after, want := range map[time.Duration]fetch.Validators{300 * time.Millisecond: {}, 2 * time.Second: validators} {
		notes := remoteNotes{Validators: validators, Fetched: changed.Add(after)}
		if got := notes.validatorsAt(changed.Add(time.Minute)); got != want {
			t.Errorf("fetched %v after the change: sends %v, want %v", after, got, want)
		}
	}
}
