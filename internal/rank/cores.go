package rank

import (
	"runtime"
	"sync"
	"sync/atomic"

	"docgen/internal/index"
)

var (
	searching atomic.Int32
	warm      atomic.Bool // the process has finished a search
)

// hasIdleCore reports whether a search can take a second core from no other search. A process's
// first search does not: it is mostly page faults, and a second core would double them.
func hasIdleCore() bool { return warm.Load() && 2*int(searching.Load()) <= runtime.GOMAXPROCS(0) }

// shared is numbered jobs that a search asks for from the first on, while a second core may do them
// from the last backwards. That changes when a job is done, and never its result.
type shared[T any] struct {
	jobs    []sharedJob[T]
	helping sync.WaitGroup
}

type sharedJob[T any] struct {
	once   sync.Once
	result T
	done   bool
}

// help starts the second core on n jobs. The search must call wait before it ends.
func (s *shared[T]) help(indexes []*index.Index, n int, do func(job int) T) {
	s.jobs = make([]sharedJob[T], n)
	s.helping.Go(func() {
		_ = index.Guard(indexes, func() { // the search does a failed job again, and reports it
			for i := n - 1; i > 0; i-- {
				s.jobs[i].run(func() T { return do(i) })
			}
		})
	})
}

func (j *sharedJob[T]) run(do func() T) {
	j.once.Do(func() { j.result, j.done = do(), true })
}

// result returns the result of a job, which it does unless the second core has.
func (s *shared[T]) result(job int, do func() T) T {
	if job < len(s.jobs) {
		if s.jobs[job].run(do); s.jobs[job].done {
			return s.jobs[job].result
		}
	}
	return do()
}

func (s *shared[T]) wait() { s.helping.Wait() }
