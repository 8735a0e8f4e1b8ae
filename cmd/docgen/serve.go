package main

import (
	"errors"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"docgen/serve"
)

// tokenVariable is not a flag, since other users of a machine can read command lines.
const tokenVariable = "DOCGEN_TOKEN"

func newServeCommand() *cobra.Command {
	var options serve.Options
	var web serve.HTTPOptions
	cmd := &cobra.Command{
		Use:   "serve [[NAME[@VERSION]=]SOURCE...]",
		Short: "Offer search and get to MCP clients",
		Long: `Offer the tools search and get over MCP, on standard input and output unless --http is given.

SOURCE is an index, a folder that holds one, a markdown folder or a URL; the default is ` + defaultSource + `.
Each is kept current while the server runs.

With --http, MCP is at /mcp and /sse, beside llms.txt, the pages and a search page. If ` + tokenVariable + `
is set, requests must bear it as a token. An address beyond loopback needs that or --public.`,
		Example: `  docgen serve                                  the index in dist, for one client
  docgen serve ./docs                           a markdown folder, following edits
  docgen serve api@1.0=old api@2.0=dist         two versions
  docgen serve https://example.com --http 8080  a published site, at http://127.0.0.1:8080`,
		RunE: func(cmd *cobra.Command, sources []string) error {
			overHTTP := cmd.Flags().Changed("http")
			switch {
			case overHTTP && web.Addr == "":
				return usageErrorf("--http needs PORT or HOST:PORT")
			case !overHTTP && (web.Public || len(web.Hosts) > 0):
				return usageErrorf("--public and --allow-host need --http")
			}
			options.Version, options.Log = version(), newServerLog()
			if overHTTP {
				defer collectForSharedServer()()
				options.SearchMemory = serve.SharedSearchMemory
			} else {
				collectLater()
			}
			docs, err := serve.Open(sources, options)
			if err != nil {
				return err
			}
			defer docs.Close()
			if overHTTP {
				return serveHTTP(cmd, docs, web)
			}
			if term.IsTerminal(int(os.Stdin.Fd())) {
				options.Log.Info("waiting for an MCP client on standard input; to try it in a browser, add --http 8080")
			}
			return docs.ServeStdio(cmd.Context(), os.Stdin, os.Stdout)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&web.Addr, "http", "", "serve over HTTP at `ADDR`: HOST:PORT, or a PORT on loopback")
	flags.BoolVar(&web.Public, "public", false, "let other machines in without a token")
	flags.StringSliceVar(&web.Hosts, "allow-host", nil, "a host `NAME` by which clients or a reverse proxy reach the server; may be repeated")
	flags.StringVar(&options.PlantUMLURL, "plantuml-url", "", "add the tool validate_plantuml, which uses the PlantUML server at `URL`")
	return cmd
}

func serveHTTP(cmd *cobra.Command, docs *serve.Docs, web serve.HTTPOptions) error {
	web.Token = strings.TrimSpace(os.Getenv(tokenVariable)) // secrets read from files end in a newline
	err := docs.ListenAndServe(cmd.Context(), web)
	if errors.Is(err, serve.ErrUnprotected) {
		return usageErrorf("%w; set %s to require a token, or add --public", err, tokenVariable)
	}
	return err
}

// newServerLog writes for people on a terminal, and for log collectors otherwise.
func newServerLog() *slog.Logger {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		return slog.New(slog.NewTextHandler(os.Stderr, nil))
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, nil))
}
