package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"docgen/internal/suggest"
)

// usageError is a fault in the command line, as opposed to a fault in the files that it names.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// execute runs the command that args name. Whatever cobra refuses before that command starts
// is a usageError.
func execute(ctx context.Context, root *cobra.Command, args []string) (*cobra.Command, error) {
	if cmd, _, err := root.Find(args); err == nil {
		if err := checkSlips(cmd, args); err != nil {
			return cmd, err
		}
	}
	started := false
	for _, cmd := range root.Commands() {
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				started = true
				return run(cmd, args)
			}
		}
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = usageError{err}
	}
	return cmd, err
}

// checkSlips refuses two slips that would parse as something else: "-out site" as "-o ut site", and
// "--out --flat" as a folder named "--flat".
func checkSlips(cmd *cobra.Command, args []string) error {
	lookup := func(arg, dashes string) *pflag.Flag {
		name, _, _ := strings.Cut(arg, "=")
		if name, ok := strings.CutPrefix(name, dashes); ok {
			return cmd.Flags().Lookup(name)
		}
		return nil
	}
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if flag := lookup(arg, "-"); flag != nil {
			return usageErrorf("unknown flag: -%[1]s; did you mean --%[1]s?", flag.Name)
		}
		flag := lookup(arg, "--")
		needsValue := flag != nil && flag.NoOptDefVal == "" && !strings.Contains(arg, "=")
		if needsValue && i+1 < len(args) && lookup(args[i+1], "--") != nil {
			return usageErrorf("flag needs an argument: %s", arg)
		}
	}
	return nil
}

// explainFlagError answers an unknown flag with the one that was probably meant.
func explainFlagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return err
	}
	if name := nearestFlag(cmd, unknown.GetSpecifiedName()); name != "" && unknown.GetSpecifiedShortnames() == "" {
		return fmt.Errorf("%w; did you mean --%s?", err, name)
	}
	if strings.Contains(cmd.Use, "QUERY") {
		return fmt.Errorf(`%w; to search for text that starts with a dash, put "--" before it`, err)
	}
	return err
}

func nearestFlag(cmd *cobra.Command, typed string) string {
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	// Part of a name, as in --version for --docs-version, or more than one, as in --output.
	related := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, typed) || strings.HasPrefix(typed, name) })
	if related >= 0 {
		return names[related]
	}
	return suggest.Closest(typed, names)
}
