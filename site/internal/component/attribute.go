package component

import (
	"html"
	"strings"

	"docgen/site/internal/jsconfig"
)

func (n *node) has(name string) bool {
	_, ok := n.find(name)
	return ok
}

func (n *node) find(name string) (attribute, bool) {
	for _, a := range n.attributes {
		if strings.EqualFold(a.name, name) {
			return a, true
		}
	}
	return attribute{}, false
}

func (c *converter) valueOf(a attribute) jsconfig.Value {
	switch {
	case a.script && c.Scripts == nil:
		return jsconfig.Value{}
	case a.script:
		value, _ := c.scope().Eval(c.bytes(a.value))
		return value
	case a.value == span{}:
		return jsconfig.Of(true)
	}
	return jsconfig.Of(html.UnescapeString(string(c.bytes(a.value))))
}

func (c *converter) value(n *node, name string) jsconfig.Value {
	if a, ok := n.find(name); ok {
		return c.valueOf(a)
	}
	return jsconfig.Value{}
}

// attribute returns the text of the first of the named attributes that has any.
func (c *converter) attribute(n *node, names ...string) string {
	for _, name := range names {
		if text := c.value(n, name).Or(""); text != "" {
			return text
		}
	}
	return ""
}
