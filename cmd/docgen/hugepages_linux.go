package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

const mostHugePageBytes = 1 << 30

// preferHugePages asks for huge pages under the heap, which many kernels give only on request. They
// spare a build most of its page faults and a tenth of its time. It takes no memory: the addresses
// are marked and handed back untouched.
func preferHugePages() {
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) != nil || isLimited(unix.RLIMIT_AS) || isLimited(unix.RLIMIT_DATA) {
		return
	}
	size := min(uint64(system.Totalram)*uint64(system.Unit)/8, mostHugePageBytes)
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE)
	runtime.GC()
}

func isLimited(resource int) bool {
	var limit unix.Rlimit
	return unix.Getrlimit(resource, &limit) != nil || limit.Cur != unix.RLIM_INFINITY
}
