package jekyll

import "testing"

func TestHeadTitle(t *testing.T) {
	for page, want := range map[string]string{
		"<!-- <title>Next</title> --><title>Kiln</title>":                          "Kiln",
		"{%- comment %}<title>Next</title>{% endcomment %}<title>Kiln</title>":     "Kiln",
		"<svg><title>Icon</title></svg>":                                           "",
		`<title>Next</title><meta name="robots" content="noindex">`:                "",
		`<title>Redirecting</title><meta http-equiv="refresh" content="0; url=a">`: "",
		`<title>Kiln</title><meta name="description" content="Refresh a glaze">`:   "Kiln",
	} {
		if got := headTitle([]byte(page)); got != want {
			t.Errorf("%s: got %q, want %q", page, got, want)
		}
	}
}
