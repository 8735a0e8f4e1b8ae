// Dice is an MCP server of one's own, on standard input and output, with docgen's tools beside a
// tool that rolls dice. Its arguments are the sources of the docs:
//
//	go run ./examples/dice docs
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docgen/serve"
	"docgen/serve/tool"
)

var diceRoll = tool.Tool{
	Name:        "dice-roll",
	Description: "Roll dice.",
	Params: []tool.Param{
		{Name: "sides", Range: &tool.Range{Min: 1, Max: 100, Default: 6}},
		{Name: "times", Range: &tool.Range{Min: 1, Max: 100, Default: 1}},
	},
	Run: func(_ context.Context, args tool.Args) (string, error) {
		rolls := make([]int, args.Int("times"))
		for i := range rolls {
			rolls[i] = 1 + rand.IntN(args.Int("sides"))
		}
		return fmt.Sprint(rolls), nil
	},
}

func main() {
	if err := run(os.Args[1:], serve.StdioTransport{In: os.Stdin, Out: os.Stdout}); err != nil {
		log.Fatal(err)
	}
}

func run(sources []string, transport mcp.Transport) error {
	docs, err := serve.Open(sources, serve.Options{})
	if err != nil {
		return err
	}
	defer docs.Close()

	server := mcp.NewServer(&mcp.Implementation{Name: "dice", Version: "1.0.0"}, nil)
	docs.AddTools(server)
	diceRoll.AddTo(server)
	return server.Run(context.Background(), transport)
}
