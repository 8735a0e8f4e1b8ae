package compare

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"docgen/internal/diag"
	"docgen/internal/suggest"
)

const (
	maxQueryFileSize = 16 << 20
	maxQueries       = 20_000
	// maxFaults ends the reading of a file that is evidently something else.
	maxFaults = 20

	lineExample = `write each line like {"query": "retry limit", "pages": ["guide/retries.md"]}`
)

// Query is something that an agent wants to know, and where the docs say it.
type Query struct {
	Text string `json:"query"`
	Kind string `json:"kind,omitempty"`
	// Pages names the right pages by source file or by ID. Any one of them will do.
	Pages []string `json:"pages"`
	// Answer is text that must be seen on a right page. Without it, reaching the page is enough.
	Answer string `json:"answer,omitempty"`
	// Category, Docs and Version are passed to search.
	Category string `json:"category,omitempty"`
	Docs     string `json:"docs,omitempty"`
	Version  string `json:"version,omitempty"`

	at diag.Pos
}

// ReadQueries reads a query file, which messages call name. Faults in it come back as a [diag.List].
func ReadQueries(r io.Reader, name string) ([]Query, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxQueryFileSize+1))
	if err != nil {
		return nil, err
	}
	file := queryFile{at: diag.Pos{File: name}}
	if len(data) > maxQueryFileSize {
		file.fault(fmt.Sprintf("the file is larger than %d MB", maxQueryFileSize>>20), "split it")
	} else if file.decode(data) {
		file.parse()
	}
	if file.faults != nil {
		return nil, file.faults
	}
	return file.queries, nil
}

// queryFile is a file being read.
type queryFile struct {
	rest    []byte
	at      diag.Pos // where rest starts
	queries []Query
	faults  diag.List
}

func (f *queryFile) fault(text, fix string) {
	f.faults = append(f.faults, diag.Finding{Pos: f.at, Severity: diag.Error, Text: text, Fix: fix})
}

// decode honours a byte order mark and any kind of line end, and reports whether data is text.
func (f *queryFile) decode(data []byte) bool {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // marks what it cannot decode
	f.rest = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	for line := range bytes.Lines(f.rest) {
		if f.at.Line++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			f.fault("the file is not UTF-8 text", "save it with the encoding UTF-8")
			return false
		}
	}
	f.at.Line = 1
	return true
}

// parse reads objects one after another. It passes over the punctuation of an array, and the byte
// order marks of joined files, so that whatever editors and jq make of JSON Lines is read alike.
func (f *queryFile) parse() {
	for len(f.faults) < maxFaults {
		f.advance(len(f.rest) - len(bytes.TrimLeft(f.rest, " \t\n[,]\uFEFF")))
		if len(f.rest) == 0 {
			break
		}
		if len(f.queries) == maxQueries {
			f.fault(fmt.Sprintf("the file holds more than %d queries", maxQueries), "split it")
			return
		}
		f.parseObject()
	}
	if f.queries == nil && f.faults == nil {
		f.at.Line = 0
		f.fault("the file holds no queries", lineExample)
	}
}

func (f *queryFile) parseObject() {
	if f.rest[0] != '{' {
		f.skipFault("the line is not a JSON object")
		return
	}
	var object json.RawMessage
	if err := json.NewDecoder(bytes.NewReader(f.rest)).Decode(&object); err != nil {
		f.skipFault(fmt.Sprintf("the query is not valid JSON (%v)", err))
		return
	}
	query := Query{at: f.at}
	if err := query.fill(object); err != nil {
		f.fault(err.Error(), "")
	}
	f.queries = append(f.queries, query)
	f.advance(len(object))
}

// skipFault reports broken syntax, and goes on at the next line that starts an object.
func (f *queryFile) skipFault(text string) {
	f.fault(text, lineExample)
	broken, _, _ := bytes.Cut(f.rest, []byte("\n{"))
	f.advance(len(broken))
}

func (f *queryFile) advance(n int) {
	f.at.Line += bytes.Count(f.rest[:n], []byte{'\n'})
	f.rest = f.rest[n:]
}

// fill sets the query from a valid JSON object. It leaves alone keys of the user's own, such as "note".
func (q *Query) fill(object []byte) error {
	values, others, err := splitKeys(object)
	if err != nil {
		return err
	}
	fields := map[string]*string{
		"query": &q.Text, "answer": &q.Answer, "kind": &q.Kind,
		"category": &q.Category, "docs": &q.Docs, "version": &q.Version,
	}
	for _, key := range queryKeys {
		value, given := values[key]
		switch {
		case !given:
			// For short keys, a slip cannot be told from a key such as "id" or "desc".
			if near := suggest.Closest(key, others); near != "" && len(key) > len("kind") {
				err = fmt.Errorf("unknown key %q; write %q", near, key)
			}
		case key == "pages":
			q.Pages, err = textsOf(key, value)
		default:
			*fields[key], err = textOf(key, value)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case q.Text == "":
		return errors.New(`"query" is missing or empty; ` + lineExample)
	case len(q.Pages) == 0 || slices.Contains(q.Pages, ""):
		return errors.New(`"pages" is missing or empty; list the source file of each page that answers`)
	}
	return nil
}

var queryKeys = []string{"query", "pages", "answer", "kind", "category", "docs", "version"}

// splitKeys returns the values of an object's known keys, in any letter case, and its other keys.
func splitKeys(object []byte) (values map[string]any, others []string, err error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	values = map[string]any{}
	for _, err = decoder.Token(); err == nil && decoder.More(); {
		var name json.Token
		var value any
		if name, err = decoder.Token(); err == nil {
			err = decoder.Decode(&value)
		}
		key := strings.ToLower(strings.TrimSpace(fmt.Sprint(name)))
		if _, repeated := values[key]; repeated {
			return nil, nil, fmt.Errorf("%q is given twice; remove one", key)
		}
		if slices.Contains(queryKeys, key) {
			values[key] = value
		} else {
			others = append(others, key)
		}
	}
	return values, others, err
}

// textOf takes a number as it is spelled, since "answer": 1.10 means those characters.
func textOf(key string, value any) (string, error) {
	switch value := value.(type) {
	case nil:
		return "", nil
	case string:
		return norm.NFC.String(strings.TrimSpace(value)), nil
	case json.Number:
		return value.String(), nil
	}
	return "", fmt.Errorf("%q must be text in double quotes", key)
}

// textsOf takes a single value as a list of one.
func textsOf(key string, value any) ([]string, error) {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	texts := make([]string, len(list))
	for i, item := range list {
		var err error
		if texts[i], err = textOf(key, item); err != nil {
			return nil, fmt.Errorf("%q must be a list of texts in double quotes", key)
		}
	}
	return texts, nil
}
