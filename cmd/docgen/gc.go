package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// A build makes some fifteen bytes of garbage for each byte of markdown. By default a small site would
// be collected every few pages, and a large one would take twice the memory that it uses.
const (
	// With a ballast, which is never touched and so takes no memory, the heap may instead grow by a
	// fixed amount plus a share of what is in use.
	fixedGrowth   = 32 << 20
	growthPercent = 60
	ballastSize   = fixedGrowth * 100 / growthPercent

	// The collector works harder to keep the whole program at about 256 MB, for as long as the
	// site leaves it room to.
	usualMemory = 232 << 20
)

// collectForBuild tunes the garbage collector until the returned function is called, unless the user has.
func collectForBuild() (done func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(-1)
	ballast := make([]byte, ballastSize)
	preferHugePages()
	debug.SetGCPercent(growthPercent)
	stop := make(chan struct{})
	var following sync.WaitGroup
	following.Go(func() { followLiveHeap(stop) })
	return func() {
		close(stop)
		following.Wait()
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
		runtime.KeepAlive(ballast)
	}
}

// followLiveHeap keeps the memory limit clear of what is in use, so that it never makes a build thrash.
func followLiveHeap(stop <-chan struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-stop:
			return
		case <-tick:
			metrics.Read(live)
			inUse := int64(live[0].Value.Uint64()) - ballastSize
			debug.SetMemoryLimit(ballastSize + max(usualMemory, 3*inUse-usualMemory*5/4))
		}
	}
}
