package number

import (
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/decimal256"
)

// AppendSmall spells unscaled × 10^-scale with exactly scale digits after the point.
func AppendSmall(text []byte, unscaled int64, scale int) []byte {
	magnitude := uint64(unscaled)
	if unscaled < 0 {
		text, magnitude = append(text, '-'), -magnitude
	}
	start := len(text)
	for place := 0; magnitude != 0 || place <= scale; place++ {
		text = appendReversedDigit(text, magnitude%10, place, scale)
		magnitude /= 10
	}
	slices.Reverse(text[start:])
	return text
}

// AppendWide is AppendSmall for decimals of more than 18 digits.
func AppendWide(text []byte, unscaled decimal256.Num, scale int) []byte {
	if unscaled.Sign() < 0 {
		text, unscaled = append(text, '-'), unscaled.Negate()
	}
	start, words := len(text), unscaled.Array()
	for place := 0; words != [4]uint64{} || place <= scale; place++ {
		var remainder uint64
		for w := len(words) - 1; w >= 0; w-- {
			words[w], remainder = bits.Div64(remainder, words[w], 10)
		}
		text = appendReversedDigit(text, remainder, place, scale)
	}
	slices.Reverse(text[start:])
	return text
}

func appendReversedDigit(text []byte, digit uint64, place, scale int) []byte {
	if place == scale && scale > 0 {
		text = append(text, '.')
	}
	return append(text, byte('0'+digit))
}
