package index_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"docgen/internal/index"
	"docgen/internal/index/indextest"
	"docgen/internal/rank"
	"docgen/internal/reply"
	"docgen/site"
)

var smallSite = indextest.Files{
	"index.md":       "# Kiln\n\nA manual. Start with [firing](guide/fire.md#cones).\n",
	"guide/fire.md":  "# Firing\n\nHeat slowly.\n\n## Cones\n\n- `max_cone` - The hottest cone.\n\n```sh\nkiln light --slow\n```\n",
	"guide/glaze.md": "---\ndescription: Mixing 釉薬.\n---\n# Glazes\n\n| Name | Cone |\n|---|---|\n| celadon | 10 |\n",
}

func smallFile(tb testing.TB) []byte {
	tb.Helper()
	info, pages := indextest.Load(tb, smallSite, site.Options{Name: "Kiln", Version: "1.0", BaseURL: "https://kiln.example/docs/"})
	return indextest.Bytes(tb, info, pages)
}

// answers asks an index some of everything, and returns the replies up to the first error.
func answers(x *index.Index) (string, error) {
	library, err := reply.NewLibrary(reply.Set{Index: x})
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, memory := range []*rank.Memory{nil, rank.NewMemory(1 << 20)} {
		for _, query := range []string{"max_cone", "celadn glazes", `"heat slowly"`, "釉薬", "firing", "[["} {
			results, err := library.Search(reply.SearchRequest{Query: query, Memory: memory, Explain: true})
			if err != nil {
				return all.String(), err
			}
			all.WriteString(results.String())
		}
	}
	for _, id := range []string{"", "guide/fire#cones", "guide/glaze.md", "index"} {
		text, err := library.Get(id, reply.MinTokens)
		if err != nil {
			return all.String(), err
		}
		all.WriteString(text)
	}
	return all.String(), nil
}

func answersOf(file []byte) (string, error) {
	x, err := index.FromBytes("kiln.idx", file)
	if err != nil {
		return "", err
	}
	text, err := answers(x)
	return text, errors.Join(err, x.Verify())
}

func checkRefused(t *testing.T, damaged []byte, right string) {
	t.Helper()
	got, err := answersOf(damaged)
	if !strings.HasPrefix(right, got) {
		t.Fatalf("a wrong answer:\n%s", got)
	}
	if err == nil || !strings.Contains(err.Error(), "kiln.idx") || !strings.Contains(err.Error(), "docgen build") {
		t.Fatalf("the error names neither the file nor the remedy: %v", err)
	}
}

func TestEveryTruncationAndEveryFlippedBit(t *testing.T) {
	file := smallFile(t)
	right, err := answersOf(file)
	if err != nil {
		t.Fatal(err)
	}
	for i := range file {
		checkRefused(t, file[:i], right)
		for bit := range 8 {
			file[i] ^= 1 << bit
			checkRefused(t, file, right)
			file[i] ^= 1 << bit
		}
	}
	t.Logf("%d truncations, %d flipped bits", len(file), 8*len(file))
}

func TestEachRefusalHasItsOwnError(t *testing.T) {
	file := smallFile(t)
	newer := bytes.Clone(file)
	newer[len("DOCGENIX")]++
	for want, data := range map[error][]byte{index.ErrNotIndex: []byte("<html>"), index.ErrNewer: newer, index.ErrDamaged: append(bytes.Clone(file), 0)} {
		if _, err := index.FromBytes("kiln.idx", data); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestAnotherSearchVersionIsDerivedAgain(t *testing.T) {
	info, pages := randomSite(t, 60)
	for _, file := range [][]byte{smallFile(t), indextest.Bytes(t, info, pages)} {
		foreign := index.Parts(file)[:index.StoreParts]
		foreign = append(foreign, []byte("a search half"), []byte("of another shape"))
		want, _ := answersOf(file)
		if got, _ := answersOf(index.Assemble(foreign, 1)); got != want || want == "" {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestTruncationUnderAMappingIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the file is not mapped")
	}
	path := filepath.Join(t.TempDir(), index.FileName)
	if err := os.WriteFile(path, smallFile(t), 0o600); err != nil {
		t.Fatal(err)
	}
	x, err := index.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := answers(x); !errors.Is(err, index.ErrDamaged) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	if err := x.Close(); err != nil {
		t.Error(err)
	}
}

func TestALyingIndexSpoilsNoOtherSearch(t *testing.T) {
	file := smallFile(t)
	want, _ := answersOf(file)
	// Some of these fail between two lists, with scores half added up.
	for at := range index.Parts(file)[index.PostingPart] {
		parts := index.Parts(file)
		parts[index.PostingPart][at] = 0xff
		if _, err := answersOf(index.Assemble(parts, 0)); err != nil && !errors.Is(err, index.ErrDamaged) {
			t.Fatalf("with byte %d of the postings changed, error = %v", at, err)
		}
		if got, err := answersOf(file); got != want || err != nil {
			t.Fatalf("a sound index now gives %v:\n%s", err, got)
		}
	}
}

func TestAPassageOnTheWrongPageIsDamage(t *testing.T) {
	const threeSections = "# Kiln\n\nHot.\n\n## Door\n\nShut.\n\n## Shelf\n\nFull.\n"
	info, pages := indextest.Load(t, indextest.Files{"a.md": threeSections, "b.md": threeSections}, site.Options{})
	for passage := range 6 {
		parts := index.Parts(indextest.Bytes(t, info, pages))
		parts[index.PassageTablePart][4+2*passage] ^= 1
		if _, err := answersOf(index.Assemble(parts, 0)); !errors.Is(err, index.ErrDamaged) {
			t.Errorf("with passage %d moved, error = %v", passage, err)
		}
	}
}

// FuzzReader changes a part, or the records inside their compression, and repairs the checksums.
// Whatever the answers then are, they must come without a panic.
func FuzzReader(f *testing.F) {
	file := smallFile(f)
	for part := range uint8(len(index.Parts(file)) + 1) {
		f.Add(part, uint16(part), []byte{0xff}, false)
		f.Add(part, uint16(4), []byte{1, 0, 3}, true)
	}
	f.Fuzz(func(t *testing.T, part uint8, offset uint16, patch []byte, cut bool) {
		parts := index.Parts(file)
		apply := func(data []byte) int {
			at := int(offset>>1) % (len(data) + 1)
			return at + copy(data[at:], patch)
		}
		if int(part) >= len(parts) {
			index.Repack(parts, func(records []byte) { apply(records) })
		} else if end := apply(parts[part]); cut {
			parts[part] = parts[part][:end]
		}
		// An odd offset also has the search half derived again from the changed store.
		if _, err := answersOf(index.Assemble(parts, uint32(offset&1))); err != nil && err.Error() == "" {
			t.Error("an error without a message")
		}
	})
}
