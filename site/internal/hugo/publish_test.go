package hugo

import (
	"path/filepath"
	"testing"
	"time"

	"docgen/site/internal/project"
)

func TestADateWithoutAZoneIsInThatOfTheSite(t *testing.T) {
	dir := t.TempDir()
	noonInLondon := time.Date(2030, time.January, 2, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct{ zone, field, date, withheld string }{
		{"", "date", "2030-01-02T09:00:00", ""},
		{"America/Los_Angeles", "date", "2030-01-02T09:00:00", "future"},
		{"America/Los_Angeles", "date", "2030-01-02T09:00:00Z", ""},
		{"America/Los_Angeles", "date", "2030-01-02T09:00:00+00:00", ""},
		{"America/Los_Angeles", "expiryDate", "0001-01-01", ""},
		{"Asia/Tokyo", "expiryDate", "2030-01-02 18:00", "expired"},
	} {
		s, err := Open(project.New(dir), dir, project.ValueOf(map[string]any{"timeZone": c.zone}))
		if err != nil {
			t.Fatal(err)
		}
		pages := s.Add(filepath.Join(dir, "content", "news.md"), project.ValueOf(map[string]any{c.field: c.date}))
		if s.Resolve(pages, noonInLondon); pages[0].Withheld != c.withheld {
			t.Errorf("%+v: got %q", c, pages[0].Withheld)
		}
	}
}
