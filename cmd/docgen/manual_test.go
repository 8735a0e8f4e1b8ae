package main

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestManualNamesEveryCommandAndFlag(t *testing.T) {
	var manual []byte
	for _, page := range []string{"commands", "comparison"} {
		text, err := os.ReadFile("../../docs/" + page + ".md")
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	for _, cmd := range newRootCommand().Commands() {
		names := []string{cmd.CommandPath()}
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		for _, name := range names {
			if !strings.Contains(string(manual), name) {
				t.Errorf("%s: the manual does not name %s", cmd.Name(), name)
			}
		}
	}
}
