package jsconfig

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2/js"
)

// eval works out an expression.
func (s *scope) eval(expr js.IExpr) any {
	if expr == nil {
		return nil
	}
	if !s.enter() {
		return unknown{}
	}
	defer s.leave()
	switch e := expr.(type) {
	case *js.LiteralExpr:
		return literal(e)
	case *js.Var:
		return s.lookup(string(e.Data))
	case *js.GroupExpr:
		return s.eval(e.X)
	case *js.TemplateExpr:
		return s.template(e)
	case *js.ArrayExpr:
		return s.arrayLiteral(e)
	case *js.ObjectExpr:
		return s.objectLiteral(e)
	case *js.DotExpr, *js.IndexExpr, *js.CallExpr:
		v, _ := s.chain(e)
		return v
	case *js.NewExpr:
		if e.Args == nil {
			return unknown{}
		}
		return s.call(s.eval(e.X), s.arguments(*e.Args))
	case *js.UnaryExpr:
		return s.unary(e)
	case *js.BinaryExpr:
		return s.binary(e)
	case *js.CondExpr:
		return s.choose(s.eval(e.Cond), func() any { return s.eval(e.X) }, func() any { return s.eval(e.Y) })
	case *js.CommaExpr:
		var last any
		for _, item := range e.List {
			last = s.eval(item)
		}
		return last
	case *js.ArrowFunc:
		return s.closure(e.Params, e.Body.List)
	case *js.FuncDecl:
		return s.closure(e.Params, e.Body.List)
	case *js.MethodDecl:
		if !e.Get && !e.Set {
			return s.closure(e.Params, e.Body.List)
		}
	case *js.ImportMetaExpr:
		return s.lookup("import.meta")
	case *js.VarDecl:
		s.declare(e)
	}
	return unknown{}
}

func literal(e *js.LiteralExpr) any {
	source := string(e.Data)
	switch {
	case e.TokenType == js.StringToken:
		return unquote(e.Data)
	case e.TokenType == js.TrueToken || e.TokenType == js.FalseToken:
		return e.TokenType == js.TrueToken
	case e.TokenType == js.NullToken:
		return nil
	case e.TokenType == js.RegExpToken:
		end := strings.LastIndexByte(source, '/')
		return newPattern(source[1:end], source[end+1:])
	case js.IsNumeric(e.TokenType):
		return number(strings.ReplaceAll(source, "_", ""))
	}
	return unknown{}
}

func unquote(literal []byte) string { return unescape(string(literal[1 : len(literal)-1])) }

// unescape gives the text that the inside of a string literal stands for.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var units []uint16 // a pair of \u escapes may make one character
	for runes := []rune(s); len(runes) > 0; {
		r, size := runes[0], 1
		if r == '\\' && len(runes) > 1 {
			r, size = escaped(runes[1:])
			size++
		}
		if runes = runes[size:]; utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else if r >= 0 {
			units = utf16.AppendRune(units, r)
		}
	}
	return string(utf16.Decode(units))
}

// escaped reads what follows a backslash. A joined line gives -1.
func escaped(s []rune) (r rune, size int) {
	if i := strings.IndexRune("ntrbfv0", s[0]); i >= 0 {
		return rune("\n\t\r\b\f\v\x00"[i]), 1
	}
	digits, size := "", 0
	switch start := string(s[:min(len(s), 10)]); {
	case s[0] == '\n':
		return -1, 1
	case strings.HasPrefix(start, "u{"):
		digits, _, _ = strings.Cut(start[2:], "}")
		size = len(digits) + 3
	case s[0] == 'u' && len(s) >= 5:
		digits, size = string(s[1:5]), 5
	case s[0] == 'x' && len(s) >= 3:
		digits, size = string(s[1:3]), 3
	}
	if code, err := strconv.ParseUint(digits, 16, 21); err == nil && size <= len(s) {
		return rune(code), size
	}
	return s[0], 1
}

func (s *scope) template(e *js.TemplateExpr) any {
	var v any = ""
	for _, part := range e.List {
		v = s.add(v, unescape(string(part.Value[1:len(part.Value)-len("${")])))
		v = s.add(v, s.eval(part.Expr))
	}
	if e.Tag != nil {
		return unknown{}
	}
	return s.add(v, unquote(e.Tail))
}

func (s *scope) arrayLiteral(e *js.ArrayExpr) any {
	list := &array{}
	for _, element := range e.List {
		s.appendTo(list, s.eval(element.Value), element.Spread)
	}
	return list
}

func (in *interpreter) appendTo(list *array, v any, spread bool) {
	more, isArray := v.(*array)
	switch {
	case !spread:
		list.items = append(list.items, v)
	case isArray && in.spend(len(more.items)):
		list.items, list.inexact = append(list.items, more.items...), list.inexact || more.inexact
	default:
		list.addUnknown()
	}
}

