// Package number parses, rounds and spells decimal numbers as digits, so that
// no value passes through a float on its way between types.
package number

import (
	"math"
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow/decimal256"
)

// Number is Digits × 10^Exponent. Its methods reuse Digits and do not allocate.
type Number struct {
	Negative bool
	// Digits are ASCII, with no zero at either end. Zero has none.
	Digits   []byte
	Exponent int
}

func (n *Number) reset() { n.Negative, n.Digits, n.Exponent = false, n.Digits[:0], 0 }

func (n *Number) addDigit(c byte) {
	if c != '0' || len(n.Digits) > 0 {
		n.Digits = append(n.Digits, c)
	}
}

func (n *Number) addDigits(digits []byte) {
	for len(n.Digits) == 0 && len(digits) > 0 && digits[0] == '0' {
		digits = digits[1:]
	}
	n.Digits = append(n.Digits, digits...)
}

func (n *Number) trimZeros() {
	for len(n.Digits) > 0 && n.Digits[len(n.Digits)-1] == '0' {
		n.Digits = n.Digits[:len(n.Digits)-1]
		n.Exponent++
	}
	if len(n.Digits) == 0 {
		n.Exponent = 0
	}
}

// WholeDigits returns how many digits stand before the point.
func (n *Number) WholeDigits() int { return max(len(n.Digits)+n.Exponent, 0) }

// Round keeps scale digits after the point, half away from zero, and reports
// whether that changed the value.
func (n *Number) Round(scale int) bool {
	excess := -n.Exponent - scale
	if excess <= 0 {
		return false
	}
	keep := len(n.Digits) - excess
	up := keep >= 0 && n.Digits[keep] >= '5'
	n.Digits, n.Exponent = n.Digits[:max(keep, 0)], -scale
	if up {
		n.increment()
	}
	n.trimZeros()
	return true
}

func (n *Number) increment() {
	for len(n.Digits) > 0 && n.Digits[len(n.Digits)-1] == '9' {
		n.Digits = n.Digits[:len(n.Digits)-1]
		n.Exponent++
	}
	if len(n.Digits) == 0 {
		n.Digits = append(n.Digits, '1')
		return
	}
	n.Digits[len(n.Digits)-1]++
}

// SetLargest makes n the number of its sign that is farthest from zero in a decimal(precision,scale).
func (n *Number) SetLargest(precision, scale int) {
	n.Digits, n.Exponent = n.Digits[:0], -scale
	for range precision {
		n.Digits = append(n.Digits, '9')
	}
}

const digitsOfUint64 = 20

// Magnitude returns |n| × 10^scale, unless that overflows. Round n to scale first.
func (n *Number) Magnitude(scale int) (magnitude uint64, fits bool) {
	if len(n.Digits) == 0 {
		return 0, true
	}
	size, safe := len(n.Digits)+n.Exponent+scale, min(len(n.Digits), digitsOfUint64-1)
	for _, c := range n.Digits[:safe] {
		magnitude = magnitude*10 + uint64(c-'0')
	}
	for i := safe; i < size; i++ {
		high, low := bits.Mul64(magnitude, 10)
		var carry uint64
		magnitude, carry = bits.Add64(low, n.digit(i), 0)
		if high|carry != 0 {
			return math.MaxUint64, false
		}
	}
	return magnitude, true
}

func (n *Number) digit(i int) uint64 {
	if i < len(n.Digits) {
		return uint64(n.Digits[i] - '0')
	}
	return 0
}

// Wide returns n × 10^scale, which must be whole and have at most 76 digits.
func (n *Number) Wide(scale int) decimal256.Num {
	var words [4]uint64
	for i := range len(n.Digits) + n.Exponent + scale {
		carry := n.digit(i)
		for w := range words {
			high, low := bits.Mul64(words[w], 10)
			var overflow uint64
			words[w], overflow = bits.Add64(low, carry, 0)
			carry = high + overflow
		}
	}
	wide := decimal256.New(words[3], words[2], words[1], words[0])
	if n.Negative {
		return wide.Negate()
	}
	return wide
}
