package project

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Kind is the shape of a Value.
type Kind uint8

// The shapes of a Value.
const (
	Absent Kind = iota // no such key
	Null
	Scalar
	List
	Map
)

// Value is a piece of front matter or of a config file. Its getters never fail: the zero Value is
// absent, and asking for the wrong shape gives nothing. A scalar keeps its spelling, so a title of
// 1.10 stays "1.10", and is read as whichever type is asked for.
type Value struct {
	Kind Kind
	Line int    // of the value's key if it has one; 0 when unknown
	Tag  string // an application's YAML tag, such as "!ENV"

	text  string
	keys  []string
	items []Value
	index *keyIndex // nil for a small map
}

// ValueOf converts nil, scalars, and slices and string-keyed maps of them. Keys come out sorted.
func ValueOf(x any) Value {
	switch x := x.(type) {
	case nil:
		return Value{Kind: Null}
	case Value:
		return x
	case time.Time:
		return Value{Kind: Scalar, text: spellTime(x)}
	case []any:
		return listOf(x)
	case []map[string]any:
		return listOf(x)
	case map[string]any:
		v := Value{Kind: Map}
		for _, key := range slices.Sorted(maps.Keys(x)) {
			v.add(key, ValueOf(x[key]))
		}
		return v
	}
	return Value{Kind: Scalar, text: fmt.Sprint(x)}
}

func listOf[T any](items []T) Value {
	v := Value{Kind: List}
	for _, item := range items {
		v.items = append(v.items, ValueOf(item))
	}
	return v
}

// Exists reports whether the value is neither absent nor null.
func (v Value) Exists() bool { return v.Kind > Null }

// Get follows keys through nested maps, in any letter case. Of repeated keys the last counts.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		v = v.field(key)
	}
	return v
}

// First returns the value of the first of the keys that exists.
func (v Value) First(keys ...string) Value {
	for _, key := range keys {
		if found := v.Get(key); found.Exists() {
			return found
		}
	}
	return Value{}
}

// Over returns the map v with the entries of defaults that it lacks, at every depth.
func (v Value) Over(defaults Value) Value {
	if v.Kind == Absent {
		return defaults
	}
	if v.Kind != Map || defaults.Kind != Map {
		return v
	}
	merged := Value{Kind: Map, Line: v.Line}
	for key, item := range defaults.Entries() {
		if v.Get(key).Kind == Absent {
			merged.add(key, item)
		}
	}
	for key, item := range v.Entries() {
		merged.add(key, item.Over(defaults.Get(key)))
	}
	return merged
}

// Entries yields a map's keys and values in the order of the file (for TOML, sorted).
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i, key := range v.keys {
			if !yield(key, v.items[i]) {
				return
			}
		}
	}
}

// List returns a list's items. A scalar or a map counts as a list of itself.
func (v Value) List() []Value {
	switch v.Kind {
	case List:
		return v.items
	case Scalar, Map:
		return []Value{v}
	default:
		return nil
	}
}

// String returns a scalar as it was spelled, and "" for anything else.
func (v Value) String() string { return v.text }

// Strings returns the scalars of List.
func (v Value) Strings() []string {
	var texts []string
	for _, item := range v.List() {
		if item.Kind == Scalar {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// True reports whether the value is true, yes, on or 1, quoted or not, in any letter case.
func (v Value) True() bool { return v.isOneOf("true", "yes", "on", "1", "y", "t") }

// False reports whether the value is a spelling of false. An absent value is neither.
func (v Value) False() bool { return v.isOneOf("false", "no", "off", "0", "n", "f") }

func (v Value) isOneOf(words ...string) bool {
	return slices.Contains(words, strings.ToLower(strings.TrimSpace(v.text)))
}

// Number reads a scalar as a finite number.
func (v Value) Number() (float64, bool) {
	if v.text == "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(v.text), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, false
	}
	return n, true
}

// spellTime leaves out the zone where a TOML file did. The decoder puts the machine's in its place.
func spellTime(t time.Time) string {
	switch t.Location().String() {
	case "date-local":
		return t.Format(time.DateOnly)
	case "time-local":
		return t.Format(time.TimeOnly)
	case "datetime-local":
		return t.Format("2006-01-02T15:04:05")
	}
	return t.Format(time.RFC3339)
}

// Time reads a scalar as a date, with or without a time of day; without a zone it is UTC.
// It refuses 01/02/2024, which can be read two ways, so a caller that would hide a page by the
// date must report a value that exists and is refused.
func (v Value) Time() (time.Time, bool) {
	text := strings.Join(strings.Fields(v.text), " ")
	if text == "" {
		return time.Time{}, false
	}
	dates := []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006",
		"Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006", "Mon, 2 Jan 2006", "Monday, January 2, 2006",
	}
	for _, date := range dates {
		for _, clock := range []string{"", "T15:04:05", " 15:04:05", "T15:04", " 15:04", " 3:04 PM", "t15:04:05"} {
			for _, zone := range []string{"", "Z07:00", " Z07:00", "Z0700", " Z0700", " Z07", " MST", " Z0700 MST"} {
				if t, err := time.Parse(date+clock+zone, text); err == nil {
					return t, true
				}
			}
		}
	}
	return time.Time{}, false
}

// Transform returns v with f applied to every value in it, outermost first. key is "" in a list.
func (v Value) Transform(f func(key string, v Value) Value) Value {
	v.items = slices.Clone(v.items)
	for i, item := range v.items {
		key := ""
		if v.Kind == Map {
			key = v.keys[i]
		}
		v.items[i] = f(key, item).Transform(f)
	}
	return v
}
