// Package tool defines MCP tools that take flat arguments and answer in plain text.
//
// One list of parameters gives both the schema that a client sees and the check of each call. The
// schema has no $ref, anyOf or type arrays, which some clients refuse, and a refusal tells the model
// what is allowed.
package tool

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Tool is a function that a model can call.
type Tool struct {
	Name        string
	Description string
	Params      []Param
	// ReadOnly tells clients that a call changes nothing, so that they need not ask the user.
	ReadOnly bool
	// Run gets checked arguments. Its text, or the text of its error, goes to the model.
	Run func(context.Context, Args) (string, error)
}

// Param is one argument of a tool: a string, unless it has a Range.
type Param struct {
	Name        string
	Description string
	Required    bool
	Range       *Range
}

// Range holds the values of an integer argument. Default is what Run gets when the argument is left out.
type Range struct{ Min, Max, Default int }

// AddTo adds the tool to a server, in place of any tool with the same name.
func (t Tool) AddTo(server *mcp.Server) {
	server.AddTool(t.Definition(), t.Handle)
}

// Definition returns the tool as tools/list describes it.
func (t Tool) Definition() *mcp.Tool {
	input := schema{Type: "object", Properties: map[string]property{}}
	for _, p := range t.Params {
		input.Properties[p.Name] = p.property()
		if p.Required {
			input.Required = append(input.Required, p.Name)
		}
	}
	definition := &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: input}
	if t.ReadOnly {
		definition.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true}
	}
	return definition
}

// Handle is the tool's [mcp.ToolHandler]. Failures are results with IsError set, because clients
// keep protocol errors from the model.
func (t Tool) Handle(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	text, err := t.call(ctx, request.Params.Arguments)
	result := &mcp.CallToolResult{}
	if err != nil {
		result.SetError(err)
	} else {
		result.Content = []mcp.Content{&mcp.TextContent{Text: text}}
	}
	return result, nil
}

func (t Tool) call(ctx context.Context, arguments json.RawMessage) (string, error) {
	args, err := t.check(arguments)
	if err != nil {
		return "", err
	}
	return t.Run(ctx, args)
}

type schema struct {
	Type                 string              `json:"type"`
	Properties           map[string]property `json:"properties"`
	Required             []string            `json:"required,omitempty"`
	AdditionalProperties bool                `json:"additionalProperties"`
}

type property struct {
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	Minimum     *int   `json:"minimum,omitempty"`
	Maximum     *int   `json:"maximum,omitempty"`
	Default     int    `json:"default,omitempty"`
}

func (p Param) property() property {
	if p.Range == nil {
		return property{Type: "string", Description: p.Description}
	}
	return property{
		Type: "integer", Description: p.Description,
		Minimum: &p.Range.Min, Maximum: &p.Range.Max, Default: p.Range.Default,
	}
}
