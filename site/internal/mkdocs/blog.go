package mkdocs

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"docgen/site/internal/markup"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/pymarkdown"
)

// blogDirs returns the folders, below docs_dir, of one of Material's blogs and of its posts.
func blogDirs(blog project.Value) (dir, posts string) {
	dir = path.Clean(cmp.Or(blog.Get("blog_dir").String(), "blog"))
	return dir, path.Clean(strings.ReplaceAll(cmp.Or(blog.Get("post_dir").String(), "{blog}/posts"), "{blog}", dir))
}

// ArrangeBlogs places the posts of each blog, and puts the blogs last.
func (m *Site) ArrangeBlogs(docs []*plan.Doc) (_ []*plan.Doc, err error) {
	for _, blog := range m.blogs {
		if docs, err = m.arrangeBlog(docs, blog); err != nil {
			return nil, err
		}
	}
	return docs, nil
}

// arrangeBlog puts a blog last: its index, its pinned posts, and then the newest first.
func (m *Site) arrangeBlog(docs []*plan.Doc, blog project.Value) ([]*plan.Doc, error) {
	dir, postDir := blogDirs(blog)
	var pages, indexes, posts []*plan.Doc
	dates := map[*plan.Doc]time.Time{}
	for _, doc := range docs {
		isIndex := doc.Stem() == path.Join(dir, "index")
		switch {
		case isIndex && dir != ".":
			indexes = append(indexes, doc)
		case isIndex, postDir != "." && !strings.HasPrefix(doc.Rel, postDir+"/"):
			pages = append(pages, doc)
		default:
			date, err := m.placePost(doc, blog)
			if err != nil && doc.Hidden == "" {
				return nil, err
			}
			posts, dates[doc] = append(posts, doc), date
		}
	}
	slices.SortStableFunc(posts, func(a, b *plan.Doc) int {
		return cmp.Or(trueFirst(a.Front.Get("pin").True(), b.Front.Get("pin").True()), dates[b].Compare(dates[a]))
	})
	group := []string{plan.Humanize(cmp.Or(strings.Trim(path.Base(dir), "."), "blog"))}
	for _, doc := range slices.Concat(indexes, posts) {
		doc.Group = group
	}
	return slices.Concat(pages, indexes, posts), nil
}

// placePost gives a post its address, or hides it if its day has not come, and returns its date.
func (m *Site) placePost(doc *plan.Doc, blog project.Value) (time.Time, error) {
	created := doc.Front.Get("date")
	if created.Kind == project.Map {
		created = created.Get("created")
	}
	date, ok := created.Time()
	if !ok {
		return date, m.env.Project.Error(doc.Path, max(created.Line, 1), "a blog post needs a date", "give it as date: 2024-01-31")
	}
	if blog.Get("draft_if_future_date").True() && !doc.Front.Get("draft").False() && date.After(time.Now()) {
		m.withhold(doc, plan.Draft)
	}
	dir, _ := blogDirs(blog)
	m.Place(doc, path.Join(dir, m.postPath(doc, date, blog)))
	return date, nil
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (m *Site) postPath(doc *plan.Doc, date time.Time, blog project.Value) string {
	slugifier := func(key string) func(string) string {
		separator := cmp.Or(blog.Get(key+"_separator").String(), "-")
		if function := blog.Get(key); function.Tag != "" {
			return pymarkdown.Slugifier(function, separator)
		}
		return pymarkdown.PymdownSlugifier("lower", separator)
	}
	limit, given := blog.Get("post_url_max_categories").Number()
	if !given {
		limit = 1
	}
	var categories []string
	for _, category := range doc.Front.Get("categories").Strings() {
		if float64(len(categories)) < limit {
			categories = append(categories, slugifier("categories_slugify")(category))
		}
	}
	slug := doc.Front.Get("slug").String()
	if slug == "" {
		slug = slugifier("post_slugify")(htmlTag().ReplaceAllString(m.postTitle(doc), ""))
	}
	return strings.NewReplacer(
		"{categories}", strings.Join(categories, "/"),
		"{date}", formatUnicodeDate(date, cmp.Or(blog.Get("post_url_date_format").String(), "yyyy/MM/dd")),
		"{file}", path.Base(doc.Stem()),
		"{slug}", slug,
	).Replace(cmp.Or(blog.Get("post_url_format").String(), "{date}/{slug}"))
}

var (
	htmlTag   = markup.Pattern(`</?[^>]*>`)
	dateField = markup.Pattern(`y+|Y+|M+|d+`)
)

// postTitle is the title that a post's slug is made from. A heading counts only on the first line.
func (m *Site) postTitle(doc *plan.Doc) string {
	if title := doc.Front.Get("title"); title.Exists() {
		return title.String()
	}
	if text, err := m.env.Project.ReadFound(doc.Path); err == nil {
		_, body, _ := project.SplitFront(text)
		first, _, _ := bytes.Cut(bytes.TrimSpace(body.Bytes), []byte("\n"))
		if bytes.HasPrefix(first, []byte("# ")) {
			return strings.TrimLeft(string(first), "# ")
		}
	}
	return strings.NewReplacer("-", " ", "_", " ").Replace(path.Base(doc.Stem()))
}

// formatUnicodeDate fills in the year, month and day of a pattern such as "yyyy/MM/dd".
func formatUnicodeDate(date time.Time, pattern string) string {
	return dateField().ReplaceAllStringFunc(pattern, func(field string) string {
		switch {
		case field == "MMM":
			return date.Format("Jan")
		case field == "MMMM":
			return date.Format("January")
		case field[0] == 'M':
			return fmt.Sprintf("%0*d", len(field), date.Month())
		case field[0] == 'd':
			return fmt.Sprintf("%0*d", len(field), date.Day())
		case len(field) == 2:
			return date.Format("06")
		}
		return date.Format("2006")
	})
}
