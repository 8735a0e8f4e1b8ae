package site

import (
	"cmp"

	"docgen/site/internal/clean"
	"docgen/site/internal/markup"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// CleanPage makes a page of markdown that comes from elsewhere than a folder; it reads no files.
// Where m has no title or description, they come from the text. For each link, resolve returns the
// destination to write and the position of its target, or -1 if it does not lead to a page.
func CleanPage(m Meta, data []byte, resolve func(destination string) (string, int)) (*Page, error) {
	text, err := project.Decode(data)
	if err != nil {
		return nil, err
	}
	// Front matter that does not parse stays as text: the reader has no way to mend it.
	front, body, _ := project.SplitFront(source.New("", m.Source, text))
	doc, err := clean.Parse(markup.MendFences(body).Bytes, clean.Options{Describe: true})
	if err != nil {
		return nil, err
	}
	m.Title = cmp.Or(clean.OneLine(cmp.Or(m.Title, front.Get("title").String(), doc.Title, doc.FirstHeading)), titleFromID(m.ID))
	if m.Description = clean.Unmarked(cmp.Or(m.Description, front.Get("description").String())); m.Description == "" {
		m.Description = doc.Description
	}
	return newPage(m, doc.Write(m.Title, func(destination string, _ int) clean.Target {
		switch resolved, to := resolve(destination); {
		case to >= 0:
			return clean.Target{Action: clean.Point, Destination: resolved, To: to}
		case resolved != destination:
			return clean.Target{Action: clean.Replace, Destination: resolved}
		}
		return clean.Target{Action: clean.Keep}
	})), nil
}
