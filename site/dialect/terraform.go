package dialect

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"docgen/site/internal/clean"
	"docgen/site/internal/plan"
	"docgen/site/internal/project"
	"docgen/site/internal/source"
)

// terraformKinds lists the folders of a provider's docs in the order of the registry's sidebar.
// The pages of all but the first are each about one named thing.
var terraformKinds = []string{
	"guides", "functions", "resources", "data-sources", "ephemeral-resources", "list-resources", "actions", "state-stores",
}

// terraformKind returns the name under which a folder is published.
func terraformKind(folder string) string {
	switch folder {
	case "r":
		return "resources"
	case "d":
		return "data-sources"
	}
	return folder
}

// detectTerraform looks for a page with the registry's front matter in one of its folders.
func detectTerraform(p *project.Project, dir string) string {
	for _, folder := range slices.Concat([]string{"r", "d"}, terraformKinds[1:]) {
		names := p.List(filepath.Join(dir, folder))
		for _, name := range names[:min(len(names), 3)] {
			file := filepath.Join(dir, folder, name)
			if !strings.HasSuffix(name, ".md") && !strings.HasSuffix(name, ".markdown") {
				continue
			}
			if text, err := p.Read(file); err == nil && isProviderPage(folder, name, text) {
				return file
			}
		}
	}
	return ""
}

func isProviderPage(folder, name string, text *source.Text) bool {
	front, body, _ := project.SplitFront(text) // a fault is reported when the page is read as one
	legacy := len(folder) == 1 && strings.Contains(name, ".html.")
	return legacy || front.First("page_title", "subcategory").Exists() ||
		bytes.Contains(body.Bytes, []byte("\n## Argument Reference")) && bytes.Contains(body.Bytes, []byte("\n## Example Usage"))
}

type terraformSite struct {
	dir      string
	provider string // as in "kiln_oven"; "" if no page tells
}

func openTerraform(env plan.Env) (Dialect, error) {
	return &terraformSite{dir: cmp.Or(env.Settings.Source, env.Dir)}, nil
}

func (t *terraformSite) Site() plan.Site {
	return plan.Site{Roots: []plan.Root{{Dir: t.dir}}, Unrendered: true, TermAnchors: true, Retitle: terraformTitle}
}

// terraformPlace is where a page stands in the sidebar.
type terraformPlace struct {
	subcategory string
	kind        int // in terraformKinds; -2 for the home page, -1 beside it, and one past the end in any other folder
}

func (t *terraformSite) Arrange(docs []*plan.Doc) ([]*plan.Doc, error) {
	for _, doc := range docs {
		placeTerraformPage(doc)
		if t.provider == "" && doc.Data.(terraformPlace).kind > 0 {
			t.provider = providerOf(doc)
		}
	}
	slices.SortStableFunc(docs, func(a, b *plan.Doc) int {
		p, q := a.Data.(terraformPlace), b.Data.(terraformPlace)
		if order := cmp.Or(cmp.Compare(a.Variant, b.Variant), cmp.Compare(p.part(), q.part())); order != 0 {
			return order
		}
		if p != q {
			return cmp.Or(plan.CompareNatural(p.subcategory, q.subcategory), cmp.Compare(p.kind, q.kind))
		}
		return plan.CompareNatural(a.ID, b.ID)
	})
	return docs, nil
}

// providerOf finds the provider's name in a page title such as "Kiln: kiln_oven".
func providerOf(doc *plan.Doc) string {
	for word := range strings.FieldsSeq(doc.NavTitle) {
		if provider, ok := strings.CutSuffix(word, "_"+path.Base(doc.ID)); ok {
			return provider
		}
	}
	return ""
}

// part puts the top pages first, then the guides, then all the rest by subcategory.
func (p terraformPlace) part() int { return min(p.kind, 1) }

func placeTerraformPage(doc *plan.Doc) {
	prefix := ""
	if parts := strings.SplitN(doc.Rel, "/", 3); len(parts) == 3 && parts[0] == "cdktf" {
		prefix, doc.Variant, doc.Rel = "cdktf/"+parts[1]+"/", "cdktf-"+parts[1], parts[2]
	}
	place := terraformPlace{subcategory: strings.TrimSpace(doc.Front.Get("subcategory").String()), kind: -1}
	stem := doc.Stem()
	if folder, rest, nested := strings.Cut(stem, "/"); nested {
		doc.Category = terraformKind(folder)
		stem = doc.Category + "/" + rest
		if place.kind = slices.Index(terraformKinds, doc.Category); place.kind < 0 {
			place.kind = len(terraformKinds)
		}
		if doc.Category == "resources" || doc.Category == "data-sources" {
			doc.Aliases = []string{prefix + doc.Category[:1] + "/" + rest}
		}
		doc.Group = []string{plan.Humanize(doc.Category)}
	} else if strings.TrimSuffix(stem, ".html") == "index" {
		place.kind--
	}
	switch {
	case place.subcategory == "" || place.kind < 0 || place.kind == 0 && strings.EqualFold(place.subcategory, doc.Group[0]):
		place.subcategory = ""
	case place.kind == 0:
		doc.Group = append(doc.Group, place.subcategory)
	default:
		doc.Group = append([]string{place.subcategory}, doc.Group...)
	}
	doc.Data, doc.NavTitle = place, doc.Front.Get("page_title").String()
	doc.Description = terraformSummary(doc.Description)
	doc.PlaceFile(prefix + stem)
}

