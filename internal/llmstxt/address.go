package llmstxt

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"docgen/internal/fetch"
)

var (
	markdownExtensions = []string{".md", ".mdx", ".markdown", ".txt"}
	webExtensions      = []string{".html", ".htm"}
)

func cutExtension(name string, extensions []string) (string, bool) {
	if extension := path.Ext(name); slices.Contains(extensions, strings.ToLower(extension)) {
		return strings.TrimSuffix(name, extension), true
	}
	return name, false
}

func stem(name string) string {
	name, _ = cutExtension(name, markdownExtensions)
	name, _ = cutExtension(name, webExtensions)
	return name
}

// pageKey is the same for a page and its markdown copy, however they are spelled.
func pageKey(u *url.URL) string {
	name := strings.TrimSuffix(stem(u.Path), "/index")
	return strings.ToLower(u.Host) + strings.TrimSuffix(name, "/") + "?" + u.RawQuery
}

// pageID makes an ID of a path below the base. Whatever the path, the ID stays below its root and
// holds no character that means something in an ID.
func pageID(relative string) string {
	if relative == "" || strings.HasSuffix(relative, "/") {
		relative += "index"
	}
	var steps []string
	for step := range strings.SplitSeq(stem(relative), "/") {
		step = strings.Map(func(r rune) rune {
			if strings.ContainsRune(`#\:?`, r) {
				return '-'
			}
			return r
		}, oneLine(step))
		if step = strings.TrimLeft(step, ". "); step != "" {
			steps = append(steps, step)
		}
	}
	return cmp.Or(strings.Join(steps, "/"), "index")
}

func slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	return cmp.Or(strings.Join(words[:min(len(words), 12)], "-"), "page")
}

// unique numbers an ID that is taken, in any letter case.
func unique(id string, taken map[string]int) string {
	wanted := strings.ToLower(id)
	free := id
	for taken[strings.ToLower(free)] > 0 {
		taken[wanted]++
		free = fmt.Sprintf("%s-%d", id, taken[wanted])
	}
	taken[strings.ToLower(free)] = 1
	return free
}

// commonFolder is the deepest folder that holds the pages, and root too unless it is a mirror's.
func commonFolder(root *url.URL, pages []entry) *url.URL {
	var common *url.URL
	for _, e := range pages {
		if e.url == nil {
			continue
		}
		if common == nil {
			if common = folderOf(e.url); fetch.SameOrigin(e.url, root) {
				common = folderOf(root)
			}
		}
		for common.Path != "/" && !strings.HasPrefix(e.url.Path+"/", common.Path) {
			common = common.ResolveReference(&url.URL{Path: "../"})
		}
	}
	return cmp.Or(common, folderOf(root))
}

func folderOf(u *url.URL) *url.URL {
	folder := path.Dir(path.Join("/", u.Path+"_"))
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(folder, "/") + "/"}
}

// withoutQuery keeps a token that the user gave for the site out of the pages' links.
func withoutQuery(u *url.URL) *url.URL {
	bare := *u
	bare.RawQuery, bare.ForceQuery = "", false
	return &bare
}
