package serve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"docgen/generate"
	"docgen/internal/index"
	"docgen/internal/reply"
)

const (
	plainText = "text/plain; charset=utf-8"
	markdown  = "text/markdown; charset=utf-8"
)

// compress uses gzip alone: each zstd stream would hold several times the memory.
func compress(next http.Handler) http.Handler {
	wrap, _ := gzhttp.NewWrapper(gzhttp.EnableZstd(false), gzhttp.ContentTypeFilter(func(contentType string) bool {
		return strings.HasPrefix(contentType, "text/")
	})) // only a wrong option makes it fail
	return wrap(next)
}

// files serves what build wrote, byte for byte, from the index alone.
func (d *Docs) files() http.Handler {
	return compress(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			methodNotAllowed(w, "GET, HEAD")
			return
		}
		d.withEdition(w, r, func(e *edition) error { return e.serveFile(w, r) })
	}))
}

// errCutShort marks a failure after the response has begun.
var errCutShort = errors.New("response cut short")

// withEdition calls respond with the current docs, and answers for it if it fails.
func (d *Docs) withEdition(w http.ResponseWriter, r *http.Request, respond func(*edition) error) {
	ctx, cancel := context.WithTimeout(r.Context(), loadWait)
	defer cancel()
	// Docs can change at any moment, and an ETag makes asking again cheap.
	w.Header().Set("Cache-Control", "no-cache")
	if r.Header.Get("Authorization") != "" {
		w.Header().Set("Cache-Control", "private, no-cache")
	}
	var loaded bool
	var failure error
	err := d.catalog.Stream(ctx, func(library *reply.Library) error {
		loaded, failure = true, respond(d.editionOf(library))
		return failure
	})
	switch {
	case err == nil:
	case !loaded:
		unavailable(w, err.Error())
	case errors.Is(failure, fs.ErrNotExist):
		http.Error(w, "no such file; /llms.txt lists the pages", http.StatusNotFound)
	case failure == nil || errors.Is(failure, errCutShort):
		d.log.Warn("download failed", "path", r.URL.Path, "error", err)
		panic(http.ErrAbortHandler) // so that the client cannot take a part for the whole
	default:
		d.log.Error("request failed", "path", r.URL.Path, "error", err)
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (e *edition) serveFile(w http.ResponseWriter, r *http.Request) error {
	f, name := e.find(r.URL.Path)
	switch {
	case f == nil && (r.URL.Path == "/" || r.URL.Path == "/"+generate.ListName):
		serveText(w, r, plainText, e.listOfSets())
		return nil
	case f == nil:
		return fs.ErrNotExist
	case name == index.FileName:
		return f.serveIndex(w, r)
	case name == generate.DumpName, name == generate.ListName && f.Index.Flat():
		return f.serveDump(w, r, name)
	case name == generate.ListName, path.Dir(name) == generate.NestedFolder && path.Ext(name) == ".txt":
		return f.serveList(w, r, name)
	default:
		return f.servePage(w, r, name)
	}
}

// listOfSets is the llms.txt above several sets.
func (e *edition) listOfSets() []byte {
	text := []byte("# Documentation\n\n> Each set of docs on this server has an index of its own.\n\n## Sets\n\n")
	for _, f := range e.folders {
		text = fmt.Appendf(text, "- [%s](.%s)\n", f.Label(), f.url(generate.ListName))
	}
	return text
}

// url is the address of one of the folder's files, from the server's root.
func (f *folder) url(name string) string {
	return (&url.URL{Path: f.path + name}).EscapedPath()
}

func (f *folder) serveIndex(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("ETag", fmt.Sprintf(`"%08x-%x"`, f.Index.Checksum(), f.Index.Size()))
	// Damage ends the copy early, which the client sees from Content-Length.
	http.ServeContent(w, r, "", time.Time{}, io.NewSectionReader(f.Index, 0, f.Index.Size()))
	return nil
}

// serveDump streams, since the dump may be many times the server's memory.
func (f *folder) serveDump(w http.ResponseWriter, r *http.Request, name string) error {
	tag := fmt.Sprintf(`"%08x-%x-text"`, f.Index.Checksum(), f.Index.Size())
	w.Header().Set("ETag", "W/"+tag)
	if known := r.Header.Get("If-None-Match"); known == "*" || strings.Contains(known, tag) {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	w.Header().Set("Content-Type", plainText)
	if r.Method == http.MethodHead {
		return nil
	}
	dump := generate.NewDump(w, name, f.Index.Info())
	err := f.Index.Pages(dump.Add)
	if err == nil {
		err = dump.Close()
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errCutShort, err)
	}
	return nil
}

func (f *folder) serveList(w http.ResponseWriter, r *http.Request, name string) error {
	lists, err := f.lists()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(lists, func(list generate.File) bool { return list.Name == name })
	if i < 0 || f.Index.Flat() {
		return fs.ErrNotExist
	}
	serveText(w, r, plainText, lists[i].Text)
	return nil
}

// servePage answers a page's file name, and also its address on the site for a client that takes markdown.
func (f *folder) servePage(w http.ResponseWriter, r *http.Request, name string) error {
	id, number, err := f.findPage(name)
	if errors.Is(err, fs.ErrNotExist) && name == "" {
		redirect(w, "./"+generate.ListName)
		return nil
	} else if err != nil {
		return err
	}
	file := generate.PageName(id)
	// References are relative to the request, so that they hold behind a proxy that adds a prefix.
	root := "./" + strings.Repeat("../", strings.Count(name, "/"))
	w.Header().Add("Link", fmt.Sprintf(`<%s%s>; rel="describedby"`, root, generate.ListName))
	if name == file {
		return f.servePageText(w, r, number)
	}
	location := root + (&url.URL{Path: file}).EscapedPath()
	w.Header().Add("Link", fmt.Sprintf(`<%s>; rel="alternate"; type="text/markdown"`, location))
	w.Header().Add("Vary", "Accept")
	// Relative links in the page hold only in the file's own folder.
	if !wantsMarkdown(r) || strings.Count(name, "/") != strings.Count(file, "/") {
		redirect(w, location)
		return nil
	}
	w.Header().Set("Content-Location", location)
	return f.servePageText(w, r, number)
}

func (f *folder) servePageText(w http.ResponseWriter, r *http.Request, number int) error {
	page, err := f.Index.Page(number)
	if err == nil {
		serveText(w, r, markdown, generate.AppendPage(nil, f.Index.Info(), page))
	}
	return err
}

// redirect keeps the location relative, which http.Redirect would not.
func redirect(w http.ResponseWriter, location string) {
	w.Header().Set("Location", location)
	w.WriteHeader(http.StatusFound)
}

// findPage takes "a.md", and "a", "a/", "a.html" or "a.html.md" for that page or for "a/index.md".
func (f *folder) findPage(name string) (id string, number int, err error) {
	bare := strings.TrimSuffix(name, ".md")
	stem := strings.TrimSuffix(strings.TrimSuffix(bare, ".html"), "/")
	for _, id := range slices.Compact([]string{bare, stem, path.Join(stem, "index")}) {
		if number, found, err := f.Index.Find(id); found || err != nil {
			return id, number, err
		}
	}
	return "", 0, fs.ErrNotExist
}

func wantsMarkdown(r *http.Request) bool {
	return strings.Contains(strings.ToLower(strings.Join(r.Header.Values("Accept"), ",")), "text/markdown")
}

// serveText gives a weak ETag, which also holds for the compressed form.
func serveText(w http.ResponseWriter, r *http.Request, contentType string, text []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("ETag", fmt.Sprintf(`W/"%08x-%x"`, crc32.ChecksumIEEE(text), len(text)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(text))
}
