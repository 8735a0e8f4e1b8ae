package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	qmdVersion    = "2.8.3"
	qmdNode       = 22
	qmdCollection = "corpus"
)

func (b *bench) qmdEngine(ctx context.Context) (engine, error) {
	script, err := b.installQmd(ctx)
	if err != nil {
		return engine{}, err
	}
	var home string
	command := func(args ...string) *exec.Cmd {
		// This skips qmd's launcher, which would cost it a second start of Node.
		cmd := exec.CommandContext(ctx, b.node, append([]string{script}, args...)...)
		cmd.Dir = home
		cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+home, "QMD_CONFIG_DIR="+home, "INDEX_PATH="+filepath.Join(home, "index.sqlite"))
		return cmd
	}
	return engine{
		build: func() (c cost, err error) {
			if home, err = b.scratch(); err == nil {
				c, _, err = timed(command("collection", "add", b.corpus, "--name", qmdCollection, "--mask", "**/*.{md,markdown,mdx}"))
			}
			return c, err
		},
		measure: func(built cost) (figures, error) {
			return b.measureQmd(func() *exec.Cmd { return command("mcp") }, home, built)
		},
	}, nil
}

// measureQmd measures qmd's MCP server with keyword search alone. Its other searches, and
// reranking, would download models.
func (b *bench) measureQmd(start server, home string, built cost) (figures, error) {
	f, err := builtFigures(built, home)
	if err != nil {
		return figures{}, err
	}
	calls := toolCalls("query", b.queryTexts(), func(text string) object {
		return object{"searches": []object{{"type": "lex", "query": strings.Join(keywords(text), " ")}}, "limit": hits, "rerank": false}
	})
	if err := b.measureServer(&f, start, calls); err != nil {
		return figures{}, err
	}
	found, err := qmdPages(start, calls)
	if err != nil {
		return figures{}, err
	}
	f.MRR = meanReciprocalRank(b.queries, found)
	return f, nil
}

func qmdPages(start server, calls []request) ([][]string, error) {
	s, err := connect(start())
	if err != nil {
		return nil, err
	}
	defer s.close()
	found := make([][]string, len(calls))
	for i, call := range calls {
		var result struct {
			StructuredContent struct{ Results []struct{ File string } }
		}
		if _, err := s.call(call, &result); err != nil {
			return nil, err
		}
		for _, hit := range result.StructuredContent.Results {
			found[i] = append(found[i], strings.TrimPrefix(hit.File, qmdCollection+"/"))
		}
	}
	return found, nil
}

// installQmd returns the script to run, fetching the package first if it is not in the tools folder.
func (b *bench) installQmd(ctx context.Context) (string, error) {
	_, version, err := timed(exec.CommandContext(ctx, b.node, "--version"))
	var major int
	if _, scanErr := fmt.Sscanf(string(version), "v%d", &major); err != nil || scanErr != nil || major < qmdNode {
		return "", fmt.Errorf("needs Node %d or later; name one with -node (conda-forge has nodejs=%[1]d)", qmdNode)
	}
	dir, err := filepath.Abs(filepath.Join(b.tools, "qmd-"+qmdVersion))
	if err != nil {
		return "", err
	}
	// npm writes the lock file last, so it marks a whole install.
	if _, err := os.Stat(filepath.Join(dir, "package-lock.json")); err != nil {
		log.Printf("installing qmd %s (about 900 MB) into %s", qmdVersion, dir)
		install := exec.CommandContext(ctx, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", dir, "@tobilu/qmd@"+qmdVersion)
		if _, _, err := timed(install); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, "node_modules", "@tobilu", "qmd", "dist", "cli", "qmd.js"), nil
}
