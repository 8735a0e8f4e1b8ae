package serve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxRequestBytes limits a line on stdio and a body over HTTP.
const maxRequestBytes = 1 << 20

// StdioTransport carries MCP as lines of JSON. Unlike [mcp.StdioTransport] it answers a malformed
// line and goes on, and it sends every reply that is due when the input ends.
type StdioTransport struct {
	In  io.Reader
	Out io.Writer

	shortcut shortcut
}

// shortcut returns the reply to a message, or nil to leave the message to the session.
type shortcut func(ctx context.Context, message []byte) []byte

// Connect implements [mcp.Transport].
func (t StdioTransport) Connect(context.Context) (mcp.Connection, error) {
	conn := &lineConn{out: t.Out, shortcut: t.shortcut, messages: make(chan jsonrpc.Message), batchOf: map[jsonrpc.ID]*batch{}}
	conn.open, conn.close = context.WithCancel(context.Background())
	// A read of standard input cannot be interrupted, so Read must not be the one to wait in it.
	go conn.readLines(bufio.NewReader(t.In))
	return pace(conn), nil
}

type lineConn struct {
	open     context.Context
	close    context.CancelFunc
	messages chan jsonrpc.Message
	readErr  error // why messages was closed
	// batches is set by a handshake for one of the protocol versions that have them.
	batches bool
	// shortcut, if there is one, is taken once the session has begun to answer, and so after the handshake.
	shortcut  shortcut
	answering atomic.Bool

	mu      sync.Mutex
	out     io.Writer
	batchOf map[jsonrpc.ID]*batch
}

// batch gathers the replies to an array of messages, which go out as one array.
type batch struct {
	due     int
	replies [][]byte
}

func (c *lineConn) readLines(in *bufio.Reader) {
	defer close(c.messages)
	for c.readErr == nil {
		var line []byte
		line, c.readErr = readLine(in)
		if c.open.Err() != nil {
			c.readErr = io.EOF
			return
		}
		for _, message := range c.parse(line) {
			select {
			case c.messages <- message:
			case <-c.open.Done():
			}
		}
	}
}

// readLine returns the next line, cut off a little past maxRequestBytes.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= maxRequestBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// parse returns the messages of a line, and itself answers whatever else the line holds.
func (c *lineConn) parse(line []byte) []jsonrpc.Message {
	if len(line) > maxRequestBytes {
		c.answer(refusal(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message may be at most %d bytes", maxRequestBytes)))
		return nil
	}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) // PowerShell pipes start with a BOM
	if c.shortcut != nil && c.answering.Load() {
		if reply := c.shortcut(c.open, line); reply != nil {
			c.answer(reply)
			return nil
		}
	}
	switch {
	case len(line) == 0:
		return nil
	case !json.Valid(line):
		c.answer(refusal(nil, jsonrpc.CodeParseError, "the line is not JSON; send one JSON-RPC message per line"))
		return nil
	case line[0] == '[':
		return c.parseBatch(line)
	}
	message, refused := decode(line)
	if refused != nil {
		c.answer(refused)
		return nil
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.Method == "initialize" {
		var params struct{ ProtocolVersion string }
		c.batches = json.Unmarshal(request.Params, &params) == nil &&
			slices.Contains([]string{"2024-11-05", "2025-03-26"}, params.ProtocolVersion)
	}
	return []jsonrpc.Message{message}
}

func (c *lineConn) parseBatch(line []byte) (messages []jsonrpc.Message) {
	var items []json.RawMessage
	if !c.batches || json.Unmarshal(line, &items) != nil || len(items) == 0 || len(items) > maxCallsInFlight {
		c.answer(refusal(nil, jsonrpc.CodeInvalidRequest,
			fmt.Sprintf("a batch needs protocol 2025-03-26 or earlier and 1 to %d messages; send one message per line", maxCallsInFlight)))
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	b := &batch{}
	for _, item := range items {
		message, refused := decode(item)
		call, _ := message.(*jsonrpc.Request)
		switch {
		case refused != nil:
			b.replies = append(b.replies, refused)
			continue
		case call != nil && c.batchOf[call.ID] != nil:
			b.replies = append(b.replies, refusal(item, jsonrpc.CodeInvalidRequest, "this id is already in use"))
			continue
		case call != nil && call.IsCall():
			c.batchOf[call.ID] = b
			b.due++
		}
		messages = append(messages, message)
	}
	c.closeOn(c.writeIfComplete(b))
	return messages
}

// decode returns the message in valid JSON, or else the reply that refuses it.
func decode(text []byte) (message jsonrpc.Message, refused []byte) {
	message, err := jsonrpc.DecodeMessage(text)
	if response, ok := message.(*jsonrpc.Response); err != nil || ok && response.Result == nil && response.Error == nil {
		return nil, refusal(text, jsonrpc.CodeInvalidRequest, `not a JSON-RPC message; it needs "jsonrpc": "2.0" and a "method"`)
	}
	return message, nil
}

// refusal is an error reply with the ID of the request if it has a usable one, and null otherwise.
func refusal(request []byte, code int64, text string) []byte {
	var head struct{ ID any }
	_ = json.Unmarshal(request, &head)
	id, _ := jsonrpc.MakeID(head.ID)
	reply, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id.Raw(), "error": jsonrpc.Error{Code: code, Message: text}})
	return reply
}

func (c *lineConn) answer(reply []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closeOn(c.writeLine(reply))
}

// closeOn ends the session when the output is broken.
func (c *lineConn) closeOn(err error) {
	if err != nil {
		c.close()
	}
}

func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-c.messages:
		if !ok {
			return nil, c.readErr
		}
		return message, nil
	case <-c.open.Done():
		return nil, io.EOF
	}
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	response, ok := message.(*jsonrpc.Response)
	if ok && response.Error == nil {
		c.answering.Store(true)
	}
	if !ok || c.batchOf[response.ID] == nil {
		return c.writeLine(line)
	}
	b := c.batchOf[response.ID]
	delete(c.batchOf, response.ID)
	b.due--
	b.replies = append(b.replies, line)
	return c.writeIfComplete(b)
}

func (c *lineConn) writeIfComplete(b *batch) error {
	if b.due > 0 || len(b.replies) == 0 {
		return nil
	}
	return c.writeLine(fmt.Appendf(nil, "[%s]", bytes.Join(b.replies, []byte(","))))
}

func (c *lineConn) writeLine(line []byte) error {
	_, err := c.out.Write(append(line, '\n'))
	return err
}

func (c *lineConn) Close() error {
	c.close()
	return nil
}

func (c *lineConn) SessionID() string { return "" }
