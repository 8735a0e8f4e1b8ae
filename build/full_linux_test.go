package build

import (
	"errors"
	"fmt"
	"syscall"
	"testing"
)

// TestFullDisk builds on a real file system, with more room each time until it is enough.
func TestFullDisk(t *testing.T) {
	s := newScene(t)
	for _, limit := range []struct {
		option string
		unit   int
	}{{"size", 4096}, {"nr_inodes", 1}} {
		out := t.TempDir()
		if err := syscall.Mount("tmpfs", out, "tmpfs", 0, "size=1m,nr_inodes=1000"); err != nil {
			t.Skip("cannot mount a small file system:", err)
		}
		t.Cleanup(func() { must(t, syscall.Unmount(out, 0)) })
		s.before.writeTo(t, out)

		failures := 0
		for room := 1; ; room++ {
			if syscall.Mount("", out, "", syscall.MS_REMOUNT, fmt.Sprint(limit.option, "=", room*limit.unit)) != nil && room < 100 {
				continue // less than is in use
			}
			_, err := Run(t.Context(), options(s.second, out))
			if !errors.Is(err, syscall.ENOSPC) {
				must(t, err)
				break
			}
			failures++
			expectTree(t, out, s.before)
		}
		expectTree(t, out, s.after)
		if t.Logf("%d builds ran out of %s", failures, limit.option); failures == 0 {
			t.Fail()
		}
	}
}
