package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

const protocolVersion = "2025-06-18"

// object is a JSON object.
type object = map[string]any

// request is a JSON-RPC message, encoded before the clock starts.
type request []byte

func newRequest(id int, method string, params object) request {
	encoded, _ := json.Marshal(object{"jsonrpc": "2.0", "id": id, "method": method, "params": params}) // plain values
	return append(encoded, '\n')
}

// toolCalls makes one call of a tool for each text.
func toolCalls(tool string, texts []string, arguments func(text string) object) []request {
	var calls []request
	for i, text := range texts {
		calls = append(calls, newRequest(i+1, "tools/call", object{"name": tool, "arguments": arguments(text)}))
	}
	return calls
}

// decodeResult fails on a reply that is an error of either kind, so that no failure is timed as an answer.
func decodeResult(reply []byte, into any) error {
	var outcome struct{ Result *struct{ IsError bool } }
	if err := json.Unmarshal(reply, &outcome); err != nil || outcome.Result == nil || outcome.Result.IsError {
		return fmt.Errorf("the call failed: %.300s", reply)
	}
	if into == nil {
		return nil
	}
	return json.Unmarshal(reply, &struct{ Result any }{into})
}

// session is the leanest MCP client over stdio: it writes a line and reads a line.
type session struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func connect(cmd *exec.Cmd) (*session, error) {
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &session{cmd, in, bufio.NewReaderSize(out, 1<<16)}
	hello := object{"protocolVersion": protocolVersion, "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}}
	_, err := s.call(newRequest(0, "initialize", hello), nil)
	if err == nil {
		_, err = io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// call returns the milliseconds from writing the request to having read the whole reply.
func (s *session) call(r request, result any) (float64, error) {
	start := time.Now()
	if _, err := s.in.Write(r); err != nil {
		return 0, err
	}
	reply, err := s.out.ReadBytes('\n')
	took := millisecondsSince(start)
	if err != nil {
		return 0, fmt.Errorf("%s ended without a reply: %w", s.cmd, err)
	}
	return took, decodeResult(reply, result)
}

func (s *session) close() {
	_ = s.in.Close()
	stubborn := time.AfterFunc(2*time.Second, func() { _ = s.cmd.Process.Kill() })
	_ = s.cmd.Wait() // it has given its answers; how it ends is not measured
	stubborn.Stop()
}

// server makes the command of an MCP server.
type server func() *exec.Cmd

// latency is how a warm server answered.
type latency struct {
	p50, p99, residentMB, anonymousMB float64
	cpu                               float64 // milliseconds a call, with the server's start and its warm-up shared out
}

func (b *bench) timeCalls(start server, calls []request) (latency, error) {
	s, err := connect(start())
	if err != nil {
		return latency{}, err
	}
	var samples []float64
	for range 1 + b.rounds {
		for _, r := range calls {
			took, err := s.call(r, nil)
			if err != nil {
				s.close()
				return latency{}, err
			}
			samples = append(samples, took)
		}
	}
	warm := samples[len(calls):]
	l := latency{p50: percentile(warm, 50), p99: percentile(warm, 99)}
	l.residentMB, l.anonymousMB = memory(s.cmd.Process.Pid, b.work)
	s.close()
	l.cpu = cpuSeconds(s.cmd.ProcessState) * 1e3 / float64(len(samples))
	return l, nil
}

// timeSpawn is the median milliseconds from starting a server, through the handshake, to its first result.
func (b *bench) timeSpawn(start server, calls []request) (float64, error) {
	var samples []float64
	for i := range 5 * b.repeats {
		begin := time.Now()
		s, err := connect(start())
		if err != nil {
			return 0, err
		}
		_, err = s.call(calls[i%len(calls)], nil)
		samples = append(samples, millisecondsSince(begin))
		s.close()
		if err != nil {
			return 0, err
		}
	}
	return percentile(samples, 50), nil
}
