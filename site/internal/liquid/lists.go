package liquid

import (
	"cmp"
	"slices"
	"strings"
)

func (c *Context) listFilter(name string, v any, args arguments) (result any, ok bool) {
	switch name {
	case "first", "last":
		return c.field(c.list(v), name), true
	case "join":
		return c.join(v, String(args.at(0, " "))), true
	case "array_to_sentence_string":
		return c.sentence(c.list(v), String(args.at(0, "and"))), true
	case "reverse":
		items := slices.Clone(c.list(v))
		slices.Reverse(items)
		return items, true
	case "concat":
		return slices.Concat(c.list(v), c.list(args.at(0, nil))), true
	case "push":
		return slices.Concat(c.list(v), []any{args.at(0, nil)}), true
	case "unshift":
		return slices.Concat([]any{args.at(0, nil)}, c.list(v)), true
	case "pop":
		items := c.list(v)
		return items[:max(0, len(items)-1)], true
	case "shift":
		items := c.list(v)
		return items[min(1, len(items)):], true
	case "slice":
		items, ok := v.([]any)
		return slice(items, args), ok
	}
	return c.keyedFilter(name, v, args)
}

// keyedFilter applies the filters that look at a property of each item.
func (c *Context) keyedFilter(name string, v any, args arguments) (result any, ok bool) {
	key := func(item any) any { return c.property(item, args.text(0)) }
	matches := func(item any) bool { return c.has(key(item), args) }
	name, byExpression := strings.CutSuffix(name, "_exp")
	if byExpression {
		key = func(item any) any { return c.with(args.text(0), item, args.text(1), (*reader).filtered) }
		matches = func(item any) bool {
			return c.with(args.text(0), item, args.text(1), func(r *reader) any { return r.condition() }) == true
		}
	}
	switch name {
	case "map":
		if _, single := v.(map[string]any); single {
			v = []any{v}
		}
		var keys []any
		for _, item := range c.list(v) {
			keys = append(keys, key(item))
		}
		return keys, true
	case "where":
		return c.keep(v, matches), true
	case "find":
		return item(c.keep(v, matches), 0), true
	case "compact":
		return c.keep(v, func(item any) bool { return key(item) != nil }), true
	case "uniq":
		var seen []any
		return c.keep(v, func(item any) bool {
			fresh := !c.contains(seen, key(item))
			if fresh {
				seen = append(seen, key(item))
			}
			return fresh
		}), true
	case "sort":
		return c.sorted(v, key, args.text(1) == "last" || len(args) == 0), true
	case "sort_natural":
		return c.sorted(v, func(item any) any { return strings.ToLower(String(key(item))) }, true), true
	case "group_by":
		return c.groups(v, key), true
	}
	return nil, false
}

// property follows a dotted name. The empty name gives the item itself.
func (c *Context) property(item any, name string) any {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' }) {
		item = c.field(item, part)
	}
	c.spend(stepCost + len(name) + weight(item))
	return item
}

// has is the test of the where filter, which compares as text and looks into lists.
func (c *Context) has(property any, args arguments) bool {
	if len(args) < 2 {
		return truthy(property)
	}
	if _, ok := args[1].(emptiness); ok || args[1] == nil {
		return c.equal(property, args[1], 0)
	}
	return slices.ContainsFunc(c.list(property), func(v any) bool { return String(v) == args.text(1) })
}

// with evaluates an expression while a variable stands for item.
func (c *Context) with(name string, item any, expression string, evaluate func(*reader) any) any {
	if !c.descend() {
		return nil
	}
	defer c.ascend()
	defer c.shadow(name, item)()
	return evaluate(c.read(expression))
}

func (c *Context) keep(v any, wanted func(any) bool) []any {
	var kept []any
	for _, item := range c.list(v) {
		if c.spend(stepCost) && wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (c *Context) sorted(v any, key func(any) any, nilsLast bool) []any {
	items := slices.Clone(c.list(v))
	nilSign := -1
	if nilsLast {
		nilSign = 1
	}
	slices.SortStableFunc(items, func(x, y any) int {
		if !c.spend(1) {
			return 0
		}
		a, b := key(x), key(y)
		if pair, ok := a.([]any); ok { // the entries of a map sort by their keys
			a, b = item(pair, 0), c.field(b, 0)
		}
		switch sign, ok := order(a, b); {
		case ok:
			return sign
		case a == nil && b != nil:
			return nilSign
		case a != nil && b == nil:
			return -nilSign
		}
		return cmp.Compare(String(a), String(b))
	})
	return items
}

func (c *Context) groups(v any, key func(any) any) []any {
	var names []string
	members := map[string][]any{}
	for _, item := range c.list(v) {
		name := c.text(key(item))
		if members[name] == nil {
			names = append(names, name)
		}
		members[name] = append(members[name], item)
	}
	groups := make([]any, len(names))
	for i, name := range names {
		groups[i] = map[string]any{"name": name, "items": members[name], "size": len(members[name])}
	}
	return groups
}

func (c *Context) sentence(items []any, connector string) string {
	if len(items) < 3 {
		return c.join(items, " "+connector+" ")
	}
	last := len(items) - 1
	return c.join(items[:last], ", ") + ", " + connector + " " + c.text(items[last])
}
