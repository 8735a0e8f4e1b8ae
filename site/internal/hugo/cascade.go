package hugo

import (
	"slices"
	"strings"

	"docgen/site/internal/prefix"
	"docgen/site/internal/project"
)

// cascades holds the cascades of a page or a config, by the paths that they target.
type cascades struct {
	index *prefix.Index[project.Value] // made on first use
}

// mayReach returns those of the cascades in settings that may apply to p.
func (c *cascades) mayReach(p *Page, settings project.Value) []project.Value {
	if c.index == nil {
		c.index = &prefix.Index[project.Value]{}
		for _, rule := range settings.Get("cascade").List() {
			start := ""
			if paths := rule.First("target", "_target").Get("path").Strings(); len(paths) == 1 && !strings.HasPrefix(paths[0], negation) {
				start = prefix.OfGlob(plainGlob(paths[0]))
			}
			c.index.Add(start, rule)
		}
	}
	return c.index.Find(globSubject(key(p.Path)))
}

// cascade fills in the fields that p lacks from the cascades above it, the nearest first.
func (p *Page) cascade() {
	rules := slices.Clip(p.Front.Get("cascade").List())
	for _, above := range p.ancestors() {
		rules = append(rules, above.cascades.mayReach(p, above.Front)...)
	}
	rules = append(rules, p.Language.cascades.mayReach(p, p.Language.Config)...)
	for _, rule := range rules {
		if !p.matches(rule.First("target", "_target")) {
			continue
		}
		fields := map[string]any{}
		for name, v := range rule.Entries() {
			if strings.EqualFold(name, "params") || p.Front.Get(name).Kind == project.Absent {
				fields[name] = v
			}
		}
		if p.Front.Kind != project.Map {
			p.Front = project.Value{}
		}
		p.Front = p.Front.Over(project.ValueOf(fields))
	}
	p.cascades = cascades{} // they are among the fields that can cascade
}

// matches applies a page matcher.
func (p *Page) matches(target project.Value) bool {
	return !target.Exists() || matchSlice(target.Get("kind").Strings(), p.kind()) &&
		matchSlice(target.Get("path").Strings(), key(p.Path)) &&
		matchSlice(target.Get("environment").Strings(), environment) &&
		matchSlice(languagePatterns(target), p.Language.Code)
}
