package number

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
	"unsafe"
)

// Float returns the float of the given width that is nearest to n, and whether
// it keeps n: whether printing it gives n's digits again.
func (n *Number) Float(width int) (f float64, keeps bool) {
	if width == 64 {
		f, keeps = n.divided()
	}
	if !keeps {
		f, keeps = n.parsed(width)
	}
	if n.Negative {
		f = -f
	}
	return f, keeps
}

// powersOfFive are those that a uint64 holds.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// divided finds the float64 nearest to |n| by one exact division, which is several times quicker than parsing it and
// printing it again. It serves only if that float is within half a unit of n's last digit, and so keeps n.
func (n *Number) divided() (f float64, serves bool) {
	scale := -n.Exponent
	if scale < 0 || scale >= len(powersOfFive) || len(n.Digits) == 0 || len(n.Digits) >= digitsOfUint64 {
		return 0, false
	}
	// |n| is digits / 5^scale / 2^scale. Both are shifted to fill 64 bits, and the quotient to fill 53.
	digits, _ := n.Magnitude(scale)
	digitsShift, divisorShift := bits.LeadingZeros64(digits), bits.LeadingZeros64(powersOfFive[scale])
	dividend, divisor := digits<<digitsShift, powersOfFive[scale]<<divisorShift
	quotientShift := 53
	if dividend >= divisor {
		quotientShift = 52
	}
	mantissa, distance := bits.Div64(dividend>>(64-quotientShift), dividend<<quotientShift, divisor)
	if distance == divisor-distance {
		return 0, false // a tie
	}
	if distance > divisor-distance {
		mantissa, distance = mantissa+1, divisor-distance
	}
	// After both shifts, a unit of the last digit is 1 << unitShift.
	unitShift := digitsShift + quotientShift
	return math.Ldexp(float64(mantissa), divisorShift-unitShift-scale), bits.Len64(distance) < unitShift
}

// parsed is Float for |n|, and serves for any number.
func (n *Number) parsed(width int) (f float64, keeps bool) {
	var buffer [48]byte
	text := append(append(buffer[:0], '0'), n.Digits...)
	text = strconv.AppendInt(append(text, 'e'), int64(n.Exponent), 10)
	f, err := strconv.ParseFloat(unsafe.String(&text[0], len(text)), width)
	if err != nil {
		return LargestFloat(width), false
	}
	return f, n.alwaysKept(width) || n.printsAs(f, -1, width) || n.printsAs(f, len(n.Digits)-1, width)
}

// alwaysKept reports whether n has few enough digits for any normal float of the width.
func (n *Number) alwaysKept(width int) bool {
	digits, magnitude := 15, 300
	if width == 32 {
		digits, magnitude = 6, 30
	}
	return len(n.Digits) == 0 || len(n.Digits) <= digits && max(n.Exponent, -n.Exponent) <= magnitude
}

// printsAs compares digits alone: the nearest float that has them has n's exponent too.
func (n *Number) printsAs(f float64, decimals, width int) bool {
	var buffer [48]byte
	text := strconv.AppendFloat(buffer[:0], f, 'e', decimals, width)
	text = text[:bytes.LastIndexByte(text, 'e')]
	if len(text) > 1 {
		text[1] = text[0]
		text = text[1:]
	}
	return string(text) == string(n.Digits)
}

// LargestFloat returns the greatest finite float of the given width.
func LargestFloat(width int) float64 {
	if width == 32 {
		return math.MaxFloat32
	}
	return math.MaxFloat64
}
