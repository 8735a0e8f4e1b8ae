package build

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// tree is the content of a folder by slash-separated name. A folder's name ends in a slash, and a
// link's content is "-> " and its target.
type tree map[string]string

func (files tree) writeTo(t testing.TB, dir string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			if err := os.Symlink(target, path); err != nil {
				t.Skip("cannot make links here:", err)
			}
		} else if strings.HasSuffix(name, "/") {
			must(t, os.MkdirAll(path, 0o777))
		} else {
			must(t, os.WriteFile(path, []byte(text), 0o666))
		}
	}
	return dir
}

func (files tree) create(t testing.TB) string {
	t.Helper()
	return files.writeTo(t, t.TempDir())
}

func readTree(t testing.TB, dir string) tree {
	t.Helper()
	files := tree{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(dir, name); {
		case err != nil || name == ".":
			return err
		case entry.IsDir():
			files[name+"/"] = ""
		case entry.Type().IsRegular():
			text, err := os.ReadFile(path)
			files[name] = string(text)
			return err
		default:
			target, _ := os.Readlink(path)
			files[name] = "-> " + target
		}
		return nil
	}))
	return files
}

func expectTree(t testing.TB, dir string, want tree) {
	t.Helper()
	if diff := cmp.Diff(want, readTree(t, dir)); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", dir, diff)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func options(dir, out string) Options {
	return Options{Dir: dir, Out: out, Name: "Kiln"}
}

func mustBuild(t testing.TB, dir, out string) *Report {
	t.Helper()
	report, err := Run(t.Context(), options(dir, out))
	must(t, err)
	return report
}

// Between them, the two editions hold every kind of change that a rebuild can bring.
var (
	firstEdition = tree{
		"index.md":          "# Home\n\nSee [firing](guide/firing.md).\n",
		"guide/firing.md":   "# Firing\n\nSlowly.\n",
		"guide/secret.md":   "# Secret\n\nThe zqsecret glaze.\n",
		"guide/old-name.md": "# Wedging\n\nLike dough.\n",
		"gone/deep/page.md": "# Gone\n\nThe zqgone recipe.\n",
	}
	secondEdition = tree{
		"index.md":          firstEdition["index.md"],
		"guide/firing.md":   "# Firing\n\nVery slowly.\n",
		"guide/secret.md":   "---\ndraft: true\n---\n" + firstEdition["guide/secret.md"],
		"guide/new-name.md": firstEdition["guide/old-name.md"],
		"new/deep/page.md":  "# New\n\nFresh.\n",
	}
	// neighbours is what others keep in the output folder.
	neighbours = tree{
		"index.html": "<h1>Home</h1>", "guide/notes.md": "# Mine\n", "llms/own.txt": "mine", ".nojekyll": "", "empty/": "",
	}
)

// scene is a rebuild from the first edition to the second, into a folder that has neighbours.
type scene struct {
	first, second string // the sources
	before, after tree   // the output folder
}

func newScene(t testing.TB) scene {
	t.Helper()
	s := scene{first: firstEdition.create(t), second: secondEdition.create(t)}
	fresh := func(dir string) tree {
		out := neighbours.create(t)
		mustBuild(t, dir, out)
		return readTree(t, out)
	}
	s.before, s.after = fresh(s.first), fresh(s.second)
	return s
}
