// Package shortcode parses Hugo's shortcode syntax. It knows nothing of what a shortcode does.
package shortcode

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const (
	maxDepth = 100 // of shortcodes within shortcodes
	maxArgs  = 200 // of one shortcode
)

// Node is a stretch of the source: plain text, or a shortcode with all that it encloses.
type Node struct {
	Start, End int
	Name       string // empty for plain text
	Args       Args
	Markdown   bool   // written with % signs, so Hugo reads the result as markdown
	Paired     bool   // has a closing tag
	Inner      []Node // what stands between the tags
}

// Problem is a fault in the syntax. The text at fault is kept as plain text.
type Problem struct {
	At   int
	Text string
}

// Parse splits src into nodes. Of an escaped shortcode, such as {{</* name */>}}, the comment
// marks belong to no node.
//
// Hugo learns from a shortcode's template whether it has a closing tag. Here a closing tag pairs
// with the nearest open shortcode of its name. One without a name, {{</>}}, pairs with the nearest
// for which mayEnclose is true.
func Parse(src []byte, mayEnclose func(name string) bool) ([]Node, []Problem) {
	p := parser{src: src, mayEnclose: mayEnclose, open: map[string][]int{}, missing: map[string]bool{}}
	for {
		i := bytes.Index(src[p.pos:], []byte("{{"))
		if i < 0 {
			break
		}
		p.pos += i
		p.tag()
	}
	p.text(len(src))
	return p.nodes, p.problems
}

type parser struct {
	src      []byte
	pos      int
	done     int // the source before this offset is in nodes
	nodes    []Node
	depths   []int            // for each node, how deeply its content nests
	open     map[string][]int // by name, the nodes that a closing tag could pair with
	missing  map[string]bool  // marks known not to occur again, which keeps the search linear
	problems []Problem

	mayEnclose func(name string) bool
	unclosed   []int // the nodes of open in order, less those found to enclose nothing
}

// tag reads what starts with the two braces at pos.
func (p *parser) tag() {
	start := p.pos
	rest := p.src[start+2:]
	if len(rest) == 0 || rest[0] != '<' && rest[0] != '%' {
		p.pos++
		return
	}
	closer := ">}}"
	if rest[0] == '%' {
		closer = "%}}"
	}
	p.pos += 3
	if p.skip("/*") {
		p.escaped(start, closer)
		return
	}
	p.skipSpace()
	closing := p.skip("/")
	p.skipSpace()
	n := Node{Start: start, Name: p.name(), Markdown: closer == "%}}"}
	selfClosed, ok := p.args(&n, closer)
	if !ok && len(n.Args) > maxArgs {
		p.problems = append(p.problems, Problem{start, fmt.Sprintf("this shortcode has more than %d arguments", maxArgs)})
		return
	}
	if ok && closing && n.Name == "" {
		n.Name = p.innermost()
	}
	if !ok || n.Name == "" {
		p.problems = append(p.problems, Problem{start, "this shortcode is not well formed"})
		return
	}
	n.End = p.pos
	p.text(start)
	p.done = n.End
	if closing {
		p.close(n)
		return
	}
	if !selfClosed {
		p.open[n.Name] = append(p.open[n.Name], len(p.nodes))
		p.unclosed = append(p.unclosed, len(p.nodes))
	}
	p.add(n)
}

// innermost names the open shortcode that a closing tag without a name ends, or gives "".
func (p *parser) innermost() string {
	for ; len(p.unclosed) > 0; p.unclosed = p.unclosed[:len(p.unclosed)-1] {
		if name := p.nodes[p.unclosed[len(p.unclosed)-1]].Name; p.mayEnclose(name) {
			return name
		}
	}
	return ""
}

func (p *parser) escaped(start int, closer string) {
	end := p.find("*/" + closer)
	if end < 0 {
		p.problems = append(p.problems, Problem{start, "this escaped shortcode is never closed"})
		return
	}
	p.text(start + 3)
	p.done = p.pos
	p.text(end)
	p.done = end + 2
	p.pos = p.done + len(closer)
}

func (p *parser) close(closing Node) {
	candidates := p.open[closing.Name]
	if len(candidates) == 0 {
		p.problems = append(p.problems, Problem{closing.Start, "no shortcode " + closing.Name + " is open here"})
		return
	}
	at := candidates[len(candidates)-1]
	depth := 0
	for i := len(p.nodes) - 1; i >= at; i-- {
		depth = max(depth, p.depths[i])
		name := p.nodes[i].Name
		if open := p.open[name]; len(open) > 0 && open[len(open)-1] == i {
			p.open[name] = open[:len(open)-1]
		}
	}
	outer, _ := slices.BinarySearch(p.unclosed, at)
	p.unclosed = p.unclosed[:outer]
	n := &p.nodes[at]
	n.Paired, n.End = true, closing.End
	n.Inner = append(n.Inner, p.nodes[at+1:]...)
	p.depths[at] = depth + 1
	if depth >= maxDepth {
		p.problems = append(p.problems, Problem{n.Start, "shortcodes nest too deeply here"})
		*n = Node{Start: n.Start, End: n.End}
	}
	p.nodes, p.depths = p.nodes[:at+1], p.depths[:at+1]
}

func (p *parser) add(n Node) {
	p.nodes, p.depths = append(p.nodes, n), append(p.depths, 0)
}

// text adds the plain text up to end.
func (p *parser) text(end int) {
	if end > p.done {
		p.add(Node{Start: p.done, End: end})
	}
}

func (p *parser) find(mark string) int {
	if !p.missing[mark] {
		if i := bytes.Index(p.src[p.pos:], []byte(mark)); i >= 0 {
			return p.pos + i
		}
		p.missing[mark] = true
	}
	return -1
}

func (p *parser) at(s string) bool { return bytes.HasPrefix(p.src[p.pos:], []byte(s)) }

func (p *parser) skip(s string) bool {
	found := p.at(s)
	if found {
		p.pos += len(s)
	}
	return found
}

const space = " \t\r\n"

func (p *parser) skipSpace() {
	p.pos = len(p.src) - len(bytes.TrimLeft(p.src[p.pos:], space))
}

func (p *parser) name() string {
	start := p.pos
	for p.pos < len(p.src) && strings.IndexByte(space+`<>%{}"=`, p.src[p.pos]) < 0 && !p.at("/>") && !p.at("/%") {
		p.pos++
	}
	return string(p.src[start:p.pos])
}
