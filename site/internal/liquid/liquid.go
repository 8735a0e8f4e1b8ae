// Package liquid renders Liquid templates as Jekyll does, with a bound on the work.
//
// It exists beside the Liquid libraries for Go because it has to finish on any input, keep the
// text within a plugin's tags, forgive what Jekyll forgives and tell where each byte was written.
package liquid

import (
	"docgen/internal/diag"
	"docgen/site/internal/source"
)

const (
	maxDepth = 100      // of blocks, and of brackets
	maxWork  = 64 << 20 // in bytes handled; a page gets stepCost more for each byte of its own
	stepCost = 32       // what one tag or list item counts as
)

// Host supplies what Liquid leaves to the program around it.
type Host interface {
	// Tag returns the output of a tag that is not Liquid's own, or nil.
	Tag(t Tag) *source.Text
	// Filter applies a filter that is not Liquid's own, if the host has it.
	Filter(name, input string) (string, bool)
	Report(f diag.Finding)
}

// Tag is a use of one of the host's tags.
type Tag struct {
	Name, Markup string
	Source       *source.Text // the tag stands at its start
	Body         *source.Text // rendered; nil without an end tag
	Before       []byte       // the output so far
}

// problem is a fault in a template's syntax.
type problem struct {
	at   int
	text string
}

// Context renders one page and what it includes.
type Context struct {
	host     Host
	vars     map[string]any
	counters map[string]int
	budget   int
	depth    int
	reported bool

	src  *source.Text
	out  *source.Builder
	jump string // "break" or "continue", on its way to the loop
}

// NewContext returns a context with the given variables, for a page of the given size.
func NewContext(host Host, vars map[string]any, size int) *Context {
	return &Context{host: host, vars: vars, counters: map[string]int{}, budget: maxWork + stepCost*size}
}

// Render returns the output of a template. It may be called from within the host's Tag.
func (c *Context) Render(src *source.Text) *source.Text {
	s := scanner{src: string(src.Bytes)}
	s.scan()
	c.spend(len(src.Bytes) + stepCost*len(s.nodes))
	nodes, problems := nest(s.nodes)
	for _, p := range append(s.problems, problems...) {
		c.host.Report(diag.Finding{Pos: src.Pos(p.at), Text: p.text})
	}
	defer func(outer *source.Text) { c.src = outer }(c.src)
	c.src = src
	return c.capture(nodes, 0)
}

// RenderWith is Render while a variable has another value.
func (c *Context) RenderWith(src *source.Text, name string, value any) *source.Text {
	defer c.shadow(name, value)()
	return c.Render(src)
}

// shadow sets a variable until the returned function is called.
func (c *Context) shadow(name string, value any) (restore func()) {
	outer := c.vars[name]
	c.vars[name] = value
	return func() { c.vars[name] = outer }
}

// spend takes n from the budget, and reports whether there was that much.
func (c *Context) spend(n int) bool {
	c.budget -= n
	return c.budget >= 0
}

// descend goes one level deeper, if there is one; ascend comes back from it.
func (c *Context) descend() bool {
	if c.depth > 2*maxDepth {
		c.budget = -1
		return false
	}
	c.depth++
	return true
}

func (c *Context) ascend() { c.depth-- }
