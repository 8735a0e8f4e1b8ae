package jsconfig

import (
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"docgen/site/internal/project"
)

func identity(args []any) any { return arg(args, 0) }

// onTexts is a function whose result is unknown unless all its arguments are text.
func onTexts(f func(texts []string) any) function {
	return func(args []any) any {
		texts := make([]string, len(args))
		for i, a := range args {
			var ok bool
			if texts[i], ok = text(a); !ok {
				return unknown{}
			}
		}
		return f(texts)
	}
}

// onText is a function of one text; it ignores further arguments.
func onText(f func(string) any) function {
	return func(args []any) any {
		if s, ok := text(arg(args, 0)); ok {
			return f(s)
		}
		return unknown{}
	}
}

func (in *interpreter) global(name string) any {
	switch name {
	case "undefined":
		return nil
	case "process":
		return in.library(name)
	case "Object":
		return in.objectStatics()
	case "Array":
		return openObject(map[string]any{"isArray": function(isArray), "from": function(in.arrayFrom)})
	case "JSON":
		return openObject(map[string]any{"parse": onText(in.parseJSON)})
	case "Promise":
		return openObject(map[string]any{"resolve": function(identity), "all": function(identity)})
	case "Boolean":
		return function(func(args []any) any { return not(not(arg(args, 0))) })
	case "String":
		return onText(func(s string) any { return s })
	case "Number", "parseFloat":
		return onText(func(s string) any { return number(s) })
	case "parseInt":
		return onText(parseInt)
	case "RegExp":
		return onTexts(func(texts []string) any {
			texts = append(texts, "", "")
			return newPattern(texts[0], texts[1])
		})
	case "useBaseUrl": // a site may hand it to all its pages
		return function(identity)
	case "URL":
		return function(newURL)
	case jsxFactory:
		return function(in.element)
	}
	return unknown{}
}

// library stands in for the parts of Node and of packages that configs build their values with.
func (in *interpreter) library(name string) any {
	switch name {
	case "process":
		return openObject(map[string]any{"env": in.environment(), "cwd": function(func([]any) any { return in.dir })})
	case "path", "path/posix":
		return in.pathLibrary()
	case "url":
		return openObject(map[string]any{"fileURLToPath": function(fileURLToPath), "URL": function(newURL)})
	case "module":
		return openObject(map[string]any{"createRequire": function(func(args []any) any {
			if file, ok := fileURLToPath(args).(string); ok {
				return in.moduleScope(file, newModule()).lookup("require")
			}
			return unknown{}
		})})
	case "fs", "fs/promises", "fs-extra":
		return openObject(map[string]any{"readFileSync": onText(in.readFile), "readFile": onText(in.readFile)})
	case "@docusaurus/useBaseUrl":
		return function(identity)
	case "vue": // a template shows the value of a ref
		return openObject(map[string]any{"ref": function(identity), "shallowRef": function(identity), "reactive": function(identity)})
	case "vitepress", "vite", "astro/config":
		return openObject(map[string]any{
			"defineConfig": function(identity), "defineConfigWithTheme": function(identity),
			"defineAdditionalConfig": function(identity), "defineRoutes": function(identity), "withBase": function(identity),
			"mergeConfig": function(func(args []any) any { return in.merge(arg(args, 0), arg(args, 1)) }),
		})
	}
	return unknown{module: name}
}

func (in *interpreter) environment() *object {
	fields := map[string]any{}
	for _, variable := range in.environ {
		name, value, _ := strings.Cut(variable, "=")
		fields[name] = unknown{secret: &value}
	}
	fields["NODE_ENV"], fields["MODE"], fields["PROD"] = "production", "production", true
	env := objectOf(fields)
	env.open = in.written != nil
	return env
}

func (in *interpreter) pathLibrary() any {
	join := func(parts []string) any {
		if !in.spendBytes(len(strings.Join(parts, ""))) {
			return unknown{}
		}
		return filepath.ToSlash(filepath.Join(parts...))
	}
	return openObject(map[string]any{
		"join": onTexts(join),
		"resolve": onTexts(func(parts []string) any {
			for i, part := range slices.Backward(parts) {
				if filepath.IsAbs(part) {
					return join(parts[i:])
				}
			}
			return join(append([]string{in.dir}, parts...))
		}),
		"dirname": onText(func(path string) any { return filepath.ToSlash(filepath.Dir(path)) }),
	})
}

