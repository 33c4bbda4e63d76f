package xlsx

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"unicode/utf16"
	"unicode/utf8"
)

const escapeBytes = len("_x0000_")

// appendString appends the text of a shared or inline string, or of one of its runs, and leaves its element.
func appendString(text []byte, s *scanner) []byte {
	for s.nextChild() {
		switch s.name {
		case "t":
			start := len(text)
			text = s.appendText(text)
			text = append(text[:start], unescape(text[start:])...)
		case "r":
			text = appendString(text, s)
		default:
			// Fonts and phonetic guides are no part of the value.
			s.skip()
		}
	}
	return text
}

// unescape replaces each _xHHHH_ with its character, in place. Half of a surrogate pair stays as it is written.
func unescape(text []byte) []byte {
	first := bytes.Index(text, []byte("_x"))
	if first < 0 {
		return text
	}
	done, rest := text[:first], text[first:]
	for len(rest) > 0 {
		if character, size := decodeEscape(rest); size > 0 {
			done = utf8.AppendRune(done, character)
			rest = rest[size:]
			continue
		}
		done = append(done, rest[0])
		rest = rest[1:]
	}
	return done
}

// decodeEscape returns the character that is escaped at the start of a text, or a size of 0.
func decodeEscape(text []byte) (character rune, size int) {
	high, ok := escapedUnit(text)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(high) {
		return high, escapeBytes
	}
	low, _ := escapedUnit(text[escapeBytes:])
	if character = utf16.DecodeRune(high, low); character == utf8.RuneError {
		return 0, 0
	}
	return character, 2 * escapeBytes
}

func escapedUnit(text []byte) (rune, bool) {
	isFramed := len(text) >= escapeBytes && text[0] == '_' && text[1] == 'x' && text[escapeBytes-1] == '_'
	if !isFramed {
		return 0, false
	}
	var unit [2]byte
	if _, err := hex.Decode(unit[:], text[2:escapeBytes-1]); err != nil {
		return 0, false
	}
	return rune(binary.BigEndian.Uint16(unit[:])), true
}
