package compare

import (
	"embed"
	"html/template"
	"io"
)

//go:embed templates
var templates embed.FS

// WriteHTML writes the report as one page that needs no script and no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	return render(w, "page.html", struct {
		*Report
		Chart     chart
		Rankings  []Ranking
		Misses    int
		Simulated string
	}{r, r.chart(), r.rankings(), count(r.Queries, func(row Row) bool { return !row.Ours().Answered }), simulated})
}

// WriteSVG writes the chart alone. It brings its own background, so it reads on any page.
func (r *Report) WriteSVG(w io.Writer) error {
	return render(w, "card.svg", r.chart())
}

func render(w io.Writer, name string, data any) error {
	t, err := template.New("").Funcs(template.FuncMap{
		"commas": commas, "percent": percent, "yesOrNo": yesOrNo,
	}).ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	return t.ExecuteTemplate(w, name, data)
}
