package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"docgen/internal/index"
)

// faultyDisk calls fault before each change, and fails the change if fault does.
type faultyDisk struct {
	realDisk
	fault   func() error
	noLinks bool
}

func (d faultyDisk) do(change func() error) error {
	if err := d.fault(); err != nil {
		return err
	}
	return change()
}

func (d faultyDisk) Create(path string) (file, error) {
	if err := d.fault(); err != nil {
		return nil, err
	}
	f, err := d.realDisk.Create(path)
	return faultyFile{f, d}, err
}

func (d faultyDisk) MkdirAll(path string) error {
	return d.do(func() error { return d.realDisk.MkdirAll(path) })
}

func (d faultyDisk) Rename(from, to string) error {
	return d.do(func() error { return d.realDisk.Rename(from, to) })
}

func (d faultyDisk) Link(from, to string) error {
	if d.noLinks {
		return errors.ErrUnsupported
	}
	return d.do(func() error { return d.realDisk.Link(from, to) })
}

type faultyFile struct {
	file
	disk faultyDisk
}

// Write meets its fault half way.
func (f faultyFile) Write(p []byte) (int, error) {
	half, err := f.file.Write(p[:len(p)/2])
	if err = errors.Join(err, f.disk.fault()); err != nil {
		return half, err
	}
	rest, err := f.file.Write(p[half:])
	return half + rest, err
}

func (f faultyFile) Sync() error  { return f.disk.fault() }
func (f faultyFile) Close() error { return errors.Join(f.file.Close(), f.disk.fault()) }

func TestEveryFailedWriteLeavesTheFolderAsItWas(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	for _, noLinks := range []bool{false, true} {
		for step := int64(1); ; step++ {
			var steps atomic.Int64
			out := s.before.create(t)
			_, err := run(t.Context(), options(s.second, out), faultyDisk{noLinks: noLinks, fault: func() error {
				if steps.Add(1) == step {
					return syscall.ENOSPC
				}
				return nil
			}})
			switch {
			case errors.Is(err, syscall.ENOSPC):
				expectTree(t, out, s.before)
			case err == nil: // a link that fails has a stand-in
				expectTree(t, out, s.after)
			default:
				t.Fatalf("step %d: the error hides its cause: %v", step, err)
			}
			if steps.Load() < step {
				t.Logf("failed each of %d steps (hard links: %t)", step-1, !noLinks)
				break
			}
		}
	}
}

// TestMain lets the test binary act as a build that is killed at one step.
func TestMain(m *testing.M) {
	step, err := strconv.ParseInt(os.Getenv("KILL_AT_STEP"), 10, 64)
	if err != nil {
		os.Exit(m.Run())
	}
	var steps atomic.Int64
	_, err = run(context.Background(), options(os.Args[1], os.Args[2]), faultyDisk{fault: func() error {
		if steps.Add(1) == step {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}
		return nil
	}})
	if err != nil {
		fmt.Println(err)
	}
}

// buildUntilStep reports whether the build was killed, and did not finish first.
func buildUntilStep(t *testing.T, dir, out string, step int) bool {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a process for each step")
	}
	cmd := exec.Command(os.Args[0], dir, out)
	cmd.Env = append(os.Environ(), fmt.Sprint("KILL_AT_STEP=", step))
	complaint, err := cmd.CombinedOutput()
	if len(complaint) > 0 {
		t.Fatalf("step %d: %s", step, complaint)
	}
	return err != nil
}

// expectWholeFiles checks that each file in place is that of one edition, and that none of both is missing.
func (s scene) expectWholeFiles(t *testing.T, out string) {
	t.Helper()
	found := readTree(t, out)
	for name, text := range found {
		if !strings.HasPrefix(name, stageDir) && text != s.before[name] && text != s.after[name] {
			t.Fatalf("%s is of neither edition: %q", name, text)
		}
	}
	for name, text := range s.before {
		if text != "" && s.after[name] != "" && found[name] == "" {
			t.Fatalf("%s is missing", name)
		}
	}
}

func TestKilledAtEveryStep(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	step := 1
	for ; ; step++ {
		out := s.before.create(t)
		if !buildUntilStep(t, s.second, out, step) {
			expectTree(t, out, s.after)
			break
		}
		s.expectWholeFiles(t, out)
		wreck := readTree(t, out)

		mustBuild(t, s.second, out)
		expectTree(t, out, s.after)

		// A copy of the wreck must also find its way back to the first edition.
		out = wreck.create(t)
		mustBuild(t, s.first, out)
		expectTree(t, out, s.before)
	}
	t.Logf("killed a rebuild at each of %d steps", step-1)
}

func TestFirstBuildKilledAtEveryStep(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	step := 1
	for ; ; step++ {
		out := neighbours.create(t)
		if !buildUntilStep(t, s.first, out, step) {
			break
		}
		mustBuild(t, s.second, out)
		expectTree(t, out, s.after)
	}
	t.Logf("killed a first build at each of %d steps", step-1)
}

func TestRacingBuildsAndAReader(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	for range 5 {
		out := s.before.create(t)
		var builds sync.WaitGroup
		for i := range 8 {
			builds.Go(func() {
				if _, err := Run(t.Context(), options([]string{s.first, s.second}[i%2], out)); err != nil {
					t.Error(err)
				}
			})
		}
		var done atomic.Bool
		go func() { builds.Wait(); done.Store(true) }()
		for !done.Load() {
			x, err := index.Open(filepath.Join(out, index.FileName))
			if err == nil {
				err = errors.Join(x.Verify(), x.Close())
			}
			if err != nil {
				t.Error(err)
			}
			time.Sleep(time.Millisecond)
		}
		if got := readTree(t, out); !cmp.Equal(got, s.before) {
			expectTree(t, out, s.after)
		}
	}
}

// Builds that fail take the folder away again, under the feet of those that wait for it.
func TestRacingBuildsIntoANewFolder(t *testing.T) {
	t.Parallel()
	good, empty, fresh := firstEdition.create(t), t.TempDir(), t.TempDir()
	mustBuild(t, good, fresh)
	for range 10 {
		out := filepath.Join(t.TempDir(), "new", "out")
		var builds sync.WaitGroup
		for _, dir := range []string{empty, good, empty, good} {
			builds.Go(func() {
				if _, err := Run(t.Context(), options(dir, out)); (err == nil) != (dir == good) {
					t.Errorf("build of %s: %v", dir, err)
				}
			})
		}
		builds.Wait()
		expectTree(t, out, readTree(t, fresh))
	}
}

func TestWaitingBuildSaysSoAndCanBeInterrupted(t *testing.T) {
	o := options(firstEdition.create(t), t.TempDir())
	holder, err := openFolder(t.Context(), o, realDisk{})
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	o.Waiting = cancel
	if _, err := Run(ctx, o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
	holder.close()
	expectTree(t, o.Out, tree{})
}
