package dialect

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"docgen/internal/diag"
	"docgen/site/internal/component"
	"docgen/site/internal/jsconfig"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
)

// scripted is what the generators that are configured in JavaScript share.
type scripted struct {
	Env
	site     Site
	reader   *jsconfig.Reader
	config   options
	includes *markup.Includes
	unknown  []string // settings that hide or move pages and could not be worked out
	failure  error    // in reading a further file of such settings
}

// options is an object of a config, with what docgen.yaml puts in the place of its fields.
type options struct {
	jsconfig.Value
	given project.Value
	name  string // its key below generator in docgen.yaml, with a final dot; "" for the top
	// replaced says that docgen.yaml stands in for the object, or for one around it, which is unknown.
	replaced bool
}

func findScript(p *project.Project, dir string, stems ...string) string {
	for _, stem := range stems {
		if file := p.Find(dir, stem+".ts", stem+".mts", stem+".cts", stem+".js", stem+".mjs", stem+".cjs"); file != "" {
			return file
		}
	}
	return ""
}

func newScripted(env Env) *scripted {
	s := &scripted{Env: env, includes: env.newIncludes()}
	s.reader = jsconfig.NewReader(env.Dir, s.readScript)
	return s
}

func openScripted(env Env) (*scripted, error) {
	s := newScripted(env)
	s.config.given = env.Settings.Generator
	if !env.Project.IsFile(env.Config) {
		return s, nil
	}
	var err error
	s.config.Value, err = s.reader.Config(env.Config)
	if _, unreadable := errors.AsType[diag.List](err); unreadable {
		return nil, err
	}
	if err != nil && !env.Settings.Generator.Exists() {
		line := 0
		if syntax, ok := errors.AsType[*jsconfig.SyntaxError](err); ok {
			line = syntax.Line
		}
		return nil, env.Project.Error(env.Config, line, "cannot read the config: "+err.Error(),
			"correct it, or give its settings under generator in docgen.yaml")
	}
	s.config.replaced = s.config.Unknown() && s.config.given.Exists()
	return s, nil
}

func (s *scripted) readScript(path string) ([]byte, error) {
	text, err := s.Project.Read(path)
	if err != nil {
		return nil, err
	}
	return text.Bytes, nil
}

// page starts the conversion of a page.
func (s *scripted) page(doc *Doc) *component.Page {
	return &component.Page{Includer: s.includes.Page(doc.Path), Scripts: s.reader.Fork()}
}

func (s *scripted) Site() Site { return s.site }

func (o options) section(name string, v jsconfig.Value) options {
	given := o.given.Get(name)
	return options{Value: v, given: given, name: o.name + name + ".", replaced: o.replaced || v.Unknown() && given.Exists()}
}

// field returns a setting that the site can do without.
func (o options) field(key string) jsconfig.Value {
	if given := o.given.Get(key); given.Kind != project.Absent {
		return jsconfig.Of(given)
	}
	return o.Get(key)
}

// need returns a setting that hides or moves pages, and notes it if it is not known.
func (s *scripted) need(o options, key string) jsconfig.Value {
	v := o.field(key)
	if v.Certain() {
		return v
	}
	if !o.replaced {
		s.cannotTell(o.name + key)
	}
	return jsconfig.Value{}
}

// needPath is need for a folder or an address, unless another key of docgen.yaml has supplied it.
// One that comes from an environment variable must have a fallback.
func (s *scripted) needPath(supplied bool, o options, key, standard string) string {
	v := o.field(key)
	if !supplied && s.need(o, key).Missing() && s.reader.FromEnvironment(v) {
		s.cannotTell(o.name + key)
	}
	return v.Or(standard)
}

// needGlobs returns a list of patterns that decides what is published. Environment variables must
// not bear on it, since those of the real build are not known.
func (s *scripted) needGlobs(o options, key string, fallback ...string) []string {
	v := o.field(key)
	if s.Settings.Exclude == nil && s.reader.FromEnvironment(s.need(o, key)) {
		s.cannotTell(o.name + key)
	}
	if glob, ok := v.Text(); ok {
		return []string{glob}
	}
	if v.IsList() {
		return v.Strings()
	}
	return fallback
}

func (s *scripted) cannotTell(setting string) {
	if !slices.Contains(s.unknown, setting) {
		s.unknown = append(s.unknown, setting)
	}
}

// settled returns an error if a setting that hides or moves pages is not known.
func (s *scripted) settled() error {
	if len(s.unknown) == 0 {
		return s.failure
	}
	example := "..."
	for _, key := range slices.Backward(strings.Split("generator."+s.unknown[0], ".")) {
		example = "{" + key + ": " + example + "}"
	}
	fix := fmt.Sprintf("give each in docgen.yaml, as in %q (null means the default)", example[1:len(example)-1])
	if simpler, ok := map[string]string{
		"srcExclude": "exclude", "docs.exclude": "exclude", "base": "base_url", "baseUrl": "base_url", "srcDir": "source", "docs.path": "source",
	}[s.unknown[0]]; ok && len(s.unknown) == 1 {
		fix = "set " + simpler + " in docgen.yaml"
	}
	return s.Project.Error(cmp.Or(s.Config, s.Dir), 0, "cannot work out "+strings.Join(s.unknown, ", ")+" without running the config", fix)
}

// folder makes a path of the config absolute.
func (s *scripted) folder(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(s.Dir, name)
}

// joinBase returns the address of a site's root from its host, which may be empty, and its base path.
func joinBase(host, base string) string {
	base = strings.TrimPrefix(strings.Trim(base, "/."), "/")
	if strings.Contains(base, "://") {
		return base + "/"
	}
	host = strings.TrimSuffix(host, "/")
	if base == "" || strings.HasSuffix(host, "/"+base) {
		return host + "/"
	}
	return host + "/" + base + "/"
}

// servesScript reports whether a folder of routes has a script, such as about.tsx, for an address.
func (s *scripted) servesScript(folder, route string) bool {
	dir, name := filepath.Split(filepath.Join(folder, routeKey(route)))
	isScript := func(stem string) func(string) bool {
		return func(file string) bool { // a name in brackets stands for any
			return !markup.IsMarkdown(file) && (strings.HasPrefix(file, stem+".") || strings.HasPrefix(file, "[") && stem != "index")
		}
	}
	return slices.ContainsFunc(s.Project.List(dir), isScript(name)) || slices.ContainsFunc(s.Project.List(dir+name), isScript("index"))
}

// linkTo returns the destination with which a page names a file of the project.
func (s *scripted) linkTo(from *Doc, file string) string {
	for _, assets := range s.site.Assets {
		if project.Within(assets, file) {
			return "/" + project.Below(assets, file)
		}
	}
	rel, _ := filepath.Rel(filepath.Dir(cmp.Or(from.Path, file)), file) // both are absolute
	return "./" + filepath.ToSlash(rel)
}
