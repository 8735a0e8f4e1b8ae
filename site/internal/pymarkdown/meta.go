package pymarkdown

import (
	"bytes"

	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

var metaLine = markup.Pattern(`^ {0,3}([\w-]+):\s*(.*)`)

// SplitMeta separates the "Key: value" lines that MkDocs reads from the top of a page without front
// matter. The value is absent if there are none.
func SplitMeta(page *source.Text) (meta project.Value, body *source.Text) {
	values := map[string][]byte{}
	key, end := "", 0
	for line := range bytes.Lines(page.Bytes) {
		more := bytes.TrimSpace(line)
		if m := metaLine().FindSubmatch(line); m != nil {
			key, more = string(bytes.ToLower(m[1])), m[2]
		} else if key == "" || len(more) == 0 || line[0] != '\t' && !bytes.HasPrefix(line, []byte("    ")) {
			break
		}
		values[key] = append(append(values[key], ' '), more...)
		end += len(line)
	}
	if end == 0 {
		return project.Value{}, page
	}
	entries := map[string]any{}
	for key, value := range values {
		entries[key] = string(bytes.TrimSpace(value))
	}
	return project.ValueOf(entries), page.Slice(end, len(page.Bytes))
}
