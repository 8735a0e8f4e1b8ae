package docusaurus

import (
	"testing"

	"docgen/site/internal/jsconfig"
	"docgen/site/internal/source"
)

func TestCutNumberPrefix(t *testing.T) {
	for name, want := range map[string]string{
		"01-mix": "mix", "2 . mix": "mix", "3__mix": "mix", "4 - 5 mix": "5 mix",
		"3d": "3d", "7 rules": "7 rules", "1.2-salt": "1.2-salt", "2024-05-recap": "2024-05-recap", "404": "404", "1-": "1-",
	} {
		if got, _ := cutNumberPrefix(name); got != want {
			t.Errorf("%q gave %q", name, got)
		}
	}
}

func TestMagicCommentsGoOnlyWhereTheyApply(t *testing.T) {
	const kept = "```md\n// highlight-start\n```\n```js {1}\n// highlight-end\n```\n```js\na() // highlight-next-line\n```\n"
	in := kept + "- a\n  ```py\n  # highlight-next-line\n  b\n  ```\n"
	got := DropMagicComments(source.New("", "", []byte(in)), magicComments(jsconfig.Value{}))
	if want := kept + "- a\n  ```py\n  b\n  ```\n"; string(got.Bytes) != want {
		t.Errorf("got %q", got.Bytes)
	}
}

func TestNoindexInCodeIsAnExample(t *testing.T) {
	const tag = `<meta name="robots" content="noindex" />`
	if !hasNoindexTag([]byte("```mdx-code-block\n"+tag+"\n```\n")) || hasNoindexTag([]byte("```html\n"+tag+"\n```\n")) {
		t.Error("wrong answer")
	}
	if !hasNoindexTag([]byte(`<meta name="ROBOTS" content="NOINDEX" />`)) {
		t.Error("letter case counts")
	}
}
