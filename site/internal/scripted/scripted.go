// Package scripted holds what the generators that are configured in JavaScript share.
package scripted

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
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
)

// Base is a site's config, as far as it can be worked out, and the means to convert its pages.
type Base struct {
	plan.Env
	Rules    plan.Site
	Reader   *jsconfig.Reader
	Options  Options // the top of the config
	Includes *markup.Includes
	Budget   SidebarBudget
	unknown  []string // settings that hide or move pages and could not be worked out
	Failure  error    // in reading a further file of such settings
}

// Options is an object of a config, with what docgen.yaml puts in the place of its fields.
type Options struct {
	jsconfig.Value
	Given project.Value
	Name  string // its key below generator in docgen.yaml, with a final dot; "" for the top
	// replaced says that docgen.yaml stands in for the object, or for one around it, which is unknown.
	replaced bool
}

// Find returns the first script in dir that has one of the stems, or "".
func Find(p *project.Project, dir string, stems ...string) string {
	for _, stem := range stems {
		if file := p.Find(dir, stem+".ts", stem+".mts", stem+".cts", stem+".js", stem+".mjs", stem+".cjs"); file != "" {
			return file
		}
	}
	return ""
}

// New returns a site without a config.
func New(env plan.Env) *Base {
	s := &Base{Env: env, Includes: env.NewIncludes()}
	s.Reader = jsconfig.NewReader(env.Dir, s.readScript)
	return s
}

// Open works out the config.
func Open(env plan.Env) (*Base, error) {
	s := New(env)
	s.Options.Given = env.Settings.Generator
	if !env.Project.IsFile(env.Config) {
		return s, nil
	}
	var err error
	s.Options.Value, err = s.Reader.Config(env.Config)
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
	s.Options.replaced = s.Options.Unknown() && s.Options.Given.Exists()
	return s, nil
}

func (s *Base) readScript(path string) ([]byte, error) {
	text, err := s.Project.Read(path)
	if err != nil {
		return nil, err
	}
	return text.Bytes, nil
}

// Page starts the conversion of a page.
func (s *Base) Page(doc *plan.Doc) *component.Page {
	return &component.Page{Includer: s.Includes.Page(doc.Path), Scripts: s.Reader.Fork()}
}

// Site returns the Rules.
func (s *Base) Site() plan.Site { return s.Rules }

// Section returns the options v, which stand under a name in o.
func (o Options) Section(name string, v jsconfig.Value) Options {
	given := o.Given.Get(name)
	return Options{Value: v, Given: given, Name: o.Name + name + ".", replaced: o.replaced || v.Unknown() && given.Exists()}
}

// Field returns a setting that the site can do without.
func (o Options) Field(key string) jsconfig.Value {
	if given := o.Given.Get(key); given.Kind != project.Absent {
		return jsconfig.Of(given)
	}
	return o.Get(key)
}

// Need returns a setting that hides or moves pages, and notes it if it is not known.
func (s *Base) Need(o Options, key string) jsconfig.Value {
	v := o.Field(key).Reveal()
	if v.Certain() {
		return v
	}
	if !o.replaced {
		s.CannotTell(o.Name + key)
	}
	return jsconfig.Value{}
}

// NeedPath is need for a folder or an address, unless another key of docgen.yaml has supplied it.
// One that comes from an environment variable must have a fallback.
func (s *Base) NeedPath(supplied bool, o Options, key, standard string) string {
	v := o.Field(key).Reveal()
	if !supplied && s.Need(o, key).Missing() && s.Reader.FromEnvironment(v) {
		s.CannotTell(o.Name + key)
	}
	return v.Or(standard)
}

// NeedGlobs returns a list of patterns that decides what is published. Environment variables must
// not bear on it, since a step that lacks one would publish what the real build hides.
func (s *Base) NeedGlobs(o Options, key string, fallback ...string) []string {
	v := o.Field(key).Reveal()
	if s.Settings.Exclude == nil && s.Reader.FromEnvironment(s.Need(o, key)) {
		s.CannotTell(o.Name + key)
	}
	if glob, ok := v.Text(); ok {
		return []string{glob}
	}
	if v.IsList() {
		return v.Strings()
	}
	return fallback
}

// CannotTell notes a setting that Settled has to ask for.
func (s *Base) CannotTell(setting string) {
	if !slices.Contains(s.unknown, setting) {
		s.unknown = append(s.unknown, setting)
	}
}

// Settled returns an error if a setting that hides or moves pages is not known.
func (s *Base) Settled() error {
	if len(s.unknown) == 0 {
		return s.Failure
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

// Folder makes a path of the config absolute.
func (s *Base) Folder(name string) string { return project.Join(s.Dir, name) }

// JoinBase returns the address of a site's root from its host, which may be empty, and its base path.
func JoinBase(host, base string) string {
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

// ServesScript reports whether a folder of routes has a script, such as about.tsx, for an address.
// A file or folder whose name is in brackets stands for any name.
func (s *Base) ServesScript(folder, route string) bool {
	dirs, served := []string{folder}, false
	for name := range strings.FieldsFuncSeq(plan.RouteKey(route), func(r rune) bool { return r == '/' }) {
		served = slices.ContainsFunc(dirs, func(dir string) bool { return s.hasScript(dir, "[") || s.hasScript(dir, name+".") })
		dirs = s.subfolders(dirs, name)
	}
	return served || slices.ContainsFunc(dirs, func(dir string) bool { return s.hasScript(dir, "index.") })
}

// subfolders returns the folders in dirs that a step of an address can mean.
func (s *Base) subfolders(dirs []string, name string) (found []string) {
	const most = 16 // links can make a folder hold itself
	for _, dir := range dirs {
		if _, exists := slices.BinarySearch(s.Project.List(dir), name); exists {
			found = append(found, filepath.Join(dir, name))
		}
		for _, entry := range s.startingWith(dir, "[") {
			if entry != name && strings.HasSuffix(entry, "]") {
				found = append(found, filepath.Join(dir, entry))
			}
		}
	}
	return found[:min(len(found), most)]
}

func (s *Base) hasScript(dir, prefix string) bool {
	return slices.ContainsFunc(s.startingWith(dir, prefix), func(name string) bool {
		return !project.IsMarkdown(name) && !strings.HasSuffix(name, "]")
	})
}

// startingWith returns the names in a folder that have a prefix, without a pass over the others.
func (s *Base) startingWith(dir, prefix string) []string {
	names := s.Project.List(dir)
	first, _ := slices.BinarySearch(names, prefix)
	end := first
	for end < len(names) && strings.HasPrefix(names[end], prefix) {
		end++
	}
	return names[first:end]
}

// LinkTo returns the destination with which a page names a file of the project.
func (s *Base) LinkTo(from *plan.Doc, file string) string {
	for _, assets := range s.Rules.Assets {
		if project.Within(assets, file) {
			return "/" + project.Below(assets, file)
		}
	}
	rel, _ := filepath.Rel(filepath.Dir(cmp.Or(from.Path, file)), file) // both are absolute
	return "./" + filepath.ToSlash(rel)
}
