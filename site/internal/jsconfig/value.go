// Package jsconfig works out the values in JavaScript and TypeScript sources without running them.
//
// It follows constants, spreads, imports of the project's own files and functions that compute a
// value. Nothing reaches a package, the network or the process: what comes from there is unknown,
// and so is whatever depends on it. The work is bounded.
//
// A config's conditions follow the environment, but the text of a variable stays unknown until
// [Value.Reveal] asks for it, so that no secret gets into a title. To pages, all variables are unset.
// NODE_ENV is always "production".
package jsconfig

import (
	"html"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"docgen/site/internal/project"
)

// Inside the package a value is nil (undefined or null), a bool, a float64, a string or one of
// these types.
type (
	// unknown is a value that only running the program would give.
	unknown struct {
		module string  // the package that it comes from, if any
		args   []any   // the arguments of the call that made it
		secret *string // its text, if that comes from an environment variable
	}
	array struct {
		items   []any
		inexact bool // an unknown item stands for any number of items
	}
	object struct {
		keys   []string
		fields map[string]any
		origin map[string]*js.Property
		open   bool    // it may have further keys
		shared *object // has the fields that were neither read nor set yet; see private
	}
	function func(args []any) any
	// element is JSX, written as HTML.
	element string
	// lazy is an imported name, whose file is read only if the name is used.
	lazy func() any
)

func newObject() *object {
	return &object{fields: map[string]any{}, origin: map[string]*js.Property{}}
}

func objectOf(fields map[string]any) *object {
	return &object{keys: slices.Sorted(maps.Keys(fields)), fields: fields, origin: map[string]*js.Property{}}
}

// openObject is a part of the runtime, of which only the given fields are known.
func openObject(fields map[string]any) *object {
	o := objectOf(fields)
	o.open = true
	return o
}

func (o *object) set(key string, v any) {
	if !o.has(key) {
		o.keys = append(o.keys, key)
	}
	if o.fields == nil {
		o.fields, o.origin = map[string]any{}, map[string]*js.Property{}
	}
	o.fields[key] = v
}

func (o *object) has(key string) bool {
	_, ok := o.fields[key]
	return ok || o.shared != nil && o.shared.has(key)
}

// field gives what is stored under a key, which may be lazy.
func (o *object) field(key string) (v any, ok bool) {
	if v, ok = o.fields[key]; !ok && o.has(key) {
		v, ok = private(o.shared.fields[key]), true
		o.set(key, v)
	}
	return v, ok
}

// copyField gives o a field of another object, and does not force it.
func (o *object) copyField(from *object, key string) {
	v, _ := from.field(key)
	o.set(key, v)
}

// private gives a copy of JSON data that can be changed, while other goroutines copy it too.
// The fields of an object are copied only once they are read.
func private(data any) any {
	switch x := data.(type) {
	case *object:
		return &object{keys: slices.Clip(x.keys), shared: x}
	case *array:
		items := make([]any, len(x.items))
		for i, item := range x.items {
			items[i] = private(item)
		}
		return &array{items: items}
	}
	return data
}

func (o *object) get(key string) any {
	v, ok := o.field(key)
	if !ok && o.open {
		return unknown{}
	}
	return force(v)
}

// forget records a change to keys that cannot be named.
func (o *object) forget() {
	o.open = true
	for _, key := range o.keys {
		o.set(key, unknown{})
	}
}

// addUnknown records that any number of items may have been added.
func (a *array) addUnknown() {
	a.items, a.inexact = append(a.items, unknown{}), true
}

func force(v any) any {
	if load, ok := v.(lazy); ok {
		return load()
	}
	return v
}

func isUnknown(v any) bool {
	_, ok := v.(unknown)
	return ok
}

// reveal gives the text of an environment variable, and any other value as it is.
func reveal(v any) any {
	if u, ok := v.(unknown); ok && u.secret != nil {
		return *u.secret
	}
	return v
}

func truthy(v any) (truth, known bool) {
	switch v := reveal(v).(type) {
	case unknown:
		return false, false
	case nil:
		return false, true
	case bool:
		return v, true
	case float64:
		return v != 0 && !math.IsNaN(v), true
	case string:
		return v != "", true
	}
	return true, true
}

// text is a string, number or boolean as JavaScript spells it.
func text(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case element:
		return html.UnescapeString(string(v)), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case bool:
		return strconv.FormatBool(v), true
	}
	return "", false
}

func number(v any) any {
	switch v := v.(type) {
	case float64:
		return v
	case string:
		if n, err := strconv.ParseFloat(strings.TrimSpace(v), 64); err == nil {
			return n
		}
	}
	return unknown{}
}

