package jsconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
	lexer "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// These bound what is handed to esbuild, which recurses without a limit. Each level of nesting
// takes an operator, a bracket or a keyword.
const (
	maxTransformSize = 256 << 10
	maxOperators     = 40_000
)

// SyntaxError is a script that cannot be parsed.
type SyntaxError struct {
	Line int
	Text string
}

func (e *SyntaxError) Error() string { return e.Text }

// parse gives the tree of a script or of JSON. TypeScript and JSX are first made plain JavaScript.
func parse(file string, source []byte) (*js.AST, error) {
	loader := api.LoaderJSX
	switch filepath.Ext(file) {
	case ".ts", ".mts", ".cts":
		loader = api.LoaderTS
	case ".tsx":
		loader = api.LoaderTSX
	case ".json":
		return parsePlain(slices.Concat([]byte("module.exports = "), source))
	default:
		if tree, err := parsePlain(source); err == nil {
			return tree, nil
		}
	}
	if len(source) > maxTransformSize || countOperators(source) > maxOperators {
		return nil, fmt.Errorf("it is not plain JavaScript, and has more than %d KiB or %d operators", maxTransformSize>>10, maxOperators)
	}
	result := api.Transform(string(source), api.TransformOptions{
		Loader: loader, Charset: api.CharsetUTF8, JSXFactory: jsxFactory, JSXFragment: `""`, JSXSideEffects: true,
		TsconfigRaw: `{"compilerOptions": {"verbatimModuleSyntax": true}}`,
	})
	if len(result.Errors) > 0 {
		failure := &SyntaxError{Text: result.Errors[0].Text}
		if at := result.Errors[0].Location; at != nil {
			failure.Line = at.Line
		}
		return nil, failure
	}
	return parsePlain(result.Code)
}

func countOperators(source []byte) (n int) {
	for _, c := range source {
		if strings.IndexByte("!~-+*/%^&|=<>?.([{`", c) >= 0 {
			n++
		}
	}
	return n
}

func parsePlain(source []byte) (*js.AST, error) {
	// The lexer writes into spare capacity, which may be the rest of a page.
	tree, err := js.Parse(lexer.NewInputBytes(slices.Clip(source)), js.Options{})
	if failure, ok := errors.AsType[*lexer.Error](err); ok {
		return nil, &SyntaxError{Line: failure.Line, Text: failure.Message}
	}
	return tree, err
}

// newModule is the object that a CommonJS file knows as module. ES exports go to its exports too.
func newModule() *object { return objectOf(map[string]any{"exports": newObject()}) }

func (in *interpreter) module(file string) (*object, error) {
	if module, ok := in.modules[file]; ok {
		return module, nil
	}
	load, _ := in.scripts.LoadOrStore(file, sync.OnceValues(func() (script, error) { return in.load(file) }))
	loaded, err := load.(func() (script, error))()
	if err != nil {
		return nil, err
	}
	if loaded.data != nil {
		in.modules[file], _ = private(loaded.data).(*object)
		return in.modules[file], nil
	}
	module := newModule()
	in.modules[file] = module
	importer := in.frame
	in.frame = frame{}
	in.moduleScope(file, module).run(loaded.tree.List)
	in.frame = importer
	return module, nil
}

// script is what all forks share of a file, and none changes: its tree or, for JSON, its module.
type script struct {
	tree *js.AST
	data *object
}

func (in *interpreter) load(file string) (script, error) {
	source, err := in.read(file)
	if err != nil {
		return script{}, err
	}
	tree, err := parse(file, source)
	if err != nil || filepath.Ext(file) != ".json" || !json.Valid(source) { // anything else could hold code
		return script{tree: tree}, err
	}
	module, apart := newModule(), &interpreter{}
	apart.moduleScope(file, module).run(tree.List)
	module.set("namespace", apart.withDefault(module.get("exports")))
	if apart.exhausted() {
		return script{}, errTooMuchWork
	}
	return script{data: module}, nil
}

func (in *interpreter) moduleScope(file string, module *object) *scope {
	dir := filepath.Dir(file)
	return &scope{interpreter: in, function: true, names: map[string]any{
		"module": module, "exports": module.get("exports"), "__dirname": dir, "__filename": file,
		"require": onText(func(name string) any { return in.require(dir, name) }),
		"import":  onText(func(name string) any { return in.importFrom(dir, name) }),
		"import.meta": openObject(map[string]any{
			"url": fileURL(file), "dirname": dir, "filename": file, "env": in.environment(),
		}),
	}}
}

func defaultExport(module *object) any {
	if exports, ok := module.get("exports").(*object); ok && module.get("esm") == true {
		return exports.get("default")
	}
	return module.get("exports")
}

// importPath gives the path that an import names, or "" for a package.
func (in *interpreter) importPath(dir, name string) string {
	if strings.HasPrefix(name, ".") {
		return filepath.Join(dir, name)
	}
	if strings.HasPrefix(name, "/") && in.raw != nil { // in a page it counts from the site's folder
		return filepath.Join(in.dir, name)
	}
	if filepath.IsAbs(name) {
		return name
	}
	if in.aliases == nil {
		in.readAliases()
	}
	for _, alias := range in.aliases {
		if rest, ok := strings.CutPrefix(name, alias[0]); ok {
			return filepath.Join(in.dir, alias[1], rest)
		}
	}
	return ""
}

