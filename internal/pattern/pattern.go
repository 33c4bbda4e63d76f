// Package pattern matches names against the patterns of profiles and projects:
// globs with * and ? over the whole value, or /regular expressions/. Both ignore case.
package pattern

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Set matches a value that any of its patterns matches.
type Set struct {
	globs   []string
	regexps []*regexp.Regexp
}

// Compile compiles patterns.
func Compile(patterns ...string) (Set, error) {
	var s Set
	for _, p := range patterns {
		if !isRegexp(p) {
			s.globs = append(s.globs, strings.ToLower(p))
			continue
		}
		if Size(p) > MaxSize {
			return Set{}, fmt.Errorf("pattern %.40s… is too large (the limit is a size of %d): "+
				"list the names instead, or lower its counts", p, MaxSize)
		}
		compiled, err := regexp.Compile("(?i)" + p[1:len(p)-1])
		if err != nil {
			return Set{}, fmt.Errorf("pattern %s: %s", p, strings.Replace(err.Error(), "(?i)", "", 1))
		}
		s.regexps = append(s.regexps, compiled)
	}
	return s, nil
}

func isRegexp(p string) bool { return len(p) >= 2 && p[0] == '/' && p[len(p)-1] == '/' }

// IsLiteral reports whether p can only match itself, ignoring case.
func IsLiteral(p string) bool { return !isRegexp(p) && !strings.ContainsAny(p, "*?") }

// Empty reports whether the set has no patterns.
func (s Set) Empty() bool { return len(s.globs)+len(s.regexps) == 0 }

// Match reports whether any pattern matches value.
func (s Set) Match(value string) bool { return s.MatchLower(strings.ToLower(value)) }

// MatchLower is Match for a value that is already in lower case.
func (s Set) MatchLower(value string) bool {
	for _, glob := range s.globs {
		if matchGlob(glob, value) {
			return true
		}
	}
	for _, compiled := range s.regexps {
		if compiled.MatchString(value) {
			return true
		}
	}
	return false
}

// matchGlob is not path.Match, because here brackets, slashes and backslashes are literal.
func matchGlob(glob, value string) bool {
	afterStar, retry, starred := "", "", false
	for value != "" {
		_, size := utf8.DecodeRuneInString(value)
		switch {
		case strings.HasPrefix(glob, "*"):
			glob = glob[1:]
			afterStar, retry, starred = glob, value, true
		case strings.HasPrefix(glob, "?"):
			glob, value = glob[1:], value[size:]
		case strings.HasPrefix(glob, value[:size]):
			glob, value = glob[size:], value[size:]
		case starred:
			_, size = utf8.DecodeRuneInString(retry)
			retry = retry[size:]
			glob, value = afterStar, retry
		default:
			return false
		}
	}
	return strings.Trim(glob, "*") == ""
}
