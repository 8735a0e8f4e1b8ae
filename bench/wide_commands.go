package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	tinyPages      = 38_000
	largePageBytes = 10_000_000
	growthFactor   = 5
	// noise is how far apart two timings of the same work may be.
	noise = 1.15
)

func (w *wide) tinyFiles(ctx context.Context) error {
	dir, err := w.scratch()
	for i := 0; i < tinyPages && err == nil; i++ {
		text := fmt.Sprintf("# %s\n\n> %s\n\n- %s\n\n`%s`\n", w.sample.run(2), w.sample.line(), w.sample.line(), w.sample.run(4))
		err = writeFile(filepath.Join(dir, fmt.Sprint("group", i%100), fmt.Sprint("page", i, ".md")), text)
	}
	if err != nil {
		return err
	}
	out, _, err := w.reportBuild(ctx, "build: tiny files", dir)
	if err != nil {
		return err
	}
	return w.reportCalls("search: tiny files", w.server(ctx, out), searchCalls(w.queryTexts()))
}

func (w *wide) dialects(ctx context.Context) error {
	if w.sites == "" {
		return errors.New("give real sites with -sites")
	}
	var failures []error
	for _, dir := range splitList(w.sites) {
		_, _, err := w.reportBuild(ctx, "build: "+shortName(dir), dir)
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// writeLargePage makes a folder with one page, "large", whose sections are "part-0" and onward.
func (w *wide) writeLargePage() (dir string, sections int, err error) {
	if dir, err = w.scratch(); err != nil {
		return "", 0, err
	}
	file, err := os.Create(filepath.Join(dir, "large.md"))
	if err != nil {
		return "", 0, err
	}
	page := bufio.NewWriter(file)
	section := "# Large\n"
	for size := 0; size+len(section) < largePageBytes; sections++ {
		_, _ = page.WriteString(section) // Flush reports it
		size += len(section)
		section = fmt.Sprintf("\n## Part %d\n", sections)
		for range 20 {
			section += "\n" + w.sample.line() + "\n"
		}
	}
	return dir, sections - 1, errors.Join(page.Flush(), file.Close())
}

func (w *wide) largePage(ctx context.Context) error {
	dir, _, err := w.writeLargePage()
	if err != nil {
		return err
	}
	out, _, err := w.reportBuild(ctx, "build: one large page", dir)
	if err != nil {
		return err
	}
	return w.reportCalls("search: one large page", w.server(ctx, out), searchCalls(w.queryTexts()))
}

// rebuild appends to one page and builds again over the earlier output.
func (w *wide) rebuild(ctx context.Context) error {
	dir, err := w.copyOfCorpus(1)
	if err != nil {
		return err
	}
	out, edited := dir+"-out", filepath.Join(dir, "edited.md")
	text := "# Edited\n\nThis page changes.\n"
	var began time.Time
	edit := func() (cost, error) {
		text += "\n" + w.sample.line() + "\n"
		if err := writeFile(edited, text); err != nil {
			return cost{}, err
		}
		info, err := os.Stat(edited) // the file system's clock, which lags the real one
		if err != nil {
			return cost{}, err
		}
		began = info.ModTime()
		return w.buildInto(ctx, dir, out)
	}
	if _, err := edit(); err != nil {
		return err
	}
	c, err := medianCost(w.repeats, dir, edit)
	if err != nil {
		return err
	}
	rewritten := 0
	err = eachFile(out, func(name string, info fs.FileInfo) {
		if filepath.Ext(name) == ".md" && info.ModTime().After(began) {
			rewritten++
		}
	})
	w.judge("Page files rewritten after one edit", float64(rewritten), atMost(1))
	return errors.Join(err, w.reportCost("build: one file changed", out, c))
}

// reportCommand times a docgen command on the corpus.
func (w *wide) reportCommand(ctx context.Context, name string, args ...string) error {
	c, err := medianCost(w.repeats, w.corpus, func() (cost, error) {
		c, _, err := timed(w.command(ctx, args...))
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && args[0] == "check" && exit.ExitCode() == 1 {
			err = nil // real docs have broken links
		}
		return c, err
	})
	if err != nil {
		return err
	}
	return w.reportCost(name, w.out, c)
}

func (w *wide) check(ctx context.Context) error {
	return w.reportCommand(ctx, "check", "check", w.corpus)
}

func (w *wide) compare(ctx context.Context) error {
	args := []string{"compare", "--index", w.out, "--json"}
	if w.queryFile != "" {
		args = append(args, "--queries", w.queryFile)
	}
	return w.reportCommand(ctx, "compare", args...)
}

func (w *wide) commands(ctx context.Context) error {
	text := w.queries[0].Text
	if _, err := w.search(ctx, w.corpus, text); err != nil { // fills the cache
		return err
	}
	return errors.Join(
		w.reportCommand(ctx, "search", "search", "--index", w.out, "--", text),
		w.reportCommand(ctx, "search: an unchanged markdown folder", "search", "--index", w.corpus, "--", text),
		w.reportCommand(ctx, "get: the contents", "get", "--index", w.out),
		w.reportCommand(ctx, "info", "info", w.out),
	)
}

// growth compares the corpus with five copies of it. Copies add no new words, so the vocabulary
// does not grow as a real site's would.
func (w *wide) growth(ctx context.Context) error {
	var built [2]cost
	var servers [2]server
	for i, times := range []int{1, growthFactor} {
		dir, err := w.copyOfCorpus(times)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("the corpus x %d", times)
		var out string
		if out, built[i], err = w.reportBuild(ctx, "build: "+name, dir); err != nil {
			return err
		}
		servers[i] = w.server(ctx, out)
		if err := w.reportCalls("search: "+name, servers[i], searchCalls(w.queryTexts())); err != nil {
			return err
		}
	}
	// A search has more to rank in a larger corpus; starting up must not have more to do. The two take
	// turns, so that both meet the same machine.
	var spawns [2][]float64
	for turn := range 2 * w.repeats {
		took, err := w.timeSpawn(servers[turn%2], []request{newRequest(1, "tools/list", object{})})
		if err != nil {
			return err
		}
		spawns[turn%2] = append(spawns[turn%2], took)
	}
	w.judge("Build time, five times the corpus / once", built[1].seconds/built[0].seconds, atMost(growthFactor*noise))
	w.judge("Build peak memory, five times the corpus / once", built[1].peakMB/built[0].peakMB, atMost(growthFactor))
	w.judge("Spawn to the list of tools, five times the corpus / once", percentile(spawns[1], 50)/percentile(spawns[0], 50), atMost(noise))
	return nil
}
