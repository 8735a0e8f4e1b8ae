package jsconfig

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

func isArray(args []any) any {
	if isUnknown(arg(args, 0)) {
		return unknown{}
	}
	_, ok := arg(args, 0).(*array)
	return ok
}

func (in *interpreter) arrayFrom(args []any) any {
	if len(args) != 1 {
		return unknown{}
	}
	list := &array{}
	in.appendTo(list, args[0], true)
	return list
}

func (a *array) index(name string) (int, bool) {
	i, err := strconv.Atoi(name)
	return i, err == nil && i >= 0 && i < len(a.items) && !a.inexact
}

func (in *interpreter) arrayMember(a *array, name string) any {
	if i, ok := a.index(name); ok {
		return a.items[i]
	}
	if _, err := strconv.Atoi(name); err == nil || name == "length" {
		switch {
		case a.inexact:
			return unknown{}
		case name == "length":
			return float64(len(a.items))
		}
		return nil
	}
	return function(func(args []any) any {
		if name == "push" || name == "unshift" {
			return in.insert(a, name == "unshift", args)
		}
		if !in.spend(len(a.items)) {
			return unknown{}
		}
		if f, ok := arg(args, 0).(function); ok {
			return in.withCallback(a, name, f, args)
		}
		return in.arrayMethod(a, name, args)
	})
}

func (in *interpreter) insert(a *array, atStart bool, items []any) any {
	switch {
	case in.doubtful():
		a.addUnknown()
	case atStart && in.spend(len(a.items)):
		a.items = slices.Concat(items, a.items)
	default:
		a.items = append(a.items, items...)
	}
	a.inexact = a.inexact || slices.ContainsFunc(items, isUnknown) // it may have been a spread
	return unknown{}
}

func (in *interpreter) arrayMethod(a *array, name string, args []any) any {
	switch name {
	case "concat":
		return in.flatten(&array{items: append([]any{a}, args...)})
	case "flat":
		return in.flatten(a)
	case "includes":
		return in.withCallback(a, "some", func(item []any) any { return equal(item[0], arg(args, 0)) }, nil)
	case "indexOf":
		return in.withCallback(a, "findIndex", func(item []any) any { return equal(item[0], arg(args, 0)) }, nil)
	case "join":
		return onTexts(func(items []string) any { return in.join(items, Value{v: arg(args, 0)}.Or(",")) })(a.items)
	case "at":
		if from, _, ok := bounds(args, len(a.items)); ok {
			return in.member(a, float64(from))
		}
	case "slice":
		if from, to, ok := bounds(args, len(a.items)); ok && !a.inexact {
			return &array{items: slices.Clone(a.items[from:to])}
		}
	case "reverse", "sort", "shift", "pop", "splice", "fill":
		return in.rearrange(a, name, args)
	}
	return unknown{}
}

func (in *interpreter) join(items []string, separator string) any {
	size := 0
	for _, item := range items {
		size += len(item) + len(separator)
	}
	if !in.spendBytes(size) {
		return unknown{}
	}
	return strings.Join(items, separator)
}

// rearrange follows a method that changes an array in place.
func (in *interpreter) rearrange(a *array, name string, args []any) any {
	switch last := len(a.items) - 1; {
	case in.doubtful() || a.inexact:
	case name == "reverse":
		slices.Reverse(a.items)
		return a
	case name == "sort" && len(args) == 0 && len(Value{v: a}.Strings()) == len(a.items):
		slices.SortStableFunc(a.items, func(x, y any) int { return strings.Compare(Value{v: x}.Or(""), Value{v: y}.Or("")) })
		return a
	case name == "sort" && in.sortWith(a, arg(args, 0)):
		return a
	case name == "shift" && last >= 0:
		first := a.items[0]
		a.items = a.items[1:]
		return first
	case name == "pop" && last >= 0:
		item := a.items[last]
		a.items = a.items[:last]
		return item
	}
	a.items = nil
	a.addUnknown()
	return unknown{}
}

// sortWith sorts an array by a comparator, and reports whether the order is known.
func (in *interpreter) sortWith(a *array, comparator any) bool {
	compare, known := comparator.(function)
	if !known || slices.Contains(a.items, nil) { // undefined would go last, but null would not
		return false
	}
	items := slices.Clone(a.items) // the comparator may change the array
	slices.SortStableFunc(items, func(x, y any) int {
		var order float64
		if known = known && in.spend(1); known {
			order, known = compare([]any{x, y}).(float64)
		}
		if math.IsNaN(order) {
			return 0
		}
		return cmp.Compare(order, 0)
	})
	a.items = items
	return known
}

// bounds reads the arguments of slice.
func bounds(args []any, length int) (from, to int, ok bool) {
	ends := [2]int{0, length}
	for i := range ends {
		if arg(args, i) == nil {
			continue
		}
		n, known := args[i].(float64)
		if !known {
			return 0, 0, false
		}
		if n < 0 {
			n += float64(length)
		}
		ends[i] = min(max(int(n), 0), length)
	}
	return ends[0], max(ends[0], ends[1]), true
}

func (in *interpreter) flatten(a *array) any {
	flat := &array{inexact: a.inexact}
	for _, item := range a.items {
		_, nested := item.(*array)
		in.appendTo(flat, item, nested)
		flat.inexact = flat.inexact || isUnknown(item)
	}
	return flat
}

func (in *interpreter) withCallback(a *array, name string, f function, args []any) any {
	results := &array{inexact: a.inexact}
	items := slices.Clone(a.items)
	switch name {
	case "reduce":
		return reduce(a, f, args)
	case "sort":
		return in.rearrange(a, name, args)
	}
	for i, item := range items {
		visit := func() { results.items = append(results.items, f([]any{item, float64(i), a})) }
		if a.inexact && isUnknown(item) {
			in.inDoubt(visit)
			results.items[i] = unknown{}
		} else {
			visit()
		}
	}
	switch name {
	case "map":
		return results
	case "flatMap":
		return in.flatten(results)
	case "filter":
		return filter(items, results)
	case "find", "findIndex", "some", "every":
		return search(name, items, results)
	}
	return unknown{}
}

func reduce(a *array, f function, args []any) any {
	if len(args) < 2 {
		return unknown{}
	}
	total := args[1]
	for i, item := range slices.Clone(a.items) {
		total = f([]any{total, item, float64(i), a})
	}
	if a.inexact {
		return unknown{}
	}
	return total
}

func filter(items []any, tests *array) any {
	kept := &array{inexact: tests.inexact}
	for i, item := range items {
		switch truth, known := truthy(tests.items[i]); {
		case truth:
			kept.items = append(kept.items, item)
		case !known && isUnknown(item): // it still tells which package made it
			kept.items, kept.inexact = append(kept.items, item), true
		case !known:
			kept.addUnknown()
		}
	}
	return kept
}

func search(name string, items []any, tests *array) any {
	found := -1
	for i := range items {
		truth, known := truthy(tests.items[i])
		if !known {
			return unknown{}
		}
		if truth != (name == "every") {
			found = i
			break
		}
	}
	switch {
	case name == "findIndex":
		return float64(found)
	case name != "find":
		return (found >= 0) == (name == "some")
	case found >= 0:
		return items[found]
	}
	return nil
}
