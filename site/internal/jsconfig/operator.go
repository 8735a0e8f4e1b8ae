package jsconfig

import (
	"math"
	"slices"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2/js"
)

func (s *scope) unary(e *js.UnaryExpr) any {
	v := s.eval(e.X)
	switch e.Op {
	case js.AwaitToken:
		return v
	case js.VoidToken:
		return nil
	case js.NotToken:
		return not(v)
	case js.PosToken:
		return number(v)
	case js.NegToken:
		return arithmetic(js.SubToken, 0.0, v)
	case js.TypeofToken:
		return typeOf(v)
	case js.PreIncrToken, js.PreDecrToken:
		return s.assign(e.X, arithmetic(js.AddToken, v, step(e.Op == js.PreIncrToken)))
	case js.PostIncrToken, js.PostDecrToken:
		s.assign(e.X, arithmetic(js.AddToken, v, step(e.Op == js.PostIncrToken)))
		return v
	case js.DeleteToken:
		s.assign(e.X, nil)
	}
	return unknown{}
}

func step(up bool) float64 {
	if up {
		return 1
	}
	return -1
}

func not(v any) any {
	if truth, known := truthy(v); known {
		return !truth
	}
	return unknown{}
}

func typeOf(v any) any {
	switch reveal(v).(type) {
	case unknown:
		return unknown{}
	case nil:
		return "undefined"
	case bool:
		return "boolean"
	case float64:
		return "number"
	case string:
		return "string"
	case function:
		return "function"
	}
	return "object"
}

func (s *scope) binary(e *js.BinaryExpr) any {
	switch e.Op {
	case js.EqToken:
		return s.assign(e.X, s.eval(e.Y))
	case js.AddEqToken:
		return s.assign(e.X, s.operate(js.AddToken, e))
	case js.AndEqToken:
		return s.assign(e.X, s.operate(js.AndToken, e))
	case js.OrEqToken:
		return s.assign(e.X, s.operate(js.OrToken, e))
	case js.NullishEqToken:
		return s.assign(e.X, s.operate(js.NullishToken, e))
	case js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken, js.BitOrEqToken,
		js.BitAndEqToken, js.BitXorEqToken, js.LtLtEqToken, js.GtGtEqToken, js.GtGtGtEqToken:
		return s.assign(e.X, unknown{})
	}
	return s.operate(e.Op, e)
}

func (s *scope) operate(op js.TokenType, e *js.BinaryExpr) any {
	x := s.eval(e.X)
	left, right := func() any { return x }, func() any { return s.eval(e.Y) }
	switch op {
	case js.AndToken:
		return s.choose(x, right, left)
	case js.OrToken:
		return s.choose(x, left, right)
	case js.NullishToken:
		return s.choose(equal(x, nil), right, left)
	case js.EqEqEqToken:
		return equal(x, right())
	case js.NotEqEqToken:
		return not(equal(x, right()))
	case js.EqEqToken:
		return looselyEqual(x, right())
	case js.NotEqToken:
		return not(looselyEqual(x, right()))
	case js.AddToken:
		return s.add(x, right())
	case js.InToken:
		return hasKey(right(), x)
	case js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken:
		return s.compare(op, x, right())
	}
	return arithmetic(op, x, right())
}

// compare orders two strings by their UTF-16 units. Two that spell numbers stay unknown, since front
// matter's numbers are strings here.
func (in *interpreter) compare(op js.TokenType, a, b any) any {
	x, isString := a.(string)
	y, both := b.(string)
	if !isString || !both || !in.spendBytes(len(x)+len(y)) || !isUnknown(number(x)) && !isUnknown(number(y)) {
		return arithmetic(op, a, b)
	}
	return arithmetic(op, float64(slices.Compare(utf16.Encode([]rune(x)), utf16.Encode([]rune(y)))), 0.0)
}

func equal(a, b any) any {
	a, b = reveal(a), reveal(b)
	_, aIsFunction := a.(function)
	_, bIsFunction := b.(function)
	if isUnknown(a) || isUnknown(b) || aIsFunction && bIsFunction {
		return unknown{}
	}
	return a == b
}

func looselyEqual(a, b any) any {
	if a == nil || b == nil || equal(typeOf(a), typeOf(b)) == true {
		return equal(a, b)
	}
	return equal(number(a), number(b))
}

func hasKey(in, key any) any {
	o, isObject := in.(*object)
	name, ok := text(key)
	if !isObject || !ok || o.open {
		return unknown{}
	}
	return o.has(name)
}

// add does not spell out undefined: in an address that means a variable which the real build sets.
func (in *interpreter) add(a, b any) any {
	if (Value{v: a}).IsElement() || (Value{v: b}).IsElement() { // such as children, which may be just text
		return in.element([]any{"", nil, a, b})
	}
	isSecret := isUnknown(a) || isUnknown(b)
	a, b = reveal(a), reveal(b)
	_, aIsString := a.(string)
	_, bIsString := b.(string)
	if !aIsString && !bIsString {
		return arithmetic(js.AddToken, a, b)
	}
	x, xKnown := text(a)
	y, yKnown := text(b)
	if !xKnown || !yKnown || !in.spendBytes(len(x)+len(y)) {
		return unknown{}
	}
	if isSecret {
		return unknown{secret: new(x + y)}
	}
	return x + y
}

func arithmetic(op js.TokenType, a, b any) any {
	_, aIsString := a.(string)
	_, bIsString := b.(string)
	x, xKnown := number(a).(float64)
	y, yKnown := number(b).(float64)
	if !xKnown || !yKnown || aIsString && bIsString { // two strings compare as text
		return unknown{}
	}
	switch op {
	case js.AddToken:
		return x + y
	case js.SubToken:
		return x - y
	case js.MulToken:
		return x * y
	case js.DivToken:
		return x / y
	case js.ModToken:
		return math.Mod(x, y)
	case js.LtToken:
		return x < y
	case js.LtEqToken:
		return x <= y
	case js.GtToken:
		return x > y
	case js.GtEqToken:
		return x >= y
	}
	return unknown{}
}
