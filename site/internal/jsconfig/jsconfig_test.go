package jsconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

var projectFiles = map[string]string{
	"list.json":      `["2.0", "1.0"]`,
	"kiln.json":      `{"cones": [{"n": 6}, {"n": 9}], "glaze": {"base": "ash"}, "lid": null}`,
	"cjs.js":         `exports.a = 'one'; module.exports.b = require('./list.json')[1]`,
	"lib/index.ts":   `export * from './more.js'; export const a: string = 'one'; export default function f(x = 2) { return x * 2 }`,
	"lib/more.ts":    `const hidden = 'two'; export { hidden as b }`,
	"cycle.mjs":      `export { a } from './cycle.mjs'`,
	"tsconfig.json":  `{"compilerOptions": {"paths": {"@lib/*": ["lib/*"]}}} // a comment`,
	"unfinished.mjs": `export default {`,
}

func readerOf(t testing.TB, config string) (r *Reader, file string) {
	t.Helper()
	dir, err := filepath.Abs("/site")
	if err != nil {
		t.Fatal(err)
	}
	file = filepath.Join(dir, "config.ts")
	return NewReader(dir, func(path string) ([]byte, error) {
		rel, _ := filepath.Rel(dir, path)
		if content, ok := projectFiles[filepath.ToSlash(rel)]; ok {
			return []byte(content), nil
		} else if path == file {
			return []byte(config), nil
		}
		return nil, fs.ErrNotExist
	}), file
}

// show writes a value with "?" for what is unknown.
func show(v Value) string {
	var parts []string
	for _, item := range v.Items() {
		parts = append(parts, show(item))
	}
	for key, field := range v.Fields() {
		parts = append(parts, key+":"+show(field))
	}
	switch {
	case v.Unknown():
		return "?"
	case v.Missing():
		return "nil"
	case v.IsList():
		return "[" + strings.Join(parts, " ") + "]"
	case v.IsObject() && v.Get("any other key").Unknown():
		return "{" + strings.Join(append(parts, "?"), " ") + "}"
	case v.IsObject():
		return "{" + strings.Join(parts, " ") + "}"
	}
	s, _ := text(v.v)
	return s
}