// terraformSummary returns the first paragraph that is not a callout. The docs generator fills a
// description with the whole introduction, a paragraph to a line.
func terraformSummary(description string) string {
	for paragraph := range strings.SplitAfterSeq(strings.TrimSpace(description), ".\n") {
		if marker := strings.IndexByte(paragraph, '>'); marker < 0 || calloutLabel([]byte(paragraph[:marker])) == "" {
			return paragraph
		}
	}
	return ""
}

// terraformTitle picks the name out of "Data Source: kiln_oven" or "kiln_oven (Resource)".
func terraformTitle(doc *plan.Doc, heading string) string {
	if kind := doc.Data.(terraformPlace).kind; kind < 1 || kind == len(terraformKinds) {
		return heading
	}
	words := strings.FieldsFunc(heading, func(r rune) bool { return strings.ContainsRune(" ():.`\"", r) })
	for _, word := range slices.Backward(words) {
		if strings.Contains(word, "_") || word == path.Base(doc.ID) {
			return word
		}
	}
	return heading
}

// RewriteLink reads the addresses that the provider had on terraform.io as its own. Other links
// from that site's root, and from the registry's, lead there.
func (t *terraformSite) RewriteLink(_ *plan.Doc, destination string) string {
	if own, ok := strings.CutPrefix(destination, "/docs/providers/"+t.provider+"/"); ok {
		return "/" + own
	}
	// In the registry, every page of a folder lies two steps below the folder that holds "docs".
	if rest, ok := strings.CutPrefix(destination, "../../docs"); ok && (rest == "" || rest[0] == '/' || rest[0] == '#') {
		return ".." + rest
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(destination, "/docs/"), "/")
	switch {
	case strings.HasPrefix(destination, "/docs/") && !slices.Contains(terraformKinds, terraformKind(first)):
		return "https://www.terraform.io" + destination
	case strings.HasPrefix(destination, "/providers/"):
		return "https://registry.terraform.io" + destination
	}
	return destination
}

// Expand turns the callouts "-> ", "~> " and "!> " into paragraphs with a label.
func (*terraformSite) Expand(_ *plan.Doc, body *source.Text) *source.Text {
	text, out, code := body.Bytes, body.Edit(), source.LazyCode(body.Bytes)
	fences := sync.OnceValue(func() source.Code { return source.FindFences(body.Bytes) })
	indentedCode := sync.OnceValue(func() source.Code { return clean.IndentedCode(body.Bytes) })
	for at := 0; ; at++ {
		i := bytes.IndexByte(text[at:], '>')
		if i < 0 {
			break
		}
		at += i
		label := calloutLabel(text[:at])
		if label == "" {
			continue
		}
		above := bytes.TrimRight(text[:at-1], " \t")
		indent, around := text[len(above):at-1], code
		if bytes.HasSuffix(above, []byte("\n\n")) { // no code span goes past a blank line
			around = fences
		}
		mayBeCode := len(indent) >= 4 || slices.Contains(indent, '\t')
		if around().Contains(at) || mayBeCode && indentedCode().Contains(at) {
			continue
		}
		rest := bytes.TrimLeft(text[at+1:], " ")
		if hasCalloutLabel(rest) {
			label = ""
		}
		out.Replace(at-1, len(text)-len(rest), label)
	}
	return out.Text()
}

// calloutLabel returns the label that a ">" after before stands for, or "" if it ends no marker.
func calloutLabel(before []byte) string {
	if len(before) == 0 || !bytes.ContainsAny(before[len(before)-1:], "-~!") {
		return ""
	}
	if above := bytes.TrimRight(before[:len(before)-1], " \t"); len(above) > 0 && above[len(above)-1] != '\n' {
		return ""
	}
	if before[len(before)-1] == '!' {
		return "**Warning:** "
	}
	return "**Note:** "
}

func hasCalloutLabel(rest []byte) bool {
	word, _, found := bytes.Cut(rest[:min(len(rest), 12)], []byte(":"))
	return bytes.HasPrefix(rest, []byte("**")) || bytes.HasPrefix(rest, []byte("__")) || found && !bytes.ContainsAny(word, " `[/")
}
