package liquid

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// reader evaluates the markup of a tag while it reads it. Like Liquid's lax mode, which Jekyll
// uses, it ignores what it cannot make sense of.
type reader struct {
	c     *Context
	rest  string
	depth int
}

func (c *Context) read(markup string) *reader {
	c.spend(stepCost + len(markup))
	return &reader{c: c, rest: markup}
}

// skip consumes the punctuation s if it comes next.
func (r *reader) skip(s string) (found bool) {
	r.rest, found = strings.CutPrefix(strings.TrimLeft(r.rest, space), s)
	return found
}

func isWordByte(b byte) bool {
	return b == '_' || b == '-' || b == '?' || b >= utf8.RuneSelf || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func (r *reader) word() string {
	r.skip("")
	n := 0
	for n < len(r.rest) && isWordByte(r.rest[n]) {
		n++
	}
	word := r.rest[:n]
	r.rest = r.rest[n:]
	return word
}

// keyword consumes the given word if it comes next.
func (r *reader) keyword(word string) bool {
	before := r.rest
	if r.word() == word {
		return true
	}
	r.rest = before
	return false
}

// value reads a literal, a range or a variable with its fields.
func (r *reader) value() any {
	if r.depth++; r.depth > maxDepth {
		return nil
	}
	defer func() { r.depth-- }()
	switch {
	case r.skip(`"`):
		return r.quoted(`"`)
	case r.skip("'"):
		return r.quoted("'")
	case r.skip("("):
		return r.numbers()
	case r.skip("{{"): // a common slip, which Liquid reads as the variable within
		defer r.skip("}}")
		return r.value()
	}
	word := r.word()
	if n, err := strconv.Atoi(word); err == nil {
		return r.fraction(word, n)
	}
	switch word {
	case "true", "false":
		return word == "true"
	case "nil", "null", "":
		return nil
	case "empty", "blank":
		return emptiness{blank: word == "blank"}
	}
	return r.fields(r.c.vars[word])
}

func (r *reader) quoted(quote string) (s string) {
	s, r.rest, _ = strings.Cut(r.rest, quote)
	return s
}

func (r *reader) dot() bool {
	return strings.HasPrefix(r.rest, ".") && !strings.HasPrefix(r.rest, "..") && r.skip(".")
}

func (r *reader) fraction(whole string, n int) any {
	if !r.dot() {
		return n
	}
	f, _ := number(whole + "." + r.word())
	return f
}

func (r *reader) fields(v any) any {
	for {
		switch {
		case r.dot():
			if !strings.HasPrefix(r.rest, "[") {
				v = r.c.field(v, r.word())
			}
		case r.skip("["):
			v = r.c.field(v, r.value())
			r.skip("]")
		default:
			return v
		}
	}
}

// numbers reads the rest of a range such as (1..5).
func (r *reader) numbers() []any {
	first := integer(r.value())
	r.skip("..")
	last := integer(r.value())
	r.skip(")")
	var items []any
	for n := first; n <= last && r.c.spend(stepCost); n++ {
		items = append(items, n)
	}
	return items
}

// filtered reads a value and applies the filters after it.
func (r *reader) filtered() any {
	v := r.value()
	for r.skip("|") {
		name := r.word()
		var args arguments
		for more := r.skip(":"); more; more = r.skip(",") {
			arg := r.value()
			if r.skip(":") { // a keyword argument; none changes the text
				r.value()
				continue
			}
			args = append(args, arg)
		}
		v = r.c.filter(name, v, args)
	}
	return v
}

// condition reads comparisons joined by "and" and "or", which Liquid groups from the right.
func (r *reader) condition() bool {
	for {
		holds := r.comparison()
		if goOn := holds && r.keyword("and") || !holds && r.keyword("or"); !goOn {
			return holds
		}
	}
}

func (r *reader) comparison() bool {
	left := r.value()
	switch {
	case r.skip("=="):
		return r.c.equal(left, r.value(), 0)
	case r.skip("!="), r.skip("<>"):
		return !r.c.equal(left, r.value(), 0)
	case r.keyword("contains"):
		return r.c.contains(left, r.value())
	case r.skip("<"):
		return r.ordered(left, -1)
	case r.skip(">"):
		return r.ordered(left, 1)
	}
	return truthy(left)
}

func (r *reader) ordered(left any, want int) bool {
	orEqual := r.skip("=")
	sign, ok := order(left, r.value())
	return r.c.spend(weight(left)) && ok && (sign == want || orEqual && sign == 0)
}

// Parameters reads the name=value pairs of Jekyll's include tag.
func (c *Context) Parameters(markup string) map[string]any {
	params := map[string]any{}
	r := c.read(markup)
	for name := r.word(); r.skip("="); name = r.word() {
		params[name] = r.parameter()
	}
	return params
}

// parameter is value, except that a backslash can escape a quote.
func (r *reader) parameter() any {
	for _, quote := range []string{`"`, "'"} {
		if !r.skip(quote) {
			continue
		}
		var b strings.Builder
		for {
			part, escaped := strings.CutSuffix(r.quoted(quote), `\`)
			b.WriteString(part)
			if !escaped {
				return b.String()
			}
			b.WriteString(quote)
		}
	}
	return r.value()
}
