package site

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"docgen/internal/diag"
	"docgen/site/internal/project"
	"docgen/site/internal/urlpath"
)

// base is where the site is published.
type base struct {
	url   string   // absolute, with a final slash; "" if the host is unknown
	paths []string // the base paths that links may be written with, each between slashes
}

// parseBase reads an absolute address, or a path alone, and gives it a final slash.
func parseBase(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err == nil {
		absolute := (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && !strings.ContainsAny(u.Host, `()<>"'`)
		onlyPath := u.Scheme == "" && u.Host == "" && (u.Path == "" || u.Path[0] == '/')
		if (absolute || onlyPath) && u.User == nil && u.RawQuery == "" && u.Fragment == "" {
			return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(path.Clean("/"+u.Path), "/") + "/"}, nil
		}
	}
	return nil, fmt.Errorf("the base URL %q is not an address such as https://example.com/docs/", text)
}

// chooseBase joins the base URL that the user gave with the config's. The user's wins, and takes
// from the config only the half that it lacks: the host, or the path on the same host.
func chooseBase(given, configured string) (base, error) {
	config, err := parseBase(configured)
	if err != nil {
		config = &url.URL{Path: "/"} // a placeholder, which real configs often hold
	}
	chosen := config
	if given != "" {
		if chosen, err = parseBase(given); err != nil {
			return base{}, err
		}
		if chosen.Host == "" {
			chosen.Scheme, chosen.Host = config.Scheme, config.Host
		} else if chosen.Path == "/" && (config.Host == "" || config.Host == chosen.Host) {
			chosen.Path = config.Path
		}
	}
	b := base{paths: slices.Compact([]string{config.Path, chosen.Path})}
	if chosen.Host != "" {
		b.url = chosen.Scheme + "://" + chosen.Host + EscapePath(chosen.Path)
	}
	return b, nil
}

// EscapePath percent-encodes a path as the links in pages are.
func EscapePath(p string) string { return urlpath.Escape(p) }

// settleAddresses reports pages that share an address, and makes every ID a file name that is safe
// and unique on any disk.
func (s *Site) settleAddresses() {
	ids := make(map[string]*entry, len(s.pages))
	routes := map[string]*entry{}
	for _, e := range s.pages {
		e.ID = norm.NFC.String(e.ID)
		other := ids[e.ID]
		if !s.rules.Unrendered {
			route := strings.TrimSuffix("/"+e.Route, "/index.html")
			if route != "/"+e.Route {
				route += "/"
			}
			other = cmp.Or(other, routes[route])
			routes[route] = cmp.Or(other, e)
		}
		if ids[e.ID] = cmp.Or(other, e); other != nil {
			s.report(diag.Finding{
				Pos: s.project.Pos(e.Path, e.Front.First("url", "permalink", "slug", "id").Line), Severity: diag.Error,
				Text: fmt.Sprintf("two pages have the address %q: this one and %s", e.ID, s.project.Name(other.Path)),
				Fix:  "rename, move or exclude one of them",
			})
		}
	}
	taken, repeats := make(map[string]bool, len(s.pages)), map[string]int{}
	for _, e := range s.pages {
		safe := safeID(e.ID)
		id, folded := safe, foldCase(safe)
		// The ID of another page is never taken from it.
		for stem := folded; taken[folded] || id != e.ID && ids[id] != nil; {
			repeats[stem]++
			id = safe + "~" + strconv.Itoa(1+repeats[stem])
			folded = foldCase(id)
		}
		taken[folded], e.ID = true, id
		if s.rules.Unrendered {
			e.Route = id + ".md"
		}
	}
}

// foldCase errs toward equal, since disks differ: unlike [project.FoldCase], it takes "ı" for "i".
func foldCase(s string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, s)
}

// safeID returns id as a path that stays below the output folder, that Windows allows, and that
// cannot be one of docgen's own files.
func safeID(id string) string {
	safe := make([]byte, 0, 256)
	for name := range strings.SplitAfterSeq(cmp.Or(path.Clean("/" + id)[1:], "index"), "/") {
		name, isFolder := strings.CutSuffix(name, "/")
		if safe = append(safe, safeName(name, isFolder)...); isFolder {
			safe = append(safe, '/')
		}
	}
	if string(safe) == id {
		return id // the same memory
	}
	return string(safe)
}

// safeName writes a character that cannot stand as "~" and its code: "a:b" gives "a~3Ab".
func safeName(name string, isFolder bool) string {
	// A folder cannot end as a file that docgen writes does, nor, on Windows, in a dot or a space.
	lastDot := -1
	if isFolder && project.HasExtension("x"+name, ".md", ".txt", ".idx", ".") {
		lastDot = strings.LastIndexByte(name, '.')
	}
	out := make([]byte, 0, 128) // on the stack, as long as no interface gets it
	for i, r := range name {
		if isForbidden(r) || i == lastDot || i == 0 && r == '.' || isFolder && r == ' ' && i == len(name)-1 {
			out = append(out, fmt.Sprintf("~%02X", name[i])...)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	if device, _, _ := bytes.Cut(out, []byte(".")); isDeviceName(string(device)) {
		out = slices.Insert(out, len(device), '~')
	}
	const longest = 200 // bytes; most disks allow 255
	if len(out) > longest {
		return fmt.Sprintf("%s~%08x", strings.ToValidUTF8(string(out[:longest]), ""), crc32.ChecksumIEEE(slices.Clone(out)))
	}
	if string(out) == name {
		return name
	}
	return string(out)
}

func isForbidden(r rune) bool {
	switch r {
	case '<', '>', ':', '"', '|', '?', '*', '\\', 0x7F, utf8.RuneError:
		return true
	}
	return r < ' '
}

// isDeviceName reports whether Windows reserves name, whatever extension follows it.
func isDeviceName(name string) bool {
	name = strings.TrimRight(name, " ")
	if len(name) < 3 || len(name) > 7 {
		return false
	}
	switch name = strings.ToLower(name); name {
	case "con", "prn", "aux", "nul", "conin$", "conout$":
		return true
	}
	if !strings.HasPrefix(name, "com") && !strings.HasPrefix(name, "lpt") {
		return false
	}
	return utf8.RuneCountInString(name) == 4 && strings.ContainsAny(name[3:], "0123456789¹²³")
}
