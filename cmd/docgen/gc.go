package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// growth is how far the heap may grow between collections: a fixed amount plus a share of what is in use.
// By default a small heap is collected all the time, and a large one takes twice the memory that it uses.
type growth struct{ fixed, percent int }

var (
	// A build makes some fifteen bytes of garbage for each byte of markdown.
	buildGrowth = growth{32 << 20, 60}
	// Most of a shared server's heap is what its searches keep.
	serverGrowth = growth{6 << 20, 25}
)

const (
	// The collector works harder to keep a whole build at about 256 MB, for as long as the site leaves it room to.
	usualMemory = 232 << 20
	// A build that has this much in use is likely to need all of that, and so may as well have it at once.
	largeBuild = 64 << 20
)

// ballast gives the fixed amount. It is never touched, and so takes no memory.
func (g growth) ballast() int { return g.fixed * 100 / g.percent }

// apply tunes the garbage collector until the returned function is called.
func (g growth) apply() (done func()) {
	percent, ballast := debug.SetGCPercent(g.percent), make([]byte, g.ballast())
	return func() {
		debug.SetGCPercent(percent)
		runtime.KeepAlive(ballast)
	}
}

func userTunesCollector() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// collectLater puts off the first collection, which on a large index would fall within the first search
// and find little to free.
func collectLater() {
	const firstPercent = 200
	if !userTunesCollector() {
		type garbage [32]byte // too large to share its memory with something that lives
		runtime.AddCleanup(new(garbage), func(usual int) { debug.SetGCPercent(usual) }, debug.SetGCPercent(firstPercent))
	}
}

func collectForSharedServer() (done func()) {
	if userTunesCollector() {
		return func() {}
	}
	return serverGrowth.apply()
}

func collectForBuild() (done func()) {
	if userTunesCollector() {
		return func() {}
	}
	restore, limit := buildGrowth.apply(), debug.SetMemoryLimit(-1)
	preferHugePages()
	stop := make(chan struct{})
	var following sync.WaitGroup
	following.Go(func() { followLiveHeap(stop, int64(buildGrowth.ballast())) })
	return func() {
		close(stop)
		following.Wait()
		debug.SetMemoryLimit(limit)
		restore()
	}
}

// followLiveHeap keeps the memory limit clear of what is in use, so that it never makes a build thrash.
// Past the usual limit it rises steeply, until it leaves room for three quarters of what is in use.
func followLiveHeap(stop <-chan struct{}, ballast int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-stop:
			return
		case <-tick:
			metrics.Read(live)
			inUse := int64(live[0].Value.Uint64()) - ballast
			debug.SetMemoryLimit(ballast + max(usualMemory, min(3*inUse-usualMemory*5/4, inUse*7/4)))
			if inUse > largeBuild {
				debug.SetGCPercent(-1)
			}
		}
	}
}
