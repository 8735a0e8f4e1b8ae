package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const megabyte = 1e6

// cost is what one run of a program took.
type cost struct {
	seconds, cpuSeconds float64
	peakMB              float64 // of the largest process, children included
}

// timed runs a command to its end and returns its standard output.
func timed(cmd *exec.Cmd) (cost, []byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	c := cost{seconds: time.Since(start).Seconds()}
	if state := cmd.ProcessState; state != nil {
		c.cpuSeconds = cpuSeconds(state)
		c.peakMB = float64(state.SysUsage().(*syscall.Rusage).Maxrss) / megabyte
		if runtime.GOOS != "darwin" {
			c.peakMB *= 1024
		}
	}
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, lastLines(stderr.String()))
	}
	return c, stdout.Bytes(), err
}

func cpuSeconds(state *os.ProcessState) float64 {
	return (state.UserTime() + state.SystemTime()).Seconds()
}

func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-3):], " / ")
}

// medianCost repeats a run that reads dir.
func medianCost(repeats int, dir string, run func() (cost, error)) (cost, error) {
	costs := make([]cost, repeats)
	for i := range costs {
		var err error
		if costs[i], err = settled(dir, run); err != nil {
			return cost{}, err
		}
	}
	return medianOf(costs), nil
}

// settled makes a run with dir in the page cache, and none of the last run's writes left to pay for.
func settled(dir string, run func() (cost, error)) (cost, error) {
	syscall.Sync()
	if err := eachFile(dir, func(name string, _ fs.FileInfo) { _, _ = os.ReadFile(name) }); err != nil {
		return cost{}, err
	}
	forgetPeak()
	return run()
}

// medianOf takes the median of each figure.
func medianOf(costs []cost) cost {
	var seconds, cpu, peak []float64
	for _, c := range costs {
		seconds, cpu, peak = append(seconds, c.seconds), append(cpu, c.cpuSeconds), append(peak, c.peakMB)
	}
	return cost{percentile(seconds, 50), percentile(cpu, 50), percentile(peak, 50)}
}

// forgetPeak lowers this process's peak memory to its present size. Linux starts a child's peak
// from its parent's; other systems have neither the habit nor the file.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

// percentile uses the nearest rank.
func percentile(samples []float64, p float64) float64 {
	return slices.Sorted(slices.Values(samples))[int(math.Ceil(float64(len(samples))*p/100))-1]
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1e3 }

// memory is a live process's, apart from the files that it maps from below dir. The part that is
// not anonymous is program code, which its instances share. Both are zero where there is no /proc.
func memory(pid int, dir string) (residentMB, anonymousMB float64) {
	smaps, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps", pid))
	totals, counted := map[string]float64{}, false
	for line := range strings.Lines(string(smaps)) {
		if fields := strings.Fields(line); !strings.HasSuffix(fields[0], ":") {
			counted = !strings.Contains(line, dir)
		} else if counted && len(fields) > 1 {
			kibibytes, _ := strconv.ParseFloat(fields[1], 64)
			totals[fields[0]] += kibibytes * 1024 / megabyte
		}
	}
	return totals["Rss:"], totals["Anonymous:"]
}

// eachFile visits the regular files at or below path.
func eachFile(path string, visit func(name string, info fs.FileInfo)) error {
	return filepath.Walk(path, func(name string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			visit(name, info)
		}
		return err
	})
}

func diskMB(path string) (total float64, err error) {
	err = eachFile(path, func(_ string, info fs.FileInfo) { total += float64(info.Size()) / megabyte })
	return total, err
}
