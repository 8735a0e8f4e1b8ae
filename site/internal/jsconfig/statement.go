package jsconfig

import "github.com/tdewolff/parse/v2/js"

// scope holds the names of one block.
type scope struct {
	*interpreter
	names    map[string]any
	parent   *scope
	function bool // var declares its names here
}

func (s *scope) child() *scope {
	return &scope{interpreter: s.interpreter, names: map[string]any{}, parent: s}
}

func (s *scope) holder(name string) *scope {
	for ; s != nil; s = s.parent {
		if _, ok := s.names[name]; ok {
			return s
		}
	}
	return nil
}

func (s *scope) lookup(name string) any {
	if holder := s.holder(name); holder != nil {
		return force(holder.names[name])
	}
	return s.global(name)
}

// assign stores v, or that the target is now unknown if the assignment may not happen.
func (s *scope) assign(target js.IExpr, v any) any {
	if s.doubtful() {
		v = unknown{}
	}
	switch t := target.(type) {
	case *js.Var:
		if holder := s.holder(string(t.Data)); holder != nil {
			holder.names[string(t.Data)] = v
		}
	case *js.DotExpr:
		s.store(s.eval(t.X), t.Y.String(), v)
	case *js.IndexExpr:
		s.store(s.eval(t.X), s.eval(t.Y), v)
	case *js.ArrayExpr:
		for _, element := range t.List {
			s.assign(element.Value, unknown{})
		}
	case *js.ObjectExpr:
		for _, property := range t.List {
			s.assign(property.Value, unknown{})
		}
	}
	return v
}

func (in *interpreter) store(container, key, v any) {
	name, known := text(key)
	switch c := container.(type) {
	case *object:
		if known {
			c.set(name, v)
		} else if in.spend(len(c.keys)) {
			c.forget()
		}
	case *array:
		if i, ok := c.index(name); ok {
			c.items[i] = v
		} else {
			c.addUnknown()
		}
	}
}

func (s *scope) declare(d *js.VarDecl) {
	home := s
	for d.TokenType == js.VarToken && !home.function {
		home = home.parent
	}
	for _, element := range d.List {
		v := s.eval(element.Default)
		if home != s && s.doubtful() {
			v = unknown{}
		}
		home.bind(element.Binding, v)
	}
}

// bind gives the names of a pattern their parts of v.
func (s *scope) bind(binding js.IBinding, v any) {
	switch b := binding.(type) {
	case *js.Var:
		s.names[string(b.Data)] = v
	case *js.BindingArray:
		for i, element := range b.List {
			s.bindElement(element, s.member(v, float64(i)))
		}
		if b.Rest != nil {
			s.bind(b.Rest, s.call(s.member(v, "slice"), []any{float64(len(b.List))}))
		}
	case *js.BindingObject:
		taken := map[string]bool{}
		for _, item := range b.List {
			key, _ := text(s.key(item.Key))
			taken[key] = true
			s.bindElement(item.Value, s.member(v, s.key(item.Key)))
		}
		if b.Rest != nil {
			s.bind(b.Rest, s.without(v, taken))
		}
	}
}

func (in *interpreter) without(v any, keys map[string]bool) any {
	from, ok := v.(*object)
	if !ok || !in.spend(len(from.keys)) {
		return unknown{}
	}
	rest := newObject()
	rest.open = from.open
	for _, key := range from.keys {
		if !keys[key] {
			rest.copyField(from, key)
		}
	}
	return rest
}

func (s *scope) bindElement(element js.BindingElement, v any) {
	if v == nil {
		v = s.eval(element.Default)
	}
	s.bind(element.Binding, v)
}

func (s *scope) closure(params js.Params, body []js.IStmt) function {
	return func(args []any) any {
		inner := s.child()
		inner.function = true
		for i, param := range params.List {
			inner.bindElement(param, arg(args, i))
		}
		inner.bind(params.Rest, &array{items: append([]any(nil), args[min(len(args), len(params.List)):]...)})
		caller := s.frame
		s.frame = frame{doubt: s.doubtful()}
		defer func() { s.frame = caller }()
		if inner.run(body); s.mayHaveReturned || s.exhausted() {
			return unknown{}
		}
		return s.result
	}
}

// jump says how a statement ended.
type jump int

const (
	onward jump = iota
	breaking
	continuing
	returning
)

func (s *scope) run(statements []js.IStmt) jump {
	for _, statement := range statements {
		s.hoist(statement)
	}
	for _, statement := range statements {
		if j := s.exec(statement); j != onward {
			return j
		}
	}
	return onward
}