func (in *interpreter) readFile(path string) any {
	if !in.spend(fileSteps) {
		return unknown{}
	}
	file := project.Join(in.dir, path)
	if in.raw != nil { // in a page it is an include, which must not show a draft
		if content, ok := in.raw(path, file); ok {
			return content
		}
		return unknown{}
	}
	content, err := in.read(file)
	if err != nil || !in.spendBytes(len(content)) {
		return unknown{}
	}
	return string(content)
}

func (in *interpreter) parseJSON(source string) any {
	if !in.spend(len(source) / 4) {
		return unknown{}
	}
	tree, err := parse("text.json", []byte(source))
	if err != nil {
		return unknown{}
	}
	module := newModule()
	in.moduleScope("text.json", module).run(tree.List)
	return module.get("exports")
}

func parseInt(s string) any {
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(s), "-"), "0123456789")
	if n, ok := number(strings.TrimSuffix(strings.TrimSpace(s), rest)).(float64); ok {
		return n
	}
	return math.NaN()
}

func fileURL(file string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
}

// toURL reads a string or a URL object.
func toURL(v any) (*url.URL, bool) {
	if o, ok := v.(*object); ok {
		v = o.get("href")
	}
	s, ok := v.(string)
	u, err := url.Parse(s)
	return u, ok && err == nil
}

func newURL(args []any) any {
	u, ok := toURL(arg(args, 0))
	if base, hasBase := toURL(arg(args, 1)); ok && hasBase {
		u = base.ResolveReference(u)
	}
	if !ok || !u.IsAbs() {
		return unknown{}
	}
	if u.Path == "" {
		u.Path = "/"
	}
	return openObject(map[string]any{
		"href": u.String(), "origin": u.Scheme + "://" + u.Host, "pathname": u.EscapedPath(), "host": u.Host,
		"hostname": u.Hostname(), "toString": function(func([]any) any { return u.String() }),
	})
}

func fileURLToPath(args []any) any {
	u, ok := toURL(arg(args, 0))
	if !ok {
		return unknown{}
	}
	if onDrive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(onDrive) != "" {
		return onDrive
	}
	return u.Path
}

func keyOnly(key string, _ any) any { return key }

func (in *interpreter) listObject(v any, item func(key string, v any) any) any {
	o, ok := v.(*object)
	if !ok || !in.spend(len(o.keys)) {
		return unknown{}
	}
	list := &array{}
	for _, key := range o.keys {
		list.items = append(list.items, item(key, o.get(key)))
	}
	if o.open {
		list.addUnknown()
	}
	return list
}

func (in *interpreter) objectStatics() any {
	lister := func(item func(string, any) any) function {
		return func(args []any) any { return in.listObject(arg(args, 0), item) }
	}
	return openObject(map[string]any{
		"keys":        lister(keyOnly),
		"values":      lister(func(_ string, v any) any { return v }),
		"entries":     lister(func(key string, v any) any { return &array{items: []any{key, v}} }),
		"freeze":      function(identity),
		"assign":      function(in.assignAll),
		"fromEntries": function(in.fromEntries),
	})
}

func (in *interpreter) assignAll(args []any) any {
	target, ok := arg(args, 0).(*object)
	if !ok {
		return unknown{}
	}
	for _, from := range args[1:] {
		if in.doubtful() {
			from = in.common(from, newObject())
		}
		in.spreadInto(target, from)
	}
	return target
}

func (in *interpreter) fromEntries(args []any) any {
	entries, ok := arg(args, 0).(*array)
	if !ok || !in.spend(len(entries.items)) {
		return unknown{}
	}
	o := newObject()
	for _, entry := range entries.items {
		in.store(o, in.member(entry, 0.0), in.member(entry, 1.0))
	}
	return o
}

// merge joins two configs as Vite does: objects by key, arrays end to end.
func (in *interpreter) merge(base, over any) any {
	if over == nil {
		return base
	}
	if !in.enter() {
		return unknown{}
	}
	defer in.leave()
	if _, ok := base.(*array); ok {
		return in.call(in.member(base, "concat"), []any{over})
	}
	x, isObject := base.(*object)
	y, both := over.(*object)
	if !isObject || !both {
		return over
	}
	merged := newObject()
	in.spreadInto(merged, x)
	in.spreadInto(merged, y)
	for _, key := range y.keys {
		if in.spend(1) {
			merged.set(key, in.merge(x.get(key), y.get(key)))
		}
	}
	return merged
}
