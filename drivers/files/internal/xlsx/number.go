package xlsx

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
)

// Numbers outside these sizes are written with an exponent.
const (
	leastPlain = 1e-9
	mostPlain  = 1e21
)

// parseNumber reads a decimal number that a double can hold.
func parseNumber(stored []byte) (float64, error) {
	// ParseFloat also takes NaN, Inf, hexadecimal and underscores.
	isDecimal := len(bytes.TrimLeft(stored, "0123456789+-.eE")) == 0
	value, err := strconv.ParseFloat(string(stored), 64)
	if err != nil || !isDecimal || (value == 0 && !spellsZero(stored)) {
		return 0, fmt.Errorf("%.40q is not a number that a cell can hold", stored)
	}
	return value, nil
}

// spellsZero tells zero from a number too small for a double, which ParseFloat rounds to zero.
func spellsZero(stored []byte) bool {
	rest := bytes.TrimLeft(stored, "+-0.")
	return len(rest) == 0 || rest[0] == 'e' || rest[0] == 'E'
}

// appendNumber spells a stored number as in JSON.
func appendNumber(text, stored []byte) ([]byte, error) {
	// An integer keeps its digits, even those that a double would lose.
	if digits, isNegative, ok := cutInteger(stored); ok {
		if isNegative {
			text = append(text, '-')
		}
		return append(text, digits...), nil
	}
	value, err := parseNumber(stored)
	if err != nil {
		return text, err
	}
	switch size := math.Abs(value); {
	case size == 0:
		return append(text, '0'), nil
	case size < leastPlain || size >= mostPlain:
		return strconv.AppendFloat(text, value, 'e', -1, 64), nil
	}
	return strconv.AppendFloat(text, value, 'f', -1, 64), nil
}

// cutInteger returns the digits of an integer other than zero, such as -012 or 12.0.
func cutInteger(stored []byte) (digits []byte, isNegative, ok bool) {
	digits, isNegative = bytes.CutPrefix(stored, []byte("-"))
	if !isNegative {
		digits = bytes.TrimPrefix(digits, []byte("+"))
	}
	digits, fraction, _ := bytes.Cut(digits, []byte("."))
	digits = bytes.TrimLeft(digits, "0")
	isWhole := len(bytes.TrimLeft(fraction, "0")) == 0
	return digits, isNegative, isWhole && isDigits(digits)
}

func isDigits(text []byte) bool {
	for _, c := range text {
		if c < '0' || c > '9' {
			return false
		}
	}
	return len(text) > 0
}
