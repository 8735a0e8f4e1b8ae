package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	//go:embed drivers/library.py
	libraryDriver string
	//go:embed drivers/Lucene.java
	luceneDriver []byte
)

// job is the Job of library.py.
type job struct {
	Action   string     `json:"action"`
	Java     []string   `json:"java"`
	Sections bool       `json:"sections"`
	Corpus   string     `json:"corpus"`
	Index    string     `json:"index"`
	Queries  [][]string `json:"queries"`
	Rounds   int        `json:"rounds"`
}

func (j job) run(ctx context.Context, action string, result any) (cost, error) {
	j.Action = action
	input, err := json.Marshal(j)
	if err != nil {
		return cost{}, err
	}
	cmd := exec.CommandContext(ctx, "python3", "-c", libraryDriver)
	cmd.Stdin = bytes.NewReader(input)
	c, stdout, err := timed(cmd)
	if err != nil {
		return cost{}, err
	}
	return c, json.Unmarshal(stdout, result)
}

func (b *bench) libraryEngine(ctx context.Context, name string) (e engine, err error) {
	library, sections := strings.CutSuffix(name, sectionsSuffix)
	j := job{Sections: sections, Corpus: b.corpus, Rounds: b.rounds}
	for _, q := range b.queries {
		j.Queries = append(j.Queries, keywords(q.Text))
	}
	if _, err := exec.LookPath("python3"); err != nil {
		return e, fmt.Errorf("needs Python 3.10 or later: %w", err)
	}
	if library == lucene {
		if j.Java, err = b.compileLucene(ctx); err != nil {
			return e, fmt.Errorf("needs `apt-get install liblucene8-java default-jdk-headless`, or -jars: %w", err)
		}
	}
	return engine{
		build:   func() (cost, error) { return b.buildLibrary(ctx, &j) },
		measure: func(built cost) (figures, error) { return b.measureLibrary(ctx, j, built) },
	}, nil
}

// measureLibrary measures Lucene or FTS5 in process: no protocol and no start-up is charged to a search.
func (b *bench) measureLibrary(ctx context.Context, j job, built cost) (f figures, err error) {
	var searched struct {
		Pages        [][]string
		Milliseconds []float64
	}
	if _, err := j.run(ctx, "search", &searched); err != nil {
		return f, err
	}
	f, err = builtFigures(built, j.Index)
	f.SearchP50, f.SearchP99 = percentile(searched.Milliseconds, 50), percentile(searched.Milliseconds, 99)
	f.MRR = meanReciprocalRank(b.queries, searched.Pages)
	return f, err
}

func (b *bench) buildLibrary(ctx context.Context, j *job) (cost, error) {
	dir, err := b.scratch()
	if err != nil {
		return cost{}, err
	}
	j.Index = filepath.Join(dir, "index")
	var own struct{ Seconds float64 }
	c, err := j.run(ctx, "build", &own)
	c.seconds = own.Seconds
	return c, err
}

// compileLucene returns the command that runs the driver.
func (b *bench) compileLucene(ctx context.Context) ([]string, error) {
	dir, err := b.scratch()
	if err != nil {
		return nil, err
	}
	classes := []string{dir}
	for _, part := range []string{"core", "analyzers-common", "highlighter", "queries", "memory"} {
		pattern := filepath.Join(b.jars, "lucene-"+part+"-8.*.jar")
		jars, _ := filepath.Glob(pattern)
		if len(jars) == 0 {
			return nil, fmt.Errorf("found no %s", pattern)
		}
		classes = append(classes, jars[0])
	}
	classPath := strings.Join(classes, string(filepath.ListSeparator))
	source := filepath.Join(dir, "Lucene.java")
	if err := os.WriteFile(source, luceneDriver, 0o600); err != nil {
		return nil, err
	}
	_, _, err = timed(exec.CommandContext(ctx, "javac", "-cp", classPath, "-d", dir, source))
	return []string{"java", "-XX:+UseSerialGC", "-Xmx512m", "-cp", classPath, "Lucene"}, err
}
