// Package llmstxt answers "what pages does this published site hold?" for a site that offers only
// text: it follows the links of an llms.txt, or cuts an llms-full.txt into pages.
//
// Everything that it reads comes from a stranger. It touches no disk, asks only the origin that the
// client is bound to, and stops at the limits below.
package llmstxt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"docgen/generate"
	"docgen/internal/fetch"
	"docgen/internal/seal"
)

const (
	// MaxBytes bounds a dump, and all the files of one crawl together.
	MaxBytes = 256 << 20

	maxFileBytes = 16 << 20 // a page or a list
	maxPages     = 50_000
	maxLists     = 1_000
	maxCrawlTime = 15 * time.Minute
)

// ErrEmpty means that a file has neither links nor headings, as when a host answers every path
// with the words "Not found".
var ErrEmpty = errors.New("has no links and no headings")

var (
	errNotText = errors.New("is not UTF-8 or UTF-16 text")
	errLimit   = errors.New("past a limit")
)

// File is a text file of the site, as UTF-8 with LF line ends.
type File struct {
	URL  *url.URL
	Text []byte
}

// ReadFile reads a response to its end and closes it.
func ReadFile(response *fetch.Response) (File, error) {
	defer response.Close()
	text, err := io.ReadAll(transform.NewReader(response, unicode.BOMOverride(transform.Nop)))
	if err == nil && !isText(text) {
		err = errNotText
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", fetch.Display(response.URL), err)
	}
	return File{response.URL, withoutSeal(withLF(text))}, nil
}

// Read collects the pages that root stands for, whether it is a list of links or a dump. If most of
// a list's links give no markdown, the site's llms-full.txt is read in their place.
func Read(ctx context.Context, client *fetch.Client, root File) (*Site, error) {
	if isDump(root) {
		return readDump(root, listing{})
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxCrawlTime, fmt.Errorf("%w: fetching took over %s", errLimit, maxCrawlTime))
	defer cancel()
	c := newCrawler(client, root)
	crawled, err := c.crawl(ctx, root)
	if err == nil && len(crawled.Pages) > len(crawled.Skipped) {
		return crawled, nil
	}
	dumped, dumpErr := c.readDump(ctx)
	switch {
	case dumpErr == nil && (err != nil || len(dumped.Pages) >= len(crawled.Pages)):
		return dumped, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", fetch.Display(root.URL), err)
	case len(crawled.Pages) > 0:
		return crawled, nil
	case len(crawled.Skipped) == 0:
		return readDump(root, listing{}) // with no links, its own text is all that it offers
	}
	return nil, fmt.Errorf("%s: no link gives markdown: %s", fetch.Display(root.URL), crawled.Trouble())
}

// isGenerated reports whether an address names llms.txt or one of its kin, and so never a page.
func isGenerated(u *url.URL) bool {
	name := strings.ToLower(path.Base(u.Path))
	return strings.HasPrefix(name, "llms") && strings.HasSuffix(name, ".txt")
}

func isFullDump(u *url.URL) bool { return strings.EqualFold(path.Base(u.Path), generate.DumpName) }

func isText(text []byte) bool { return utf8.Valid(text) && !bytes.Contains(text, []byte{0}) }

func withLF(text []byte) []byte {
	if !bytes.Contains(text, []byte{'\r'}) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// withoutSeal drops the line that docgen itself adds: near the top of a page, or the last of a dump.
func withoutSeal(text []byte) []byte {
	if before, line, after := seal.CutPageLine(text); line != nil {
		return slices.Concat(before, after)
	}
	words, _, _ := strings.Cut(seal.Blank, "(")
	last := max(0, len(text)-len(seal.Blank+"\n"))
	if bytes.HasPrefix(text[last:], []byte(words)) {
		return text[:last]
	}
	return text
}
