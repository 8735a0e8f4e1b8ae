package mkdocs

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"docgen/site/internal/plan"
	"docgen/site/internal/project"
)

// readConfig reads mkdocs.yml and the files that it inherits from.
func readConfig(env plan.Env) (project.Value, error) {
	config := env.Settings.Generator
	var read []string
	for file := env.Config; file != ""; {
		own, err := env.Project.ReadConfig(file)
		if err != nil {
			return config, err
		}
		config, read = config.Over(own.Transform(resolveEnvTag)), append(read, file)
		inherit := own.Get("INHERIT")
		if inherit.String() == "" || env.Settings.Generator.Get("INHERIT").Kind != project.Absent {
			break
		}
		parent := project.Join(filepath.Dir(file), inherit.String())
		if !env.Project.IsFile(parent) || slices.Contains(read, parent) {
			return config, env.Project.Error(file, inherit.Line,
				"cannot inherit from "+inherit.String()+": it is missing, outside the project or inherits from this file",
				`give its settings, with INHERIT: "", under generator in docgen.yaml`)
		}
		file = parent
	}
	return config, nil
}

// resolveEnvTag reads "!ENV NAME" and "!ENV [NAME, OTHER, default]". Only the keys that place or
// hide pages look at the environment, so that no name or macro can publish a secret of the machine.
func resolveEnvTag(key string, v project.Value) project.Value {
	if v.Tag != "!ENV" {
		return v
	}
	names, fallback := v.List(), project.Value{Kind: project.Null}
	if last := len(names) - 1; last > 0 {
		names, fallback = names[:last], names[last]
	}
	placesPages := []string{"site_url", "docs_dir", "use_directory_urls", "exclude_docs", "draft_docs", "enabled"}
	for _, name := range names {
		if value, ok := os.LookupEnv(name.String()); ok && slices.Contains(placesPages, key) {
			return project.ValueOf(value)
		}
	}
	return fallback
}

// namedOptions yields the names and options of plugins or extensions, given as a list or as a map.
func namedOptions(v project.Value) iter.Seq2[string, project.Value] {
	return func(yield func(string, project.Value) bool) {
		for _, item := range v.List() {
			if item.Kind == project.Scalar && !yield(item.String(), project.Value{}) {
				return
			}
			for name, options := range item.Entries() {
				if !yield(name, options) {
					return
				}
			}
		}
	}
}

func (m *Site) addPlugins(plugins project.Value) {
	for name, options := range namedOptions(plugins) {
		name = strings.ReplaceAll(strings.TrimPrefix(name, "material/"), "_", "-")
		switch enabled := options.Get("enabled"); {
		case enabled.False():
		case name == "group":
			if enabled.True() {
				m.addPlugins(options.Get("plugins"))
			}
		case name == "blog":
			m.blogs = append(m.blogs, options)
		default:
			m.plugins[name] = options
		}
	}
}

// Uses reports whether a plugin is on.
func (m *Site) Uses(plugin string) bool {
	_, ok := m.plugins[plugin]
	return ok
}

func readExtensions(listed project.Value) map[string]project.Value {
	extensions := map[string]project.Value{}
	for name, options := range namedOptions(listed) {
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "markdown.extensions."), ":")
		extensions[name] = options
		if name == "extra" || name == "pymdownx.extra" {
			for _, part := range []string{"abbr", "attr_list", "def_list", "footnotes", "md_in_html"} {
				extensions[part] = project.Value{}
			}
		}
	}
	return extensions
}
