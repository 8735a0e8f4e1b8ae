package compare

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
)

var sharedTokenizer = sync.OnceValue(newTokenizer)

// plainCount is the tokenizer library's own count, with none of our shortcuts.
func plainCount(t testing.TB, text string) int {
	t.Helper()
	n, err := sharedTokenizer().codec.Count(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func randomText(random *rand.Rand, pieces int) string {
	parts := []string{
		"kiln", "Kiln", "KILN", "s", "'s", "'LL", "'", "7", "1234", " ", "  ", "\t", "\n", "\n\n", "\r\n", "/", "//", ".", "_",
		"](", "`", "#", "é", "e\u0301", "釉薬", "٣", "\u00a0", "\u2028", "🔥", "\x00", "\x1f", "\x7f", "\v", "<|endoftext|>",
	}
	var text strings.Builder
	for range pieces {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func TestCountingByWordsIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := randomText(random, random.IntN(10))
		if got, want := sharedTokenizer().count(text), plainCount(t, text); got != want {
			t.Fatalf("%q: %d tokens, want %d", text, got, want)
		}
	}
}

func TestTallyIsExactWhereverWritesEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		text := randomText(random, 200)
		tally := sharedTokenizer().newTally()
		for rest := []byte(text); len(rest) > 0; {
			n, _ := tally.Write(rest[:min(len(rest), 1+random.IntN(30))])
			rest = rest[n:]
		}
		if got, want := tally.finish(), plainCount(t, text); got != want {
			t.Fatalf("%q: %d tokens, want %d", text, got, want)
		}
	}
}

func FuzzCount(f *testing.F) {
	f.Add("It's 2,048 KiB:\n\n/path  x\n# 釉")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		if got, want := sharedTokenizer().count(text), plainCount(t, text); got != want {
			t.Errorf("%d tokens, want %d", got, want)
		}
	})
}

func BenchmarkCount(b *testing.B) {
	text := strings.Repeat("* `peak_temperature` - (Optional) The [cone](../guide/cones.md) to fire to, from 1 to 10.\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		sharedTokenizer().count(text)
	}
}
