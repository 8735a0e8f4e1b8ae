package rank

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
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
	once    sync.Once
	result  T
	failure any // a panic, which is the search's own if it asks for the result
}

// help starts the second core on n jobs. The search must call wait before it ends.
func (s *shared[T]) help(n int, do func(job int) T) {
	s.jobs = make([]sharedJob[T], n)
	s.helping.Go(func() {
		debug.SetPanicOnFault(true) // as in the search's guard
		for i := n - 1; i > 0; i-- {
			job := &s.jobs[i]
			job.once.Do(func() {
				defer func() { job.failure = recover() }()
				job.result = do(i)
			})
		}
	})
}

// result returns the result of a job, which it does unless the second core has.
func (s *shared[T]) result(i int, do func() T) T {
	if i >= len(s.jobs) {
		return do()
	}
	job := &s.jobs[i]
	if job.once.Do(func() { job.result = do() }); job.failure != nil {
		panic(job.failure)
	}
	return job.result
}

func (s *shared[T]) wait() { s.helping.Wait() }

// joined does n jobs, on a second core too if helped, and returns their results end to end.
func joined[T any](n int, helped bool, do func(job int) []T) (all []T) {
	var jobs shared[[]T]
	if helped && n > 1 {
		jobs.help(n, do)
		defer jobs.wait()
	}
	for i := range n {
		if result := jobs.result(i, func() []T { return do(i) }); all == nil {
			all = result
		} else {
			all = append(all, result...)
		}
	}
	return all
}
