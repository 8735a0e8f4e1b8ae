package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// collectForBuild tunes the garbage collector until the returned function is called, unless the user has.
//
// A build makes some twenty bytes of garbage for each byte of markdown. By default a small site would
// be collected every few pages, and a large one would take twice the memory that it uses. With a
// ballast, which is never touched and so takes no memory, the heap may instead grow by a fixed amount
// plus a small share of what is in use.
func collectForBuild() (done func()) {
	const (
		fixedGrowth = 32 << 20
		percent     = 25
	)
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	ballast := make([]byte, fixedGrowth*100/percent)
	before := debug.SetGCPercent(percent)
	return func() {
		debug.SetGCPercent(before)
		runtime.KeepAlive(ballast)
	}
}
