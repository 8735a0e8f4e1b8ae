package shortcode

import "strings"

// Arg is an argument without its quotes. Name is empty if it is positional.
type Arg struct{ Name, Value string }

// Args are a shortcode's arguments as written.
type Args []Arg

// Named gives the first of the named arguments that has a value, ignoring letter case.
func (a Args) Named(names ...string) string {
	for _, name := range names {
		for _, arg := range a {
			if arg.Value != "" && strings.EqualFold(arg.Name, name) {
				return arg.Value
			}
		}
	}
	return ""
}

// Get gives a value that may be passed either at a position or by name.
func (a Args) Get(position int, names ...string) string {
	if position < len(a) && a[position].Name == "" {
		return a[position].Value
	}
	return a.Named(names...)
}

// args reads the arguments and the end of the tag.
func (p *parser) args(n *Node, closer string) (selfClosed, ok bool) {
	for {
		p.skipSpace()
		if p.skip(closer) {
			return false, true
		}
		if p.pos == len(p.src) || p.at("{{") || len(n.Args) > maxArgs {
			return false, false
		}
		if p.skip("/"+closer) || p.skip("/ "+closer) {
			return true, true
		}
		var arg Arg
		arg.Value = p.value(closer, "=")
		if p.skipSpace(); p.skip("=") {
			p.skipSpace()
			arg = Arg{Name: arg.Value, Value: p.value(closer, "")}
		}
		n.Args = append(n.Args, arg)
	}
}

// value reads a quoted string, a raw string or a bare word, which also ends at a byte of stop.
func (p *parser) value(closer, stop string) string {
	switch {
	case p.skip("`"):
		return p.quoted("`")
	case p.skip(`\"`):
		return p.quoted(`\"`)
	case p.skip(`"`):
		return strings.ReplaceAll(p.quoted(`"`), `\"`, `"`)
	}
	start := p.pos
	for p.pos < len(p.src) && strings.IndexByte(space+stop, p.src[p.pos]) < 0 && !p.at(closer) && !p.at("/"+closer) && !p.at("{{") {
		p.pos++
	}
	return string(p.src[start:p.pos])
}

func (p *parser) quoted(quote string) string {
	start := p.pos
	for {
		end := p.find(quote)
		if end < 0 {
			return ""
		}
		p.pos = end + len(quote)
		if quote != `"` || p.src[end-1] != '\\' {
			return string(p.src[start:end])
		}
	}
}
