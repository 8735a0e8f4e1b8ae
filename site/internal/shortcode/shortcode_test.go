package shortcode

import (
	"fmt"
	"strings"
	"testing"
)

func outline(src string, nodes []Node) string {
	var b strings.Builder
	for _, n := range nodes {
		switch {
		case n.Name == "":
			b.WriteString(src[n.Start:n.End])
		case n.Paired:
			fmt.Fprintf(&b, "%s%v(%s)", n.Name, n.Args, outline(src, n.Inner))
		default:
			fmt.Fprintf(&b, "%s%v", n.Name, n.Args)
		}
	}
	return b.String()
}

func parse(src []byte) ([]Node, []Problem) {
	return Parse(src, func(name string) bool { return name != "b" })
}

var examples = []struct {
	src, want string
	problems  int
}{
	{`a {{< b >}} {{ c }} {{{% d %}}`, `a b[] {{ c }} {d[]`, 0},
	{`{{<a/b 1 /c/d "e >}} \"f\"">}}`, `a/b[{ 1} { /c/d} { e >}} "f"}]`, 0},
	{"{{< a\n  k = `x\n\"y` m=0.5/>}}", "a[{k x\n\"y} {m 0.5}]", 0},
	{`{{< a >}}1{{< b >}}{{< a />}}{{% a %}}2{{% /a %}}{{< / a >}}`, `a[](1b[]a[]a[](2))`, 0},
	{`{{</* a "{{< b >}}" */>}} {{%/* /a */%}}`, `{{< a "{{< b >}}" >}} {{% /a %}}`, 0},
	{`{{< a >}}1{{% c %}}2{{% / %}}{{< b >}}{{</>}}{{</>}}`, `a[](1c[](2)b[]){{</>}}`, 1},
	{`{{< a {{< b >}}`, `{{< a b[]`, 1},
	{`x{{< /a >}}{{</* y`, `x{{</* y`, 2},
}

func TestParse(t *testing.T) {
	for _, test := range examples {
		nodes, problems := parse([]byte(test.src))
		if got := outline(test.src, nodes); got != test.want || len(problems) != test.problems {
			t.Errorf("%s\ngot  %s %v\nwant %s", test.src, got, problems, test.want)
		}
	}
}

func TestArgumentsAreBounded(t *testing.T) {
	_, problems := parse([]byte("{{< a " + strings.Repeat("b ", 2*maxArgs) + ">}}"))
	if len(problems) != 1 || !strings.Contains(fmt.Sprint(problems), "more than 200 arguments") {
		t.Errorf("problems = %v", problems)
	}
}

func TestNestingIsBounded(t *testing.T) {
	nested := func(depth int) []Problem {
		_, problems := parse([]byte(strings.Repeat("{{< a >}}", depth) + strings.Repeat("{{< /a >}}", depth)))
		return problems
	}
	if len(nested(maxDepth)) != 0 || len(nested(maxDepth+1)) != 1 {
		t.Errorf("at the limit: %v; past it: %v", nested(maxDepth), nested(maxDepth+1))
	}
}

// FuzzParse checks that nodes come in order, each within its parent.
func FuzzParse(f *testing.F) {
	for _, test := range examples {
		f.Add([]byte(test.src))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		var check func(nodes []Node, from, to int)
		check = func(nodes []Node, from, to int) {
			for _, n := range nodes {
				if n.Start < from || n.End <= n.Start || n.End > to {
					t.Fatalf("node %d-%d is not within %d-%d", n.Start, n.End, from, to)
				}
				check(n.Inner, n.Start, n.End)
				from = n.End
			}
		}
		nodes, _ := parse(src)
		check(nodes, 0, len(src))
	})
}