func (in *interpreter) readAliases() {
	in.aliases = [][2]string{{"@site/", ""}}
	options := Value{v: in.namespace(filepath.Join(in.dir, "tsconfig.json"))}.Get("compilerOptions")
	for name, targets := range options.Get("paths").Fields() {
		if prefix, ok := strings.CutSuffix(name, "*"); ok && prefix != "" && len(targets.Strings()) > 0 {
			target := filepath.Join(options.Get("baseUrl").Or("."), strings.TrimSuffix(targets.Strings()[0], "*"))
			in.aliases = append(in.aliases, [2]string{prefix, target})
		}
	}
}

// locate finds the project's script that an import names.
func (in *interpreter) locate(dir, name string) (file string, ok bool) {
	if name = in.importPath(dir, name); name == "" || slices.Contains([]string{".md", ".mdx", ".css", ".vue", ".astro"}, filepath.Ext(name)) {
		return "", false
	}
	extensions := []string{".ts", ".mts", ".js", ".mjs", ".cjs", ".cts", ".tsx", ".jsx", ".json"}
	var candidates []string
	if ext := filepath.Ext(name); slices.Contains(extensions, ext) {
		candidates = []string{name, strings.TrimSuffix(name, ext) + strings.Replace(ext, "js", "ts", 1)}
	}
	for _, stem := range []string{name, filepath.Join(name, "index")} {
		for _, ext := range extensions {
			candidates = append(candidates, stem+ext)
		}
	}
	for _, file := range candidates {
		if _, err := in.module(file); err == nil {
			return file, true
		}
		in.spend(fileSteps)
	}
	return "", false
}

// fileSteps is what a look at the disk costs.
const fileSteps = 100

func (in *interpreter) require(dir, name string) any {
	if in.exhausted() {
		return unknown{}
	}
	if v, ok := in.asset(dir, name); ok {
		return v
	}
	if file, ok := in.locate(dir, name); ok {
		return in.modules[file].get("exports")
	}
	if strings.HasPrefix(name, ".") {
		return unknown{}
	}
	return in.library(strings.TrimPrefix(name, "node:"))
}

// importFrom is require with the default export that an ES import sees.
func (in *interpreter) importFrom(dir, name string) any {
	if in.exhausted() {
		return unknown{}
	}
	if v, ok := in.asset(dir, name); ok {
		return v
	}
	if file, ok := in.locate(dir, name); ok {
		return in.namespace(file)
	}
	return in.withDefault(in.require(dir, name))
}

func (in *interpreter) namespace(file string) any {
	module, err := in.module(file)
	if err != nil {
		return unknown{}
	}
	if module.get("esm") == true {
		return module.get("exports")
	}
	if namespace, ok := module.get("namespace").(*object); ok {
		namespace.set("default", module.get("exports"))
		return namespace
	}
	return in.withDefault(module.get("exports"))
}

func (in *interpreter) withDefault(exports any) any {
	if isUnknown(exports) {
		return exports
	}
	namespace := newObject()
	in.spreadInto(namespace, exports)
	namespace.set("default", exports)
	return namespace
}

// importer gives a function that makes lazy values of a module's exports; "*" is all of them.
func (s *scope) importer(quotedName []byte) func(export string) lazy {
	var namespace any
	return func(export string) lazy {
		return func() any {
			if !s.enter() {
				return unknown{}
			}
			defer s.leave()
			if namespace == nil {
				namespace = s.call(s.lookup("import"), []any{unquote(quotedName)})
			}
			if export == "*" {
				return namespace
			}
			return s.member(namespace, export)
		}
	}
}

func original(alias js.Alias) string {
	if alias.Name == nil {
		return string(alias.Binding)
	}
	return string(alias.Name)
}

func (s *scope) importNames(st *js.ImportStmt) {
	from := s.importer(st.Module)
	if st.Default != nil {
		s.names[string(st.Default)] = from("default")
	}
	for _, alias := range st.List {
		s.names[string(alias.Binding)] = from(original(alias))
	}
}

func (s *scope) export(st *js.ExportStmt) {
	module, isObject := s.lookup("module").(*object)
	if !isObject {
		return
	}
	exports, isObject := module.get("exports").(*object)
	if !isObject {
		return
	}
	module.set("esm", true)
	local := func(name string) lazy { return func() any { return s.lookup(name) } }
	if st.Module != nil {
		local = s.importer(st.Module)
	}
	for _, alias := range st.List {
		if string(alias.Binding) == "*" {
			s.exportAll(exports, local("*")())
		} else if alias.Binding != nil {
			exports.set(string(alias.Binding), local(original(alias)))
		}
	}
	if st.Default {
		exports.set("default", s.eval(st.Decl))
		return
	}
	declared := s.child()
	switch decl := st.Decl.(type) {
	case *js.VarDecl:
		s.declare(decl)
		for _, element := range decl.List {
			declared.bind(element.Binding, unknown{})
		}
	case *js.FuncDecl:
		declared.hoist(decl)
	}
	for _, name := range objectOf(declared.names).keys {
		exports.set(name, local(name))
	}
}

func (in *interpreter) exportAll(exports *object, namespace any) {
	from, ok := namespace.(*object)
	if !ok || !in.spend(len(from.keys)) {
		exports.open = true
		return
	}
	for _, key := range from.keys {
		if !exports.has(key) && key != "default" {
			exports.copyField(from, key)
		}
	}
}

// resolveImport is require.resolve, except that a package stays a name and a file gains no extension.
func (s *scope) resolveImport(name any) any {
	if path, ok := name.(string); ok && strings.HasPrefix(path, ".") {
		return s.call(s.member(s.library("path"), "join"), []any{s.lookup("__dirname"), path})
	}
	return name
}
