package serve

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"testing"
)

// cheapCall is refused before any search, so that only the way there and back is timed.
var cheapCall = toolCall(1, "search", `{"query":"lid","limit":0}`)

func BenchmarkStdioRoundTrip(b *testing.B) {
	serverIn, out, err := os.Pipe()
	must(b, err)
	in, serverOut, err := os.Pipe()
	must(b, err)
	defer out.Close()
	docs := open(b, buildKiln(b))
	go func() { _ = docs.ServeStdio(b.Context(), serverIn, serverOut) }()
	replies := bufio.NewReader(in)
	roundTrip := func(line string) {
		_, err := io.WriteString(out, line+"\n")
		must(b, err)
		_, err = replies.ReadSlice('\n')
		must(b, err)
	}
	roundTrip(initialize("2025-11-25"))
	b.ReportAllocs()
	for b.Loop() {
		roundTrip(cheapCall)
	}
}

func BenchmarkHTTPRoundTrip(b *testing.B) {
	url, _ := listen(b, open(b, buildKiln(b)), HTTPOptions{})
	b.ReportAllocs()
	for b.Loop() {
		if got := ask(b, http.MethodPost, url+"/mcp", cheapCall); got.status != http.StatusOK {
			b.Fatal(got)
		}
	}
}
