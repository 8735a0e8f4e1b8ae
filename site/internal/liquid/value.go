package liquid

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Object is a value whose fields are worked out on demand. It must be comparable. The other
// values are nil, bool, int, float64, string, time.Time, []any and map[string]any.
type Object interface {
	Field(name string, asker Host) any
}

// emptiness is the value of the literals empty and blank.
type emptiness struct{ blank bool }

// maxNesting is how deep into lists within lists printing and comparing go.
const maxNesting = 8

// String gives a value as a template prints it. Maps and objects print as nothing.
func String(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case int:
		return strconv.Itoa(v)
	case float64:
		s := strconv.FormatFloat(v, 'f', -1, 64)
		if !strings.Contains(s, ".") {
			s += ".0"
		}
		return s
	case time.Time:
		if v.Equal(v.Truncate(24 * time.Hour)) {
			return v.Format(time.DateOnly)
		}
		return v.Format("2006-01-02 15:04:05 -0700")
	}
	return ""
}

// text is String for any value: a list prints as its items, run together.
func (c *Context) text(v any) string {
	if _, ok := v.([]any); ok {
		return c.join(v, "")
	}
	return String(v)
}

func (c *Context) join(v any, separator string) string {
	var b strings.Builder
	for i, item := range c.flatten(nil, v, 0) {
		s := String(item)
		if !c.spend(len(s) + len(separator)) {
			break
		}
		if i > 0 {
			b.WriteString(separator)
		}
		b.WriteString(s)
	}
	return b.String()
}

func (c *Context) flatten(flat []any, v any, depth int) []any {
	items, ok := v.([]any)
	if !ok {
		return append(flat, v)
	}
	if depth < maxNesting && c.spend(stepCost*len(items)) {
		for _, item := range items {
			flat = c.flatten(flat, item, depth+1)
		}
	}
	return flat
}

func truthy(v any) bool { return v != nil && v != false }

// list gives what a loop visits. A map gives [key, value] pairs, ordered by key.
func (c *Context) list(v any) []any {
	switch v := v.(type) {
	case nil:
		return nil
	case []any:
		return v
	case map[string]any:
		c.spend(stepCost * len(v))
		var pairs []any
		for _, key := range slices.Sorted(maps.Keys(v)) {
			pairs = append(pairs, []any{key, v[key]})
		}
		return pairs
	}
	if v == "" {
		return nil
	}
	return []any{v}
}

// field gives v.key or v[key].
func (c *Context) field(v, key any) any {
	name := String(key)
	switch v := v.(type) {
	case Object:
		return v.Field(name, c.host)
	case map[string]any:
		if found, ok := v[name]; ok || name != "size" {
			return found
		}
		return len(v)
	case string:
		if name == "size" && c.spend(len(v)) {
			return utf8.RuneCountInString(v)
		}
	case []any:
		return item(v, key)
	}
	return nil
}

func item(items []any, key any) any {
	i, ok := key.(int)
	switch {
	case key == "size":
		return len(items)
	case key == "last":
		i = -1
	case key != "first" && !ok:
		return nil
	}
	if i < 0 {
		i += len(items)
	}
	if i < 0 || i >= len(items) {
		return nil
	}
	return items[i]
}

func numeric(v any) (float64, bool) {
	switch v := v.(type) {
	case int:
		return float64(v), true
	case float64:
		return v, true
	}
	return 0, false
}

// number reads v as arithmetic does; whole says that it is an integer.
func number(v any) (n float64, whole bool) {
	s := strings.TrimSpace(String(v))
	n, _ = strconv.ParseFloat(s, 64)
	return n, !strings.Contains(s, ".")
}

func integer(v any) int {
	n, _ := number(v)
	if n != n {
		return 0
	}
	return int(max(-1<<31, min(n, 1<<31-1)))
}

// order compares two numbers, strings or times; ok is false for any other pair.
func order(a, b any) (sign int, ok bool) {
	switch a := a.(type) {
	case string:
		b, ok := b.(string)
		return cmp.Compare(a, b), ok
	case time.Time:
		b, ok := b.(time.Time)
		return a.Compare(b), ok
	}
	x, okA := numeric(a)
	y, okB := numeric(b)
	return cmp.Compare(x, y), okA && okB
}

func (e emptiness) matches(v any) bool {
	switch v := v.(type) {
	case string:
		return v == "" || e.blank && strings.TrimSpace(v) == ""
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return e.blank && !truthy(v)
}

func (c *Context) equal(a, b any, depth int) bool {
	if !c.spend(stepCost+weight(a)) || depth > maxNesting {
		return false
	}
	if e, ok := b.(emptiness); ok {
		return e.matches(a)
	}
	same := func(x, y any) bool { return c.equal(x, y, depth+1) }
	switch a := a.(type) {
	case emptiness:
		return a.matches(b)
	case nil, bool, Object:
		return a == b
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, same)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, same)
	}
	sign, ok := order(a, b)
	return ok && sign == 0
}

func (c *Context) contains(whole, part any) bool {
	switch whole := whole.(type) {
	case string:
		return part != nil && c.spend(len(whole)) && strings.Contains(whole, String(part))
	case []any:
		return slices.ContainsFunc(whole, func(v any) bool { return c.equal(v, part, 0) })
	case map[string]any:
		_, ok := whole[String(part)]
		return ok
	}
	return false
}

// weight is the cost of going once through v.
func weight(v any) int {
	switch v := v.(type) {
	case string:
		return len(v)
	case []any:
		return stepCost / 4 * len(v)
	}
	return 0
}
