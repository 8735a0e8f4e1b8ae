package liquid

import (
	"slices"

	"docgen/internal/diag"
	"docgen/site/internal/source"
)

// capture renders nodes apart from the output so far.
func (c *Context) capture(nodes []node, at int) *source.Text {
	defer func(outer *source.Builder) { c.out = outer }(c.out)
	c.out = &source.Builder{}
	c.out.Copy(c.src, at, at)
	c.render(nodes)
	return c.out.Text()
}

func (c *Context) render(nodes []node) {
	if !c.descend() {
		return
	}
	defer c.ascend()
	for i := range nodes {
		if c.jump != "" || c.budget < 0 {
			return
		}
		n := &nodes[i]
		if c.spend(stepCost) {
			c.node(n)
		}
		if c.budget < 0 && !c.reported {
			c.reported = true
			c.host.Report(diag.Finding{Pos: c.src.Pos(n.at), Text: "this Liquid takes too much work, so the rest of the page is left out"})
		}
	}
}

func (c *Context) write(n *node, v any) {
	if s := c.text(v); c.spend(len(s)) {
		c.out.Copy(c.src, n.at, n.at)
		c.out.WriteString(s)
	}
}

func (c *Context) node(n *node) {
	switch n.name {
	case textNode:
		if c.spend(len(n.markup)) {
			c.out.Copy(c.src, n.at, n.at+len(n.markup))
		}
	case outputNode, "echo":
		c.write(n, c.read(n.markup).filtered())
	case "assign":
		r := c.read(n.markup)
		if name := r.word(); r.skip("=") {
			c.vars[name] = r.filtered()
		}
	case "capture":
		c.vars[c.read(n.markup).word()] = string(c.capture(n.body, n.at).Bytes)
	case "if", "unless":
		c.choose(n)
	case "case":
		c.match(n)
	case "for", "tablerow":
		c.loop(n)
	case "break", "continue":
		c.jump = n.name
	case "increment":
		c.write(n, c.counters[n.markup])
		c.counters[n.markup]++
	case "decrement":
		c.counters[n.markup]--
		c.write(n, c.counters[n.markup])
	case "cycle":
		c.cycle(n)
	case "comment", "": // the empty name is that of {% # a comment %}
	default:
		c.foreign(n)
	}
}

func (c *Context) foreign(n *node) {
	tag := Tag{Name: n.name, Markup: n.markup, Source: c.src.Slice(n.at, n.at), Before: c.out.Bytes()}
	if n.block {
		body := n.body
		for _, other := range n.others {
			body = slices.Concat(body, other.body)
		}
		tag.Body = c.capture(body, n.at)
	}
	if text := c.host.Tag(tag); text != nil && c.spend(len(n.markup)+len(text.Bytes)) {
		c.out.Append(text)
	}
}

func (c *Context) choose(n *node) {
	if c.read(n.markup).condition() == (n.name == "if") {
		c.render(n.body)
		return
	}
	for _, other := range n.others {
		if other.name == "else" || c.read(other.markup).condition() {
			c.render(other.body)
			return
		}
	}
}

func (c *Context) match(n *node) {
	value, matched := c.read(n.markup).value(), false
	for _, other := range n.others {
		if other.name == "else" && !matched {
			c.render(other.body)
		}
		r := c.read(other.markup)
		for more := other.name == "when"; more; more = r.skip(",") || r.keyword("or") {
			if c.equal(value, r.value(), 0) {
				matched = true
				c.render(other.body)
			}
		}
	}
}

func (c *Context) loop(n *node) {
	r := c.read(n.markup)
	name := r.word()
	r.keyword("in")
	items := r.window(c.list(r.value()))
	if len(items) == 0 && len(n.others) > 0 {
		c.render(n.others[0].body)
	}
	state := &loopState{length: len(items), parent: c.vars["forloop"]}
	defer c.shadow("forloop", state)()
	defer c.shadow(name, nil)()
	for state.index = 0; state.index < len(items) && c.spend(stepCost); state.index++ {
		c.vars[name] = items[state.index]
		c.render(n.body)
		jump := c.jump
		if c.jump = ""; jump == "break" {
			return
		}
	}
}

// window applies a loop's offset, limit and reversed.
func (r *reader) window(items []any) []any {
	offset, limit, reversed := 0, len(items), false
	for option := r.word(); option != ""; option = r.word() {
		switch hasValue := r.skip(":"); {
		case option == "offset":
			offset = max(0, integer(r.value()))
		case option == "limit":
			if v := r.value(); v != nil {
				limit = integer(v)
			}
		case hasValue:
			r.value()
		default:
			reversed = reversed || option == "reversed"
		}
		r.skip(",")
	}
	items = slice(items, arguments{offset, limit})
	if reversed && r.c.spend(weight(items)) {
		items = slices.Clone(items)
		slices.Reverse(items)
	}
	return items
}

// loopState is the forloop variable.
type loopState struct {
	index, length int
	parent        any
}

func (l *loopState) Field(name string, _ Host) any {
	switch name {
	case "index":
		return l.index + 1
	case "index0":
		return l.index
	case "rindex":
		return l.length - l.index
	case "rindex0":
		return l.length - l.index - 1
	case "first":
		return l.index == 0
	case "last":
		return l.index == l.length-1
	case "length":
		return l.length
	case "parentloop":
		return l.parent
	}
	return nil
}

func (c *Context) cycle(n *node) {
	r := c.read(n.markup)
	values := []any{r.value()}
	if r.skip(":") { // that was the name of the cycle
		values[0] = r.value()
	}
	for r.skip(",") {
		values = append(values, r.value())
	}
	c.write(n, values[c.counters["cycle "+n.markup]%len(values)])
	c.counters["cycle "+n.markup]++
}
