package hugo

import (
	"fmt"
	"strings"

	"docgen/site/internal/project"
)

// These types are the part of Hugo's objects that templates get.

type templateBuild struct {
	IsProduction, IsDevelopment, IsServer bool
	Environment                           string
}

type templateCall struct {
	templateRefs
	Name, Inner, InnerDeindent string
	Page                       templatePage
	Site                       templateSite
}

func (templateCall) String() string { return objectMark }

func (t templateCall) IsNamedParams() bool { return len(t.call.Args) > 0 && t.call.Args[0].Name != "" }

func (t templateCall) Get(key any) any {
	value := t.call.Args.Named(fmt.Sprint(key))
	if position, ok := key.(int); ok && position >= 0 {
		value = t.call.Args.Get(position)
	}
	return typed(value)
}

func typed(value string) any {
	if value == "true" || value == "false" {
		return value == "true"
	}
	return value
}

func (t templateCall) Params() any {
	named, listed := map[string]any{}, plainList{}
	for _, arg := range t.call.Args {
		named[arg.Name], listed = typed(arg.Value), append(listed, arg.Value)
	}
	if len(listed) == 0 || t.IsNamedParams() {
		return named
	}
	return listed
}

type templatePage struct {
	templateRefs
	page *Page
}

func (templatePage) String() string              { return objectMark }
func (t templatePage) Title() string             { return t.page.Front.Get("title").String() }
func (t templatePage) Description() string       { return t.page.Front.Get("description").String() }
func (t templatePage) Params() any               { return plain(t.page.Front.Get("params").Over(t.page.Front)) }
func (t templatePage) Param(name string) any     { return plain(t.page.param(name)) }
func (t templatePage) RenderString(text any) any { return text }

type templateSite struct {
	site     *Site
	language *Language
}

func (templateSite) String() string      { return objectMark }
func (templateSite) IsServer() bool      { return false }
func (t templateSite) BuildDrafts() bool { return t.language.Config.Get("buildDrafts").True() }
func (t templateSite) Title() string     { return t.language.Config.Get("title").String() }
func (t templateSite) BaseURL() string   { return t.site.BaseURL() }
func (t templateSite) Params() any       { return t.language.params() }

// plain converts parameters for a template, which may spell their names in lower case too.
func plain(v project.Value) any {
	switch {
	case v.Kind == project.Map:
		fields := map[string]any{}
		for name, item := range v.Entries() {
			fields[name] = plain(item)
			fields[strings.ToLower(name)] = fields[name]
		}
		return fields
	case v.Kind == project.List && len(v.Strings()) > 0:
		return plainList(v.Strings())
	}
	return typed(v.String())
}

// plainList can be indexed, and prints as a reader would write it.
type plainList []string

func (l plainList) String() string { return strings.Join(l, ", ") }
