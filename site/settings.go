package site

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"docgen/internal/diag"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
)

// settings is docgen.yaml.
type settings struct {
	plan.Settings
	path                          string // "" if there is no such file
	name, summary, notes, version string
	dialectName                   string
	include, exclude              *project.Patterns
	order, excludeItems           []project.Value
}

var settingsFiles = []string{"docgen.yaml", "docgen.yml"}

var settingsKeys = []string{
	"name", "summary", "notes", "base_url", "version", "dialect", "source", "include", "exclude", "order", "generator",
}

// IsSettingsFile reports whether a file of this name holds docgen's settings.
func IsSettingsFile(name string) bool {
	return slices.ContainsFunc(settingsFiles, func(known string) bool { return strings.EqualFold(name, known) })
}

// readSettings reads the docgen.yaml in the first of the folders that has one.
func readSettings(dirs []string) (settings, error) {
	for _, dir := range dirs {
		p := project.New(dir)
		// Letter case must not decide, or a file that works on one disk would be passed over on another.
		names := slices.DeleteFunc(slices.Clone(p.List(dir)), func(name string) bool { return !IsSettingsFile(name) })
		if path := p.Find(dir, append(names, settingsFiles...)...); path != "" {
			return parseSettings(p, path)
		}
	}
	return settings{}, nil
}

// parseSettings stops at any unknown key, since a mistyped "exclude" would publish what it names.
func parseSettings(p *project.Project, path string) (settings, error) {
	config, err := p.ReadConfig(path)
	if err != nil {
		return settings{}, err
	}
	if config.Exists() && config.Kind != project.Map {
		return settings{}, p.Error(path, config.Line, `expected "key: value" lines`, "put a space after each colon")
	}
	if line := p.SecondDocument(path); line > 0 {
		return settings{}, p.Error(path, line, "a second YAML document would be passed over", `remove the "---" line`)
	}
	s := settings{path: path}
	var faults diag.List
	var seen []string
	for spelled, value := range config.Entries() {
		key := settingsKey(spelled)
		var text, fix string
		switch {
		case key == "":
			text, fix = fmt.Sprintf("unknown key %q", spelled), oneOf(spelled, settingsKeys)
		case slices.Contains(seen, key):
			text, fix = fmt.Sprintf("%s is set twice", key), "join the two"
		case value.Exists():
			text, fix = s.set(key, value)
		}
		if text != "" {
			faults = append(faults, diag.Finding{Pos: p.Pos(path, value.Line), Severity: diag.Error, Text: text, Fix: fix})
		}
		seen = append(seen, key)
	}
	if faults != nil {
		return settings{}, faults
	}
	return s, nil
}

// settingsKey returns the key that spelled stands for, as baseURL and base-url do for base_url, or "".
func settingsKey(spelled string) string {
	bare := strings.NewReplacer("_", "", "-", "", " ", "")
	for _, key := range settingsKeys {
		if strings.EqualFold(bare.Replace(spelled), bare.Replace(key)) {
			return key
		}
	}
	return ""
}

func oneOf(wrong string, names []string) string {
	return cmp.Or(didYouMean(wrong, names), "use one of "+strings.Join(names, ", "))
}

// set takes one value, or says what is wrong with it and how to fix that.
func (s *settings) set(key string, value project.Value) (fault, fix string) {
	switch key {
	case "generator":
		if s.Generator = value; value.Kind != project.Map {
			return "generator must hold keys of the site's own config", ""
		}
		return "", ""
	case "include", "exclude", "order":
		return s.setList(key, value)
	}
	if value.Kind != project.Scalar {
		return key + " must be text", "put quotes around it"
	}
	return s.setText(key, strings.TrimSpace(value.String()))
}

func (s *settings) setText(key, text string) (fault, fix string) {
	switch key {
	case "name":
		s.name = text
	case "summary":
		s.summary = text
	case "notes":
		s.notes = text
	case "version":
		s.version = text
	case "source":
		s.Source = filepath.Join(filepath.Dir(s.path), text)
	case "base_url":
		s.BaseURL = text
		if _, err := parseBase(text); err != nil {
			return err.Error(), ""
		}
	case "dialect":
		s.dialectName = strings.ToLower(text)
		var names []string
		for _, g := range allGenerators() {
			names = append(names, g.Name)
		}
		if !slices.Contains(names, s.dialectName) {
			return fmt.Sprintf("unknown dialect %q", text), oneOf(text, names)
		}
	}
	return "", ""
}

func (s *settings) setList(key string, value project.Value) (fault, fix string) {
	items := value.Strings()
	untagged := !slices.ContainsFunc(value.List(), func(v project.Value) bool { return v.Tag != "" })
	if len(items) != len(value.List()) || !untagged {
		return key + " must be a list of text", "put quotes around each item"
	}
	if key == "order" {
		s.order = value.List()
		return "", ""
	}
	for i, glob := range items {
		// A backslash is a Windows path far more often than an escape.
		if items[i] = norm.NFC.String(strings.ReplaceAll(glob, `\`, "/")); !doublestar.ValidatePattern(items[i]) {
			return fmt.Sprintf("%q is not a valid pattern", glob), "close its brackets and braces"
		}
	}
	patterns := project.ParsePatterns(strings.Join(items, "\n"))
	if key == "include" {
		s.include = patterns
	} else {
		s.exclude, s.Exclude, s.excludeItems = patterns, append([]string{}, items...), value.List()
	}
	return "", ""
}
