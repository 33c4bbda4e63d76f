// Package ascii scans bytes on the per-value path, where the bytes package would decode runes.
package ascii

// IsDigit reports whether c is one of 0 to 9.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// LeadingDigits counts the digits that text starts with.
func LeadingDigits(text []byte) (count int) {
	for count < len(text) && IsDigit(text[count]) {
		count++
	}
	return count
}
