package site

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkPages(b *testing.B) {
	const section = "## Step %[1]d<a name=\"step-%[1]d\"></a>\n\nWedge the clay \\(twice\\) and set `cone` to a self\\-supporting value\\. " +
		"See [the next page](%[2]d.md#step-%[1]d)\\.\n\n+ Let it dry for a day before the first firing\\.\n\n```sh\nkiln light --slow\n```\n\n"
	for _, shape := range []struct{ pages, sections int }{{5000, 1}, {500, 20}, {1, 50_000}} {
		b.Run(fmt.Sprintf("%dx%d", shape.pages, shape.sections), func(b *testing.B) {
			tree, size := files{}, 0
			for i := range shape.pages {
				var page strings.Builder
				for j := range shape.sections {
					fmt.Fprintf(&page, section, j, (i+1)%shape.pages)
				}
				tree[fmt.Sprint(i, ".md")], size = page.String(), size+page.Len()
			}
			enter(b, tree)
			b.SetBytes(int64(size))
			for b.Loop() {
				build(b, ".", Options{})
			}
		})
	}
}
