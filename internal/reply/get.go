package reply

import (
	"fmt"
	"strings"
	"sync"

	"docgen/generate"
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
// English does, so a stated limit allows fewer bytes than [bytesPerToken] would.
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
	if id, err = l.unbracket(unwrap(id)); err != nil {
		return "", err
	}
	sets, id, err := l.setsOf(id)
	if err != nil {
		return "", err
	}
	if before, by, _ := cutSuffix(id); before == "" && len(sets) > 1 && by.passage <= len(l.sets) {
		return l.overview(max(1, by.passage), budget(maxTokens)), nil
	}
	shelves := make([]shelf, len(sets))
	for i, set := range sets {
		searcher, err := set.Index.Searcher()
		if err != nil {
			return "", err
		}
		shelves[i] = shelf{idSpace: l.idSpaceOf(set), searcher: searcher, store: set.Index.NewReader(), ids: sync.OnceValue(searcher.IDs)}
		defer shelves[i].store.Release()
	}
	if damage := index.Guard(indexesOf(sets), func() { text, err = l.get(shelves, id, budget(maxTokens)) }); damage != nil {
		return "", damage
	}
	return text, err
}

// unwrap takes an ID out of the marks that it was copied with: <url>, `id` or [text](link).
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

// unbracket takes an ID out of the brackets that replies put it in, unless they are a page's own.
func (l *Library) unbracket(id string) (string, error) {
	if len(id) < len("[x]") || id[0] != '[' || id[len(id)-1] != ']' {
		return id, nil
	}
	for _, set := range l.sets {
		if _, found, err := set.Index.Find(id); found || err != nil {
			return id, err
		}
	}
	return strings.TrimSpace(id[1 : len(id)-1]), nil
}

// setsOf takes a set's label off the front of an ID. Without one, any set may be meant.
//
// A lone set answers to its label too: IDs that were given out while other sets were served still hold.
func (l *Library) setsOf(id string) ([]Set, string, error) {
	label, rest, hasColon := strings.Cut(id, ":")
	isTitle := strings.HasPrefix(rest, " ")
	if isTitle || strings.HasPrefix(rest, "//") || len(l.sets) == 1 && !hasColon {
		return l.sets, id, nil
	}
	if labelled := keep(l.sets, func(s Set) bool { return s.label == label }); len(labelled) > 0 {
		return labelled, rest, nil
	}
	name, version, hasVersion := strings.Cut(label, "@")
	sets, err := l.choose(name, version)
	surelyLabel := hasColon && hasVersion
	if name == "" || strings.ContainsAny(name, "/#") || err != nil && !surelyLabel {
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
		switch address, _ := s.pathOf(folder); {
		case address == generate.ListName: // every page file links to it
			folder = ""
		case shownID(address) != address:
			folder = address
		}
		if text, found := s.contents(strings.Trim(folder, "/"), max(1, by.passage), room); found {
			return text, nil
		}
	}
	found := loosely(shelves, id)
	if len(found) == 1 {
		return found[0].text(room)
	}
	return "", l.wrongID(shelves, id, found)
}
