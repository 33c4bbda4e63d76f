// Package ascii scans bytes on the per-value path, where the bytes package would decode runes.
package ascii

// LeadingDigits counts the digits that text starts with.
func LeadingDigits(text []byte) (count int) {
	for count < len(text) && text[count]-'0' <= 9 {
		count++
	}
	return count
}
