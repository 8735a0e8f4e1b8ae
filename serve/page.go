package serve

import (
	"embed"
	"encoding/json"
	"net/http"
	"path"

	"docgen/generate"
	"docgen/internal/doctools"
)

//go:embed page
var pageFiles embed.FS

// assetPath cannot hide a file of the docs, whose own names end in .md, .txt or .idx.
const assetPath = "/_docgen/"

const pagePolicy = contentPolicy + "; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'" +
	"; require-trusted-types-for 'script'"

// addSearchPage adds the page at "/", where a client that asks for markdown gets the docs' first page.
func (d *Docs) addSearchPage(mux *http.ServeMux, files http.Handler, token string) {
	page := asset("index.html", "text/html; charset=utf-8")
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if wantsMarkdown(r) {
			files.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Security-Policy", pagePolicy)
		w.Header().Add("Vary", "Accept")
		w.Header().Add("Link", `<./`+generate.ListName+`>; rel="describedby"`)
		page.ServeHTTP(w, r)
	})
	mux.Handle("GET "+assetPath+"page.js", asset("page.js", "text/javascript; charset=utf-8"))
	mux.Handle("GET "+assetPath+"page.css", asset("page.css", "text/css; charset=utf-8"))
	mux.Handle("GET "+assetPath+"icon.svg", asset("icon.svg", "image/svg+xml"))
	mux.Handle("GET "+assetPath+"about", requireToken(token, http.HandlerFunc(d.about)))
}

func asset(name, contentType string) http.Handler {
	text, _ := pageFiles.ReadFile(path.Join("page", name)) // it is part of the program
	return compress(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache")
		serveText(w, r, contentType, text)
	}))
}

// about gives the search page what the tools do not tell.
func (d *Docs) about(w http.ResponseWriter, r *http.Request) {
	type set struct {
		Name      string `json:"name"`
		Version   string `json:"version"`
		Path      string `json:"path"`
		Pages     int    `json:"pages"`
		TextBytes int64  `json:"textBytes"`
	}
	d.withEdition(w, r, func(e *edition) error {
		var sets []set
		for _, f := range e.folders {
			sets = append(sets, set{doctools.Name(f.Set), f.Version, "." + f.url(""), f.Index.Len(), f.Index.Stats().Text})
		}
		choices := e.library.Choices()
		text, err := json.Marshal(map[string]any{
			"sets":       sets,
			"advertised": e.offer.Advertised(),
			"choices":    map[string][]string{"category": choices.Categories, "docs": choices.Docs, "version": choices.Versions},
		})
		if err == nil {
			serveText(w, r, "application/json", text)
		}
		return err
	})
}
