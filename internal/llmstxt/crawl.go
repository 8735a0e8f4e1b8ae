package llmstxt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"docgen/generate"
	"docgen/internal/fetch"
)

// crawler follows the links of one llms.txt.
type crawler struct {
	client *fetch.Client
	origin *url.URL
	dump   *url.URL // where the site's llms-full.txt would be

	listing // of the whole site: nested lists are replaced by their entries
	seen    map[string]bool
	links   int
	lists   int
	skipped []error
	bytes   atomic.Int64
}

func newCrawler(client *fetch.Client, root File) *crawler {
	dump := root.URL.ResolveReference(&url.URL{Path: generate.DumpName, RawQuery: root.URL.RawQuery})
	return &crawler{client: client, origin: root.URL, dump: dump, seen: map[string]bool{root.URL.String(): true}}
}

func (c *crawler) crawl(ctx context.Context, root File) (*Site, error) {
	top := parseListing(root.Text, root.URL)
	c.name, c.summary = top.name, top.summary
	if err := c.expand(ctx, top.entries, nil); err != nil {
		return nil, err
	}
	pages, err := c.fetchPages(ctx)
	if err != nil {
		return nil, err
	}
	return newSite(c.listing, root.URL, pages, c.skipped)
}

// expand adds entries in order, with the entries of each nested list in that list's place.
func (c *crawler) expand(ctx context.Context, entries []entry, above []string) error {
	if c.links += len(entries); c.links > maxPages {
		return fmt.Errorf("%w: more than %d links", errLimit, maxPages)
	}
	for _, e := range entries {
		if c.seen[e.url.String()] {
			continue
		}
		c.seen[e.url.String()] = true
		e.group = joinGroups(above, e.group)
		switch {
		case isFullDump(e.url):
			if above == nil && fetch.SameOrigin(e.url, c.origin) {
				c.dump = e.url
			}
		case strings.EqualFold(path.Ext(e.url.Path), ".txt") && fetch.SameOrigin(e.url, c.origin):
			if err := c.expandText(ctx, e, above); err != nil {
				return err
			}
		default:
			c.entries = append(c.entries, e)
		}
	}
	return nil
}

// expandText looks into a linked .txt file, which may be a nested list, a dump or a page.
func (c *crawler) expandText(ctx context.Context, e entry, above []string) error {
	file, err := c.get(ctx, e.url)
	if err != nil {
		return c.skip(ctx, err)
	}
	if !isDump(file) {
		nested := parseListing(file.Text, file.URL)
		if isGenerated(e.url) || nested.isMostOf(file.Text) {
			if c.lists++; c.lists > maxLists {
				return fmt.Errorf("%w: more than %d nested lists", errLimit, maxLists)
			}
			return c.expand(ctx, nested.entries, joinGroups(above, []string{e.title}))
		}
	}
	if !isGenerated(e.url) {
		e.file = file
		c.entries = append(c.entries, e)
	}
	return nil
}

// maxGroupDepth keeps a chain of nested lists from giving each page a trail as long as the chain.
const maxGroupDepth = 8

// joinGroups puts one trail of labels under another, without saying the joint twice.
func joinGroups(above, below []string) []string {
	joined := slices.Compact(slices.Concat(above, below))
	joined = slices.DeleteFunc(joined, func(label string) bool { return label == "" })
	return joined[:min(len(joined), maxGroupDepth)]
}

// skip notes a link that gave nothing, unless the reason ends the whole crawl.
func (c *crawler) skip(ctx context.Context, reason error) error {
	if err := fatal(ctx, reason); err != nil {
		return err
	}
	c.skipped = append(c.skipped, reason)
	return nil
}

func fatal(ctx context.Context, err error) error {
	if errors.Is(err, errLimit) {
		return err
	}
	return context.Cause(ctx)
}

func (c *crawler) fetchPages(ctx context.Context) ([]entry, error) {
	pages := slices.Clone(c.entries)
	failures := make([]error, len(pages))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(fetch.Connections)
	for i := range pages {
		if pages[i].file.URL == nil {
			workers.Go(func() error {
				pages[i].file, failures[i] = c.getMarkdown(ctx, pages[i].url)
				return fatal(ctx, failures[i])
			})
		}
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	c.skipped = append(c.skipped, slices.DeleteFunc(failures, func(err error) bool { return err == nil })...)
	return slices.DeleteFunc(pages, func(e entry) bool { return e.file.URL == nil }), nil
}

// getMarkdown fetches a page, or its markdown copy if the link leads to HTML.
func (c *crawler) getMarkdown(ctx context.Context, u *url.URL) (File, error) {
	file, err := c.get(ctx, u)
	if !errors.Is(err, fetch.ErrHTML) {
		return file, err
	}
	for _, copyPath := range markdownCopies(u.Path) {
		file, copyErr := c.get(ctx, u.ResolveReference(&url.URL{Path: copyPath}))
		if copyErr == nil || errors.Is(copyErr, fetch.ErrUnavailable) || errors.Is(copyErr, errLimit) {
			return file, copyErr
		}
	}
	return File{}, err
}

// markdownCopies lists where the format lets a web page's markdown be.
func markdownCopies(page string) []string {
	folder, isFolder := strings.CutSuffix(page, "/")
	switch {
	case isFolder && folder != "":
		return []string{folder + "/index.md", folder + ".md", folder + "/index.html.md"}
	case folder == "":
		return []string{"/index.md", "/index.html.md"}
	case path.Ext(page) == ".md":
		return nil
	case path.Ext(page) == ".html":
		return []string{strings.TrimSuffix(page, ".html") + ".md", page + ".md"}
	}
	return []string{page + ".md", page + "/index.md"}
}

func (c *crawler) get(ctx context.Context, u *url.URL) (File, error) {
	response, err := c.client.Get(ctx, fetch.Request{URL: u, MaxBytes: maxFileBytes})
	if err != nil {
		return File{}, err
	}
	if !mayBeMarkdown(response) {
		_ = response.Close()
		return File{}, fmt.Errorf("%s: %w", fetch.Display(u), errNotMarkdown)
	}
	response.Reader = &meter{response.Reader, &c.bytes}
	return ReadFile(response)
}

var errNotMarkdown = errors.New("is not markdown")

// mayBeMarkdown rules out what lists also link to: API descriptions, images and archives.
func mayBeMarkdown(response *fetch.Response) bool {
	if _, named := cutExtension(response.URL.Path, markdownExtensions); named {
		return true
	}
	return slices.Contains([]string{"", "text/markdown", "text/x-markdown", "text/plain", "text/html"}, response.MediaType)
}

// meter counts a download, whole or not, against the crawl's limit.
type meter struct {
	source io.Reader
	total  *atomic.Int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.source.Read(p)
	if m.total.Add(int64(n)) > MaxBytes {
		return 0, fmt.Errorf("%w: more than %d MiB of pages", errLimit, MaxBytes>>20)
	}
	return n, err
}

// readDump reads the site's llms-full.txt, taking sections and addresses from the lists.
func (c *crawler) readDump(ctx context.Context) (*Site, error) {
	response, err := c.client.Get(ctx, fetch.Request{URL: c.dump, MaxBytes: MaxBytes})
	if err != nil {
		return nil, err
	}
	file, err := ReadFile(response)
	if err != nil {
		return nil, err
	}
	return readDump(file, c.listing)
}
