package reply

import (
	"fmt"
	"strings"

	"docgen/internal/index"
)

// The range of get's max_tokens.
const (
	MinTokens = 100
	MaxTokens = 100_000
)

const (
	// VS Code diverts a larger reply to a file.
	defaultBytes = 8000
	longestID    = 4000
)

// budget is the bytes that a reply may take. Code and Japanese take more tokens to the byte than
// English does, so a stated limit is met with room to spare.
func budget(maxTokens int) int {
	if maxTokens == 0 {
		return defaultBytes
	}
	return maxTokens * 7 / 2
}

// Get returns a page, a part of one, a folder's listing or, for no ID, the table of contents.
// It also takes a page's URL, its source path, or a link as it appears in a page.
func (l *Library) Get(id string, maxTokens int) (text string, err error) {
	if maxTokens != 0 && (maxTokens < MinTokens || maxTokens > MaxTokens) {
		return "", fmt.Errorf("max_tokens must be from %d to %d", MinTokens, MaxTokens)
	}
	if len(id) > longestID {
		return "", fmt.Errorf("the id is over %d bytes; use one from search", longestID)
	}
	sets, id, err := l.setsOf(unwrap(id))
	if err != nil {
		return "", err
	}
	if id == "" && len(sets) > 1 {
		return l.overview(), nil
	}
	shelves := make([]shelf, len(sets))
	for i, set := range sets {
		searcher, err := set.Index.Searcher()
		if err != nil {
			return "", err
		}
		shelves[i] = shelf{set: set, prefix: l.prefix(set), searcher: searcher, store: set.Index.NewReader()}
		defer shelves[i].store.Release()
	}
	if damage := index.Guard(indexesOf(sets), func() { text, err = l.get(shelves, id, budget(maxTokens)) }); damage != nil {
		return "", damage
	}
	return text, err
}

// unwrap takes an ID out of the marks that it was copied with: [id], <url> or [text](link).
func unwrap(id string) string {
	id = strings.TrimSpace(id)
	if _, link, found := strings.Cut(id, "]("); found && id[0] == '[' && id[len(id)-1] == ')' {
		id = link[:len(link)-1]
	}
	if last := len(id) - 1; last > 1 && (id[0] == '<' && id[last] == '>' || id[0] == '`' && id[last] == '`') {
		return id[1:last]
	}
	return id
}

// setsOf takes a set's label off the front of an ID. Without one, any set may be meant.
func (l *Library) setsOf(id string) ([]Set, string, error) {
	label, rest, found := strings.Cut(id, ":")
	if len(l.sets) == 1 || strings.HasPrefix(rest, "//") {
		return l.sets, id, nil
	}
	if labelled := keep(l.sets, func(s Set) bool { return s.label == label }); len(labelled) > 0 {
		return labelled, rest, nil
	}
	name, version, hasVersion := strings.Cut(label, "@")
	sets, err := l.choose(name, version)
	if name == "" || err != nil && !(found && hasVersion) {
		return l.sets, id, nil
	}
	return sets, rest, err
}

func (l *Library) get(shelves []shelf, id string, room int) (string, error) {
	if id == "" {
		text, _ := shelves[0].contents("", 1, room)
		return text, nil
	}
	if found := locate(shelves, id); len(found) > 0 {
		if others := keep(found[1:], func(p place) bool { return p.shelf.set.Name != found[0].shelf.set.Name }); len(others) > 0 {
			return "", fmt.Errorf("several docs have %s; use one of: %s", quote(id), idsOf(found))
		}
		return found[0].text(room)
	}
	folder, by, _ := cutSuffix(id)
	for _, s := range shelves {
		if text, found := s.contents(strings.Trim(folder, "/"), max(1, by.passage), room); found {
			return text, nil
		}
	}
	if inner, wrapped := strings.CutPrefix(id, "["); wrapped && strings.HasSuffix(inner, "]") && !strings.HasPrefix(inner, "[[") {
		return l.Get(inner[:len(inner)-1], min(MaxTokens, room*2/7))
	}
	found := loosely(shelves, id)
	if len(found) == 1 {
		return found[0].text(room)
	}
	return "", l.wrongID(shelves, id, found)
}
