package serve

import (
	"cmp"
	"log/slog"
	"net/http"
	"time"
)

// contentPolicy allows a browser nothing. Only the search page loosens it, to its own files.
const contentPolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// watch gives every response its safety headers and time limits, and logs it.
func (d *Docs) watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		response := &watchedResponse{ResponseWriter: w}
		start := time.Now()
		defer func() {
			status, level := cmp.Or(response.status, http.StatusOK), slog.LevelInfo
			if r.URL.Path == "/healthz" && status == http.StatusOK {
				level = slog.LevelDebug
			}
			// The query is left out: it holds the ID of an SSE session.
			d.log.LogAttrs(r.Context(), level, "request",
				slog.String("method", r.Method), slog.String("path", r.URL.Path), slog.Int("status", status),
				slog.Int("bytes", response.bytes), slog.Float64("ms", float64(time.Since(start).Microseconds())/1000),
				slog.String("remote", r.RemoteAddr))
		}()
		next.ServeHTTP(response, r)
		response.extendDeadline() // for what is still in the buffer
	})
}

// watchedResponse drops a client that has stopped reading, without limiting how long a stream or a
// large download may take as http.Server.WriteTimeout would.
type watchedResponse struct {
	http.ResponseWriter
	status, bytes int
}

func (w *watchedResponse) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *watchedResponse) Write(p []byte) (int, error) {
	w.extendDeadline()
	n, err := w.ResponseWriter.Write(p)
	w.bytes += n
	return n, err
}

func (w *watchedResponse) extendDeadline() {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(transferTimeout))
}

func (w *watchedResponse) Unwrap() http.ResponseWriter { return w.ResponseWriter }
