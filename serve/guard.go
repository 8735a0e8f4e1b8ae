package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// ErrUnprotected is the refusal to listen beyond loopback with neither a token nor Public.
var ErrUnprotected = errors.New("other machines could reach this address")

// listenAddress completes a bare port with the loopback address, and resolves any host name once, so
// that the address which is judged is the one which is bound.
func listenAddress(o HTTPOptions) (*net.TCPAddr, error) {
	address := o.Addr
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w; give PORT or HOST:PORT", o.Addr, err)
	}
	if !resolved.IP.IsLoopback() && o.Token == "" && !o.Public {
		return nil, fmt.Errorf("%s: %w", o.Addr, ErrUnprotected)
	}
	return resolved, nil
}

// siteGuard keeps web pages of other sites away from the server, whether they ask directly (Origin)
// or point their own name at this machine (Host).
type siteGuard struct {
	names        []string // beside localhost
	loopbackOnly bool
}

func newSiteGuard(hosts []string, loopbackOnly bool) siteGuard {
	g := siteGuard{loopbackOnly: loopbackOnly}
	for _, host := range hosts {
		if u, err := url.Parse(host); err == nil && u.Host != "" {
			host = u.Host
		}
		g.names = append(g.names, hostName(host))
	}
	return g
}

func hostName(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}

func (g siteGuard) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !g.knowsHost(hostName(r.Host)):
			http.Error(w, fmt.Sprintf("unknown host %q; if that is this server's name, start it with --allow-host", r.Host), http.StatusForbidden)
		case !g.knowsOrigin(r):
			http.Error(w, "requests from pages of other sites are refused", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (g siteGuard) knowsHost(name string) bool {
	if name == "localhost" || slices.Contains(g.names, name) {
		return true
	}
	// Unlike a name, a number cannot be made to point here.
	ip, err := netip.ParseAddr(name)
	return err == nil && (ip.IsLoopback() || !g.loopbackOnly)
}

func (g siteGuard) knowsOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" {
		// Browsers send no Origin for images and frames, which could hold streams open. Links are fine.
		site := r.Header.Get("Sec-Fetch-Site")
		return site != "cross-site" && site != "same-site" || r.Header.Get("Sec-Fetch-Dest") == "document"
	}
	u, err := url.Parse(origin)
	return err == nil && u.Host != "" && (strings.EqualFold(u.Host, r.Host) || slices.Contains(g.names, hostName(u.Host)))
}

// requireToken lets through the requests that bear the token, or all of them if it is empty.
func requireToken(token string, next http.Handler) http.Handler {
	if token == "" {
		return next
	}
	// Hashing first keeps the token's length out of the timing too.
	want := sha256.Sum256([]byte(token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(strings.TrimSpace(given)))
		if subtle.ConstantTimeCompare(got[:], want[:]) == 0 || !strings.EqualFold(scheme, "Bearer") {
			w.Header().Set("WWW-Authenticate", `Bearer realm="docgen"`)
			http.Error(w, `this server needs its token; send "Authorization: Bearer TOKEN"`, http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
