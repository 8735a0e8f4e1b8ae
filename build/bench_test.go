package build

import (
	"flag"
	"strings"
	"testing"
)

var sites = flag.String("sites", "", "folders of real docs for BenchmarkSites, with commas between them")

func BenchmarkBuild(b *testing.B) {
	dir := largeSite(2000).create(b)
	b.Run("fresh", func(b *testing.B) {
		for b.Loop() {
			mustBuild(b, dir, b.TempDir())
		}
	})
	b.Run("unchanged", func(b *testing.B) {
		out := b.TempDir()
		mustBuild(b, dir, out)
		for b.Loop() {
			mustBuild(b, dir, out)
		}
	})
}

// BenchmarkSites is what "make profile" runs.
func BenchmarkSites(b *testing.B) {
	if *sites == "" {
		b.Skip("needs -sites")
	}
	for dir := range strings.SplitSeq(*sites, ",") {
		b.Run(dir, func(b *testing.B) {
			for b.Loop() {
				_, err := Run(b.Context(), Options{Dir: dir, Out: b.TempDir()})
				must(b, err)
			}
		})
	}
}
