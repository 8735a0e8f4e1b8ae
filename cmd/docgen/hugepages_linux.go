package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

const (
	// A virtual machine may have to fetch each huge page from its host, which a short build does not win back.
	smallHeap         = 80 << 20
	mostHugePageBytes = 1 << 30
	// The runtime clears a whole allocation if any of it has been used before, so none may be large.
	hugePagePiece = 16 << 20
)

// preferHugePages asks for huge pages under a large heap, which many kernels give only on request.
// They spare a build page faults and misses in the address cache. The addresses are marked and handed
// back untouched.
func preferHugePages() {
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) != nil || addressesAreRationed() {
		return
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	pieces := make([][]byte, min(uint64(system.Totalram)*uint64(system.Unit)/8, mostHugePageBytes)/hugePagePiece) //nolint:unconvert // narrower on some systems
	for i := range pieces {
		pieces[i] = make([]byte, hugePagePiece)
		if i*hugePagePiece >= smallHeap {
			_ = unix.Madvise(pieces[i], unix.MADV_HUGEPAGE)
		}
	}
	clear(pieces)
	runtime.GC()
}

func addressesAreRationed() bool {
	const strict = "2\n"
	overcommit, _ := os.ReadFile("/proc/sys/vm/overcommit_memory")
	return string(overcommit) == strict || isLimited(unix.RLIMIT_AS) || isLimited(unix.RLIMIT_DATA)
}

func isLimited(resource int) bool {
	var limit unix.Rlimit
	return unix.Getrlimit(resource, &limit) != nil || limit.Cur != unix.RLIM_INFINITY
}
