// Package serverurl handles database URLs as people type them, with passwords
// that hold any character, and keeps those passwords out of messages.
package serverurl

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	scheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+]+)://`)
	// parameters finds the query of a URL, which may hold an @ of its own.
	parameters = regexp.MustCompile(`(?:^|@)[^@/?:]*(?::\d+)?(?:,[^@/?]*)?(?:/[^@?]*)?\?\w+=`)
)

// Scheme returns a URL's scheme in lower case, or nothing for a path.
func Scheme(raw string) string {
	if match := scheme.FindStringSubmatch(raw); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// split cuts what follows the scheme at the @ that ends the credentials.
func split(raw string) (credentials, address string, found bool) {
	_, rest, _ := strings.Cut(raw, "://")
	end := len(rest)
	if query := parameters.FindStringIndex(rest); query != nil {
		end = query[1]
	}
	at := strings.LastIndex(rest[:end], "@")
	return rest[:max(at, 0)], rest[at+1:], at >= 0
}

// Normalize escapes the user and password, so that a URL parser reads them
// whole. Valid %XX escapes keep their meaning.
func Normalize(raw string) string {
	credentials, address, found := split(raw)
	if !found {
		return Scheme(raw) + "://" + address
	}
	user, password, hasPassword := strings.Cut(credentials, ":")
	info := url.User(unescape(user))
	if hasPassword {
		info = url.UserPassword(unescape(user), unescape(password))
	}
	return Scheme(raw) + "://" + info.String() + "@" + address
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// Redact returns a URL without its password and parameters, fit to be shown or
// stored. It returns a path as it is.
func Redact(raw string) string {
	if Scheme(raw) == "" {
		return raw
	}
	credentials, address, found := split(raw)
	address, _, _ = strings.Cut(address, "?")
	if user, _, _ := strings.Cut(credentials, ":"); found {
		address = user + "@" + address
	}
	return Scheme(raw) + "://" + address
}

var firstParameter = regexp.MustCompile(`\?\w+=`)

// WithoutParameters cuts the parameters off an object's URL, in whose key a ? may be part of a glob.
// It returns a path as it is.
func WithoutParameters(raw string) string {
	if at := firstParameter.FindStringIndex(raw); at != nil && Scheme(raw) != "" {
		return raw[:at[0]]
	}
	return raw
}

// RedactObject is Redact for the URL of an object, whose key may hold any character.
func RedactObject(raw string) string {
	_, rest, _ := strings.Cut(raw, "://")
	if bucket, _, _ := strings.Cut(rest, "/"); strings.ContainsAny(bucket, "@:") {
		return Redact(raw)
	}
	return WithoutParameters(raw)
}
