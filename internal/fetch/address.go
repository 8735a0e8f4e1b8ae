package fetch

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
)

// Parse reads an address that a user typed. Its error does not repeat it, as it may hold a password.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || !IsWeb(u) {
		return nil, errors.New("a source is not a valid http or https URL; percent-encode special characters in a password")
	}
	u.Fragment, u.RawFragment = "", ""
	return u, nil
}

// IsWeb reports whether u is an absolute http or https address.
func IsWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// SameOrigin reports whether two addresses share scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

func port(u *url.URL) string {
	if u.Scheme == "https" {
		return cmp.Or(u.Port(), "443")
	}
	return cmp.Or(u.Port(), "80")
}

// Display is u without the parts that carry credentials: user, password and query.
func Display(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
}
