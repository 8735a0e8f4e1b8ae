package rank

import (
	"runtime"

	"docgen/internal/index"
)

// sheet has room for the scores of a whole index, and is blank between searches. Boards for
// different pages can share one.
type sheet struct {
	passages [][atOnce]passageTally
	pages    []pageTally
}

const atOnce = index.PlacesAtOnce

type passageTally struct {
	score float32
	times float32 // of the concept being scored, all its variants together
}

func (s *sheet) passage(number int) *passageTally {
	return &s.passages[uint(number)/atOnce][uint(number)%atOnce]
}

var sheets = newSpares[sheet]()

func newSheet(s *index.Searcher) *sheet {
	blank := sheets.take()
	*blank = sheet{resize(blank.passages, s.Passages()/atOnce+1), resize(blank.pages, s.Pages())}
	return blank
}

// resize leaves new memory untouched, so that a first search pays only for the parts that it needs.
func resize[T any](list []T, n int) []T {
	if n > cap(list) {
		return make([]T, n)
	}
	return list[:n]
}

// spares keeps as many things as can be busy at once. They grow with their index, and a sync.Pool
// would drop them at every collection. A search that fails leaves its own to the collector.
type spares[T any] chan *T

func newSpares[T any]() spares[T] { return make(chan *T, runtime.GOMAXPROCS(0)) }

func (s spares[T]) take() *T {
	select {
	case spare := <-s:
		return spare
	default:
		return new(T)
	}
}

func (s spares[T]) put(spare *T) {
	select {
	case s <- spare:
	default:
	}
}
