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
		if err := checkDashes(cmd, args); err != nil {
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

// checkDashes refuses a long flag with one dash, since "-out site" would be read as "-o ut site".
func checkDashes(cmd *cobra.Command, args []string) error {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		flag, _, _ := strings.Cut(arg, "=")
		if name, ok := strings.CutPrefix(flag, "-"); ok && cmd.Flags().Lookup(name) != nil {
			return usageErrorf("unknown flag: %s; did you mean --%s?", flag, name)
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
		return fmt.Errorf("%w; did you mean --%s?", err, name) //nolint:staticcheck // The message is a question.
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
	return strings.Join(suggest.Nearest(typed, names, 1), "")
}
