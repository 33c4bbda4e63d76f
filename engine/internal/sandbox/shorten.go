package sandbox

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode/utf8"
)

// HashSuffix returns an ending that tells a name from those that are like it.
func HashSuffix(name string) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("_%x", sum[:4])
}

// shorten cuts a name of more than some characters, and ends it in a hash that keeps it distinct.
func shorten(most int, name string) string {
	if utf8.RuneCountInString(name) <= max(most, 0) {
		return name
	}
	suffix := HashSuffix(name)
	return string([]rune(name)[:max(most, len(suffix))-len(suffix)]) + suffix
}

// shortenBytes is shorten for a limit in bytes. It cuts no character in two.
func shortenBytes(most int, name string) string {
	if len(name) <= max(most, 0) {
		return name
	}
	suffix := HashSuffix(name)
	return strings.ToValidUTF8(name[:max(most, len(suffix))-len(suffix)], "") + suffix
}