func fromGo(v any) any {
	switch v := v.(type) {
	case nil, bool, float64, string:
		return v
	case project.Value:
		return fromConfig(v)
	case func() any:
		return function(func([]any) any { return fromGo(v()) })
	case Value:
		return v.v
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			fields[key] = fromGo(field)
		}
		return objectOf(fields)
	}
	return unknown{}
}

func fromConfig(v project.Value) any {
	switch v.Kind {
	case project.Scalar:
		if v.String() == "true" || v.String() == "false" {
			return v.True()
		}
		return v.String()
	case project.List:
		list := &array{}
		for _, item := range v.List() {
			list.items = append(list.items, fromConfig(item))
		}
		return list
	case project.Map:
		o := newObject()
		for key, field := range v.Entries() {
			o.set(key, fromConfig(field))
		}
		return o
	}
	return nil
}

// Value is a JavaScript value, or the fact that it is unknown. The zero Value is undefined.
// A part of an unknown value is unknown.
type Value struct {
	v      any
	origin *js.Property // where it was written, if it is a field
}

// Of converts a string, a boolean, a project.Value, a Value, a func() any, or a map of these.
func Of(v any) Value { return Value{v: fromGo(v)} }

// Element returns JSX that stands for the given HTML.
func Element(markup string) Value { return Value{v: element(markup)} }

// Unknown returns a value of which nothing is known.
func Unknown() Value { return Value{v: unknown{}} }

// Unknown reports whether only running the program would give the value.
func (v Value) Unknown() bool { return isUnknown(v.v) }

// Reveal makes text from environment variables known. It is for settings that place pages.
func (v Value) Reveal() Value { return Value{reveal(v.v), v.origin} }

// Missing reports whether the value is undefined or null.
func (v Value) Missing() bool { return v.v == nil }

// Certain reports whether the value and its items or fields are all known.
func (v Value) Certain() bool {
	switch x := v.v.(type) {
	case *array:
		return !slices.ContainsFunc(x.items, isUnknown)
	case *object:
		return !x.open && !slices.ContainsFunc(x.keys, func(key string) bool { return isUnknown(x.get(key)) })
	}
	return !v.Unknown()
}

// Is reports whether the value is exactly the given boolean.
func (v Value) Is(want bool) bool {
	b, ok := v.v.(bool)
	return ok && b == want
}

// Text gives a string or a number as text.
func (v Value) Text() (string, bool) {
	if _, isBool := v.v.(bool); isBool {
		return "", false
	}
	return text(v.v)
}

// Or gives a string or a number as text, and the fallback for any other value.
func (v Value) Or(fallback string) string {
	if s, ok := v.Text(); ok {
		return s
	}
	return fallback
}

// IsList reports whether the value is an array.
func (v Value) IsList() bool {
	_, ok := v.v.(*array)
	return ok
}

// IsObject reports whether the value is a plain object.
func (v Value) IsObject() bool {
	_, ok := v.v.(*object)
	return ok
}

// IsElement reports whether the value is JSX.
func (v Value) IsElement() bool {
	_, ok := v.v.(element)
	return ok
}

// IsFunction reports whether the value can be called.
func (v Value) IsFunction() bool {
	_, ok := v.v.(function)
	return ok
}

// Get follows a path of keys.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		switch x := v.v.(type) {
		case *object:
			v = Value{x.get(key), x.origin[key]}
		case unknown:
			v = Value{v: unknown{}}
		default:
			v = Value{}
		}
	}
	return v
}

// Items lists an array. One unknown item may stand for several.
func (v Value) Items() []Value {
	list, ok := v.v.(*array)
	if !ok {
		return nil
	}
	items := make([]Value, len(list.items))
	for i, item := range list.items {
		items[i].v = item
	}
	return items
}

// Strings lists the strings in an array.
func (v Value) Strings() []string {
	var texts []string
	for _, item := range v.Items() {
		if s, ok := item.Text(); ok {
			texts = append(texts, s)
		}
	}
	return texts
}

// Fields lists an object in the order in which it was written.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if o, ok := v.v.(*object); ok {
			for _, key := range o.keys {
				if !yield(key, v.Get(key)) {
					return
				}
			}
		}
	}
}

// PackageCall describes an unknown value that a function of a package returned: the package as it
// was imported, and the first argument.
func (v Value) PackageCall() (module string, argument Value) {
	u, _ := v.v.(unknown)
	return u.module, Value{v: arg(u.args, 0)}
}

func arg(args []any, i int) any {
	if i < len(args) {
		return args[i]
	}
	return nil
}
