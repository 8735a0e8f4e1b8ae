package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v4"
)

const (
	maxAliasValues = 100_000  // values that YAML aliases may stand for, in one document
	maxAliasBytes  = 16 << 20 // of their text
	maxValueDepth  = 100
)

var errTooDeep = fmt.Errorf("values are nested more than %d deep", maxValueDepth)

// ReadConfig reads a TOML, JSON or YAML file, going by its extension. YAML may carry any tags.
// The error is a diag.List, unless the file cannot be read at all.
func (p *Project) ReadConfig(path string) (Value, error) {
	text, err := p.Read(path)
	if err != nil {
		return Value{}, err
	}
	format := yamlFormat
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		format = tomlFormat
	case ".json":
		format = jsonFormat
	}
	v, fault := format.decode(text.Bytes, 0)
	if fault != nil {
		return Value{}, p.Error(path, fault.line, fmt.Sprintf("invalid %s: %s", format.name, fault.text), fault.fix())
	}
	return v, nil
}

// SecondDocument returns the line at which a YAML file starts another document with keys, or 0.
// ReadConfig reads only the first, as the generators do.
func (p *Project) SecondDocument(path string) int {
	text, err := p.Read(path)
	if err != nil {
		return 0
	}
	var first, second yaml.Node
	d := yaml.NewDecoder(bytes.NewReader(text.Bytes))
	if d.Decode(&first) != nil || d.Decode(&second) != nil || len(second.Content) == 0 || second.Content[0].Kind != yaml.MappingNode {
		return 0
	}
	return second.Line
}

// A format decodes data that has the given number of lines above it in its file.
type format struct {
	name   string
	decode func(data []byte, above int) (Value, *syntaxFault)
}

var (
	yamlFormat = format{"YAML", decodeYAML}
	tomlFormat = format{"TOML", decodeTOML}
	jsonFormat = format{"JSON", decodeJSON}
)

type syntaxFault struct {
	line int
	text string
}

func (f *syntaxFault) fix() string {
	switch {
	case strings.Contains(f.text, "mapping values are not allowed"):
		return `put quotes around a value that holds ": "`
	case strings.Contains(f.text, "cannot start any token"):
		return "put quotes around the value, and indent with spaces"
	}
	return ""
}

func decodeYAML(data []byte, above int) (Value, *syntaxFault) {
	var doc yaml.Node
	err := yaml.Unmarshal(data, &doc)
	if err != nil && bytes.ContainsAny(data, "\t\u00A0") && yaml.Unmarshal(withPlainSpaces(data), &doc) == nil {
		err = nil
	}
	if err != nil {
		return Value{}, yamlFault(err, above)
	}
	if len(doc.Content) == 0 {
		return Value{Kind: Null}, nil
	}
	c := yamlConverter{above: above}
	v := c.convert(doc.Content[0], 0, false)
	return v, c.fault
}

func yamlFault(err error, above int) *syntaxFault {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &syntaxFault{above + 1, err.Error()}
	}
	line := load.Mark.Line
	// An unclosed quote or bracket is noticed later than it was written.
	if load.ContextMark.Line > 0 && !strings.Contains(load.ContextMsg, "block") && !strings.Contains(load.ContextMsg, "plain") {
		line = load.ContextMark.Line
	}
	return &syntaxFault{above + max(line, 1), load.Message}
}

// withPlainSpaces replaces what looks like spaces and is not to YAML: tabs that indent, and the
// no-break spaces that come with text pasted from a web page.
func withPlainSpaces(data []byte) []byte {
	var out []byte
	for line := range bytes.Lines(bytes.ReplaceAll(data, []byte("\u00A0"), []byte(" "))) {
		rest := bytes.TrimLeft(line, " \t")
		out = append(out, bytes.ReplaceAll(line[:len(line)-len(rest)], []byte("\t"), []byte("    "))...)
		out = append(out, rest...)
	}
	return out
}

type yamlConverter struct {
	above                 int
	aliased, aliasedBytes int
	fault                 *syntaxFault
}

