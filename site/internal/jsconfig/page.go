package jsconfig

import (
	"bytes"
	"html"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2/js"
)

const (
	// jsxFactory is the function that JSX elements become calls of.
	jsxFactory = "__element"
	// transformSteps is what a run of esbuild costs.
	transformSteps = 1_000
)

// Scope works out the expressions of one page.
type Scope struct {
	*scope
	file    string
	imports map[string]string
	rawFile func(name, path string) (string, bool)
}

// Scope starts the scope of a page, in which the given names are defined. raw gives the text of a
// file that the page imports with raw-loader or ?raw.
func (r *Reader) Scope(file string, names map[string]any, raw func(name, path string) (string, bool)) *Scope {
	s := r.in.moduleScope(file, newModule()).child()
	s.function = true
	for name, v := range names {
		s.names[name] = fromGo(v)
	}
	return &Scope{scope: s, file: file, imports: map[string]string{}, rawFile: raw}
}

// Declare takes in the imports and declarations of a script. It reports whether that is valid.
func (s *Scope) Declare(script []byte) bool {
	tree, err := parsePlain(script)
	for _, language := range []string{".jsx", ".ts"} {
		if err != nil && s.spend(transformSteps) {
			tree, err = parse(language, script)
		}
	}
	if err != nil {
		return false
	}
	for _, statement := range tree.List {
		if st, ok := statement.(*js.ImportStmt); ok {
			for _, alias := range append(st.List, js.Alias{Binding: st.Default}) {
				s.imports[string(alias.Binding)] = unquote(st.Module)
			}
		}
	}
	s.raw = s.rawFile
	s.run(tree.List)
	return true
}

// Defines reports whether a name means anything in the page.
func (s *Scope) Defines(name string) bool { return s.holder(name) != nil }

// Import tells where a name was imported from: as written, and as a path if that is in the project.
func (s *Scope) Import(name string) (written, path string) {
	written = s.imports[name]
	if written == "" {
		return "", ""
	}
	return written, s.importPath(filepath.Dir(s.file), written)
}

// Eval works out an expression. It reports whether that is valid.
func (s *Scope) Eval(expression []byte) (Value, bool) {
	script := slices.Concat([]byte("__result = ("), expression, []byte("\n)"))
	tree, err := parsePlain(script)
	if err != nil && bytes.Contains(expression, []byte("<")) && s.spend(transformSteps) {
		tree, err = parse(".jsx", script)
	}
	if err != nil || len(tree.List) != 1 {
		return Value{v: unknown{}}, false
	}
	s.raw = s.rawFile // a partial may have used the interpreter since
	inner := s.child()
	inner.names["__result"] = unknown{}
	inner.run(tree.List)
	return Value{v: inner.names["__result"]}, true
}

// asset gives the value of an import that a bundler's loader handles: a file's text, or an image's address.
func (in *interpreter) asset(dir, name string) (any, bool) {
	file, query, _ := strings.Cut(name[strings.LastIndexByte(name, '!')+1:], "?")
	if in.raw != nil && (query == "raw" || strings.Contains(name, "raw-loader")) {
		content, ok := in.raw(file, in.importPath(dir, file))
		if !ok {
			return unknown{}, true
		}
		return objectOf(map[string]any{"default": content}), true
	}
	if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".pdf"}, filepath.Ext(file)) {
		return objectOf(map[string]any{"default": file}), true
	}
	return nil, false
}

// element writes a JSX element back as markup, with what is known of its attributes and children.
func (in *interpreter) element(args []any) any {
	if len(args) < 2 {
		return unknown{}
	}
	name, isText := args[0].(string)
	if !isText {
		name = "Component"
	}
	var b strings.Builder
	in.writeChildren(&b, args[2:])
	if name == "" {
		return element(b.String())
	}
	tag := "<" + name
	for key, field := range (Value{v: args[1]}).Fields() {
		if s, ok := field.Text(); ok && in.spendBytes(len(tag)+len(s)) {
			tag += " " + key + `="` + html.EscapeString(s) + `"`
		}
	}
	return element(tag + ">" + b.String() + "</" + name + ">")
}

// RendersMarkdown reports whether a component takes its text as markdown, going by its name.
func RendersMarkdown(name string) bool { return strings.Contains(strings.ToLower(name), "markdown") }

func isMarkdownElement(e *js.CallExpr) bool {
	if !isName(e.X, jsxFactory) || len(e.Args.List) == 0 {
		return false
	}
	component, ok := e.Args.List[0].Value.(*js.Var)
	return ok && RendersMarkdown(component.String())
}

func (in *interpreter) writeChildren(b *strings.Builder, children []any) {
	if !in.enter() {
		return
	}
	defer in.leave()
	for _, child := range children {
		if s, ok := (Value{v: child}).HTML(); !in.spend(1 + len(s)/bytesPerStep) {
			return
		} else if ok {
			b.WriteString(s)
		} else if list, ok := child.(*array); ok {
			in.writeChildren(b, list.items)
		}
	}
}

// asHTML also hides what a reader of markdown would take for code, a formula or an escape.
var asHTML = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", "`", "&#96;", "~", "&#126;", "$", "&#36;", `\`, "&#92;",
		"\t", "&#9;", "  ", "&#32; ")
})

// HTML is Text as it stands between tags.
func (v Value) HTML() (string, bool) {
	if e, ok := v.v.(element); ok {
		return string(e), true
	}
	s, ok := v.Text()
	return asHTML().Replace(s), ok
}

// Rendered gives the HTML that a value shows when it is put into a page.
func (s *Scope) Rendered(v Value) string {
	var b strings.Builder
	s.writeChildren(&b, []any{v.v})
	return b.String()
}
