package rank

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"docgen/internal/analysis"
	"docgen/internal/index"
	"docgen/internal/passage"
)

// token is a term of a text as 31 bits of its hash. Two terms that share them can only make a passage seem
// a little closer to a query. The lowest bit is set for a word, and clear for a joined form.
type token uint32

const wordBit = 1

func tokenOf(term []byte) token {
	hash := uint64(len(term))
	for ; len(term) > 8; term = term[8:] {
		hash = stir(hash, binary.LittleEndian.Uint64(term))
	}
	return token(stir(hash, shortText(term))) &^ wordBit
}

// shortText packs up to eight bytes. It reads past them where it can, and masks that.
func shortText(text []byte) uint64 {
	if cap(text) < 8 {
		text = append(make([]byte, 0, 8), text...)
	}
	return binary.LittleEndian.Uint64(text[:8]) & (1<<(8*uint(len(text))) - 1)
}

func stir(hash, data uint64) uint64 {
	const odd = 0x9E3779B97F4A7C15
	high, low := bits.Mul64(hash*odd^data, odd)
	return high ^ low
}

// extent is some of a digest's text or tokens.
type extent struct{ from, to int32 }

// digest is a passage taken apart for reading, whatever the query.
type digest struct {
	text                  []byte
	units                 []unit
	tokens                []token
	title, headings, lead extent
}

// unit is a [piece] with its tokens, made small for keeping.
type unit struct {
	text, tokens            extent
	labelTo                 int32 // where the label's tokens end
	entry                   int32
	kind                    passage.Kind
	hasLabel, labelIsOneRun bool
}

func (d *digest) textOf(u *unit) []byte { return d.text[u.text.from:u.text.to] }

func (d *digest) tokensOf(s extent) []token { return d.tokens[s.from:s.to] }

// Footprint is about how many bytes of memory the digest takes.
func (d *digest) Footprint() int {
	return int(unsafe.Sizeof(*d)) + cap(d.text) + cap(d.units)*int(unsafe.Sizeof(unit{})) + cap(d.tokens)*int(unsafe.Sizeof(token(0)))
}

// digester makes digests for one goroutine.
type digester struct {
	splitter analysis.Splitter
	tokens   []token
}

func (g *digester) digest(store *index.Reader, page *index.Record, number int) *digest {
	p := page.Passages[number]
	d := &digest{text: store.Text(page, p.Start, p.End)}
	g.tokens = slices.Grow(g.tokens[:0], len(d.text)/4)
	d.title, d.headings, d.lead = g.addAll(page.Title), g.addAll(page.Trail(p.Start)...), g.addAll(p.Lead)
	pieces := piecesOf(d.text, p.Opener)
	d.units = make([]unit, len(pieces))
	for i, s := range pieces {
		u := unit{text: extent{int32(s.start), int32(s.end)}, entry: int32(s.entry), kind: s.kind, hasLabel: s.label > s.start}
		labelEnd := min(max(s.label, s.start), s.end)
		u.tokens.from = g.next()
		u.labelIsOneRun = g.add(d.text[s.start:labelEnd]) == 1
		u.labelTo = g.next()
		g.add(d.text[labelEnd:s.end])
		u.tokens.to = g.next()
		d.units[i] = u
	}
	d.tokens = slices.Clone(g.tokens)
	return d
}

func (g *digester) next() int32 { return int32(len(g.tokens)) }

func (g *digester) addAll(texts ...string) extent {
	from := g.next()
	for _, text := range texts {
		g.add([]byte(text))
	}
	return extent{from, g.next()}
}

// add appends the tokens of a text, and counts its runs.
func (g *digester) add(text []byte) (count int) {
	tokens := g.tokens
	for runs := analysis.NewRuns(analysis.Normalize(text)); runs.Next(); count++ {
		run := runs.Bytes()
		if len(run) <= 8 && analysis.IsOneWord(run) { // as most are
			tokens = append(tokens, token(stir(uint64(len(run)), shortText(run)|('a'-'A')))|wordBit)
			continue
		}
		for _, term := range g.splitter.Split(run) {
			tokens = append(tokens, tokenOf(term.Text)|token(bit(term.Form == analysis.Word)))
		}
	}
	g.tokens = tokens
	return count
}

// tokenize returns the tokens of a text. They last until the next call.
func (g *digester) tokenize(text []byte) []token {
	g.tokens = g.tokens[:0]
	g.add(text)
	return g.tokens
}
