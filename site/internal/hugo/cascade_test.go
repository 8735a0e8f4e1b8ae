package hugo

import (
	"path/filepath"
	"testing"
	"time"

	"docgen/site/internal/project"
)

func TestACascadeReachesThePathsThatItTargets(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		path    any
		reaches bool
	}{
		{"/Guide/**", true},
		{"guide/setup", true},
		{"{/api,/guide}/**", true},
		{"! /api/**", true},
		{[]any{"/api/**", "/guide/*"}, true},
		{"/guide", false},
		{"! /guide/**", false},
	} {
		rule := map[string]any{"draft": true, "target": map[string]any{"path": c.path}}
		s, err := Open(project.New(dir), dir, project.ValueOf(map[string]any{"cascade": rule}))
		if err != nil {
			t.Fatal(err)
		}
		pages := s.Add(filepath.Join(dir, "content", "guide", "Setup.md"), project.Value{})
		if s.Resolve(pages, time.Now()); (pages[0].Withheld != "") != c.reaches {
			t.Errorf("%+v: got %q", c, pages[0].Withheld)
		}
	}
}
