package serve

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxCallsInFlight = 32
	// lastReplyWait outlasts loadWait, since a piped call may be waiting for a first download or build.
	lastReplyWait = time.Minute
)

// pacedConn keeps reading in step with answering. Left alone, the SDK starts any number of calls at
// once, ignores a call whose ID is in use, and drops the replies still due when the input ends.
type pacedConn struct {
	mcp.Connection
	answered chan struct{} // wakes Read when inFlight has shrunk
	closed   chan struct{}
	close    func()

	mu       sync.Mutex
	inFlight map[jsonrpc.ID]bool
}

func pace(conn mcp.Connection) *pacedConn {
	closed := make(chan struct{})
	return &pacedConn{
		Connection: conn,
		answered:   make(chan struct{}, 1),
		closed:     closed,
		close:      sync.OnceFunc(func() { close(closed) }),
		inFlight:   map[jsonrpc.ID]bool{},
	}
}

func (c *pacedConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if err != nil {
		c.waitUntil(time.After(lastReplyWait), func() bool { return len(c.inFlight) == 0 })
		return nil, err
	}
	// A listen call stays open for as long as the connection does.
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && call.Method != "subscriptions/listen" {
		c.waitUntil(nil, func() bool { return c.admit(call.ID) })
	}
	return message, nil
}

func (c *pacedConn) admit(id jsonrpc.ID) bool {
	if len(c.inFlight) >= maxCallsInFlight || c.inFlight[id] {
		return false
	}
	c.inFlight[id] = true
	return true
}

// waitUntil calls done, with the lock held, after each reply until it returns true.
func (c *pacedConn) waitUntil(timeout <-chan time.Time, done func() bool) {
	for {
		c.mu.Lock()
		finished := done()
		c.mu.Unlock()
		if finished {
			return
		}
		select {
		case <-c.answered:
		case <-c.closed:
			return
		case <-timeout:
			return
		}
	}
}

func (c *pacedConn) Write(ctx context.Context, message jsonrpc.Message) error {
	if err := c.Connection.Write(ctx, message); err != nil {
		c.close() // no further reply can arrive
		return err
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		delete(c.inFlight, response.ID)
		c.mu.Unlock()
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return nil
}

func (c *pacedConn) Close() error {
	c.close()
	return c.Connection.Close()
}