func (s *scope) hoist(statement js.IStmt) {
	s.spend(1)
	switch st := statement.(type) {
	case *js.FuncDecl:
		if st.Name != nil {
			s.bind(st.Name, s.eval(st))
		}
	case *js.ExportStmt:
		if f, ok := st.Decl.(*js.FuncDecl); ok {
			s.hoist(f)
		}
	case *js.ImportStmt:
		s.importNames(st)
	}
}

// exec follows a statement. It passes over throw and catch, since the site's own build succeeds.
func (s *scope) exec(statement js.IStmt) jump {
	if statement == nil || !s.enter() {
		return onward
	}
	defer s.leave()
	switch st := statement.(type) {
	case *js.ExprStmt:
		s.eval(st.Value)
	case *js.VarDecl:
		s.declare(st)
	case *js.ExportStmt:
		s.export(st)
	case *js.BlockStmt:
		return s.child().run(st.List)
	case *js.TryStmt:
		return s.exec(st.Body)
	case *js.LabelledStmt:
		s.maybe(st.Value)
	case *js.ReturnStmt:
		s.result = s.eval(st.Value)
		return returning
	case *js.BranchStmt:
		if st.Type == js.BreakToken {
			return breaking
		}
		return continuing
	case *js.IfStmt:
		return s.branch(st)
	case *js.SwitchStmt:
		return s.child().switchOver(st)
	case *js.ForOfStmt:
		return s.each(st.Init, s.eval(st.Value), st.Body)
	case *js.ForInStmt:
		return s.each(st.Init, s.listObject(s.eval(st.Value), keyOnly), st.Body)
	case *js.ForStmt:
		return s.child().loop(st.Init, st.Cond, st.Post, st.Body)
	case *js.WhileStmt:
		return s.loop(nil, st.Cond, nil, st.Body)
	case *js.DoWhileStmt:
		s.maybe(st.Body)
	}
	return onward
}

// maybe follows a statement that may not run. If it jumps, what follows may not run either.
func (s *scope) maybe(statement js.IStmt) {
	var j jump
	s.inDoubt(func() { j = s.exec(statement) })
	s.mayHaveReturned = s.mayHaveReturned || j == returning
	s.mayHaveJumped = s.mayHaveJumped || j != onward
}

func (s *scope) branch(st *js.IfStmt) jump {
	switch truth, known := truthy(s.eval(st.Cond)); {
	case truth:
		return s.exec(st.Body)
	case known:
		return s.exec(st.Else)
	}
	s.maybe(st.Body)
	s.maybe(st.Else)
	return onward
}

func (s *scope) switchOver(st *js.SwitchStmt) jump {
	defer s.endJumps(s.mayHaveJumped)
	v, start := s.eval(st.Init), len(st.List)
	for i, clause := range st.List {
		if clause.Cond == nil {
			start = i
			continue
		}
		same := equal(v, s.eval(clause.Cond))
		if isUnknown(same) {
			for _, clause := range st.List {
				s.maybe(&js.BlockStmt{List: clause.List})
			}
			return onward
		}
		if same == true {
			start = i
			break
		}
	}
	for _, clause := range st.List[start:] {
		if j := s.run(clause.List); j == breaking {
			break
		} else if j != onward {
			return j
		}
	}
	return onward
}

// endJumps marks the end of the statement that a break or continue leaves.
func (in *interpreter) endJumps(before bool) { in.mayHaveJumped = before }

func (s *scope) each(variable js.IExpr, over any, body *js.BlockStmt) jump {
	defer s.endJumps(s.mayHaveJumped)
	round := func(v any) *scope {
		inner := s.child()
		if d, ok := variable.(*js.VarDecl); ok && len(d.List) == 1 {
			inner.bind(d.List[0].Binding, v)
		} else {
			s.assign(variable, v)
		}
		return inner
	}
	list, ok := over.(*array)
	if !ok || list.inexact {
		round(unknown{}).maybe(body)
		return onward
	}
	for _, item := range list.items {
		if j := round(item).exec(body); j == returning {
			return j
		} else if j == breaking || s.exhausted() {
			break
		}
	}
	return onward
}

func (s *scope) loop(init, test, post js.IExpr, body js.IStmt) jump {
	defer s.endJumps(s.mayHaveJumped)
	s.eval(init)
	for range maxRounds {
		truth, known := truthy(s.eval(test))
		if test != nil && known && !truth {
			return onward
		}
		if !known || s.exhausted() {
			break
		}
		if j := s.exec(body); j == returning {
			return j
		} else if j == breaking {
			return onward
		}
		s.eval(post)
	}
	s.maybe(body)
	return onward
}
