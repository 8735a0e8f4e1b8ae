//go:build interop

package interop

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestComparisonReport(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	must(t, err)
	page, chart := filepath.Join(t.TempDir(), "report.html"), filepath.Join(t.TempDir(), "chart.svg")
	run(t, docgen, "compare", "--index", buildKiln(t), "--queries", "testdata/queries.jsonl", "--html", page, "--svg", chart)
	run(t, "node", "report.ts", chromium, page, chart)
}
