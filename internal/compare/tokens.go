package compare

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

// Bounds on what one core remembers.
const (
	maxKnownWords  = 1 << 17
	maxKnownLength = 64
)

// tokenizer counts o200k tokens exactly, on as many cores as call it.
//
// The encoding cuts text into pieces and encodes each alone. Docs repeat their words, so cutting at
// places where it must cut too, and remembering the count of each word, spares most of its work.
type tokenizer struct {
	codec *codec.Codec
	known chan map[string]int // one for each core
}

func newTokenizer() *tokenizer {
	t := &tokenizer{codec: codec.NewO200kBase(), known: make(chan map[string]int, runtime.GOMAXPROCS(0))}
	for range cap(t.known) {
		t.known <- map[string]int{}
	}
	return t
}

func (t *tokenizer) count(text string) int {
	known := <-t.known
	defer func() { t.known <- known }()
	total := 0
	for text != "" {
		end := 1
		for end < len(text) && !alwaysCut(text[end-1], text[end]) {
			end++
		}
		total, text = total+t.countWord(text[:end], known), text[end:]
	}
	return total
}

func (t *tokenizer) countWord(word string, known map[string]int) int {
	if len(word) == 1 && word[0] <= '~' {
		return 1 // most are punctuation, and each is a token
	}
	tokens, ok := known[word]
	if ok {
		return tokens
	}
	tokens, _ = t.codec.Count(word) // fails only with a time limit or a strict mode, and neither is set
	if len(known) == maxKnownWords {
		clear(known)
	}
	if len(word) <= maxKnownLength {
		known[strings.Clone(word)] = tokens
	}
	return tokens
}

// alwaysCut reports whether o200k's pattern ends a piece between two bytes, whatever surrounds them.
func alwaysCut(before, after byte) bool {
	switch {
	case after >= utf8.RuneSelf:
		return false
	case isLetter(before):
		return !isLetter(after) && after != '\''
	case isDigit(before):
		return !isDigit(after)
	case before == '\n':
		return after > ' ' && after != '/'
	default:
		return after == ' ' && ' ' < before && before < utf8.RuneSelf
	}
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// tally counts the tokens written to it, on all cores, without keeping the text.
type tally struct {
	tokenizer *tokenizer
	pending   []byte
	running   sync.WaitGroup
	slots     chan struct{}
	total     atomic.Int64
}

func (t *tokenizer) newTally() *tally {
	return &tally{tokenizer: t, slots: make(chan struct{}, cap(t.known))}
}

func (t *tally) Write(p []byte) (int, error) {
	from := max(len(t.pending), 1)
	t.pending = append(t.pending, p...)
	for cut := len(t.pending) - 1; cut >= from; cut-- {
		if alwaysCut(t.pending[cut-1], t.pending[cut]) {
			t.start(string(t.pending[:cut]))
			t.pending = append(t.pending[:0], t.pending[cut:]...)
			break
		}
	}
	return len(p), nil
}

func (t *tally) start(text string) {
	t.slots <- struct{}{}
	t.running.Go(func() {
		t.total.Add(int64(t.tokenizer.count(text)))
		<-t.slots
	})
}

// finish returns the count of all that was written.
func (t *tally) finish() int {
	t.start(string(t.pending))
	t.running.Wait()
	return int(t.total.Load())
}
