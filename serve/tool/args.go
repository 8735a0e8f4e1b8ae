package tool

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Args holds the checked arguments of one call.
type Args struct{ values map[string]any }

// String returns a string argument, or "" if it was left out.
func (a Args) String(name string) string {
	value, _ := a.values[name].(string)
	return value
}

// Int returns an integer argument, or its default if it was left out.
func (a Args) Int(name string) int {
	value, _ := a.values[name].(int)
	return value
}

func (t Tool) check(arguments json.RawMessage) (Args, error) {
	var given map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return Args{}, fmt.Errorf("the arguments must be a JSON object; %s", t.usage())
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(t.Params, func(p Param) bool { return p.Name == name }) {
			return Args{}, fmt.Errorf("unknown argument %.40q; %s", name, t.usage())
		}
	}
	args := Args{make(map[string]any, len(t.Params))}
	for _, p := range t.Params {
		text, isScalar := scalarText(given[p.Name])
		if isScalar && p.Required && strings.TrimSpace(text) == "" {
			return Args{}, fmt.Errorf("%s is missing; %s", p.Name, t.usage())
		}
		value, ok := p.parse(text)
		if !isScalar || !ok {
			return Args{}, fmt.Errorf("%s must be %s, not %.40s", p.Name, p.allowed(), given[p.Name])
		}
		args.values[p.Name] = value
	}
	return args, nil
}

// scalarText gives a string's content or a number's own spelling, since models send either for the
// other: version 1.10 must not become "1.1". Null counts as left out.
func scalarText(value json.RawMessage) (text string, ok bool) {
	if len(value) == 0 || json.Unmarshal(value, &text) == nil {
		return text, true
	}
	var number json.Number
	err := json.Unmarshal(value, &number)
	return number.String(), err == nil
}

func (p Param) parse(text string) (value any, ok bool) {
	if p.Range == nil {
		return text, true
	}
	if text == "" {
		return p.Range.Default, true
	}
	// JSON Schema counts 3.0 as an integer.
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return int(n), err == nil && n == math.Trunc(n) && n >= float64(p.Range.Min) && n <= float64(p.Range.Max)
}

func (p Param) allowed() string {
	if p.Range == nil {
		return "a string"
	}
	return fmt.Sprintf("a whole number from %d to %d", p.Range.Min, p.Range.Max)
}

func (t Tool) usage() string {
	if len(t.Params) == 0 {
		return t.Name + " takes no arguments"
	}
	params := make([]string, len(t.Params))
	for i, p := range t.Params {
		switch {
		case p.Range != nil:
			params[i] = fmt.Sprintf("%s (%d-%d)", p.Name, p.Range.Min, p.Range.Max)
		case p.Required:
			params[i] = p.Name + " (required)"
		default:
			params[i] = p.Name
		}
	}
	return t.Name + " takes " + strings.Join(params, ", ")
}