func (s *scope) objectLiteral(e *js.ObjectExpr) any {
	o := newObject()
	for i := range e.List {
		property := &e.List[i]
		if property.Spread {
			s.spreadInto(o, s.spreadOperand(property.Value))
			continue
		}
		name := property.Name
		if method, ok := property.Value.(*js.MethodDecl); ok {
			name = &method.Name.PropertyName
		}
		key, ok := text(s.key(name))
		if !ok {
			o.forget()
			continue
		}
		o.set(key, s.eval(property.Value))
		o.origin[key] = property
		if s.written != nil {
			s.written[property] = o
		}
	}
	return o
}

// spreadOperand reads `...(test && {a: 1})` so that an unknown test costs only the key a.
func (s *scope) spreadOperand(expr js.IExpr) any {
	if group, ok := expr.(*js.GroupExpr); ok {
		expr = group.X
	}
	if and, ok := expr.(*js.BinaryExpr); ok && and.Op == js.AndToken {
		return s.choose(s.eval(and.X), func() any { return s.eval(and.Y) }, func() any { return newObject() })
	}
	return s.eval(expr)
}

func (in *interpreter) spreadInto(o *object, v any) {
	from, isObject := v.(*object)
	if isUnknown(v) || isObject && (from.open || !in.spend(len(from.keys))) {
		in.spend(len(o.keys))
		o.forget()
	}
	if isObject && !in.exhausted() {
		for _, key := range from.keys {
			o.copyField(from, key)
			o.origin[key] = from.origin[key]
		}
	}
}

func (s *scope) key(name *js.PropertyName) any {
	switch {
	case name == nil:
		return unknown{}
	case name.Computed != nil:
		return s.eval(name.Computed)
	case name.Literal.TokenType == js.StringToken:
		return literal(&name.Literal)
	}
	return string(name.Literal.Data)
}

// chain works out member accesses and calls. It reports whether a `?.` cut the chain short.
func (s *scope) chain(expr js.IExpr) (v any, cut bool) {
	if !s.enter() {
		return unknown{}, false
	}
	defer s.leave()
	switch e := expr.(type) {
	case *js.DotExpr:
		if v, cut = s.chain(e.X); cut || e.Optional && v == nil {
			return nil, true
		}
		return s.member(v, e.Y.String()), false
	case *js.IndexExpr:
		if v, cut = s.chain(e.X); cut || e.Optional && v == nil {
			return nil, true
		}
		return s.member(v, s.eval(e.Y)), false
	case *js.CallExpr:
		if keyword, ok := e.X.(*js.LiteralExpr); ok && keyword.TokenType == js.ImportToken {
			return s.call(s.lookup("import"), s.arguments(e.Args)), false
		}
		if dot, ok := e.X.(*js.DotExpr); ok && isName(dot.X, "require") && dot.Y.String() == "resolve" {
			return s.resolveImport(arg(s.arguments(e.Args), 0)), false
		}
		if isMarkdownElement(e) { // of all components, only this one is known by name afterwards
			return s.element(append([]any{"Markdown"}, s.arguments(js.Args{List: e.Args.List[1:]})...)), false
		}
		if v, cut = s.chain(e.X); cut || e.Optional && v == nil {
			return nil, true
		}
		return s.call(v, s.arguments(e.Args)), false
	}
	return s.eval(expr), false
}

func (s *scope) arguments(args js.Args) []any {
	list := &array{}
	for _, a := range args.List {
		s.appendTo(list, s.eval(a.Value), a.Rest)
	}
	return list.items
}

func (in *interpreter) member(of, key any) any {
	name, ok := text(key)
	if !ok {
		return unknown{}
	}
	switch x := of.(type) {
	case *object:
		return x.get(name)
	case *array:
		return in.arrayMember(x, name)
	case string:
		return in.stringMember(x, name)
	case *pattern:
		return in.patternMember(x, name)
	case unknown:
		if x.args == nil {
			return unknown{module: x.module}
		}
	}
	return unknown{}
}

func (in *interpreter) call(callee any, args []any) any {
	if f, ok := callee.(function); ok {
		return f(args)
	}
	for _, a := range args {
		if callback, ok := a.(function); ok { // it may be called, and may change things
			in.inDoubt(func() { callback([]any{unknown{}, unknown{}, unknown{}}) })
		}
	}
	u, _ := callee.(unknown)
	return unknown{module: u.module, args: args}
}

// choose works out `test ? yes : no`. With an unknown test it keeps what both sides agree on.
func (in *interpreter) choose(test any, yes, no func() any) any {
	switch truth, known := truthy(test); {
	case truth:
		return yes()
	case known:
		return no()
	}
	var a, b any
	in.inDoubt(func() { a, b = yes(), no() })
	return in.common(a, b)
}

func (in *interpreter) common(a, b any) any {
	if equal(a, b) == true {
		return a
	}
	x, isObject := a.(*object)
	y, both := b.(*object)
	if !isObject || !both || !in.enter() {
		return unknown{}
	}
	defer in.leave()
	o := newObject()
	o.open = x.open || y.open
	for _, keys := range [][]string{x.keys, y.keys} {
		for _, key := range keys {
			if _, done := o.fields[key]; !done && in.spend(1) {
				o.set(key, in.common(x.get(key), y.get(key)))
			}
		}
	}
	return o
}

func isName(expr js.IExpr, name string) bool {
	v, ok := expr.(*js.Var)
	return ok && string(v.Data) == name
}
