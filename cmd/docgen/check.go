package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"docgen/internal/diag"
	"docgen/internal/plantuml"
	"docgen/site"
)

func newCheckCommand() *cobra.Command {
	const plantUMLFlag = "plantuml-url"
	var plantUMLURL string
	cmd := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Find broken links, missing includes and broken diagrams",
		Long: `Check reads the documentation in DIR (default: the current folder) as build does, and
writes nothing. It reports broken links and anchors, missing includes, pages that share
an address and broken front matter, each with its file and line, and exits with 1 if it
finds any. Under GitHub Actions each is an annotation too.

Diagrams leave the machine only for the server that --plantuml-url names.`,
		Example: `  docgen check docs
  docgen check docs --plantuml-url http://localhost:8080`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var server *plantuml.Client
			if cmd.Flags().Changed(plantUMLFlag) {
				if server, err = plantuml.New(plantUMLURL); err != nil {
					return usageErrorf("--%s: %v", plantUMLFlag, err)
				}
			}
			return runCheck(cmd, append(args, ".")[0], server)
		},
	}
	cmd.Flags().StringVar(&plantUMLURL, plantUMLFlag, "", "`URL` of a PlantUML server that validates the diagrams")
	return cmd
}

// runCheck checks the site in dir, and its diagrams if there is a server.
func runCheck(cmd *cobra.Command, dir string, server *plantuml.Client) error {
	defer collectForBuild()()
	ctx := cmd.Context()
	s, err := site.Load(dir, site.Options{})
	if err != nil {
		return err
	}
	err = s.Pages(ctx, nil, func(*site.Page) error { return nil })
	findings, isList := errors.AsType[diag.List](err)
	if err != nil && !isList {
		return err
	}
	checked, unchecked := counted(s.Len(), "page"), ""
	var broken diag.List
	var serverErr error
	if diagrams := s.Diagrams(); server != nil {
		checked += " and " + counted(len(diagrams), "diagram")
		broken, serverErr = checkDiagrams(ctx, server, diagrams)
	} else if len(diagrams) > 0 {
		unchecked = fmt.Sprintf(" Give --plantuml-url to check %s too.", counted(len(diagrams), "diagram"))
	}
	findings = slices.Concat(findings, s.Findings(), broken).Sorted()
	printFindings(cmd.ErrOrStderr(), findings, true)
	switch {
	case serverErr != nil:
		return serverErr
	case len(findings) > 0:
		return fmt.Errorf("%s in %s", counted(len(findings), "problem"), checked)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "No problems in %s.%s\n", checked, unchecked)
	return nil
}

func checkDiagrams(ctx context.Context, server *plantuml.Client, diagrams []site.Diagram) (diag.List, error) {
	const requestsAtOnce = 4
	problems := make([]*plantuml.Problem, len(diagrams))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(requestsAtOnce)
	for i, diagram := range diagrams {
		group.Go(func() (err error) {
			problems[i], err = server.Validate(ctx, diagram.Source)
			return err
		})
	}
	err := group.Wait()
	var findings diag.List
	for i, problem := range problems {
		if lines := diagrams[i].Lines; problem != nil {
			findings = append(findings, diag.Finding{Pos: lines[min(problem.Line, len(lines))-1], Text: "PlantUML: " + problem.Text})
		}
	}
	return findings, err
}
