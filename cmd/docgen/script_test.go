package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected files inside the scripts")

// plantUMLVariable holds the URL of a real server, for the scripts under the condition [plantuml].
const plantUMLVariable = "DOCGEN_TEST_PLANTUML_URL"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"docgen": main})
}

// TestScript runs the scripts in testdata/script against the docgen command.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("HOME", home)
			env.Setenv("LocalAppData", home)
			env.Setenv(plantUMLVariable, os.Getenv(plantUMLVariable))
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "plantuml" {
				return false, errors.New("unknown condition " + name)
			}
			return os.Getenv(plantUMLVariable) != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":    scriptExits,
			"unescape": scriptUnescape,
		},
	})
}

// scriptExits is "exits CODE PROGRAM ARG...": like exec, but it requires one exit code.
func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// scriptUnescape is "unescape FILE...": it turns Go escapes such as \x1b and \r into their bytes.
func scriptUnescape(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		var text []byte
		for rest := ts.ReadFile(file); rest != ""; {
			r, multibyte, tail, err := strconv.UnquoteChar(rest, 0)
			ts.Check(err)
			if multibyte {
				text = append(text, string(r)...)
			} else {
				text = append(text, byte(r))
			}
			rest = tail
		}
		ts.Check(os.WriteFile(ts.MkAbs(file), text, 0o644))
	}
}
