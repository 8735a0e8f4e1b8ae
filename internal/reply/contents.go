package reply

import (
	"fmt"
	"path"
	"strings"
)

// overview is the table of contents of several sets, from the nth on.
func (l *Library) overview(nth, room int) string {
	sets := l.sets[nth-1:]
	goOn := func(shown int) string { return goOnListing("", nth+shown, len(sets)-shown) }
	text, shown := fitLines(sets, room-len(goOn(0))-moreDigits, func(s Set) string {
		line := fmt.Sprintf("[%s] %s (%s)", l.prefix(s), titleOf(s), pageCount(s.Index.Len()))
		if summary := s.Index.Info().Summary; summary != "" && s.isLatest {
			line += " " + shorten(summary, min(longestQuote, room/8))
		}
		return line
	})
	if shown < len(sets) {
		text += goOn(shown)
	}
	return text
}

// moreDigits is what the line that continues a listing may grow by as its numbers change.
const moreDigits = 8

func goOnListing(id string, nth, left int) string {
	return fmt.Sprintf("\nContinue: [%s~%d+] (%d more)\n", id, nth, left)
}

func titleOf(s Set) string {
	return strings.TrimSpace(shorten(s.Index.Info().Name, longestQuote) + " " + s.Version)
}

// listed is a page, or a folder with the number of pages in it.
type listed struct {
	id          string
	page, pages int
}

// contents lists a folder, or the whole site for "", from its nth entry on. Subfolders are opened
// if all their pages fit in room.
func (s *shelf) contents(folder string, nth, room int) (string, bool) {
	if folder != "" {
		folder += "/"
	}
	var pages []listed
	for page, id := range s.ids() {
		if len(id) > len(folder) && strings.EqualFold(id[:len(folder)], folder) {
			pages = append(pages, listed{id: id, page: page})
		}
	}
	head := fmt.Sprintf("%s in %s\n", pageCount(len(pages)), s.prefix+folder)
	if folder == "" {
		head = fmt.Sprintf("# %s (%s)\n", titleOf(s.set), pageCount(len(pages)))
		if summary := s.set.Index.Info().Summary; summary != "" {
			head += shorten(summary, room/8) + "\n"
		}
	}
	if text, shown := fitLines(pages, room-len(head), s.line); shown == len(pages) && nth == 1 {
		return head + text, len(pages) > 0
	}
	entries := foldFolders(pages, len(folder))
	if nth > len(entries) {
		return "", false
	}
	entries = entries[nth-1:]
	goOn := func(shown int) string { return goOnListing(s.prefix+shownID(folder), nth+shown, len(entries)-shown) }
	text, shown := fitLines(entries, room-len(head)-len(goOn(0))-moreDigits, s.line)
	if shown < len(entries) {
		text += goOn(shown)
	}
	return head + text, true
}

// foldFolders replaces the pages of each subfolder by one entry. A lone subfolder is opened.
func foldFolders(pages []listed, depth int) []listed {
	var entries []listed
	at := map[string]int{}
	for _, page := range pages {
		n := strings.IndexByte(page.id[depth:], '/')
		if n < 0 {
			entries = append(entries, page)
			continue
		}
		folder := page.id[:depth+n+1]
		if _, seen := at[folder]; !seen {
			at[folder], entries = len(entries), append(entries, listed{id: folder})
		}
		entries[at[folder]].pages++
	}
	if len(entries) == 1 && entries[0].pages > 0 {
		return foldFolders(pages, len(entries[0].id))
	}
	return entries
}

func (s *shelf) line(e listed) string {
	line := "[" + s.prefix + shownID(e.id) + "]"
	if e.pages > 0 {
		line += " (" + pageCount(e.pages) + ")"
	} else if title := s.store.Meta(e.page).Title; !strings.HasSuffix(title, path.Base(e.id)) { // else the ID says it all
		line += " " + shorten(title, longestQuote)
	}
	return line
}

// fitLines writes as many entries as fit in room, and at least one.
func fitLines[T any](entries []T, room int, lineOf func(T) string) (text string, shown int) {
	var out strings.Builder
	for _, e := range entries {
		line := lineOf(e)
		if shown > 0 && out.Len()+len(line) >= room {
			break
		}
		out.WriteString(line + "\n")
		shown++
	}
	return out.String(), shown
}
