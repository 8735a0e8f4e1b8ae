// Package plantuml asks a PlantUML server whether diagrams are valid.
//
// There is no default server: a diagram goes only to the URL that the user gave.
package plantuml

import (
	"bytes"
	"cmp"
	"compress/flate"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"docgen/internal/fetch"
)

const (
	// maxSource is the size in bytes of the longest text that Validate sends.
	maxSource = 256 << 10

	timeout = 30 * time.Second
	// The picture that reports broken JSON or YAML is far smaller than this.
	maxPicture = 64 << 10
	alphabet   = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_"
)

// Problem is what is wrong with a diagram.
type Problem struct {
	Line int // in the text given to Validate, from 1
	Text string
}

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	base *url.URL
	http *http.Client
}

// New returns a client for the server at a URL such as "http://localhost:8080/plantuml".
func New(serverURL string) (*Client, error) {
	base, err := url.Parse(serverURL)
	if err != nil || !fetch.IsWeb(base) {
		return nil, errors.New("the PlantUML server must be an http or https URL, such as http://localhost:8080")
	}
	return &Client{base: base, http: &http.Client{
		Timeout: timeout,
		// PlantUML redirects a path that it does not know to a valid sample diagram.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Validate returns the first problem of the diagrams in source, or nil if they are valid.
// An error means that the server gave no verdict.
func (c *Client) Validate(ctx context.Context, source string) (*Problem, error) {
	if len(source) > maxSource {
		return &Problem{1, fmt.Sprintf("the diagram is longer than %d KiB", maxSource>>10)}, nil
	}
	diagrams, problem := split(source)
	if problem != nil {
		return problem, nil
	}
	for _, d := range diagrams {
		problem, err := c.render(ctx, d.text())
		if err != nil {
			return nil, fmt.Errorf("PlantUML server %s: %w", fetch.Display(c.base), err)
		}
		if problem != nil {
			return &Problem{d.sourceLine(problem.Line), problem.Text}, nil
		}
	}
	return nil, nil
}

func (c *Client) render(ctx context.Context, diagram string) (*Problem, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base.JoinPath("svg", encode(diagram)).String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // the wrapper repeats the whole encoded diagram
	}
	defer func() { _ = response.Body.Close() }()
	picture, err := io.ReadAll(io.LimitReader(response.Body, maxPicture))
	if err != nil {
		return nil, err
	}
	return verdict(response, string(picture), diagram)
}

func verdict(response *http.Response, picture, diagram string) (*Problem, error) {
	header := response.Header
	if text := header.Get("X-PlantUML-Diagram-Error"); text != "" {
		line, _ := strconv.Atoi(header.Get("X-PlantUML-Diagram-Error-Line"))
		return &Problem{line, text}, nil
	}
	switch status := response.StatusCode; {
	case header.Get("X-PlantUML-Diagram-Description") == "(Unsupported)":
		return &Problem{1, "the server does not know this kind of diagram"}, nil
	case status == http.StatusRequestURITooLong || status == http.StatusRequestHeaderFieldsTooLarge:
		return &Problem{1, "the diagram is too long for the server"}, nil
	case status != http.StatusOK || !strings.HasPrefix(header.Get("Content-Type"), "image/svg+xml"):
		return nil, fmt.Errorf("answered %q and not with a diagram; give the URL that comes before /svg/", response.Status)
	}
	// Broken data is reported only in the picture.
	picture = strings.NewReplacer("&#160;", " ", "\u00a0", " ").Replace(picture)
	for _, format := range []string{"JSON", "YAML"} {
		complaint := "Your data does not sound like " + format + " data"
		if strings.Contains(picture, complaint) && !strings.Contains(diagram, complaint) {
			return &Problem{1, "the data is not valid " + format}, nil
		}
	}
	return nil, nil
}

// encode packs a diagram for a URL: raw DEFLATE, then base64 in PlantUML's own alphabet.
func encode(diagram string) string {
	var packed bytes.Buffer
	// None of these can fail: the level is valid and the target is memory.
	w, _ := flate.NewWriter(&packed, flate.BestCompression)
	_, _ = io.WriteString(w, diagram)
	_ = w.Close()
	return base64.NewEncoding(alphabet).WithPadding(base64.NoPadding).EncodeToString(packed.Bytes())
}
