package jsconfig

import (
	"errors"
	"os"
	"sync"

	"github.com/tdewolff/parse/v2/js"
)

const (
	maxSteps     = 5_000_000 // the largest real configs take under a hundredth of this
	maxDepth     = 1_000
	maxRounds    = 10_000
	bytesPerStep = 16
)

var errTooMuchWork = errors.New("working out its values takes too many steps")

// ReadFunc gives the text of a file, or an error if it is missing or may not be read.
type ReadFunc func(path string) ([]byte, error)

// interpreter is the state of one reading of a set of files.
type interpreter struct {
	frame
	read    ReadFunc
	dir     string    // the working directory of the site's build
	scripts *sync.Map // by file, a function that gives its script; shared by forks
	environ []string  // nil except for the config
	modules map[string]*object
	aliases [][2]string // nil until tsconfig.json has been looked for
	// raw, if not nil, gives the text of a file that a page imports as such.
	raw   func(name, path string) (string, bool)
	steps int
	depth int
	// written is set in a reading that takes environment variables as unknown. It holds the object
	// that each field was written into.
	written map[*js.Property]*object
}

// frame is the state of one call.
type frame struct {
	result          any
	doubt           bool // the current code may not run
	mayHaveJumped   bool
	mayHaveReturned bool
}

func (f *frame) doubtful() bool { return f.doubt || f.mayHaveJumped || f.mayHaveReturned }

func (f *frame) inDoubt(work func()) {
	before := f.doubt
	f.doubt = true
	work()
	f.doubt = before
}

func (in *interpreter) exhausted() bool { return in.steps > maxSteps }

func (in *interpreter) spend(steps int) bool {
	in.steps += min(steps, maxSteps+1)
	return !in.exhausted()
}

func (in *interpreter) spendBytes(n int) bool { return in.spend(n / bytesPerStep) }

func (in *interpreter) enter() bool {
	if in.depth >= maxDepth || !in.spend(1) {
		return false
	}
	in.depth++
	return true
}

func (in *interpreter) leave() { in.depth-- }

// Reader reads the scripts of one site. Neither it nor its values are safe for concurrent use.
type Reader struct {
	in     *interpreter
	config string
	open   *interpreter // has read the config with unknown environment variables
}

// NewReader reads files through read, for a build that would run in dir.
func NewReader(dir string, read ReadFunc) *Reader {
	return &Reader{in: &interpreter{read: read, dir: dir, scripts: &sync.Map{}, modules: map[string]*object{}}}
}

// Fork returns a reader with values of its own, for another goroutine. No file is parsed twice.
func (r *Reader) Fork() *Reader {
	fork := NewReader(r.in.dir, r.in.read)
	fork.in.scripts = r.in.scripts
	return fork
}

// Config gives what a file exports by default. A function that creates the config is called, and a
// package's wrapper such as defineConfig is taken to hand on its arguments.
func (r *Reader) Config(file string) (Value, error) {
	r.config, r.in.environ = file, os.Environ()
	v, err := r.in.config(file)
	return Value{v: v}, err
}

// Call works out what a function returns for arguments that Of accepts. Each call adds a little to
// the work allowed, so that a function can be asked about every page of a large site.
func (r *Reader) Call(f Value, args ...any) Value {
	const stepsPerCall = 5_000
	r.in.steps = max(r.in.steps-stepsPerCall, 0)
	converted := make([]any, len(args))
	for i, a := range args {
		converted[i] = fromGo(a)
	}
	return Value{v: r.in.call(f.v, converted)}
}

// ImportPath gives the path that an import with an alias such as "~/" names, or "".
func (r *Reader) ImportPath(name string) string { return r.in.importPath(r.in.dir, name) }

// Export gives what a file exports under a name.
func (r *Reader) Export(file, name string) Value {
	return Value{v: r.in.member(r.in.namespace(file), name)}
}

func (in *interpreter) config(file string) (any, error) {
	module, err := in.module(file)
	if err != nil {
		return unknown{}, err
	}
	v := in.unwrap(defaultExport(module))
	if in.exhausted() {
		return unknown{}, errTooMuchWork
	}
	return v, nil
}

// Extend joins a config with the one that it extends, as Vite does: objects by key, arrays end to end.
// It returns that one too. One from a package counts as empty.
func (r *Reader) Extend(config, base Value) (joined, unwrapped Value) {
	v := r.in.unwrap(base.v)
	if u, ok := v.(unknown); ok && u.module != "" {
		v = nil
	}
	return Value{v: r.in.merge(v, config.v)}, Value{v: v}
}

func (in *interpreter) unwrap(v any) any {
	if !in.enter() {
		return unknown{}
	}
	defer in.leave()
	switch x := v.(type) {
	case function:
		return in.unwrap(x([]any{openObject(map[string]any{"command": "build", "mode": "production"})}))
	case unknown:
		if x.module == "" {
			break
		}
		var merged any // the wrapper may be one that joins several configs
		for _, a := range x.args {
			if inner, ok := in.unwrap(a).(*object); ok {
				merged = in.merge(merged, inner)
			}
		}
		if merged != nil {
			return merged
		}
	}
	return v
}

// FromEnvironment reports whether a field of the config would differ with other environment variables.
func (r *Reader) FromEnvironment(v Value) bool {
	if v.origin == nil {
		return false
	}
	if r.open == nil {
		r.open = r.Fork().in
		r.open.written = map[*js.Property]*object{}
		_, _ = r.open.config(r.config) // Config has reported any error
	}
	holder, ok := r.open.written[v.origin]
	if !ok {
		return false
	}
	for key, origin := range holder.origin {
		if origin == v.origin {
			return !Value{v: holder.get(key)}.Certain()
		}
	}
	return false
}