var configs = [][2]string{
	{"const n = 2; export default {a: `v${n + 1}`, 'b-c': '\\u00e5\\x41\\u{1F525}\\uD83D\\uDD25\\'', [n]: null} satisfies X", "{a:v3 b-c:åA🔥🔥' 2:nil}"},
	{"module.exports = async function () { const {a = 1, ...rest} = await {b: 2, c: 3}; return {a, ...rest} }", "{a:1 b:2 c:3}"},
	{"import {wrap} from 'theme'; import {defineConfig} from 'vitepress'; export default wrap(defineConfig(() => ({a: 1})))", "{a:1}"},
	{"import merge from 'deepmerge'; export default merge({a: [1]}, {a: [2]})", "{a:[1 2]}"},
	{"import f, {a, b} from './lib'; import * as m from '@lib/more'; export default [f(), a, b, m.b]", "[4 one two two]"},
	{"import list from './list.json'; import c from './cjs'; export default [list.find(v => !v.startsWith('2')), c.a, c.b]", "[1.0 one 1.0]"},
	{"import fs from 'node:fs'; import path from 'path'; export default JSON.parse(fs.readFileSync(path.join(__dirname, 'list.json'), 'utf8'))", "[2.0 1.0]"},
	{"import {createRequire} from 'module'; const r = createRequire(import.meta.url); export default r('./list.json').slice(-1)", "[1.0]"},
	{"export default [process.env.A ?? 'a', process.env.B || 'b', process.env.C?.trim().x, process.env.NODE_ENV, `${process.env.D}/`]", "[a b nil production ?]"},
	{"const l = []; for (const [k, v] of Object.entries({a: 1, b: 2, c: 3})) { if (v == 2) continue; l.push(k) } for (let i = 0; i < 2; i++) l.unshift(i); export default l", "[1 0 a c]"},
	{"function f(x) { switch (x) { case 1: case 2: return 'low'; default: break } return 'high' } export default [f(1), f(3)]", "[low high]"},
	{"export default ['a/b.md'.replace(/^(\\w)\\/(.*)$/, '$2/$1'), 'a-b-c'.replaceAll('-', m => '+'), 'A b'.toLowerCase().split(' ').join('_')]", "[b.md/a a+b+c a_b]"},
	{"export default [[1, 2, 3].filter(n => n % 2).flatMap(n => [n, -n]), [1, 2].reduce((a, b) => a + b, 0), ['b', 'a'].sort().includes('a')]", "[[1 -1 3 -3] 3 true]"},
	{"const l = [10, 9, 1]; l.sort((a, b) => a - b); export default [l, [2, 1].sort(() => 0 / 0), [0.1, 0.2].sort((a, b) => b - a)]", "[[1 9 10] [2 1] [0.2 0.1]]"},
	{"const l = []; for (let i = 0; i < 30; i++) l.push(i); export default l.sort((a, b) => a % 10 - b % 10).slice(0, 6)", "[0 10 20 1 11 21]"},
	{"export default ['b', '\\uFF21', '🔥', 'B', 'a'].sort((a, b) => a < b ? -1 : a > b ? 1 : 0)", "[B a b 🔥 Ａ]"},
	{"const l = [3, 2, 1]; export default l.sort((a, b) => { l.pop(); return a - b })", "[1 2 3]"},
	{"import {mergeConfig} from 'vite'; export default mergeConfig({a: [1], b: {c: 1}}, {a: [2], b: {d: 2}})", "{a:[1 2] b:{c:1 d:2}}"},
	{"export default new URL('b/', 'https://k.example/a/').pathname", "/a/b/"},

	{"import x from 'pkg'; export default {a: 1, ...x, b: 2}", "{a:? b:2 ?}"},
	{"import x from 'pkg'; export default {a: 1, ...(x && {b: 2}), c: x ? 3 : 3, d: [1, ...x]}", "{a:1 b:? c:3 d:[1 ?]}"},
	{"import x from 'pkg'; const c = {a: [1], b: 1, c: 1}; if (x) { c.a.push(2); c.b = 2 } export default c", "{a:[1 ?] b:? c:1}"},
	{"import x from 'pkg'; const l = [1]; x.forEach(f => l.push(f)); const m = []; for (const f of x) m.push(1); export default [l, m]", "[[1 ?] [?]]"},
	{"import x from 'pkg'; function f() { if (x) return 1; return 2 } export default [f(), [1, 2].filter(n => x(n)), [x].length]", "[? [? ?] 1]"},
	{"import x from 'pkg'; const l = []; for (const n of [1]) { if (x) continue; l.push(n) } const m = [1]; m.push(2); export default [l, m]", "[[?] [1 2]]"},
	{"import x from 'pkg'; const l = [2, 1]; export default [l.sort((a, b) => x(a, b)), l, [2, 1].sort(x), [2, 1].sort((a, b) => a > b), [1, null].sort(() => 0)]", "[? [?] ? ? ?]"},
	{"import {a} from './cycle.mjs'; import b from './unfinished.mjs'; import c from './missing'; export default [a, b, c({d: 1}), Date.now()]", "[? ? ? ?]"},
	{"import {execSync} from 'child_process'; export default [execSync('ls').toString(), eval('1')]", "[? ?]"},
}

func TestConfig(t *testing.T) {
	for _, c := range configs {
		r, file := readerOf(t, c[0])
		if v, err := r.Config(file); err != nil || show(v) != c[1] {
			t.Errorf("%s\ngot %s, %v; want %s", c[0], show(v), err, c[1])
		}
	}
}

func TestSortingCountsAsWork(t *testing.T) {
	r, file := readerOf(t, "let l = [2, 3, 1]; for (let i = 0; i < 17; i++) l = l.concat(l); export default l.sort((a, b) => a - b)")
	if _, err := r.Config(file); !errors.Is(err, errTooMuchWork) {
		t.Errorf("got %v", err)
	}
}

func TestPagesChangeOnlyTheirOwnJSON(t *testing.T) {
	r, file := readerOf(t, "")
	for _, c := range [][2]string{
		{"kiln.cones[0].n++; kiln.cones.reverse().push(1)", "{cones:[{n:9} {n:7} 1] glaze:{base:ash} lid:nil}"},
		{"const {glaze, ...rest} = {...kiln}; glaze.top = 'lid' in kiln; rest.cones.pop()", "{cones:[{n:6}] glaze:{base:ash top:true} lid:nil}"},
		{"Object.assign(require('./kiln.json'), {cones: 0, door: 1})", "{cones:0 glaze:{base:ash} lid:nil door:1}"},
		{"kiln[Date.now()] = 1", "{cones:? glaze:? lid:? ?}"},
		{"", "{cones:[{n:6} {n:9}] glaze:{base:ash} lid:nil}"},
	} {
		page := r.Fork().Scope(file, nil, nil)
		page.Declare([]byte("import kiln from './kiln.json'; " + c[0]))
		if v, _ := page.Eval([]byte("kiln")); show(v) != c[1] {
			t.Errorf("%s\ngot %s; want %s", c[0], show(v), c[1])
		}
	}
}