func (c *yamlConverter) convert(n *yaml.Node, depth int, inAlias bool) Value {
	v := Value{Line: c.above + n.Line}
	if inAlias {
		c.aliased, c.aliasedBytes = c.aliased+1, c.aliasedBytes+len(n.Value)
	}
	switch {
	case c.fault != nil:
	case c.aliased > maxAliasValues:
		c.fault = &syntaxFault{v.Line, fmt.Sprintf("aliases stand for more than %d values", maxAliasValues)}
	case c.aliasedBytes > maxAliasBytes:
		c.fault = &syntaxFault{v.Line, fmt.Sprintf("aliases stand for more than %d MB", maxAliasBytes>>20)}
	case depth > maxValueDepth:
		c.fault = &syntaxFault{v.Line, errTooDeep.Error()}
	case n.Kind == yaml.AliasNode:
		return c.convert(n.Alias, depth+1, true)
	case n.Kind == yaml.SequenceNode:
		v.Kind = List
		for _, item := range n.Content {
			v.items = append(v.items, c.convert(item, depth+1, inAlias))
		}
	case n.Kind == yaml.MappingNode:
		v.Kind = Map
		c.fill(&v, n.Content, depth+1, inAlias)
	case n.ShortTag() == "!!null":
		v.Kind = Null
	default:
		v.Kind, v.text = Scalar, n.Value
	}
	if n.Style&yaml.TaggedStyle != 0 {
		v.Tag = n.ShortTag()
	}
	return v
}

func (c *yamlConverter) fill(v *Value, pairs []*yaml.Node, depth int, inAlias bool) {
	var merged []Value
	for i := 0; i+1 < len(pairs); i += 2 {
		if inAlias {
			c.aliasedBytes += len(pairs[i].Value)
		}
		key, item := pairs[i], c.convert(pairs[i+1], depth, inAlias)
		item.Line = c.above + key.Line
		if key.Value == "<<" {
			merged = append(merged, item.List()...)
		} else {
			v.add(key.Value, item)
		}
	}
	if merged == nil {
		return
	}
	has := map[string]bool{}
	for _, key := range v.keys {
		has[key] = true
	}
	for _, defaults := range merged {
		for key, item := range defaults.Entries() {
			if !has[key] {
				has[key] = true
				v.add(key, item)
			}
		}
	}
}

func decodeTOML(data []byte, above int) (Value, *syntaxFault) {
	if at := tooDeepTOML(data); at >= 0 {
		return Value{}, &syntaxFault{above + lineOf(data, at), errTooDeep.Error()}
	}
	table := map[string]any{}
	err := toml.Unmarshal(data, &table)
	if parse, ok := errors.AsType[toml.ParseError](err); ok {
		return Value{}, &syntaxFault{above + parse.Position.Line, parse.Message}
	}
	if err != nil {
		return Value{}, &syntaxFault{above + 1, err.Error()}
	}
	return ValueOf(table), nil
}

// tooDeepTOML returns where brackets or a dotted key nest too deep, or -1. The decoder has no limit,
// and needs gigabytes for one long key.
func tooDeepTOML(data []byte) int {
	var quote byte
	brackets, dots := 0, 0
	for i, c := range data {
		switch {
		case c == '\n':
			quote, dots = 0, 0
		case quote != 0:
			if c == quote && (c != '"' || data[i-1] != '\\') {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '#':
			quote = '\n'
		case c == '[' || c == '{':
			brackets++
		case c == ']' || c == '}':
			brackets = max(brackets-1, 0)
		case c == '.':
			dots++
		case c == ',':
			dots = 0
		}
		if brackets+dots > maxValueDepth {
			return i
		}
	}
	return -1
}

func decodeJSON(data []byte, above int) (Value, *syntaxFault) {
	v, _, fault := decodeLeadingJSON(data, above)
	return v, fault
}

// decodeLeadingJSON decodes the value that data starts with, and returns its length.
func decodeLeadingJSON(data []byte, above int) (Value, int, *syntaxFault) {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	v, err := readJSON(d, 0)
	end := int(d.InputOffset())
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return Value{}, 0, &syntaxFault{above + lineOf(data, end), err.Error()}
	}
	return v, end, nil
}

// readJSON goes by tokens because the order of an object's keys can be the order of a sidebar.
func readJSON(d *json.Decoder, depth int) (Value, error) {
	if depth > maxValueDepth {
		return Value{}, errTooDeep
	}
	token, err := d.Token()
	opener, nested := token.(json.Delim)
	if !nested {
		return ValueOf(token), err
	}
	v := Value{Kind: List}
	if opener == '{' {
		v.Kind = Map
	}
	for d.More() {
		var key json.Token
		if v.Kind == Map {
			if key, err = d.Token(); err != nil {
				return v, err
			}
		}
		item, err := readJSON(d, depth+1)
		switch {
		case err != nil:
			return v, err
		case v.Kind == Map:
			v.add(fmt.Sprint(key), item)
		default:
			v.items = append(v.items, item)
		}
	}
	_, err = d.Token()
	return v, err
}

func lineOf(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
