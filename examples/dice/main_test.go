package main

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func Example() {
	ctx := context.Background()
	serverSide, clientSide := mcp.NewInMemoryTransports()
	var server sync.WaitGroup
	server.Go(func() { check(run([]string{"../../docs"}, serverSide)) })
	session, err := mcp.NewClient(&mcp.Implementation{Name: "player"}, nil).Connect(ctx, clientSide, nil)
	check(err)

	for tool, err := range session.Tools(ctx, nil) {
		check(err)
		fmt.Println("tool:", tool.Name)
	}
	for _, arguments := range []map[string]any{{"sides": 1, "times": 3}, {"sides": 101}, {"times": 0}, {"colour": "red"}} {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "dice-roll", Arguments: arguments})
		check(err)
		fmt.Printf("refused: %-5t %s\n", result.IsError, result.Content[0].(*mcp.TextContent).Text)
	}
	check(session.Close())
	server.Wait()

	// Output:
	// tool: dice-roll
	// tool: get
	// tool: search
	// refused: false [1 1 1]
	// refused: true  sides must be a whole number from 1 to 100, not 101
	// refused: true  times must be a whole number from 1 to 100, not 0
	// refused: true  unknown argument "colour"; dice-roll takes sides (1-100), times (1-100)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