func TestAPagePaysOnlyForTheJSONThatItReads(t *testing.T) {
	var data strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&data, `"k%d": {"n": %d}, `, i, i)
	}
	r := NewReader(t.TempDir(), func(string) ([]byte, error) { return []byte("{" + data.String() + `"end": 0}`), nil })
	allocations := testing.AllocsPerRun(2, func() {
		page := r.Fork().Scope("page.mdx", nil, nil)
		page.Declare([]byte("import all, {k8} from './all.json'"))
		if v, _ := page.Eval([]byte("all.k7.n + k8.n")); show(v) != "15" {
			t.Errorf("got %s", show(v))
		}
	})
	if allocations > 1000 {
		t.Errorf("a page made %v allocations", allocations)
	}
}

func TestSyntaxErrorHasItsLine(t *testing.T) {
	r, file := readerOf(t, "const a = 1\n\nexport default {a b}")
	_, err := r.Config(file)
	if failure, ok := errors.AsType[*SyntaxError](err); !ok || failure.Line != 3 {
		t.Errorf("got %#v", err)
	}
}

func TestFromEnvironment(t *testing.T) {
	r, file := readerOf(t, `
		const late = ['a']
		if (process.env.PUBLIC) late.push('b')
		export default {late, chosen: process.env.CI ? ['a'] : [], fixed: ['a'], mode: [process.env.NODE_ENV]}`)
	config, err := r.Config(file)
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]bool{"late": true, "chosen": true, "fixed": false, "mode": false, "absent": false} {
		if got := r.FromEnvironment(config.Get(key)); got != want {
			t.Errorf("%s: got %v", key, got)
		}
	}
}

func TestVariablesSteerButStayUnseen(t *testing.T) {
	t.Setenv("KILN", "zq")
	t.Setenv("KILN_EMPTY", "")
	for expression, want := range map[string][2]string{ // as it is, and revealed
		"env.KILN ? 'set' : 'unset'":      {"set", "set"},
		"env.KILN === 'zq' ? 'is' : 'no'": {"is", "is"},
		"env.KILN_EMPTY || 'fallback'":    {"fallback", "fallback"},
		"env.KILN ?? 'fallback'":          {"?", "zq"},
		"'/' + env.KILN":                  {"?", "/zq"},
		"`/${env.KILN}/`":                 {"?", "/zq/"},
		"[env.KILN].join()":               {"?", "?"},
		"String(env.KILN)":                {"?", "?"},
		"env.KILN.trim()":                 {"?", "?"},
	} {
		r, file := readerOf(t, "const {env} = process; export default {v: "+expression+"}")
		config, err := r.Config(file)
		if got := [2]string{config.Get("v").Or("?"), config.Get("v").Reveal().Or("?")}; err != nil || got != want {
			t.Errorf("%s gives %q, %v; want %q", expression, got, err, want)
		}
	}
}

var runaways = []string{
	"function f() { return f() + f() } export default f()",
	"let s = 'x'; while (true) s += s; export default s",
	"let l = [1]; for (;;) l = [...l, ...l]; export default l",
	"let n = 0; for (;;) for (;;) for (;;) n++; export default n",
	"const f = () => f; export default f",
	"export default " + strings.Repeat("[", 100_000),
	"export default " + strings.Repeat("!", maxTransformSize-20) + "1",
	"export default " + strings.Repeat("a=>", 80_000) + "1",
}

func TestWorkIsBounded(t *testing.T) {
	for _, config := range runaways {
		r, file := readerOf(t, config)
		if v, _ := r.Config(file); !v.Unknown() {
			t.Errorf("%.50s gave a value", config)
		}
	}
}

func FuzzConfig(f *testing.F) {
	for _, c := range configs {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, config string) {
		r, file := readerOf(t, config)
		v, err := r.Config(file)
		if err != nil && !v.Unknown() {
			t.Errorf("a value came with the error %v", err)
		}
		if r.in.depth != 0 || r.in.doubt {
			t.Errorf("left at depth %d, in doubt: %v", r.in.depth, r.in.doubt)
		}
	})
}
